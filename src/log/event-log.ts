import { type Envelope, MAX_EVENT_BYTES } from '../../schemas/envelope.ts';
import { GreenforkError, refuse } from '../base/errors.ts';

export interface Message {
  readonly key: string;
  readonly value: string | Buffer;
}

export interface LogRecord {
  readonly key: string;
  readonly value: Buffer;
  readonly partition: number;
  /** Rises within a partition, on Kafka with gaps. */
  readonly offset: number;
  /** When it was appended, in milliseconds since 1970. */
  readonly timestamp: number;
}

/** By partition. */
export type Offsets = ReadonlyMap<number, number>;

export interface Topic {
  /** Differs if a topic is deleted and made again, when its offsets start to mean other records. */
  readonly id: string;
  /** What Greenfork 0.1.0 took for the id of a Kafka topic, and stored in datasets and jobs. */
  readonly formerId?: string | undefined;
  readonly partitions: number;
}

/** Whether a stored id is that of this topic. */
export function hasId(topic: Topic | undefined, id: string): boolean {
  return id === topic?.id || id === topic?.formerId;
}

/** The offsets that a partition holds: from `first`, which is 0 until records expire, to below `end`. */
export interface Extent {
  readonly first: number;
  readonly end: number;
}

/** One of the readers that divide a topic's partitions among themselves. */
export interface Follower {
  /**
   * Reads this reader's share from the offsets that `start` gives, which is called once the share is
   * known. While there is nothing new, an empty batch comes at least once a second. It ends when the
   * partitions are divided anew; read again to go on.
   */
  read(start: () => Promise<Offsets>): AsyncIterable<LogRecord[]>;
  /** Leaves the group. */
  close(): Promise<void>;
}

/**
 * Topics of numbered partitions, as in Kafka. Messages with one key stay in order. A read never
 * skips: it fails if an offset has expired or lies past the end, or if the topic is replaced.
 */
export interface EventLog {
  topics(): Promise<string[]>;
  describe(topic: string): Promise<Topic | undefined>;
  /** One for each partition, and none if there is no such topic. */
  extents(topic: string): Promise<Extent[]>;
  /**
   * Makes the topic if need be, even for no messages. Once this resolves, the messages survive a
   * crash. They may be stored twice, so readers go by their ids.
   */
  append(topic: string, messages: readonly Message[]): Promise<void>;
  /**
   * Batches of records, from each partition's offset in `from` (0 where absent) to its present end.
   * With `until`, only of the partitions named there, and only below those offsets. It reads no
   * further ahead of the consumer than a bounded buffer.
   */
  read(topic: string, from: Offsets, until?: Offsets): AsyncIterable<LogRecord[]>;
  /** Joins a group of readers of an existing topic. A log without groups gives each reader all of it. */
  follow(topic: string, group: string): Promise<Follower>;
  close(): Promise<void>;
}

/** Fails unless a partition still holds everything from offset `from` on. */
export function checkOffset(topic: string, partition: number, from: number, held: Extent): void {
  const place = `Partition ${partition} of the log of ${topic}`;
  if (from < held.first) {
    const message = `${place} has lost its records from offset ${from} to ${held.first - 1}: they have expired, or were trimmed. The versions already made can still be used. To go on without those records, run \`greenfork materialize --dataset ${topic} --skip-expired\`.`;
    throw new GreenforkError('log-expired', message);
  }
  if (from > held.end) {
    const message = `${place} ends at offset ${held.end}, though ${from} were read. Restore the log, or generate into another dataset; the versions already made can still be used.`;
    throw new GreenforkError('corrupt', message);
  }
}

export function replacedTopic(topic: string): GreenforkError {
  return new GreenforkError(
    'log-replaced',
    `${topic} was made from another log, or from one that has since been deleted or replaced, so it cannot grow. Give the same --log as before, restore that log, or use another dataset name.`,
  );
}

function encodeEvent(event: Envelope): Message {
  const value = JSON.stringify(event);
  if (Buffer.byteLength(value) <= MAX_EVENT_BYTES) return { key: event.key, value };
  const message = `An event of type ${event.type} is over the limit of ${MAX_EVENT_BYTES / 2 ** 20} MiB. Use shorter episodes, or a network with fewer signals.`;
  return refuse(message);
}

export async function appendEvents(
  log: EventLog,
  topic: string,
  events: readonly Envelope[],
): Promise<void> {
  await log.append(topic, events.map(encodeEvent));
}
