import { at } from '../base/collections.ts';
import type { DatasetVersion } from './dataset.ts';
import { identifier, literal } from './duckdb.ts';
import { query, type Row, streamRows } from './query.ts';

/** Some columns of some rows of a version's primary table, which must have a unique `id`. */
export interface Selection {
  readonly version: DatasetVersion;
  readonly columns: readonly string[];
  /** A SQL condition. */
  readonly where: string;
  readonly rows: number;
}

function source({ version, where }: Pick<Selection, 'version' | 'where'>): string {
  return `FROM ${identifier(version.kind.primary.name)} WHERE ${where}`;
}

export async function select(wanted: Omit<Selection, 'rows'>): Promise<Selection> {
  const { rows } = await query(wanted.version, `SELECT count(*) AS count ${source(wanted)}`);
  return { ...wanted, rows: Number(at(rows, 0).count) };
}

/** Names the selected values, whatever their order, their files or the version's number. */
export async function fingerprint(selection: Selection): Promise<string> {
  const row = `md5_number(to_json([${selection.columns.map((c) => `to_json(${identifier(c)})`).join(', ')}]))`;
  const sql = `SELECT md5(concat(count(*), ':', bit_xor(${row}))) AS hash ${source(selection)}`;
  return at((await query(selection.version, sql)).rows, 0).hash as string;
}

/**
 * Holds out about `share` of the groups, and at least one, with all of their rows. With a single
 * group there is nothing to hold out.
 */
export async function splitByGroup(
  selection: Selection,
  groupColumn: string,
  share: number,
): Promise<{ kept: Selection; heldOut: Selection | undefined }> {
  const key = `md5(${identifier(groupColumn)}::VARCHAR)`;
  const { rows } = await query(
    selection.version,
    `SELECT count(*) AS groups, quantile_disc(key, ${share}) AS last
     FROM (SELECT DISTINCT ${key} AS key ${source(selection)})`,
  );
  const { groups, last } = at(rows, 0) as { groups: number; last: string };
  if (groups < 2) return { kept: selection, heldOut: undefined };
  const part = (comparison: string): Promise<Selection> =>
    select({
      ...selection,
      where: `(${selection.where}) AND ${key} ${comparison} ${literal(last)}`,
    });
  return { kept: await part('>'), heldOut: await part('<=') };
}

/** The order comes from ids and MD5 alone, so no rewrite of the files or upgrade changes it. */
function shuffled(selection: Selection, salt: string, limit = selection.rows): AsyncGenerator<Row> {
  const sql = `SELECT ${selection.columns.map(identifier).join(', ')} ${source(selection)}
    ORDER BY md5(${literal(salt)} || id) ${limit < selection.rows ? `LIMIT ${limit}` : ''}`;
  return streamRows(selection.version, sql, Math.min(limit, selection.rows));
}

/** Up to `limit` rows, always the same ones. */
export async function sample(selection: Selection, limit: number): Promise<Row[]> {
  const rows: Row[] = [];
  for await (const row of shuffled(selection, 'sample:', limit)) rows.push(row);
  return rows;
}

/** Endless full batches, reshuffled for each pass. A resumed run skips the batches it has had. */
export async function* shuffledBatches(
  selection: Selection,
  { seed, size, skip }: { seed: string; size: number; skip: number },
): AsyncGenerator<Row[]> {
  if (selection.rows === 0) return;
  let batch: Row[] = [];
  let rowsToSkip = (skip * size) % selection.rows;
  for (let pass = Math.floor((skip * size) / selection.rows); ; pass++) {
    for await (const row of shuffled(selection, `${seed}:${pass}:`)) {
      if (rowsToSkip-- > 0 || batch.push(row) < size) continue;
      yield batch;
      batch = [];
    }
  }
}
