import { csvLine } from '../../base/csv.ts';
import { writeStream } from '../../base/write.ts';
import { type Entry, FIELDS } from './entry.ts';

const BLOCK_LENGTH = 2 ** 16;

export async function writeText(path: string, pieces: AsyncIterable<string>): Promise<void> {
  async function* blocks(): AsyncGenerator<string> {
    let block = '';
    for await (const piece of pieces) {
      block += piece;
      if (block.length < BLOCK_LENGTH) continue;
      yield block;
      block = '';
    }
    yield block;
  }
  await writeStream(path, blocks());
}

/** One entry a line, so that an editor's line numbers find it. */
export async function* asJson(entries: AsyncIterable<Entry>): AsyncGenerator<string> {
  let separator = '';
  yield '[';
  for await (const entry of entries) {
    yield `${separator}\n${JSON.stringify(entry)}`;
    separator = ',';
  }
  yield '\n]\n';
}

export async function* asJsonLines(values: AsyncIterable<object>): AsyncGenerator<string> {
  for await (const value of values) yield `${JSON.stringify(value)}\n`;
}

export async function* asCsv(entries: AsyncIterable<Entry>): AsyncGenerator<string> {
  yield csvLine(FIELDS);
  for await (const entry of entries) yield csvLine(FIELDS.map((field) => entry[field]));
}
