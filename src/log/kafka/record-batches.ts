import { attempt } from 'es-toolkit';
import { GreenforkError, messageOf } from '../../base/errors.ts';
import type { LogRecord } from '../event-log.ts';
import { type Codec, CODECS, MAX_INFLATED_BYTES } from './codecs.ts';

/** Positions in the header of a record batch, in Kafka's format 2. */
const AT = {
  firstOffset: 0,
  length: 8,
  afterLength: 12,
  attributes: 21,
  lastOffsetDelta: 23,
  firstTimestamp: 27,
  maxTimestamp: 35,
  producerId: 43,
  count: 57,
  records: 61,
};
const CODEC_MASK = 0x07;
const APPEND_TIME = 0x08;
const TRANSACTIONAL = 0x10;
const CONTROL = 0x20;

/** One partition's part of a fetch response. */
export interface PartitionFetch {
  readonly partition: number;
  readonly errorCode: number;
  readonly aborted: readonly { readonly producerId: bigint; readonly firstOffset: number }[];
  /** Record batches as they are stored. The last may be cut short. */
  readonly bytes: Buffer;
}

/** Records as a producer sent them together, still compressed. */
export interface RecordBatch {
  readonly partition: number;
  readonly bytes: Buffer;
  /** The most that it will take in memory. */
  readonly inflatedBytes: number;
}

function codecOf(batch: Buffer): Codec {
  const number = batch.readInt16BE(AT.attributes) & CODEC_MASK;
  const codec = CODECS[number];
  if (codec === undefined) throw new Error(`Greenfork knows no codec ${number}`);
  return codec;
}

function inflatedBytesOf(batch: Buffer): number {
  return codecOf(batch).sizeOf(batch.subarray(AT.records));
}

/**
 * The whole batches of a fetch, without markers and aborted transactions, and the offset after all
 * of them. Only headers are read.
 */
export function splitBatches(fetched: PartitionFetch): { batches: RecordBatch[]; next?: number } {
  const { partition, bytes: all } = fetched;
  const upcoming = fetched.aborted.toSorted((a, b) => a.firstOffset - b.firstOffset);
  const aborting = new Set<bigint | undefined>();
  const batches: RecordBatch[] = [];
  let next: number | undefined;
  for (let start = 0; start + AT.records <= all.length;) {
    const end = start + AT.afterLength + all.readUInt32BE(start + AT.length);
    if (end > all.length) break;
    const bytes = all.subarray(start, end);
    start = end;
    next = Number(bytes.readBigInt64BE(AT.firstOffset)) + bytes.readInt32BE(AT.lastOffsetDelta) + 1;
    while ((upcoming[0]?.firstOffset ?? Infinity) < next)
      aborting.add(upcoming.shift()?.producerId);
    const attributes = bytes.readInt16BE(AT.attributes);
    const producerId = bytes.readBigInt64BE(AT.producerId);
    if (attributes & CONTROL) aborting.delete(producerId);
    else if (!(attributes & TRANSACTIONAL && aborting.has(producerId))) {
      // A damaged batch fails when its turn comes, after the records before it have been read.
      const [, size] = attempt(() => inflatedBytesOf(bytes));
      batches.push({ partition, bytes, inflatedBytes: size ?? Infinity });
    }
  }
  return { batches, next };
}

function parseRecords({ partition, bytes }: RecordBatch, body: Buffer): LogRecord[] {
  const firstOffset = Number(bytes.readBigInt64BE(AT.firstOffset));
  const isAppendTime = (bytes.readInt16BE(AT.attributes) & APPEND_TIME) !== 0;
  const baseTime = Number(bytes.readBigInt64BE(isAppendTime ? AT.maxTimestamp : AT.firstTimestamp));
  let position = 0;
  const varint = (): number => {
    let zigzag = 0;
    for (let scale = 1, byte = 0x80; byte >= 0x80; scale *= 0x80) {
      byte = body.readUInt8(position++);
      zigzag += (byte & 0x7f) * scale;
    }
    return zigzag % 2 === 0 ? zigzag / 2 : -(zigzag + 1) / 2;
  };
  /** Steps over a key or value, and returns its start. A null one has length -1, and reads as empty. */
  const field = (): number => {
    const length = Math.max(0, varint());
    position += length;
    return position - length;
  };
  const records: LogRecord[] = [];
  for (let left = bytes.readInt32BE(AT.count); left > 0; left--) {
    const end = varint() + position;
    // The record's attributes are unused.
    position += 1;
    const timeDelta = varint();
    const offset = firstOffset + varint();
    const key = body.toString('utf8', field(), position);
    const value = body.subarray(field(), position);
    const timestamp = isAppendTime ? baseTime : baseTime + timeDelta;
    records.push({ key, value, partition, offset, timestamp });
    position = end;
  }
  return records;
}

async function inflate(batch: Buffer): Promise<Buffer> {
  const codec = codecOf(batch);
  const size = inflatedBytesOf(batch);
  if (size > MAX_INFLATED_BYTES)
    throw new Error(
      `their ${codec.name} would inflate to over ${MAX_INFLATED_BYTES / 2 ** 20} MiB`,
    );
  const content = await codec.inflate(batch.subarray(AT.records), size);
  return Buffer.from(content.buffer, content.byteOffset, content.length);
}

export async function decodeBatch(topic: string, batch: RecordBatch): Promise<LogRecord[]> {
  const { partition, bytes } = batch;
  try {
    return parseRecords(batch, await inflate(bytes));
  } catch (error) {
    const message = `The records at offset ${bytes.readBigInt64BE(AT.firstOffset)} in partition ${partition} of ${topic} cannot be decoded (${messageOf(error)}). Nothing is skipped silently, so generate into another dataset; the versions already made can still be used.`;
    throw new GreenforkError('corrupt', message);
  }
}
