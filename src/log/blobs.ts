import { range } from 'es-toolkit';
import { BLOB_CHUNK_BYTES, type BlobChunk, MAX_BLOB_BYTES } from '../../schemas/blobs.ts';
import { EVENT_VERSION } from '../../schemas/envelope.ts';
import { refuse } from '../base/errors.ts';
import { sha256 } from '../base/hash.ts';
import { appendEvents, type EventLog } from './event-log.ts';

/** Sends a file in chunks, and returns its hash. Whoever materialises the topic stores the file. */
export async function sendBlob(log: EventLog, topic: string, bytes: Uint8Array): Promise<string> {
  const key = sha256(bytes);
  const chunks = Math.max(1, Math.ceil(bytes.length / BLOB_CHUNK_BYTES));
  if (bytes.length > MAX_BLOB_BYTES)
    refuse(
      `A file of ${bytes.length} bytes is over the log's limit of ${MAX_BLOB_BYTES / 2 ** 20} MiB. Use a smaller scenario or model.`,
    );
  for (const index of range(chunks)) {
    const piece = bytes.subarray(index * BLOB_CHUNK_BYTES, (index + 1) * BLOB_CHUNK_BYTES);
    const chunk: BlobChunk = {
      type: 'blob-chunk',
      schema_version: EVENT_VERSION,
      id: `${key}/${index}`,
      key,
      index,
      chunks,
      data: Buffer.from(piece).toString('base64'),
    };
    await appendEvents(log, topic, [chunk]);
  }
  return key;
}

/** Gathers the chunks of one file, in any order and with any repeats. */
export class BlobAssembly {
  private readonly pieces = new Map<number, Buffer>();

  /** The file once its chunks are all there, or `'damaged'` if they do not have its hash. */
  add({ key, index, chunks, data }: BlobChunk): Buffer | 'damaged' | undefined {
    if (index >= chunks) return 'damaged';
    this.pieces.set(index, Buffer.from(data, 'base64'));
    const pieces = range(chunks).flatMap((wanted) => this.pieces.get(wanted) ?? []);
    if (pieces.length < chunks) return undefined;
    this.pieces.clear();
    const bytes = Buffer.concat(pieces);
    return sha256(bytes) === key ? bytes : 'damaged';
  }
}
