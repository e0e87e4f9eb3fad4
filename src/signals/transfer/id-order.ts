import { OBSERVATION_COLUMN } from '../models/stored-observation.ts';
import { literal } from '../../store/duckdb.ts';
import { query, type Row, streamRows } from '../../store/query.ts';
import type { Selection } from '../../store/selection.ts';

/** DuckDB's sort spills rows up to this size to disk, but runs out of memory on many longer ones. */
const LONG_ROW_BYTES = 1024;
const LONG_BYTES_PER_SORT = 64 * 2 ** 20;

/** Conditions that divide the ids into ascending ranges, each with a bounded amount of long rows. */
export async function idRanges(
  { version, columns, where }: Selection,
  bytes: number,
): Promise<string[]> {
  // Only an import's text and an observation can be long.
  const observation = columns.includes(OBSERVATION_COLUMN)
    ? `strlen(${OBSERVATION_COLUMN.sql})`
    : 'NULL';
  const { rows } = await query(
    version,
    `WITH sizes AS (
       SELECT id, if(import_id IS NULL, ${observation}, strlen(concat(prompt, state_file, metadata))) AS size
       FROM decisions WHERE ${where}
     ), parts AS (
       SELECT id, sum(size) OVER (ORDER BY id) // ${bytes} AS part
       FROM sizes WHERE size > ${LONG_ROW_BYTES}
     )
     SELECT min(id) AS id FROM parts WHERE part > 0 GROUP BY part ORDER BY part`,
  );
  const cuts = rows.map(({ id }) => literal(id as string));
  return ["''", ...cuts].map((from, index) => {
    const to = cuts[index];
    return to === undefined ? `id >= ${from}` : `id >= ${from} AND id < ${to}`;
  });
}

/** Streams `columns`, a SQL list, of a selection of `decisions`. */
export async function* rowsById(
  selection: Selection,
  columns: string,
  longBytesPerSort = LONG_BYTES_PER_SORT,
): AsyncGenerator<Row> {
  const { version, where } = selection;
  for (const range of await idRanges(selection, longBytesPerSort)) {
    yield* streamRows(
      version,
      `SELECT ${columns} FROM decisions WHERE (${where}) AND ${range} ORDER BY id`,
    );
  }
}
