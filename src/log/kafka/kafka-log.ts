import {
  checkOffset,
  type EventLog,
  type Extent,
  type Follower,
  type LogRecord,
  type Message,
  type Offsets,
  replacedTopic,
  type Topic,
} from '../event-log.ts';
import { partitionOf } from '../partitioner.ts';
import { encodeName, eventsTopic, nameOfTopic, parseAddress } from './address.ts';
import { KafkaClient } from './client.ts';
import { KafkaFollower } from './follower.ts';
import { Producer } from './producer.ts';
import { readPartitions } from './reader.ts';
import { readSettings } from './settings.ts';
import { KafkaTopic, listTopics } from './topics.ts';
import { WorkQueue } from './work-queue.ts';

export interface KafkaOptions {
  /** Holds the `GREENFORK_KAFKA_*` variables. The default is that of the process. */
  readonly environment?: NodeJS.ProcessEnv;
  /** Told when a broker is being waited for, or a new topic is not as it should be. If it throws, so do the calls that wait. */
  readonly warn?: (message: string) => void;
  /** Another process has reached this address, so a broker that is away is worth waiting for. */
  readonly isProven?: boolean;
}

/** The log on a Kafka cluster. It connects when it is first used. */
export class KafkaLog implements EventLog {
  readonly prefix: string;
  readonly jobs: WorkQueue;
  private readonly client: KafkaClient;
  private readonly producer: Producer;
  /** Topics whose id has been checked, which spares later appends some requests. */
  private readonly ensured = new Set<string>();

  /** `address` is `kafka://HOST:PORT[,HOST:PORT…][/PREFIX]`. */
  constructor(address: string, options: KafkaOptions = {}) {
    const { environment = process.env, warn = () => undefined, isProven = false } = options;
    const { brokers, prefix } = parseAddress(address);
    const settings = readSettings(environment);
    this.prefix = prefix;
    this.client = new KafkaClient({
      seeds: brokers,
      settings,
      warn,
      hasAnswered: isProven,
      knownBrokers: [],
    });
    this.producer = new Producer(this.client);
    this.jobs = new WorkQueue(this.client, this.producer, prefix);
  }

  async topics(): Promise<string[]> {
    const topics = await this.client.withRetries(() => listTopics(this.client));
    return topics.flatMap((topic) => nameOfTopic(this.prefix, topic) ?? []).sort();
  }

  describe(name: string): Promise<Topic | undefined> {
    return this.client.withRetries(() => this.topic(name).describe());
  }

  extents(name: string): Promise<Extent[]> {
    return this.client.withRetries(() => this.topic(name).extents());
  }

  async append(name: string, messages: readonly Message[]): Promise<void> {
    const { client } = this;
    const topic = this.topic(name);
    await this.producer.send(topic.name, async () => {
      const partitions = await client.withRetries(async () => {
        const known = this.ensured.has(name) ? await topic.partitions() : 0;
        return known || (await topic.ensure(client.cluster.settings.partitions)).partitions;
      });
      this.ensured.add(name);
      return messages.map(({ key, value }) => ({
        key,
        value,
        partition: partitionOf(key, partitions),
      }));
    });
  }

  async *read(name: string, from: Offsets, until?: Offsets): AsyncGenerator<LogRecord[]> {
    const found = await this.describe(name);
    if (found === undefined) return;
    const extents = await this.extents(name);
    if (extents.length < found.partitions) throw replacedTopic(name);
    const starts = new Map<number, number>();
    const ends = new Map<number, number>();
    for (const [partition, held] of extents.entries()) {
      if (until && !until.has(partition)) continue;
      checkOffset(name, partition, from.get(partition) ?? 0, held);
      starts.set(partition, from.get(partition) ?? 0);
      ends.set(partition, Math.min(held.end, until?.get(partition) ?? Infinity));
    }
    yield* readPartitions({ topic: this.topic(name), id: found.id, label: name }, starts, ends);
  }

  async follow(name: string, group: string): Promise<Follower> {
    const found = await this.describe(name);
    if (found === undefined) throw replacedTopic(name);
    const source = { topic: this.topic(name), id: found.id, label: name };
    return new KafkaFollower(source, `${this.prefix}.${group}.${encodeName(name)}`);
  }

  /** Calls under way reject at once. It resolves when the groups have been left, or after 2 s. */
  close(): Promise<void> {
    return this.client.close();
  }

  private topic(name: string): KafkaTopic {
    return new KafkaTopic(this.client, eventsTopic(this.prefix, name));
  }
}
