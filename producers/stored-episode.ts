import { type EpisodeRow, episodeRow } from '../schemas/signals.ts';
import { GreenforkError } from '../src/base/errors.ts';
import { withoutNulls } from '../src/base/json.ts';
import type { DatasetVersion } from '../src/store/dataset.ts';
import { literal } from '../src/store/duckdb.ts';
import { streamRows } from '../src/store/query.ts';

/** A version's episodes by id: all of them, or those with the given ids. */
export async function readEpisodes(
  version: DatasetVersion,
  ids?: readonly string[],
): Promise<Map<string, EpisodeRow>> {
  const where = ids ? `id IN (${[...ids.map(literal), 'NULL'].join(', ')})` : 'true';
  const episodes = new Map<string, EpisodeRow>();
  for await (const row of streamRows(
    version,
    `FROM episodes WHERE ${where} ORDER BY scenario_hash, plans_hash, id`,
  )) {
    const { data } = episodeRow.safeParse(withoutNulls(row));
    if (data === undefined) {
      const message = `The episode ${JSON.stringify(row.id)} of ${version.name} cannot be read. Upgrade Greenfork, or run \`greenfork dataset rebuild\`.`;
      throw new GreenforkError('corrupt', message);
    }
    episodes.set(data.id, data);
  }
  return episodes;
}

/** The ids of the episodes of whole cities of which a version has every district. */
export async function finishedCities(version: DatasetVersion): Promise<Set<string>> {
  const sql = `SELECT city.episode AS id FROM episodes
    GROUP BY ALL HAVING count(DISTINCT district) >= max(city.districts)`;
  const ids = new Set<string>();
  if (version.version >= 0)
    for await (const { id } of streamRows(version, sql)) ids.add(id as string);
  return ids;
}
