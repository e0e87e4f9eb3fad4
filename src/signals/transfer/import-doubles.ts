import { chunk, groupBy, uniq } from 'es-toolkit';
import type { ImportedRow } from '../../../schemas/imports.ts';
import { contentId } from '../../base/hash.ts';
import type { DatasetVersion } from '../../store/dataset.ts';
import { streamRows } from '../../store/query.ts';
import { among, idIn } from '../../store/selection.ts';
import { HAS_LABELS } from '../control/labels.ts';

const ROWS_PER_QUERY = 50_000;

/** An entry has no observation, so its prompt stands for the traffic. */
const TRAFFIC = ['scenario', 'seed', 'signal_id', 'sim_time', 'prompt'] as const;

/** With the kind of label, which an entry need not state. */
const DECISION = [
  ...TRAFFIC,
  'horizon',
  'continuation',
  'district',
] as const satisfies (keyof ImportedRow)[];

function decisionOf(row: Partial<Record<(typeof DECISION)[number], unknown>>): string {
  return contentId(DECISION.map((column) => row[column] ?? null));
}

function isPlaced(row: ImportedRow): boolean {
  return row.episode_id !== undefined && TRAFFIC.every((column) => row[column] !== undefined);
}

/** The ids of those exported rows whose decisions a version, or an earlier row, has from another episode. */
export async function importedDoubles(
  rows: readonly ImportedRow[],
  version: DatasetVersion,
): Promise<Set<string>> {
  const doubles = new Set<string>();
  const episodes = new Map<string, unknown>();
  for (const row of rows.filter(isPlaced)) {
    const decision = decisionOf(row);
    if (!episodes.has(decision)) episodes.set(decision, row.episode_id);
    if (episodes.get(decision) !== row.episode_id) doubles.add(row.id);
  }
  for (const some of version.rows > 0 ? chunk(rows, ROWS_PER_QUERY) : []) {
    const sql = `SELECT id FROM doubles WHERE ${idIn(some.map(({ id }) => id))}`;
    for await (const { id } of streamRows(version, sql)) doubles.add(id as string);

    const placed = some.filter(isPlaced);
    if (placed.length === 0) continue;
    const byDecision = groupBy(placed, decisionOf);
    const seeds = uniq(placed.map(({ seed }) => String(seed)));
    const alike = `SELECT episode_id, ${DECISION.join(', ')} FROM decisions
      WHERE ${HAS_LABELS} AND ${among('seed::VARCHAR', seeds)}`;
    for await (const stored of streamRows(version, alike)) {
      for (const row of byDecision[decisionOf(stored)] ?? [])
        if (row.episode_id !== stored.episode_id) doubles.add(row.id);
    }
  }
  return doubles;
}
