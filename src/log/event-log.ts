import type { Envelope } from '../../schemas/envelope.ts';

export interface Message {
  readonly key: string;
  readonly value: string;
}

export interface LogRecord extends Message {
  readonly partition: number;
  readonly offset: number;
  /** When it was appended, in milliseconds since 1970. */
  readonly timestamp: number;
}

export interface Topic {
  /** Differs if a topic is deleted and made again, when its offsets start to mean other records. */
  readonly id: string;
  readonly partitions: number;
}

/** Topics of numbered partitions, as in Kafka. Messages with one key stay in order. */
export interface EventLog {
  topics(): Promise<string[]>;
  describe(topic: string): Promise<Topic | undefined>;
  /** Makes the topic if need be. Once this resolves, the messages survive a crash. */
  append(topic: string, messages: readonly Message[]): Promise<void>;
  /**
   * Batches of the records from each partition's offset in `from` (0 where absent) to its present
   * end. Nothing is read until the consumer asks for it.
   */
  read(topic: string, from: ReadonlyMap<number, number>): AsyncIterable<LogRecord[]>;
}

export function appendEvents(
  log: EventLog,
  topic: string,
  events: readonly Envelope[],
): Promise<void> {
  return log.append(
    topic,
    events.map((event) => ({ key: event.key, value: JSON.stringify(event) })),
  );
}
