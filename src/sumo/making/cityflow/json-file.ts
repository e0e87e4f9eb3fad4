/** Reads CityFlow's JSON files, and names the place of whatever is wrong in them. */
import { readFile, stat } from 'node:fs/promises';
import { JSONParser, TokenType } from '@streamparser/json';
import type * as z from 'zod';
import { toDotPath } from 'zod/v4/core';
import { at } from '../../../base/collections.ts';
import { GreenforkError, messageOf } from '../../../base/errors.ts';
import { checkedText, chunksOf, InputError } from '../../../base/text-file.ts';
import { syntaxFault } from '../../../base/text.ts';
import { unzip } from '../../scenario/xml.ts';

const MAX_MIB = 200;
const MAX_DEPTH = 64;

/** A place in a file: a JSON path, and the id of the road or intersection that it lies in. */
export class Place {
  constructor(
    private readonly path: readonly PropertyKey[] = [],
    private readonly owner?: string,
  ) {}

  at(...keys: readonly PropertyKey[]): Place {
    return new Place([...this.path, ...keys], this.owner);
  }

  named(id: unknown): Place {
    return typeof id === 'string' ? new Place(this.path, id) : this;
  }

  fault(message: string): InputError {
    const owner = this.owner === undefined ? '' : ` (in ${quoted(this.owner)})`;
    return new InputError(message, `${toDotPath([...this.path])}${owner}`);
  }

  /** The value that stands here, if it fits the schema. */
  checked<T>(value: unknown, schema: z.ZodType<T>): T {
    const result = schema.safeParse(value, { reportInput: true });
    if (result.success) return result.data;
    const { path, input, message } = at(result.error.issues, 0);
    const expected = message.replace(/^[^:]*: |, received .*/g, '');
    const found = input === undefined ? 'nothing' : quoted(input);
    throw this.at(...path).fault(`${expected}, but found ${found}. Correct the file.`);
  }
}

/** A value from a file, short enough for a message. */
export function quoted(value: unknown): string {
  const text = typeof value === 'number' ? String(value) : JSON.stringify(value);
  return text.length > 80 ? `${text.slice(0, 80)}…` : text;
}

async function textOf(path: string): Promise<Buffer> {
  const found = await stat(path);
  if (!found.isFile()) throw new InputError('this is not a file. Name a .json or .json.gz file.');
  if (found.size > MAX_MIB * 2 ** 20)
    throw new InputError(`this is larger than the limit of ${MAX_MIB} MiB. Use a part of it.`);
  let bytes: Uint8Array = await readFile(path);
  try {
    bytes = unzip(bytes, MAX_MIB * 2 ** 20);
  } catch (error) {
    throw new InputError(`this cannot be unpacked (${messageOf(error)}). Check the file.`);
  }
  return Buffer.from(checkedText(bytes));
}

function lineAndColumn(text: Buffer, offset: number): string {
  const lines = text.toString('utf8', 0, offset).split(/\r\n?|\n/);
  return `line ${lines.length}, column ${at(lines, lines.length - 1).length + 1}`;
}

/** `JSON.parse` does not tell where every fault is, and cannot be interrupted. */
async function parsed(text: Buffer, onShare: (share: number) => void): Promise<unknown> {
  const parser = new JSONParser({ paths: ['$'] });
  const values: unknown[] = [];
  let lastToken = 0;
  let depth = 0;
  const fault = (message: string): InputError =>
    new InputError(message, lineAndColumn(text, lastToken));
  parser.onToken = ({ token, offset }) => {
    lastToken = offset;
    if (token === TokenType.LEFT_BRACE || token === TokenType.LEFT_BRACKET) depth++;
    if (token === TokenType.RIGHT_BRACE || token === TokenType.RIGHT_BRACKET) depth--;
    if (depth > MAX_DEPTH) throw fault(`this nests deeper than ${MAX_DEPTH}. Check the file.`);
  };
  parser.onValue = ({ value }) => void values.push(value);
  for await (const chunk of chunksOf(text)) {
    onShare(lastToken / text.length);
    try {
      parser.write(chunk);
    } catch (error) {
      throw error instanceof InputError ? error : fault(syntaxFault(error));
    }
  }
  if (values.length === 0) throw fault('the JSON ends too early. Copy or write the file again.');
  return values[0];
}

/** Has `read` make sense of a JSON file, gzipped or not, and adds the file's name to its faults. */
export async function readJsonFile<T>(
  path: string,
  read: (json: unknown) => T | Promise<T>,
  onShare: (share: number) => void,
): Promise<T> {
  try {
    return await read(await parsed(await textOf(path), onShare));
  } catch (error) {
    throw error instanceof InputError ? new GreenforkError('bad-scenario', error.in(path)) : error;
  }
}
