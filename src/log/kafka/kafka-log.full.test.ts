import { createHook } from 'node:async_hooks';
import { once } from 'node:events';
import { type AddressInfo, connect, createServer, Socket } from 'node:net';
import { pipeline } from 'node:stream';
import { setTimeout as sleep } from 'node:timers/promises';
import { range } from 'es-toolkit';
import { snappyCompress } from 'hysnappy';
import { CompressionCodecs, CompressionTypes, ConfigResourceTypes } from 'kafkajs';
import { describe, expect, onTestFinished, test, vi } from 'vitest';
import { freePort } from '../../../infra/kafka/broker.ts';
import { MAX_EVENT_BYTES } from '../../../schemas/envelope.ts';
import { collect } from '../../../testing/fixtures.ts';
import {
  connected,
  deleteTopic,
  eventually,
  freshAddress,
  hasKafka,
  kafkaLog,
  makeTopic,
  outsideProducer,
  outsider,
} from '../../../testing/kafka.ts';
import { testEventLog } from '../../../testing/contracts/event-log.ts';
import { seededRandom } from '../../base/random.ts';
import type { EventLog, Follower, LogRecord } from '../event-log.ts';
import { parseAddress } from './address.ts';
import { anyBroker, patchClusters, newCluster } from './cluster.ts';
import { takeJobs } from './job-taker.ts';
import { KafkaLog } from './kafka-log.ts';
import { requestMetadata } from './metadata.ts';

const messages = (values: string) => [...values].map((value) => ({ key: 'k', value }));
const readAll = async (log: EventLog, from = 0) =>
  (await collect(log.read('t', new Map([[0, from]])))).flat();

function noise(bytes: number) {
  const random = seededRandom('noise');
  return Buffer.alloc(bytes).map(() => random() * 256) as Buffer;
}

async function onePartition() {
  const log = kafkaLog(freshAddress(), { GREENFORK_KAFKA_PARTITIONS: '1' });
  await log.append('t', []);
  return { log, topic: `${log.prefix}.events.t` };
}

/** More than a reader fetches ahead. */
async function longPartition() {
  const { log, topic } = await onePartition();
  const value = noise(600_000);
  await log.append(
    't',
    range(8).map(() => ({ key: 'k', value })),
  );
  return { log, topic };
}

async function handMade(settings: Record<string, string>) {
  const log = kafkaLog();
  const topic = `${log.prefix}.events.t`;
  await makeTopic(topic, settings);
  return { log, topic };
}

/** Lets `meddle` see each request of one kind, by the API key that follows its length, before it is sent. */
function onRequests(apiKey: number, meddle: (request: Buffer, socket: Socket) => void) {
  const { write } = Socket.prototype;
  const spy = vi.spyOn(Socket.prototype, 'write').mockImplementation(function (
    this: Socket,
    ...args
  ) {
    if (Buffer.isBuffer(args[0]) && args[0].readInt16BE(4) === apiKey) meddle(args[0], this);
    return write.apply(this, args);
  });
  onTestFinished(() => spy.mockRestore());
}

const PRODUCE = 0;
const CREATE_TOPICS = 19;

function loseAnswer(socket: Socket) {
  socket.removeAllListeners('data').on('data', () => socket.destroy(new Error('cable cut')));
}

describe.runIf(hasKafka)('the kafka log', () => {
  testEventLog(() => {
    const address = freshAddress();
    return {
      open: () => kafkaLog(address),
      remove: (topic) => deleteTopic(`${address.split('/').at(-1)}.events.${topic}`),
    };
  });
});

