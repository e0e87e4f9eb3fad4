import { readFileSync } from 'node:fs';
import { range } from 'es-toolkit';
import { afterAll, beforeAll, describe, expect, onTestFinished, test } from 'vitest';
import { type LocalCluster, prepareCluster } from '../../../infra/kafka/cluster.ts';
import { collect, temporaryFolder } from '../../../testing/fixtures.ts';
import { QUICK_JAVA } from '../../../testing/kafka-java.ts';
import {
  connected,
  eventually,
  freshAddress,
  hasKafka,
  kafkaLog,
  outsider,
} from '../../../testing/kafka.ts';
import type { EventLog, LogRecord } from '../event-log.ts';
import { takeJobs } from './job-taker.ts';

const folder = temporaryFolder();
const numbered = (from: number, to: number) =>
  range(from, to).map((i) => ({ key: String(i), value: String(i) }));
const numbersIn = (records: LogRecord[]) =>
  records.map(({ value }) => Number(value)).sort((a, b) => a - b);
const readAll = async (log: EventLog, name: string) =>
  numbersIn((await collect(log.read(name, new Map()))).flat());

/** As kafkajs's own admin sees them. */
async function partitionsOn(broker: string, topic: string) {
  const admin = await connected(outsider(broker).admin());
  // Otherwise it asks about all topics, and fails on one that is offline.
  await admin.fetchTopicOffsets(topic);
  return (await admin.fetchTopicMetadata({ topics: [topic] })).topics[0]!.partitions;
}

describe.runIf(hasKafka)('on three brokers', () => {
  let cluster: LocalCluster;
  beforeAll(async () => {
    cluster = await prepareCluster(3, { folder, javaFlags: QUICK_JAVA });
    await cluster.start();
  });
  afterAll(() => cluster?.kill());

  /** Clients are told a random broker as the controller, so this goes by the brokers' logs. */
  function activeController() {
    const epochs = cluster.brokers.map(({ logFile }) => {
      const claims = readFileSync(logFile, 'utf8').matchAll(/active controller at epoch (\d+)/g);
      return Math.max(-1, ...[...claims].map(([, epoch]) => Number(epoch)));
    });
    expect(Math.max(...epochs)).toBeGreaterThan(0);
    return cluster.brokers[epochs.indexOf(Math.max(...epochs))]!;
  }

  test('a folder is not opened with another number of brokers', async () => {
    for (const count of [1, 2])
      await expect(prepareCluster(count, { folder })).rejects.toThrow(/Give --brokers 3/);
  });

  test('work goes on without the controller, and a topic made meanwhile has all replicas', async () => {
    const environment = { GREENFORK_KAFKA_PARTITIONS: '3', GREENFORK_KAFKA_JOB_PARTITIONS: '3' };
    const victim = activeController();
    const survivor = cluster.brokers.find((broker) => broker !== victim)!;
    const address = freshAddress(cluster.address);
    // Its only seed is the broker that will be killed.
    const log = kafkaLog(address.replace(cluster.address, victim.address), environment);
    const unrelated = kafkaLog(freshAddress(cluster.address), {
      ...environment,
      GREENFORK_KAFKA_REPLICATION: '1',
    });
    await unrelated.append('t', []);
    await log.append('old', numbered(0, 20));

    const stop = new AbortController();
    onTestFinished(() => stop.abort());
    const taken = new Set<number>();
    const run = async ({ value }: LogRecord) => void taken.add(Number(value));
    const taking = takeJobs(log.jobs, { run, giveUp: async () => undefined }, stop.signal);
    await log.jobs.publish(numbered(0, 3));
    await eventually(() => taken.size === 3, 'the first jobs are done');

    await victim.kill();
    const newcomer = kafkaLog(address, environment);
    await Promise.all([
      log.append('old', numbered(20, 40)),
      log.append('new', numbered(0, 10)),
      newcomer.append('new', numbered(10, 20)),
    ]);
    const plain = await connected(outsider(survivor.address, 0).admin());
    await expect(plain.listTopics()).rejects.toThrow(/no leader/);
    const late = kafkaLog(address, environment);
    expect(await late.topics()).toEqual(['new', 'old']);
    await late.append('late', numbered(0, 20));
    for (const name of ['new', 'late']) {
      const made = await partitionsOn(survivor.address, `${log.prefix}.events.${name}`);
      expect(made.map(({ replicas }) => replicas.toSorted())).toEqual(Array(3).fill([1, 2, 3]));
      expect(made.map(({ isr }) => isr.length)).toEqual([2, 2, 2]);
    }
    await late.jobs.publish(numbered(3, 6));
    await eventually(async () => (await late.jobs.backlogs()).length === 0, 'all jobs are done');
    expect([...taken].sort()).toEqual(range(6));
    expect(await late.jobs.slots()).toBe(1);
    stop.abort();
    await taking;
    expect(await readAll(late, 'old')).toEqual(range(40));

    const greedy = kafkaLog(address, { GREENFORK_KAFKA_REPLICATION: '4' });
    await expect(greedy.append('t', [])).rejects.toThrow(/only 3 broker\(s\) are registered/);

    await victim.start();
    const admin = await connected(outsider(survivor.address).admin());
    await admin.fetchTopicOffsets(`${log.prefix}.events.late`);
    const topics = ['late', 'new'].map((name) => `${log.prefix}.events.${name}`);
    await eventually(async () => {
      const found = (await admin.fetchTopicMetadata({ topics })).topics;
      return found.every(({ partitions }) => partitions.every(({ isr }) => isr.length === 3));
    }, 'the third replica has caught up');
    await survivor.kill();
    await log.append('late', numbered(20, 30));
    expect(await readAll(log, 'late')).toEqual(range(30));
    expect(await readAll(log, 'new')).toEqual(range(20));
  });
});
