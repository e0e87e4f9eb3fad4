import type { Admin, ConfigEntries } from 'kafkajs';
import { at } from '../../base/collections.ts';
import { GreenforkError } from '../../base/errors.ts';
import type { Extent, Topic } from '../event-log.ts';
import type { KafkaClient } from './client.ts';
import { anyBroker, connectedBrokers } from './cluster.ts';
import { RetriableError, unlessCode } from './errors.ts';
import { checkCode, kafkajs } from './internals.ts';
import { requestMetadata, type TopicMetadata } from './metadata.ts';
import { createTopic } from './topic-creation.ts';

/** Greenfork 0.1.0 told topics apart by a random number in this setting, which its datasets hold. */
const FORMER_ID_SETTING = 'max.compaction.lag.ms';

export const UNKNOWN_TOPIC = 'UNKNOWN_TOPIC_OR_PARTITION';
const UNKNOWN_TOPIC_CODE = 3;
export const FORBIDDEN_TOPIC = 'TOPIC_AUTHORIZATION_FAILED';

/** One try. */
export async function listTopics(client: KafkaClient): Promise<string[]> {
  const broker = await anyBroker(await client.connections());
  return (await requestMetadata(broker, 'all')).topicMetadata.map(({ topic }) => topic);
}

function formerIdIn(settings: readonly ConfigEntries[]): string | undefined {
  const entry = settings.find(({ configName }) => configName === FORMER_ID_SETTING);
  const isOwn = entry?.configSource === kafkajs().ConfigSource.TOPIC_CONFIG;
  return isOwn ? entry.configValue : undefined;
}

/** A topic, which need not exist. Its methods make one try each: see `KafkaClient.withRetries`. */
export class KafkaTopic {
  constructor(
    readonly client: KafkaClient,
    readonly name: string,
  ) {}

  async id(): Promise<string | undefined> {
    const metadata = await this.metadata();
    return metadata && (metadata.topicId ?? (await this.describe())?.id);
  }

  /** None if there is no such topic. */
  async partitions(): Promise<number> {
    return (await this.metadata())?.partitionMetadata.length ?? 0;
  }

  async describe(): Promise<Topic | undefined> {
    const metadata = await this.metadata();
    const settings = metadata && (await this.settings());
    if (metadata === undefined || settings === undefined) return undefined;
    this.refuseCompaction(settings);
    const formerId = formerIdIn(settings);
    const id = metadata.topicId ?? formerId;
    if (id !== undefined) return { id, formerId, partitions: metadata.partitionMetadata.length };
    const message = `The cluster gives the topic ${this.name} no id, so it could be replaced unnoticed. Upgrade to Kafka 2.8 or Redpanda 25.3, or later.`;
    throw new GreenforkError('log-unreachable', message);
  }

  /** Makes the topic with that many partitions, unless it exists. */
  async ensure(partitions: number): Promise<Topic> {
    const known = await this.describe();
    if (known) return known;
    await createTopic(this.client, this.name, partitions);
    const made = await this.describe();
    if (made) return made;
    throw new RetriableError(`${this.name} is still being made`);
  }

  /** An open transaction holds the end back, since nothing after its start can be read yet. */
  async extents(): Promise<Extent[]> {
    const offsets = (await this.admin((admin) => admin.fetchTopicOffsets(this.name))) ?? [];
    return offsets
      .sort((a, b) => a.partition - b.partition)
      .map(({ low, high }) => ({ first: Number(low), end: Number(high) }));
  }

  /** The answer to a request about this topic, or nothing if there is no such topic. */
  async admin<T>(request: (admin: Admin) => Promise<T>): Promise<T | undefined> {
    const answer = await unlessCode(UNKNOWN_TOPIC, this.client.admin(this.name, request));
    if (answer !== undefined || (await this.metadata()) === undefined) return answer;
    throw new RetriableError(`a broker has not heard of ${this.name} yet`);
  }

  /**
   * Brokers hear of a new topic one after another. So it counts as missing only if none of those in
   * use knows it, and a topic that has been seen does not vanish for a moment.
   */
  private async metadata(): Promise<TopicMetadata | undefined> {
    const cluster = await this.client.connections();
    for (const broker of new Set([await anyBroker(cluster), ...connectedBrokers(cluster)])) {
      const found = at((await requestMetadata(broker, [this.name])).topicMetadata, 0);
      if (found.topicErrorCode === UNKNOWN_TOPIC_CODE) continue;
      checkCode(found.topicErrorCode, `topic ${this.name}`);
      return found;
    }
    return undefined;
  }

  /** None for an account that may use the topic, but not see its settings. */
  private async settings(): Promise<ConfigEntries[] | undefined> {
    const resource = {
      type: kafkajs().ConfigResourceTypes.TOPIC,
      name: this.name,
      configNames: ['cleanup.policy', FORMER_ID_SETTING],
    };
    return this.admin(async (admin) => {
      const request = admin.describeConfigs({ resources: [resource], includeSynonyms: false });
      return (await unlessCode(FORBIDDEN_TOPIC, request))?.resources[0]?.configEntries ?? [];
    });
  }

  private refuseCompaction(settings: readonly ConfigEntries[]): void {
    const policy = settings.find(({ configName }) => configName === 'cleanup.policy');
    if (!policy?.configValue.includes('compact')) return;
    const message = `The topic ${this.name} is compacted, which would delete all but the last event of each episode. Change that with: kafka-configs.sh --alter --topic ${this.name} --add-config cleanup.policy=delete`;
    throw new GreenforkError('log-unreachable', message);
  }
}