describe.runIf(hasKafka)('on a broker', () => {
  test('one live broker in the list is enough', async () => {
    const log = kafkaLog(freshAddress().replace('//', `//127.0.0.1:${await freePort()},`));
    await log.append('t', []);
    expect(await log.topics()).toEqual(['t']);
  });

  test('the brokers that a seed has named stand in for it, even if it still accepts connections', async () => {
    const [broker] = parseAddress(freshAddress()).brokers;
    let isFailing = false;
    const seed = createServer((socket) => {
      socket.on('data', () => isFailing && socket.destroy());
      pipeline(socket, connect(broker!), socket, () => undefined);
    });
    onTestFinished(() => void seed.close());
    await once(seed.listen(0, '127.0.0.1'), 'listening');
    const log = kafkaLog(freshAddress(`kafka://127.0.0.1:${(seed.address() as AddressInfo).port}`));
    expect(await log.topics()).toEqual([]);
    isFailing = true;
    await log.append('t', messages('ab'));
    expect(await readAll(log)).toHaveLength(2);
  });

  test("kafkajs's own consumer reads what was sent, from one idempotent producer", async () => {
    const { log, topic } = await onePartition();
    await log.append('t', messages('ab'));
    await log.append('t', messages('c'));
    const consumer = await connected(outsider().consumer({ groupId: topic, maxWaitTimeInMs: 50 }));
    await consumer.subscribe({ topic, fromBeginning: true });
    const seen: unknown[] = [];
    await consumer.run({ eachMessage: async ({ message }) => void seen.push(message) });
    await eventually(() => seen.length === 3, 'all is read');
    const producerId = expect.stringMatching(/^\d+$/);
    expect(seen).toMatchObject(
      [0, 0, 2].map((firstSequence, i) => ({
        value: Buffer.from('abc'[i]!),
        batchContext: { producerId, firstSequence, timestampType: 1 },
      })),
    );
    const admin = await connected(outsider().admin());
    const { resources } = await admin.describeConfigs({
      resources: [{ type: ConfigResourceTypes.TOPIC, name: topic, configNames: ['retention.ms'] }],
      includeSynonyms: false,
    });
    expect(resources[0]!.configEntries).toMatchObject([{ configValue: '-1' }]);
  });

  test('a batch whose acknowledgement is lost is sent again, and stored once', async () => {
    const { log } = await onePartition();
    let sends = 0;
    onRequests(PRODUCE, (_, socket) => sends++ % 2 === 0 && loseAnswer(socket));
    for (const values of ['ab', 'c']) await log.append('t', messages(values));
    expect(sends).toBe(4);
    expect((await readAll(log)).map(({ value }) => String(value))).toEqual([...'abc']);
  });

  test('aborted and open transactions are unseen, and trailing markers do not hang', async () => {
    const { log, topic } = await onePartition();
    const producer = await outsideProducer(topic);
    const ends = { ab: 'commit', XY: 'abort', cd: 'commit', Z: 'abort' } as const;
    for (const [values, end] of Object.entries(ends)) {
      const transaction = await producer.transaction();
      await transaction.send({ topic, messages: messages(values) });
      await transaction[end]();
    }
    await eventually(async () => (await log.extents('t'))[0]!.end === 11, 'all markers are in');
    const open = await producer.transaction();
    await open.send({ topic, messages: messages('W') });
    const kept = [0, 1, 6, 7].map((offset, i) => ({ offset, value: Buffer.from('abcd'[i]!) }));
    for (const from of range(12))
      expect(await readAll(log, from)).toMatchObject(kept.filter(({ offset }) => offset >= from));
    await open.abort();
  });

  test("null keys and values, headers and senders' timestamps are read", async () => {
    const { log, topic } = await handMade({});
    const now = Date.now();
    const sent = [
      { key: null, value: 'v', headers: { a: 'b' }, timestamp: String(now) },
      { key: 'k', value: null, timestamp: String(now - 70_000) },
    ];
    await (await outsideProducer()).send({ topic, messages: sent });
    expect(await readAll(log)).toEqual([
      { key: '', value: Buffer.from('v'), partition: 0, offset: 0, timestamp: now },
      { key: 'k', value: Buffer.alloc(0), partition: 0, offset: 1, timestamp: now - 70_000 },
    ]);
  });

  test.for(['uncompressed', 'snappy', 'lz4', 'zstd'])(
    'records that the broker has stored as %s are read',
    async (codec) => {
      const { log } = await handMade({ 'compression.type': codec });
      // Several blocks, of which some do not compress.
      const values = [Buffer.from('a'), noise(200_000), Buffer.from('text '.repeat(100_000))];
      for (const batch of [values, values.slice(0, 1)]) {
        const sent = batch.map((value) => ({ key: 'k', value }));
        await log.append('t', sent);
      }
      const read = (await readAll(log)).map(({ value }) => value.toString('hex'));
      expect(read).toEqual([...values, values[0]!].map((value) => value.toString('hex')));
    },
  );

  test('snappy without framing, as librdkafka sends it, is read', async () => {
    const { log, topic } = await onePartition();
    CompressionCodecs[CompressionTypes.Snappy] = () => ({
      compress: async ({ buffer }: { buffer: Buffer }) => Buffer.from(snappyCompress(buffer)),
    });
    const sent = { topic, messages: messages('abc'), compression: CompressionTypes.Snappy };
    await (await outsideProducer()).send(sent);
    expect((await readAll(log)).map(({ value }) => String(value))).toEqual([...'abc']);
  });

  test('a topic made by hand gets batches that fit it, unless it is compacted', async () => {
    const { log } = await handMade({ 'max.message.bytes': '3000' });
    const value = noise(100_000);
    const sent = range(10).map((i) => ({
      key: 'k',
      value: value.subarray(i * 900, (i + 1) * 900),
    }));
    await log.append('t', sent);
    expect(await readAll(log)).toMatchObject(sent);
    const compacted = await handMade({ 'cleanup.policy': 'compact' });
    await expect(compacted.log.append('t', sent)).rejects.toThrow(/cleanup.policy=delete/);
  });

  test('making a topic survives a lost answer, and does without a setting that is refused', async () => {
    const warnings: string[] = [];
    const log = new KafkaLog(freshAddress(), { warn: (text) => warnings.push(text) });
    onTestFinished(() => log.close());
    let requests = 0;
    onRequests(CREATE_TOPICS, (request, socket) => {
      expect(String(request)).not.toMatch(/compression|compaction/);
      if (requests++ === 0) loseAnswer(socket);
      if (request.includes('LogAppendTime')) request.write('?', request.indexOf('LogAppendTime'));
    });
    await log.append('t', messages('a'));
    expect(warnings).toEqual([expect.stringMatching(/own message.timestamp.type.*Invalid value/)]);

    vi.restoreAllMocks();
    onRequests(CREATE_TOPICS, (request) => request.write('?', request.indexOf('delete')));
    await expect(log.append('u', [])).rejects.toThrow(
      /INVALID_CONFIG.*Invalid value \?elete for configuration cleanup.policy.*by hand/,
    );
  });

  test('a broker without topic ids is understood', async () => {
    const { log, topic } = await onePartition();
    const kafka = outsider();
    patchClusters(kafka, () => undefined);
    const broker = await anyBroker(await connected(newCluster(kafka, 0)));
    const [described] = (await requestMetadata(broker, [topic])).topicMetadata;
    expect(described).toMatchObject({ topic, topicId: (await log.describe('t'))!.id });
    Object.assign(broker, { versions: { 3: { maxVersion: 8 } } });
    for (const topics of [[topic], 'all'] as const) {
      const { topicMetadata } = await requestMetadata(broker, topics);
      expect(topicMetadata).toContainEqual({ ...described, topicId: undefined });
    }
  });

  test('offsets that expire before or during a read stop it', async () => {
    const { log, topic } = await longPartition();
    const admin = await connected(outsider().admin());
    await admin.fetchTopicOffsets(topic);
    const offsets: number[] = [];
    const reading = async () => {
      for await (const batch of log.read('t', new Map())) {
        if (offsets.push(...batch.map(({ offset }) => offset)) > 1) continue;
        await admin.deleteTopicRecords({ topic, partitions: [{ partition: 0, offset: '6' }] });
      }
    };
    // That it had not got to offset 6 also shows that it does not run ahead.
    await expect(reading()).rejects.toThrow(/lost its records from offset [12] to 5/);
    expect(offsets).toEqual(range(offsets.length));
    await expect(readAll(log)).rejects.toThrow(/lost its records from offset 0 to 5/);
    expect(await readAll(log, 6)).toHaveLength(2);
  });

  test("a topic that is recreated during a read gives none of its successor's records", async () => {
    const { log, topic } = await longPartition();
    const sizes = new Set<number>();
    const reading = async () => {
      for await (const batch of log.read('t', new Map())) {
        for (const { value } of batch) sizes.add(value.length);
        if (batch[0]!.offset > 0) continue;
        await deleteTopic(topic);
        await log.append('t', messages('abcdefghij'));
      }
    };
    await expect(reading()).rejects.toThrow(/deleted or replaced/);
    expect([...sizes]).toEqual([600_000]);
  });

  test('data that compresses a thousandfold is inflated a little at a time', async () => {
    const { log } = await onePartition();
    const value = Buffer.alloc(2 ** 19);
    await log.append(
      't',
      range(100).map(() => ({ key: 'k', value })),
    );
    const counts = (await collect(log.read('t', new Map()))).map((batch) => batch.length);
    expect(counts).toEqual(range(100).map(() => 1));
  });

  test('an oversized event arrives, and one that the broker refuses spoils no later send', async () => {
    const { log } = await onePartition();
    const value = noise(2 * MAX_EVENT_BYTES + 1);
    await log.append('t', [{ key: 'k', value: value.subarray(MAX_EVENT_BYTES) }]);
    await expect(log.append('t', [{ key: 'k', value }])).rejects.toThrow(/max.message.bytes/);
    await log.append('t', messages('a'));
    expect((await readAll(log)).map((r) => r.value.length)).toEqual([MAX_EVENT_BYTES + 1, 1]);
  });

  test('more replicas than brokers, and a name too long for a topic, are explained', async () => {
    const log = kafkaLog(freshAddress(), { GREENFORK_KAFKA_REPLICATION: '2' });
    await expect(log.append('t', [])).rejects.toThrow(/only 1 broker.*GREENFORK_KAFKA_REPLICATION/);
    await expect(log.append('ü'.repeat(60), [])).rejects.toThrow(/too long for a Kafka topic/);
  });

  test('a deleted topic does not disturb the others', async () => {
    const { log } = await onePartition();
    for (const name of ['t', 'gone']) await log.append(name, messages('a'));
    await deleteTopic(`${log.prefix}.events.gone`);
    expect(await log.describe('gone')).toBeUndefined();
    await log.append('t', messages('b'));
    await log.append('new', messages('c'));
    expect(await readAll(log)).toHaveLength(2);
    expect(await log.topics()).toEqual(['new', 't']);
  });

  test('a worker outlasts the deletion of the jobs, and takes later ones', async () => {
    const log = kafkaLog(freshAddress(), { GREENFORK_KAFKA_JOB_PARTITIONS: '2' });
    const taken: string[] = [];
    const stop = new AbortController();
    const run = async ({ value }: LogRecord) => void taken.push(String(value));
    const taking = takeJobs(log.jobs, { run, giveUp: async () => undefined }, stop.signal);
    const isDone = async () => (await log.jobs.backlogs()).length === 0;
    await log.jobs.publish(messages('a'));
    await eventually(isDone, 'the first job is done');
    await deleteTopic(`${log.prefix}.jobs`);
    await eventually(async () => (await log.jobs.slots()) === 0, 'the worker has no topic');
    await log.jobs.publish(messages('bc'));
    await eventually(isDone, 'the later jobs are done');
    stop.abort();
    await taking;
    expect(taken).toEqual([...'abc']);
  });

  test('jobs that wait behind a long one go to an idle worker, once and with their tries', async () => {
    const address = freshAddress();
    const log = kafkaLog(address, { GREENFORK_KAFKA_JOB_PARTITIONS: '4' });
    const stop = new AbortController();
    const taken: string[] = [];
    let release!: (reason: string) => void;
    const run = async ({ value }: LogRecord, tries: number) => {
      taken.push(`${value}${tries}`);
      return String(value) === 'L' && tries === 1
        ? new Promise<string | undefined>((resolve) => (release = resolve))
        : undefined;
    };
    const take = () =>
      takeJobs(kafkaLog(address).jobs, { run, giveUp: async () => undefined }, stop.signal);
    await log.jobs.publish(messages('Labcdef'));
    // As a worker leaves it that is killed during its second try of `b`.
    const killed = await log.jobs.join();
    await killed.commit(2, 0, '{"tries":2}');
    await killed.close();
    const workers = [take()];
    await eventually(() => taken.length === 1, 'the long job runs');
    workers.push(take());
    const waiting = async () => (await log.jobs.read(await log.jobs.backlogs(), collect))?.flat();
    await eventually(async () => (await waiting())?.length === 1, 'only the long job is left');
    release('It failed.');
    await eventually(async () => (await log.jobs.backlogs()).length === 0, 'all jobs are done');
    stop.abort();
    await Promise.all(workers);
    expect(taken.slice(1, -1).sort()).toEqual('a1 b3 c1 d1 e1 f1'.split(' '));
    expect(taken.at(-1)).toBe('L2');
  });

  test('an idle connection sets no timers', async () => {
    await onePartition();
    let timers = 0;
    const hook = createHook({ init: (_, type) => void (timers += Number(type === 'Timeout')) });
    hook.enable();
    await sleep(500);
    hook.disable();
    expect(timers).toBeLessThan(20);
  });

  test('followers divide the partitions, also new ones, and take over those of one that leaves', async () => {
    const address = freshAddress();
    const log = kafkaLog(address);
    const sent = range(100).map((i) => ({ key: String(i), value: 'v' }));
    await log.append('t', sent);
    /** Reads from the start after each rebalance, so `partitions` becomes its present share. */
    const watch = (follower: Follower) => {
      const state = { partitions: new Set<number>(), isOpen: true };
      const reading = (async () => {
        while (state.isOpen) {
          const partitions = (state.partitions = new Set());
          for await (const batch of follower.read(async () => new Map()))
            for (const { partition } of batch) partitions.add(partition);
        }
      })();
      const stop = () => ((state.isOpen = false), Promise.all([follower.close(), reading]));
      return { share: () => [...state.partitions], stop };
    };
    const first = watch(await log.follow('t', 'g'));
    await eventually(() => first.share().length === 8, 'the first has all');
    const second = watch(await kafkaLog(address).follow('t', 'g'));
    await eventually(() => [first, second].every((f) => f.share().length === 4), 'each has half');
    expect([...first.share(), ...second.share()].sort()).toEqual(range(8));
    await first.stop();
    await eventually(() => second.share().length === 8, 'the second has all');
    const admin = await connected(outsider().admin());
    const topicPartitions = [{ topic: `${log.prefix}.events.t`, count: 9 }];
    await admin.createPartitions({ topicPartitions });
    await eventually(async () => (await log.extents('t')).length === 9, 'there is a ninth');
    await log.append('t', sent);
    await eventually(() => second.share().length === 9, 'the second has the ninth too');
    await second.stop();
  });
});
