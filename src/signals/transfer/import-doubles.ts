import { chunk, uniq } from 'es-toolkit';
import type { ImportedRow } from '../../../schemas/imports.ts';
import { contentId } from '../../base/hash.ts';
import type { DatasetVersion } from '../../store/dataset.ts';
import { streamRows } from '../../store/query.ts';
import { among, idIn } from '../../store/selection.ts';
import { HAS_LABELS } from '../control/labels.ts';

const ROWS_PER_QUERY = 50_000;

/** An entry has no observation, so its prompt stands for the traffic. The last two are the kind of label. */
const DECISION = [
  'scenario',
  'seed',
  'signal_id',
  'sim_time',
  'prompt',
  'horizon',
  'continuation',
] as const satisfies (keyof ImportedRow)[];

function decisionOf(row: Partial<Record<(typeof DECISION)[number], unknown>>): string {
  return contentId(DECISION.map((column) => row[column]));
}

/** The ids of those exported rows whose decisions a version has from other episodes. */
export async function importedDoubles(
  rows: readonly ImportedRow[],
  version: DatasetVersion,
): Promise<Set<string>> {
  const doubles = new Set<string>();
  for (const some of chunk(rows, ROWS_PER_QUERY)) {
    const sql = `SELECT id FROM doubles WHERE ${idIn(some.map(({ id }) => id))}`;
    for await (const { id } of streamRows(version, sql)) doubles.add(id as string);

    const placed = some.filter((row) => DECISION.every((column) => row[column] !== undefined));
    if (placed.length === 0) continue;
    const byDecision = new Map(placed.map((row) => [decisionOf(row), row]));
    const seeds = uniq(placed.map(({ seed }) => String(seed)));
    const alike = `SELECT episode_id, ${DECISION.join(', ')} FROM decisions
      WHERE ${HAS_LABELS} AND ${among('seed::VARCHAR', seeds)}`;
    for await (const stored of streamRows(version, alike)) {
      const row = byDecision.get(decisionOf(stored));
      if (row?.episode_id !== undefined && row.episode_id !== stored.episode_id)
        doubles.add(row.id);
    }
  }
  return doubles;
}
