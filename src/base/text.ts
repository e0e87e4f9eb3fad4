import { isUtf8 } from 'node:buffer';
import { decodeBuffer } from 'encoding-sniffer';
import * as z from 'zod';
import { toDotPath } from 'zod/v4/core';
import { checkFormat, type ErrorCode, GreenforkError, messageOf } from './errors.ts';

/** Enough for an XML declaration. Further on, an HTML tag in a value could pass for one. */
const DECLARATION_BYTES = 100;

/**
 * Decodes as a browser does: by a byte-order mark, or else by an XML declaration. Text with neither
 * is UTF-8 if it can be, and otherwise Windows-1252, which Excel writes and which includes Latin-1.
 */
export function decodeText(data: Uint8Array): string {
  const bytes = Buffer.from(data.buffer, data.byteOffset, data.byteLength);
  const defaultEncoding = isUtf8(bytes) ? 'utf-8' : 'windows-1252';
  return decodeBuffer(bytes, { defaultEncoding, maxBytes: DECLARATION_BYTES });
}

export interface JsonSource {
  /** Starts the error's sentence, as in "The state". */
  readonly what: string;
  readonly code: ErrorCode;
  readonly hint: string;
}

/** The first few things that a schema found wrong, each with its field. */
export function faultsOf({ issues }: z.ZodError): string {
  return issues
    .slice(0, 3)
    .map(({ path, message }) => (path.length ? `${toDotPath(path)}: ${message}` : message))
    .join('; ');
}

/** An error of the streaming JSON parser, for a message that gives the place of its last token. */
export function syntaxFault(error: unknown): string {
  const found = messageOf(error).replace(/ (at (chunk )?position|in state) .*/s, '');
  return `the JSON is not valid here or just after (${found}). Look for a stray or missing comma or quote, a comment, or NaN.`;
}

/** Parses and checks JSON text, naming the field at fault. */
export function parseJson<T>(text: string, schema: z.ZodType<T>, source: JsonSource): T {
  const refuse = (reason: string): GreenforkError =>
    new GreenforkError(source.code, `${source.what} ${reason}. ${source.hint}`);
  let value: unknown;
  try {
    value = JSON.parse(text);
  } catch (error) {
    throw refuse(`is not JSON (${messageOf(error)})`);
  }
  const result = schema.safeParse(value);
  if (result.success) return result.data;
  throw refuse(`is not valid (${faultsOf(result.error)})`);
}

/** As `parseJson`, for a stored format. A newer one is refused before its fields are, and one without a number is the first. */
export function parseStored<T>(
  text: string,
  schema: z.ZodType<T>,
  supported: number,
  source: JsonSource,
): T {
  const { format } = parseJson(text, z.object({ format: z.int().default(1) }), source);
  checkFormat(source.what, format, supported);
  return parseJson(text, schema, source);
}

/** The value of JSON text, or nothing unless it fits the schema. */
export function readJson<T>(text: string, schema: z.ZodType<T>): T | undefined {
  try {
    return schema.parse(JSON.parse(text));
  } catch {
    return undefined;
  }
}
