import { promisify } from 'node:util';
import { constants, gunzip } from 'node:zlib';
import { clamp, once, sumBy } from 'es-toolkit';

/** The most that one batch of records may take in memory. */
export const MAX_INFLATED_BYTES = 2 ** 28;

/** One of Kafka's kinds of compression. Its library is loaded when the first such batch comes. */
export interface Codec {
  readonly name: string;
  /** The size of the content or more, from the headers alone. It throws if those are damaged. */
  sizeOf(bytes: Buffer): number;
  /** `size` is that of `sizeOf`, and within the limit. */
  inflate(bytes: Buffer, size: number): Promise<Uint8Array>;
}

const none: Codec = {
  name: 'none',
  sizeOf: (bytes) => bytes.length,
  inflate: (bytes) => Promise.resolve(bytes),
};

const gzip: Codec = {
  name: 'gzip',
  // A stream ends with the size of its content. Several in a row have more, hence the second limit.
  sizeOf: (bytes) => bytes.readUInt32LE(bytes.length - 4),
  inflate: (bytes, size) =>
    promisify(gunzip)(bytes, {
      chunkSize: clamp(size + 1, constants.Z_MIN_CHUNK, MAX_INFLATED_BYTES),
      maxOutputLength: MAX_INFLATED_BYTES,
    }),
};

const XERIAL_MAGIC = Buffer.from('\x82SNAPPY\0', 'latin1');
const XERIAL_HEADER_BYTES = 16;

/** Java's producer frames its blocks in the way of the xerial library. librdkafka sends one, raw. */
function snappyBlocks(bytes: Buffer): Buffer[] {
  if (!bytes.subarray(0, XERIAL_MAGIC.length).equals(XERIAL_MAGIC)) return [bytes];
  const blocks: Buffer[] = [];
  for (let start = XERIAL_HEADER_BYTES; start < bytes.length;) {
    const end = start + 4 + bytes.readUInt32BE(start);
    blocks.push(bytes.subarray(start + 4, end));
    start = end;
  }
  return blocks;
}

/** A block starts with the size of its content, as a varint of up to five bytes. */
function snappyBlockSize(block: Buffer): number {
  let size = 0;
  for (let index = 0, byte = 0x80; byte >= 0x80 && index < 5; index++) {
    byte = block.readUInt8(index);
    size += (byte & 0x7f) * 0x80 ** index;
  }
  return size;
}

const snappyDecoder = once(async () => (await import('hysnappy')).snappyUncompressor());

const snappy: Codec = {
  name: 'snappy',
  sizeOf: (bytes) => sumBy(snappyBlocks(bytes), snappyBlockSize),
  async inflate(bytes) {
    const decode = await snappyDecoder();
    return Buffer.concat(snappyBlocks(bytes).map((block) => decode(block, snappyBlockSize(block))));
  },
};

const LZ4_FLAGS = { dictionary: 0x01, checksum: 0x04, contentSize: 0x08, blockChecksums: 0x10 };
const LZ4_UNCOMPRESSED = 2 ** 31;
const LZ4_MAX_RATIO = 255;

const lz4: Codec = {
  name: 'lz4',
  sizeOf(bytes) {
    const flags = bytes.readUInt8(4);
    const optional = (flag: number, length: number): number => (flags & flag ? length : 0);
    const maxBlockBytes = 2 ** (8 + 2 * ((bytes.readUInt8(5) >> 4) & 0x07));
    let position = 7 + optional(LZ4_FLAGS.contentSize, 8) + optional(LZ4_FLAGS.dictionary, 4);
    let size = 0;
    for (let header; (header = bytes.readUInt32LE(position)) !== 0;) {
      const length = header % LZ4_UNCOMPRESSED;
      size += header >= LZ4_UNCOMPRESSED ? length : Math.min(maxBlockBytes, LZ4_MAX_RATIO * length);
      position += 4 + length + optional(LZ4_FLAGS.blockChecksums, 4);
    }
    if (position + 4 + optional(LZ4_FLAGS.checksum, 4) === bytes.length) return size;
    throw new Error('its frame does not end with the batch');
  },
  inflate: async (bytes) => (await import('lz4-napi')).decompressFrame(bytes),
};

const ZSTD_MAX_BLOCK_BYTES = 2 ** 17;
const ZSTD_BLOCK_TYPES = { repeatedByte: 1, compressed: 2 };

/** Of the frame at `start`, as in RFC 8878. Java's producer leaves out the size of the content. */
function zstdFrame(bytes: Buffer, start: number): { size: number; end: number } {
  const flags = bytes.readUInt8(start + 4);
  const isOneSegment = (flags & 0x20) !== 0;
  const windowBytes = isOneSegment ? 0 : 1;
  const dictionaryBytes = [0, 1, 2, 4][flags & 0x03] ?? 0;
  const contentSizeBytes = [isOneSegment ? 1 : 0, 2, 4, 8][flags >> 6] ?? 0;
  const checksumBytes = flags & 0x04 ? 4 : 0;
  let position = start + 5 + windowBytes + dictionaryBytes + contentSizeBytes;
  let size = 0;
  for (let isLast = false; !isLast;) {
    const header = bytes.readUIntLE(position, 3);
    const type = (header >> 1) & 0x03;
    const length = header >> 3;
    isLast = (header & 0x01) === 1;
    size += type === ZSTD_BLOCK_TYPES.compressed ? ZSTD_MAX_BLOCK_BYTES : length;
    position += 3 + (type === ZSTD_BLOCK_TYPES.repeatedByte ? 1 : length);
  }
  return { size, end: position + checksumBytes };
}

const zstdDecoder = once(async () => {
  const decoder = new (await import('zstddec')).ZSTDDecoder();
  await decoder.init();
  return decoder;
});

const zstd: Codec = {
  name: 'zstd',
  sizeOf(bytes) {
    let size = 0;
    for (let start = 0; start < bytes.length;) {
      const frame = zstdFrame(bytes, start);
      size += frame.size;
      start = frame.end;
    }
    return size;
  },
  async inflate(bytes, size) {
    // Given 0, the library would take the size from the frame's header, which may be any.
    const content = (await zstdDecoder()).decode(bytes, Math.max(1, size));
    // That is how it reports a failure.
    if (content.length === 0) throw new Error('its frame is damaged');
    return content;
  },
};

/** By their number in a batch's attributes. */
export const CODECS: readonly Codec[] = [none, gzip, snappy, lz4, zstd];
