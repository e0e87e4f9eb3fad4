import { isUtf8 } from 'node:buffer';
import { memoize } from 'es-toolkit';
import * as z from 'zod';
import { type BlobChunk, blobChunk } from '../schemas/blobs.ts';
import { EVENT_VERSION, MAX_EVENT_BYTES } from '../schemas/envelope.ts';
import { checkFormat, messageOf } from '../src/base/errors.ts';
import { faultsOf } from '../src/base/text.ts';
import type { LogRecord } from '../src/log/event-log.ts';
import type { Projection, Rejection } from './projection.ts';

export type Decoded = { readonly event: unknown } | { readonly chunk: BlobChunk } | Rejection;

/** `JSON.stringify` escapes a surrogate only when it lacks its other half. Parquet cannot hold that. */
const LONE_SURROGATE = /(?<!\\)(?:\\\\)*\\ud[89a-f]/;

const header = z.object({ type: z.unknown().optional(), schema_version: z.int() });

/** A compiled schema checks an event in about a quarter of the time. */
const compiled = memoize((schema: z.ZodType) => z.compile(schema));

/** Reads a record. One from a newer schema is no garbage, so it stops the work and is not rejected. */
export function decode(record: LogRecord, projection: Projection): Decoded {
  const { value, partition, offset } = record;
  if (value.length > MAX_EVENT_BYTES)
    return { reason: `It is over the limit of ${MAX_EVENT_BYTES / 2 ** 20} MiB.` };
  if (!isUtf8(value)) return { reason: 'It is not UTF-8 text.' };
  const text = value.toString();
  let json: unknown;
  try {
    json = JSON.parse(text);
  } catch (error) {
    return { reason: `It is not JSON (${messageOf(error)}).` };
  }
  const parsed = compiled(projection.event).safeParse(json);
  if (parsed.success) {
    const isBroken = text.includes('\\u') && LONE_SURROGATE.test(JSON.stringify(parsed.data));
    return isBroken
      ? { reason: 'It has text that is not well-formed Unicode.' }
      : { event: parsed.data };
  }
  const { type, schema_version = 0 } = header.safeParse(json).data ?? {};
  checkFormat(
    `The event at offset ${offset} of partition ${partition}`,
    schema_version,
    EVENT_VERSION,
  );
  const chunk = type === 'blob-chunk' ? blobChunk.safeParse(json) : undefined;
  if (chunk?.success) return { chunk: chunk.data };
  return { reason: `It is not a valid event (${faultsOf(chunk?.error ?? parsed.error)}).` };
}
