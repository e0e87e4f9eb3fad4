import { randomUUID } from 'node:crypto';
import { setTimeout as sleep } from 'node:timers/promises';
import { type Admin, ConfigResourceTypes, Kafka, logLevel, Partitioners } from 'kafkajs';
import { inject, onTestFinished } from 'vitest';
import { parseAddress } from '../src/log/kafka/address.ts';
import { KafkaLog } from '../src/log/kafka/kafka-log.ts';

export const hasKafka = inject('kafka') !== undefined;

/** A `--log` value on the shared broker, with a prefix of its own. */
export function freshAddress(broker = inject('kafka')) {
  return `${broker}/${randomUUID()}`;
}

/** A log that is closed when the test ends. */
export function kafkaLog(address = freshAddress(), environment: NodeJS.ProcessEnv = {}) {
  const log = new KafkaLog(address, { environment });
  onTestFinished(() => log.close());
  return log;
}

/** kafkajs's own client, as a witness and as somebody else's program. */
export function outsider(address = inject('kafka')!, retries = 20) {
  const brokers = parseAddress(address).brokers.map(({ host, port }) => `${host}:${port}`);
  const retry = { retries, initialRetryTime: 100, maxRetryTime: 1000 };
  return new Kafka({ brokers, logLevel: logLevel.NOTHING, connectionTimeout: 10_000, retry });
}

export async function connected<T extends Pick<Admin, 'connect' | 'disconnect'>>(client: T) {
  await client.connect();
  onTestFinished(() => client.disconnect());
  return client;
}

export function outsideProducer(transactionalId?: string) {
  const createPartitioner = Partitioners.DefaultPartitioner;
  const idempotent = transactionalId !== undefined;
  return connected(outsider().producer({ createPartitioner, transactionalId, idempotent }));
}

/** Waits for a value that is neither false nor undefined. */
export async function eventually<T>(look: () => T | Promise<T>, what: string) {
  for (let tries = 0; tries < 1500; tries++) {
    const found = await look();
    if (found !== false && found !== undefined) return found;
    await sleep(100);
  }
  throw new Error(`Gave up waiting until ${what}`);
}

/** Makes a topic of one partition as an administrator would, with the broker's defaults otherwise. */
export async function makeTopic(topic: string, settings: Record<string, string> = {}) {
  const configEntries = Object.entries(settings).map(([name, value]) => ({ name, value }));
  const admin = await connected(outsider().admin());
  await admin.createTopics({ topics: [{ topic, configEntries }], waitForLeaders: false });
  await eventually(async () => (await admin.listTopics()).includes(topic), 'the topic is there');
}

/** Replaces all of a topic's own settings. */
export async function configureTopic(name: string, settings: Record<string, string>) {
  const configEntries = Object.entries(settings).map(([name, value]) => ({ name, value }));
  const resources = [{ type: ConfigResourceTypes.TOPIC, name, configEntries }];
  await (await connected(outsider().admin())).alterConfigs({ validateOnly: false, resources });
}

export async function deleteTopic(topic: string) {
  const admin = await connected(outsider().admin());
  await admin.deleteTopics({ topics: [topic] });
  await eventually(async () => !(await admin.listTopics()).includes(topic), 'the topic is gone');
}
