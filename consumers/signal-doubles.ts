import { decisionsTable, episodesTable } from '../schemas/signals.ts';
import { doublesTable } from '../schemas/doubles.ts';
import { withScratch } from '../src/base/scratch.ts';
import { doublesSql, rivalsSql } from '../src/signals/models/doubles.ts';
import { discardDataFile, writeDataFile } from '../src/store/data-files.ts';
import { type DatasetVersion, type Files, rowsOfTable, tableIn } from '../src/store/dataset.ts';
import { type DataFile, without } from '../src/store/delta-actions.ts';
import { type TableVersion, withFiles } from '../src/store/delta-table.ts';
import { linesOf, stageLines } from '../src/store/lines.ts';
import { type Row, streamRows } from '../src/store/query.ts';
import { removeRows, rowsByFile } from '../src/store/row-removal.ts';
import type { Catalogue } from '../src/store/sandbox.ts';
import { among, idIn } from '../src/store/selection.ts';
import type { Revision } from './projection.ts';

async function allRows(tables: Catalogue['tables'], sql: string): Promise<Row[]> {
  const rows: Row[] = [];
  for await (const row of streamRows({ tables }, sql, { isTrusted: true })) rows.push(row);
  return rows;
}

function withAdded(table: TableVersion, added: Files): TableVersion {
  return withFiles(table, [...table.snapshot.files, ...(added.get(table.delta.table.name) ?? [])]);
}

/** The ids of the episodes that may share decisions with those that are added. Mostly there are none. */
async function rivalsOf(version: DatasetVersion, added: Files): Promise<string[]> {
  const files = added.get(episodesTable.name) ?? [];
  if (files.length === 0) return [];
  const stored = tableIn(version, episodesTable);
  const rivals = await allRows(
    { episodes: withAdded(stored, added), added: withFiles(stored, files) },
    `SELECT episode_id FROM (${rivalsSql('seed IN (SELECT seed FROM added)')})
     QUALIFY bool_or(episode_id IN (SELECT id FROM added)) OVER (PARTITION BY rivalry)
       AND bool_or(NOT is_from_before) OVER (PARTITION BY rivalry)`,
  );
  return rivals.map(({ episode_id }) => episode_id as string);
}

function writeDoubles(version: DatasetVersion, doubles: readonly Row[]): Promise<DataFile> {
  const lines = linesOf(doubles.map((row) => JSON.stringify(row)));
  return withScratch(async (folder) =>
    writeDataFile(tableIn(version, doublesTable), await stageLines(folder, [lines])),
  );
}

/**
 * Leaves one row of each decision that the added episodes have, and moves the ids of the others to
 * `doubles`, with those that are `withdrawn`. Which row stays depends on the episodes alone and not
 * on their order, which differs from reading to reading. So a stored row may have to give way.
 */
export async function dropDoubles(
  base: DatasetVersion,
  added: Files,
  withdrawn: readonly string[],
): Promise<Revision> {
  const rivals = await rivalsOf(base, added);
  const isAlone = rivals.length + withdrawn.length === 0;
  // Episodes are only ever added, so as many rivals are the same rivals.
  const holdsAt = async (latest: DatasetVersion): Promise<boolean> =>
    (isAlone || rowsOfTable(latest, doublesTable) === rowsOfTable(base, doublesTable)) &&
    (await rivalsOf(latest, added)).length === rivals.length;
  if (isAlone) return { added, holdsAt };

  // The wide columns are read only from the files that matter.
  const all = withAdded(base.primary, added);
  const isRival = among('episode_id', rivals);
  const files = await rowsByFile(
    all,
    withdrawn.length > 0 ? `${isRival} OR ${idIn(withdrawn)}` : isRival,
  );
  const decisions = withFiles(all, [...files.keys()]);
  const doubles = await allRows(
    { decisions, episodes: withAdded(tableIn(base, episodesTable), added) },
    `SELECT id, episode_id FROM (${doublesSql({ episodes: idIn(rivals) })}) WHERE NOT is_from_before
     UNION SELECT id, episode_id FROM decisions WHERE import_id IS NULL AND ${idIn(withdrawn)}
     ORDER BY id`,
  );
  if (doubles.length === 0) return { added, holdsAt };

  const rewritten = await removeRows(decisions, idIn(doubles.map(({ id }) => id as string)));
  const fresh = added.get(decisionsTable.name) ?? [];
  const whole = without(fresh, rewritten.removed);
  for (const file of without(fresh, whole)) await discardDataFile(base.primary.delta, file);
  return {
    added: new Map([
      ...added,
      [decisionsTable.name, [...whole, ...rewritten.added]],
      [doublesTable.name, [await writeDoubles(base, doubles)]],
    ]),
    removed: new Map([[decisionsTable.name, without(rewritten.removed, fresh)]]),
    holdsAt,
  };
}
