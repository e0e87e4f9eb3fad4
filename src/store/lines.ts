import { randomUUID } from 'node:crypto';
import { createWriteStream } from 'node:fs';
import { join } from 'node:path';
import { finished } from 'node:stream/promises';
import { sum } from 'es-toolkit';
import { atPath } from '../base/errors.ts';

/** As JSON text. DuckDB reads no longer line. */
export const MAX_ROW_BYTES = 15 * 2 ** 20;

const LINE_FEED = 10;

/** Some of a row's JSON. Bytes are copied as they are, so an event's need never become text. */
export type Piece = string | Buffer;

/** A row's whole JSON, or the pieces of it. */
export type JsonRow = string | readonly Piece[];

/** Columns that a row's JSON has in an object within an object, and not at its top. */
export type EmbeddedColumns = readonly {
  readonly path: readonly [outer: string, inner: string];
  readonly columns: readonly string[];
}[];

/** Rows as lines of JSON. They are outside the heap, where no garbage collector moves them. */
export interface Lines {
  readonly count: number;
  readonly bytes: Buffer;
  /** The size of the longest row. */
  readonly longest: number;
}

export function linesOf(rows: readonly JsonRow[]): Lines {
  const pieced = rows.map((row) => (typeof row === 'string' ? [row] : row));
  const sizes = pieced.map((row) =>
    row.reduce((size, piece) => size + Buffer.byteLength(piece), 1),
  );
  const bytes = Buffer.allocUnsafe(sum(sizes));
  let end = 0;
  for (const row of pieced) {
    for (const piece of row) {
      if (typeof piece === 'string') end += bytes.write(piece, end);
      else {
        bytes.set(piece, end);
        end += piece.length;
      }
    }
    bytes[end++] = LINE_FEED;
  }
  return { count: rows.length, bytes, longest: sizes.reduce((a, b) => Math.max(a, b), 0) };
}

/** Lines in a temporary file, where DuckDB can read them. */
export interface StagedLines {
  readonly path: string;
  readonly count: number;
}

export async function stageLines(folder: string, parts: readonly Lines[]): Promise<StagedLines> {
  const path = join(folder, `${randomUUID()}.jsonl`);
  // All at once, so that they go in a few system calls.
  const file = createWriteStream(path, { highWaterMark: Number.MAX_SAFE_INTEGER });
  for (const { bytes } of parts) file.write(bytes);
  await atPath(path, finished(file.end()));
  return { path, count: sum(parts.map(({ count }) => count)) };
}
