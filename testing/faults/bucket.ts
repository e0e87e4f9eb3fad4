import { tmpdir } from 'node:os';
import type { Readable } from 'node:stream';
import { once } from 'es-toolkit';
import { pick, type Random } from '../../src/base/random.ts';
import { Bucket } from '../../src/storage/bucket.ts';
import { BucketClient } from '../../src/storage/bucket-client.ts';
import { FileCache } from '../../src/storage/file-cache.ts';
import { Store } from '../../src/store/store.ts';
import type { Actor, Fault, Medium } from './actor.ts';
import { connectionTo, httpError, memoryServer, type Request, type Server } from './s3-server.ts';

/** Of any request, besides a step's own fault. */
const CHANCE_OF_LOST_REPLY = 0.02;

/** Each has a cache of its own. */
const MACHINES = ['a', 'b', 'c'];

const networkError = (code: string) => Object.assign(httpError(code, 0), { code, $metadata: {} });

const UNCLEAR = [
  networkError('ECONNRESET'),
  networkError('ETIMEDOUT'),
  httpError('InternalError', 500),
  httpError('SlowDown', 503),
  httpError('ConditionalRequestConflict', 409),
];

/** After how many further requests a late one lands: from before the read-back to many steps on. */
const DELAYS = [0, 1, 2, 3, 5, 20, 100, 500, 2000];

const isChange = ({ operation }: Request) => /^(Put|Copy|Delete)/.test(operation);

/** A bucket whose client's pauses take no time. */
export function bucketOn(server: Server, root: string, cache?: FileCache) {
  let now = 0;
  const clock = { now: () => now, sleep: async (ms: number) => void (now += ms) };
  const connection = connectionTo(server);
  return new Bucket(root, new BucketClient({ connect: async () => connection, clock }), cache);
}

/** The product races a server once in a process. Done first, that shifts no schedule's faults. */
export const passRaces = once(() => bucketOn(memoryServer(), 's3://races').checkWritable());

/**
 * A store in a bucket, behind a network that fails. The client must get over these: `fail` refuses a
 * change, and `lie` makes it and loses the reply. `slow-lie` lets others work before the client hears
 * of that. `late` times out, and lands later. `stall` lets others work before a change, and `slow-read`
 * before a read. The step may fail of these: `full` refuses every put from then on, `outage` is a `lie`
 * after which nothing answers, and in a `crash` the last request is dropped, made or late.
 */
export class FaultyBucket implements Medium {
  readonly kinds = [
    ...(['fail', 'lie', 'slow-lie', 'slow-lie', 'late', 'late', 'stall', 'stall'] as const),
    ...(['slow-read', 'slow-read', 'full', 'outage', 'crash', 'crash', 'crash'] as const),
  ];
  private underWay: { request: Request; landsAt: number }[] = [];
  private requests = 0;

  constructor(
    private readonly random: Random,
    private readonly server = memoryServer(),
    private readonly root = 's3://simulated/store',
  ) {}

  shareOfOperations(kind: Fault['kind']) {
    return kind === 'slow-read' ? 3 : 0.3;
  }

  open(actorNow: () => Actor | undefined) {
    const server: Server = (request) => {
      const actor = actorNow();
      return actor ? this.send(actor, request) : this.server(request);
    };
    const cache = new FileCache(`${tmpdir()}/cache-${pick(MACHINES, this.random)}`);
    return new Store(this.root, (root) => bucketOn(server, root, cache));
  }

  /** The server keeps all that it has, and requests that are under way outlive their senders. */
  cutPower() {}

  settle() {
    return this.land(Infinity);
  }

  close() {}

  private async land(until: number) {
    const due = this.underWay.filter(({ landsAt }) => landsAt <= until);
    this.underWay = this.underWay.filter(({ landsAt }) => landsAt > until);
    for (const { request } of due) await this.unheard(request);
  }

  private async unheard(request: Request) {
    const reply = await this.server(request).catch(() => ({}));
    // A real body holds its connection until it has been read.
    (reply as { Body?: Readable }).Body?.resume();
  }

  private delay(request: Request) {
    this.underWay.push({ request, landsAt: this.requests + pick(DELAYS, this.random) });
  }

  private async send(actor: Actor, request: Request) {
    const { operation, input } = request;
    const counts = isChange(request) !== (actor.fault?.kind === 'slow-read');
    const area = `/${input.Key ?? input.Prefix}`.includes('/log/') ? 'log' : 'rest';
    const kind = counts ? actor.meet(operation, area) : undefined;
    if (kind === 'stall' || kind === 'slow-read') await actor.stall();
    if (this.underWay.length > 0) await this.land(this.requests);
    this.requests++;
    if (actor.isDead) throw new Error('The process has died.');

    const lasting = actor.struck && actor.fault?.kind;
    actor.mayFail ||= lasting === 'full' || lasting === 'outage';
    if (lasting === 'full' && /^(Put|Copy)/.test(operation)) throw httpError('StorageFull', 507);
    if (lasting === 'outage' && !kind) throw networkError('ECONNREFUSED');

    actor.isDead = kind === 'crash';
    const fate = kind === 'crash' ? pick(['fail', 'lie', 'late'], this.random) : kind;
    const isLost = ['lie', 'slow-lie', 'outage'].includes(fate ?? '');
    if (fate === 'late') this.delay(request);
    else if (fate !== 'fail') {
      if (!isLost && this.random() >= CHANCE_OF_LOST_REPLY) return this.server(request);
      await this.unheard(request);
    }
    if (kind === 'slow-lie') await actor.stall();
    throw pick(UNCLEAR, this.random);
  }
}
