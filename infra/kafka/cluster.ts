import { existsSync } from 'node:fs';
import { readFile } from 'node:fs/promises';
import { join } from 'node:path';
import * as z from 'zod';
import { at } from '../../src/base/collections.ts';
import { GreenforkError, refuse } from '../../src/base/errors.ts';
import { createOnce } from '../../src/base/files.ts';
import { parseStored } from '../../src/base/text.ts';
import {
  type BrokerOptions,
  freePort,
  LocalBroker,
  newClusterId,
  prepareBroker,
} from './broker.ts';
import { installKafka } from './installation.ts';

const FORMAT = 1;
const MAX_PORT = 65_535;

/** What the brokers of a folder must agree on at every start. A lone broker has no such file. */
const clusterFile = z.object({ format: z.literal(FORMAT), id: z.string(), brokers: z.int() });

/** Brokers on loopback. It works for as long as most of them run. */
export class LocalCluster {
  /** The value for `--log`. */
  readonly address: string;

  constructor(readonly brokers: readonly LocalBroker[]) {
    this.address = `kafka://${brokers.map(({ address }) => new URL(address).host).join()}`;
  }

  /** All at once, since none is ready before most of them have elected a controller. */
  async start(): Promise<void> {
    const starts = this.brokers.map((broker) => broker.start());
    try {
      await Promise.all(starts);
    } catch (error) {
      // A broker that is still being formatted has no process to kill yet.
      const killing = setInterval(() => void this.kill(), 200);
      await Promise.allSettled(starts);
      clearInterval(killing);
      await this.kill();
      throw error;
    }
  }

  async stop(): Promise<void> {
    await Promise.all(this.brokers.map((broker) => broker.stop()));
  }

  async kill(): Promise<void> {
    await Promise.all(this.brokers.map((broker) => broker.kill()));
  }
}

/** The id of the cluster in a folder, which must have that many brokers. A lone broker keeps its own. */
async function clusterIdIn(folder: string, count: number): Promise<string | undefined> {
  const path = join(folder, 'cluster.json');
  const mismatch = (found: number): GreenforkError =>
    new GreenforkError(
      'bad-option',
      `${folder} holds the data of another number of brokers. Give --brokers ${found}, or choose another --data.`,
    );
  if (count > 1) {
    if (existsSync(join(folder, 'data', 'meta.properties'))) throw mismatch(1);
    await createOnce(path, JSON.stringify({ format: FORMAT, id: newClusterId(), brokers: count }));
  }
  if (!existsSync(path)) return undefined;
  const source = { what: path, code: 'setup', hint: 'Choose another --data.' } as const;
  const { id, brokers } = parseStored(await readFile(path, 'utf8'), clusterFile, FORMAT, source);
  if (brokers !== count) throw mismatch(brokers);
  return id;
}

/** One for each broker, in a row from `first` unless that is 0, and then one for each controller. */
async function choosePorts(count: number, first = 0): Promise<number[]> {
  if (first + count - 1 > MAX_PORT) refuse(`${count} brokers need a lower --port than ${first}.`);
  const ports = new Set<number>();
  while (ports.size < 2 * count)
    ports.add(await freePort(first > 0 && ports.size < count ? first + ports.size : 0));
  return [...ports];
}

/** Installs what brokers need, and prepares a cluster that is not yet started. */
export async function prepareCluster(count: number, options: BrokerOptions): Promise<LocalCluster> {
  const ports = await choosePorts(count, options.port);
  const clusterId = await clusterIdIn(options.folder, count);
  if (clusterId === undefined) return new LocalCluster([await prepareBroker(options)]);
  const installation = await installKafka(options.notify ?? (() => undefined));
  const controllerPorts = ports.slice(count);
  const brokers = controllerPorts.map((_, index) => {
    const membership = { clusterId, nodeId: index + 1, controllerPorts };
    const folder = join(options.folder, `broker-${membership.nodeId}`);
    return new LocalBroker(installation, at(ports, index), { ...options, folder, membership });
  });
  return new LocalCluster(brokers);
}
