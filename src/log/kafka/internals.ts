// With cluster.ts, all that Greenfork takes from kafkajs beyond its documented admin, producer and
// consumer. Because of these files, package.json pins kafkajs to one version.
import { createRequire } from 'node:module';
import { once } from 'es-toolkit';
import type * as KafkaJs from 'kafkajs';
import type { PartitionFetch } from './record-batches.ts';

const READ_COMMITTED = 1;
const CREATE_TIMEOUT_MS = 20_000;

/** Codes that are newer than kafkajs. */
const NEWER_ERRORS = [
  {
    code: 89,
    type: 'THROTTLING_QUOTA_EXCEEDED',
    retriable: true,
    message: 'The throttling quota has been exceeded',
  },
];

const require = createRequire(import.meta.url);

interface RequestQueue {
  readonly pending: unknown[];
  scheduleCheckPendingRequests: (this: RequestQueue) => void;
}

/** Loads kafkajs on first use, which spares 0.2 s in every command that does not connect. */
export const kafkajs = once((): typeof KafkaJs => {
  // Private, because no option stops this bug (kafkajs issues 1704 and 1751): an idle connection
  // sets a timer with a negative delay a thousand times a second, for which Node.js 24 prints a warning.
  const { prototype } = require('kafkajs/src/network/requestQueue') as { prototype: RequestQueue };
  const schedule = prototype.scheduleCheckPendingRequests;
  prototype.scheduleCheckPendingRequests = function () {
    if (this.pending.length > 0) schedule.call(this);
  };
  return require('kafkajs') as typeof KafkaJs;
});

export interface Decoder {
  readInt16(): number;
  readInt32(): number;
  readInt64(): { toString(): string };
  readUVarInt(): number;
  readString(): string;
  readUVarIntString(): string;
  readBytes(length?: number): Buffer | null;
  readArray<T>(item: () => T): T[];
  readUVarIntArray<T>(item: () => T): T[];
  forward(bytes: number): void;
}

interface Encoder {
  writeBoolean(value: boolean): Encoder;
  writeInt32(value: number): Encoder;
  writeUVarInt(value: number): Encoder;
  writeString(value: string): Encoder;
  writeUVarIntString(value: string): Encoder;
  writeBuffer(value: Buffer): Encoder;
}

interface BrokerInternals {
  readonly versions: Record<number, { maxVersion: number } | undefined>;
  readonly connectionPool: { send(exchange: object): Promise<unknown> };
}

export function newEncoder(): Encoder {
  return new (require('kafkajs/src/protocol/encoder') as new () => Encoder)();
}

/** Of a kind of request, the newest version that a connected broker takes. */
export function newestVersion(broker: KafkaJs.Broker, apiKey: number): number {
  return (broker as unknown as BrokerInternals).versions[apiKey]?.maxVersion ?? -1;
}

/** Throws kafkajs's error for a code other than 0, with what it is about, or the broker's own text. */
export function checkCode(code: number, about: string, text?: string | null): void {
  if (code === 0) return;
  const { createErrorFromCode } = require('kafkajs/src/protocol/error') as {
    createErrorFromCode: (code: number) => Error;
  };
  const newer = NEWER_ERRORS.find((known) => known.code === code);
  const error = Object.assign(createErrorFromCode(code), newer);
  error.message = `${about}: ${text || error.message}`;
  throw error;
}

/** Sends a request, and leaves its response to `decode`, errors and all. */
export function send<T>(
  broker: KafkaJs.Broker,
  request: object,
  decode: (decoder: Decoder) => T,
): Promise<T> {
  const Decoder = require('kafkajs/src/protocol/decoder') as new (bytes: Buffer) => Decoder;
  const response = {
    decode: (bytes: Buffer) => decode(new Decoder(bytes)),
    parse: (decoded: T) => decoded,
  };
  const { connectionPool } = broker as unknown as BrokerInternals;
  return connectionPool.send({ request, response }) as Promise<T>;
}

/** kafkajs's encoding of a request, by its folder's name. */
function encoded(kind: string, version: number, fields: object): object {
  const { protocol } = require(`kafkajs/src/protocol/requests/${kind}`) as {
    protocol: (choice: { version: number }) => (fields: object) => { request: object };
  };
  return protocol({ version })(fields).request;
}

export interface NewTopic {
  readonly name: string;
  readonly partitions: number;
  readonly replicas: number;
  readonly settings: Readonly<Record<string, string>>;
}

/** Like `admin.createTopics`, which drops the broker's reason for a refusal. */
export async function requestTopic(controller: KafkaJs.Broker, wanted: NewTopic): Promise<true> {
  const topic = {
    topic: wanted.name,
    numPartitions: wanted.partitions,
    replicationFactor: wanted.replicas,
    configEntries: Object.entries(wanted.settings).map(([name, value]) => ({ name, value })),
  };
  const request = encoded('createTopics', 3, { topics: [topic], timeout: CREATE_TIMEOUT_MS });
  const { results } = await send(controller, request, (decoder) => ({
    clientSideThrottleTime: decoder.readInt32(),
    results: decoder.readArray(() => ({
      name: decoder.readString(),
      code: decoder.readInt16(),
      text: decoder.readString(),
    })),
  }));
  for (const { name, code, text } of results) checkCode(code, `making the topic ${name}`, text);
  return true;
}

interface FetchResponse {
  readonly clientSideThrottleTime: number;
  readonly responses: { topicName: string; partitions: PartitionFetch[] }[];
}

/**
 * Like `broker.fetch`, but leaves the record batches compressed. Private, because kafkajs inflates
 * a whole response at once, so that one megabyte can take a gigabyte of memory, and because its
 * decoder takes over twice the processor time of record-batches.ts.
 */
export async function fetchCompressed(
  broker: KafkaJs.Broker,
  request: Parameters<KafkaJs.Broker['fetch']>[0],
): Promise<PartitionFetch[]> {
  const fetch = encoded('fetch', 11, { ...request, isolationLevel: READ_COMMITTED });
  const { responses } = await send(broker, fetch, decodeFetchV11);
  for (const { topicName, partitions } of responses) {
    for (const { partition, errorCode } of partitions)
      checkCode(errorCode, `partition ${partition} of ${topicName}`);
  }
  return responses.flatMap(({ partitions }) => partitions);
}

function decodeFetchV11(decoder: Decoder): FetchResponse {
  const long = (): bigint => BigInt(decoder.readInt64().toString());
  const partition = (): PartitionFetch => {
    const head = { partition: decoder.readInt32(), errorCode: decoder.readInt16() };
    // The high watermark, the last stable offset and the log start offset.
    decoder.forward(24);
    const aborted = decoder.readArray(() => ({ producerId: long(), firstOffset: Number(long()) }));
    // The preferred replica.
    decoder.forward(4);
    return { ...head, aborted, bytes: decoder.readBytes() ?? Buffer.alloc(0) };
  };
  const clientSideThrottleTime = decoder.readInt32();
  // The error and the id of a fetch session, which is never asked for.
  decoder.forward(6);
  const responses = decoder.readArray(() => ({
    topicName: decoder.readString(),
    partitions: decoder.readArray(partition),
  }));
  return { clientSideThrottleTime, responses };
}
