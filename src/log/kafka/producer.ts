import { chunk, groupBy, Mutex } from 'es-toolkit';
import type { Producer as KafkaJsProducer } from 'kafkajs';
import type { Message } from '../event-log.ts';
import type { KafkaClient } from './client.ts';
import { errorCodeOf, RetriableError } from './errors.ts';
import { kafkajs } from './internals.ts';
import { splitByBytes } from './split.ts';

const BATCH_BYTES = 2 ** 20;
const RECORD_OVERHEAD_BYTES = 16;

/** The broker has forgotten this producer, as after a long silence or a recreated topic. */
const FORGOTTEN = ['UNKNOWN_PRODUCER_ID', 'OUT_OF_ORDER_SEQUENCE_NUMBER', 'INVALID_PRODUCER_EPOCH'];

type PartitionedMessage = Message & { readonly partition: number };

function bytesOf({ key, value }: Message): number {
  return Buffer.byteLength(key) + Buffer.byteLength(value) + RECORD_OVERHEAD_BYTES;
}

/**
 * An idempotent producer with one batch in flight. A batch is resent under the same sequence number,
 * also to a broker that has restarted, which therefore stores it once.
 */
export class Producer {
  /** By topic, because a kafkajs producer fails every send once one of its topics is deleted. */
  private readonly producers = new Map<string, KafkaJsProducer>();
  private readonly mutex = new Mutex();

  constructor(private readonly client: KafkaClient) {}

  /** Waits for all earlier calls, and then sends the messages that `prepare` gives. */
  async send(topic: string, prepare: () => Promise<PartitionedMessage[]>): Promise<void> {
    await this.mutex.acquire();
    try {
      const byPartition = groupBy(await prepare(), ({ partition }) => partition);
      for (const messages of Object.values(byPartition)) {
        for (const batch of splitByBytes(messages, BATCH_BYTES, bytesOf))
          await this.sendInParts(topic, batch);
      }
    } catch (error) {
      // A batch that failed may have been stored, and the next must not pass for a repeat of it.
      await this.discard(topic);
      throw error;
    } finally {
      this.mutex.release();
    }
  }

  /** A topic that was made by hand may take only smaller batches. */
  private async sendInParts(topic: string, messages: PartitionedMessage[]): Promise<void> {
    if ((await this.client.withRetries(() => this.sendBatch(topic, messages))) === 'stored') return;
    for (const half of chunk(messages, Math.ceil(messages.length / 2)))
      await this.sendInParts(topic, half);
  }

  /** One partition at a time: if any part of a request fails, kafkajs takes all of it for unsent. */
  private async sendBatch(
    topic: string,
    messages: PartitionedMessage[],
  ): Promise<'stored' | 'too large'> {
    const producer = this.producers.get(topic) ?? this.create(topic);
    const compression = kafkajs().CompressionTypes.GZIP;
    try {
      await producer.connect();
      const acks = await producer.send({ topic, messages, compression, timeout: 20_000 });
      // kafkajs silently drops the messages of a partition that is newer than its metadata.
      if (acks.length > 0) return 'stored';
    } catch (error) {
      if (errorCodeOf(error) === 'MESSAGE_TOO_LARGE' && messages.length > 1) return 'too large';
      if (!FORGOTTEN.includes(errorCodeOf(error) ?? '')) throw error;
    }
    await this.discard(topic);
    throw new RetriableError(`${topic} did not take a batch`);
  }

  private create(topic: string): KafkaJsProducer {
    const producer = this.client.kafka().producer({
      idempotent: true,
      allowAutoTopicCreation: false,
      // The fewest that an idempotent producer may have.
      retry: { retries: 1 },
    });
    this.producers.set(topic, producer);
    return producer;
  }

  /** The next send then gets a new producer id, and new metadata. */
  private async discard(topic: string): Promise<void> {
    await this.producers.get(topic)?.disconnect();
    this.producers.delete(topic);
  }
}
