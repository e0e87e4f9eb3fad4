import { at } from '../base/collections.ts';
import { type Storage, withLocalFiles, within } from '../storage/storage.ts';
import { type DeltaAction, hasRowCount } from './delta-actions.ts';
import { literal, pathPattern, withDatabase } from './duckdb.ts';

/** From its footer. */
export function rowsOfParquet(local: string): Promise<number> {
  return withDatabase(async ({ connection }) => {
    const sql = `SELECT num_rows FROM parquet_file_metadata(${literal(pathPattern(local))})`;
    return Number((await connection.runAndReadAll(sql)).value(0, 0));
  });
}

/**
 * Statistics are optional, so another engine's file may come without its number of rows. One that
 * has been deleted since, or is damaged, stays without: whoever needs that file is told of it.
 */
export async function withRowCounts(
  storage: Storage,
  tableFolder: string,
  actions: DeltaAction[],
): Promise<DeltaAction[]> {
  for (const { add } of actions) {
    if (!add || hasRowCount(add)) continue;
    const path = within(tableFolder, decodeURIComponent(add.path));
    const numRecords = await withLocalFiles(storage.borrow([path], { fresh: false }), (paths) =>
      rowsOfParquet(at(paths, 0)).catch(() => undefined),
    );
    add.stats = JSON.stringify({ numRecords });
  }
  return actions;
}
