import * as z from 'zod';
import { envelope } from './envelope.ts';

export const BLOB_CHUNK_BYTES = 2 ** 19;
const MAX_BLOB_CHUNKS = 1024;
export const MAX_BLOB_BYTES = MAX_BLOB_CHUNKS * BLOB_CHUNK_BYTES;

/** A piece of a file, in any dataset's topic. `key` is the SHA-256 of the whole file. */
export const blobChunk = envelope.extend({
  type: z.literal('blob-chunk'),
  key: z.string().regex(/^[\da-f]{64}$/),
  index: z.int().min(0),
  chunks: z.int().min(1).max(MAX_BLOB_CHUNKS),
  /** In base64. */
  data: z.string(),
});
export type BlobChunk = z.infer<typeof blobChunk>;
