import { at } from '../base/collections.ts';
import type { Column, DatasetVersion } from './dataset.ts';
import { identifier, literal } from './duckdb.ts';
import { query, type Row, streamResult, streamRows } from './query.ts';
import type { Source } from './union.ts';

/** Some columns of some rows of a version's primary table. */
export interface Selection<From extends Source = Source> {
  readonly version: From;
  readonly columns: readonly Column[];
  /** A SQL condition. */
  readonly where: string;
  readonly rows: number;
}

function valueOf(column: Column): string {
  return typeof column === 'string' ? identifier(column) : column.sql;
}

function named(column: Column): string {
  return typeof column === 'string'
    ? valueOf(column)
    : `${column.sql} AS ${identifier(column.name)}`;
}

function source({ version, where }: Pick<Selection, 'version' | 'where'>): string {
  return `FROM ${identifier(version.kind.primary.name)} WHERE ${where}`;
}

export async function select<From extends Source>(
  wanted: Omit<Selection<From>, 'rows'>,
): Promise<Selection<From>> {
  const { rows } = await query(wanted.version, `SELECT count(*) AS count ${source(wanted)}`);
  return { ...wanted, rows: Number(at(rows, 0).count) };
}

/** The rows of a selection that also meet a SQL condition. */
export function narrowed<From extends Source>(
  selection: Omit<Selection<From>, 'rows'>,
  condition: string,
): Promise<Selection<From>> {
  return select({ ...selection, where: `(${selection.where}) AND (${condition})` });
}

/** A SQL condition that an expression has one of some texts as its value. */
export function among(expression: string, texts: readonly string[]): string {
  return `${expression} IN (SELECT unnest(from_json(${literal(JSON.stringify(texts))}, '["VARCHAR"]')))`;
}

export function idIn(ids: readonly string[]): string {
  return among('id', ids);
}

/** Those of `ids` that the primary table has. */
export async function idsPresent(
  version: DatasetVersion,
  ids: readonly string[],
): Promise<Set<string>> {
  const present = new Set<string>();
  for await (const { id } of streamRows(
    version,
    `SELECT id ${source({ version, where: idIn(ids) })}`,
  ))
    present.add(id as string);
  return present;
}

/** Names the selected values, whatever their order, their files or the version's number. */
export async function fingerprint(
  selection: Omit<Selection, 'rows'>,
  signal?: AbortSignal,
): Promise<string> {
  const row = `md5_number(to_json([${selection.columns.map((c) => `to_json(${valueOf(c)})`).join(', ')}]))`;
  const sql = `SELECT md5(concat(count(*), ':', bit_xor(${row}))) AS hash ${source(selection)}`;
  return at((await query(selection.version, sql, signal)).rows, 0).hash as string;
}

/** The order comes from keys and MD5 alone, so no rewrite of the files or upgrade changes it. */
function shuffledSql(selection: Omit<Selection, 'rows'>, salt: string): string {
  const key = selection.version.kind.primary.key.map(identifier).join(" || '/' || ");
  return `SELECT ${selection.columns.map(named).join(', ')} ${source(selection)}
    ORDER BY md5(${literal(salt)} || ${key})`;
}

/** Up to `limit` rows, always the same ones. */
export async function sample(selection: Selection, limit: number): Promise<Row[]> {
  return (await query(selection.version, `${shuffledSql(selection, 'sample:')} LIMIT ${limit}`))
    .rows;
}

/** The `limit` rows for which a SQL expression is greatest. */
export async function greatest(selection: Selection, by: string, limit: number): Promise<Row[]> {
  const sql = `SELECT ${selection.columns.map(named).join(', ')} ${source(selection)}
    ORDER BY ${by} DESC LIMIT ${limit}`;
  return (await query(selection.version, sql)).rows;
}

async function* inBatches(parts: AsyncIterable<Row[]>, size: number): AsyncGenerator<Row[]> {
  let batch: Row[] = [];
  for await (const rows of parts) {
    for (const row of rows) {
      if (batch.push(row) < size) continue;
      yield batch;
      batch = [];
    }
  }
  if (batch.length > 0) yield batch;
}

async function* shuffled(
  selection: Omit<Selection, 'rows'>,
  seed: string,
  pass: number,
  skipped = 0,
): AsyncGenerator<Row[]> {
  const sql =
    shuffledSql(selection, `${seed}:${pass}:`) + (skipped > 0 ? ` OFFSET ${skipped}` : '');
  for await (const { rows } of streamResult(selection.version, sql)) yield rows;
}

/** Every row once. The last batch may be short. */
export function shuffledPass(
  selection: Omit<Selection, 'rows'>,
  seed: string,
  size: number,
): AsyncGenerator<Row[]> {
  return inBatches(shuffled(selection, seed, 0), size);
}

/** Endless full batches, reshuffled for each pass. A resumed run skips the batches it has had. */
export function shuffledBatches(
  selection: Selection,
  { seed, size, skip }: { seed: string; size: number; skip: number },
): AsyncGenerator<Row[]> {
  async function* passes(): AsyncGenerator<Row[]> {
    if (selection.rows === 0) return;
    const first = Math.floor((skip * size) / selection.rows);
    yield* shuffled(selection, seed, first, (skip * size) % selection.rows);
    for (let pass = first + 1; ; pass++) yield* shuffled(selection, seed, pass);
  }
  return inBatches(passes(), size);
}
