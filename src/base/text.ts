import { z } from 'zod';
import { type ErrorCode, GreenforkError, messageOf } from './errors.ts';

/** Decodes a text file by its byte-order mark, or else as `encoding`. */
export function decodeText(bytes: Uint8Array, encoding = 'utf-8'): string {
  if (bytes[0] === 0xff && bytes[1] === 0xfe) encoding = 'utf-16le';
  else if (bytes[0] === 0xfe && bytes[1] === 0xff) encoding = 'utf-16be';
  else if (bytes[0] === 0xef && bytes[1] === 0xbb) encoding = 'utf-8';
  return new TextDecoder(encoding).decode(bytes);
}

export interface JsonSource {
  /** Starts the error's sentence, as in "The state". */
  readonly what: string;
  readonly code: ErrorCode;
  readonly cure: string;
}

/** The first few things that a schema found wrong, each with its field. */
export function faultsOf({ issues }: z.ZodError): string {
  return issues
    .slice(0, 3)
    .map(({ path, message }) => (path.length ? `${z.core.toDotPath(path)}: ${message}` : message))
    .join('; ');
}

/** Parses and checks JSON text, naming the field at fault. */
export function parseJson<T>(text: string, schema: z.ZodType<T>, source: JsonSource): T {
  const refuse = (reason: string): GreenforkError =>
    new GreenforkError(source.code, `${source.what} ${reason}. ${source.cure}`);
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

/** The value of JSON text, or nothing unless it fits the schema. */
export function readJson<T>(text: string, schema: z.ZodType<T>): T | undefined {
  try {
    return schema.parse(JSON.parse(text));
  } catch {
    return undefined;
  }
}

/** Quotes a word for a POSIX shell, where needed, so that a printed command can be pasted. */
export function shellWord(word: string): string {
  return /^[\w@%+=:,./-]+$/.test(word) ? word : `'${word.replaceAll("'", `'\\''`)}'`;
}
