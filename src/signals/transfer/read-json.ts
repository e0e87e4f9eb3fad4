import { setImmediate as yieldToEvents } from 'node:timers/promises';
import { JSONParser, TokenType } from '@streamparser/json';
import { messageOf } from '../../base/errors.ts';
import { chunksOf, InputError, lineCounter, linesOf } from '../../base/text-file.ts';
import { syntaxFault } from '../../base/text.ts';
import { MAX_RECORD_BYTES, oversizedRecord } from './limits.ts';
import { fieldNamed, FIELDS_NEEDED, locateFields, type RawEntry, valuesAt } from './source.ts';
import { isObject, jsonIn } from './values.ts';

const LINES_PER_TURN = 1024;

function rawEntry(value: unknown, place: string, share: number): RawEntry {
  if (!isObject(value)) throw new InputError(`this is not a JSON object. ${FIELDS_NEEDED}`, place);
  const fields = locateFields(Object.keys(value), place);
  return { place, values: valuesAt(fields, Object.values(value)), share };
}

async function* readLines(text: Buffer): AsyncGenerator<RawEntry> {
  for (const { number, start, bytes } of linesOf(text)) {
    if (number % LINES_PER_TURN === 0) await yieldToEvents();
    const place = `line ${number}`;
    if (bytes.length > MAX_RECORD_BYTES) throw oversizedRecord(place);
    // Trimming also takes the byte-order marks of files that were joined.
    const line = bytes.toString().trim();
    if (line === '') continue;
    let value: unknown;
    try {
      value = JSON.parse(line);
    } catch (error) {
      const message = `this is not JSON (${messageOf(error)}). Put each entry on a line of its own, or check --format.`;
      throw new InputError(message, place);
    }
    yield rawEntry(value, place, start / text.length);
  }
}

function startsWithEntryLine(start: string): boolean {
  const first = jsonIn(start.split(/[\r\n]/, 1)[0] ?? '');
  return isObject(first) && Object.keys(first).some((key) => fieldNamed(key) === 'queue_current');
}

/** Reads an array of entries, or an object that holds one array, without building the whole. */
async function* readArray(text: Buffer, isWrapped: boolean): AsyncGenerator<RawEntry> {
  const parser = new JSONParser({ paths: [isWrapped ? '$.*.*' : '$.*'], keepStack: false });
  const entryDepth = isWrapped ? 2 : 1;
  const lineAt = lineCounter(text);
  const ready: RawEntry[] = [];
  let depth = 0;
  let line = 1;
  let entryLine = 1;
  let entryStart = 0;
  let entries = 0;
  let fed = 0;
  let list: unknown;

  parser.onToken = ({ token, offset }) => {
    line = lineAt(offset);
    if (depth <= entryDepth) {
      entryLine = line;
      entryStart = offset;
    }
    if (token === TokenType.LEFT_BRACE || token === TokenType.LEFT_BRACKET) depth++;
    if (token === TokenType.RIGHT_BRACE || token === TokenType.RIGHT_BRACKET) depth--;
  };
  parser.onValue = ({ value, parent }) => {
    if (!Array.isArray(parent)) return;
    if (parent !== (list ??= parent)) {
      throw new InputError(
        'a second array starts here. Keep only that of the entries.',
        `line ${line}`,
      );
    }
    ready.push(rawEntry(value, `entry ${++entries} (line ${entryLine})`, entryStart / text.length));
  };

  for await (const chunk of chunksOf(text)) {
    try {
      parser.write(chunk);
    } catch (error) {
      if (error instanceof InputError) throw error;
      throw new InputError(syntaxFault(error), `line ${line}`);
    }
    yield* ready.splice(0);
    fed += chunk.length;
    if (fed - entryStart > MAX_RECORD_BYTES) throw oversizedRecord(`line ${entryLine}`);
  }
  if (parser.isEnded) return;
  throw new InputError('the JSON ends too early. Copy or write the file again.', `line ${line}`);
}

function startOf(text: Buffer): string {
  return text.toString('utf8', 0, MAX_RECORD_BYTES).trimStart();
}

// Files of either kind often carry the other's extension.

export function readJson(text: Buffer): AsyncGenerator<RawEntry> {
  const start = startOf(text);
  if (start === '' || startsWithEntryLine(start)) return readLines(text);
  return readArray(text, start.startsWith('{'));
}

export function readJsonLines(text: Buffer): AsyncGenerator<RawEntry> {
  return /^\[\s*\{/.test(startOf(text)) ? readArray(text, false) : readLines(text);
}
