import { groupBy } from 'es-toolkit';
import { importsTable } from '../schemas/imports.ts';
import { type EpisodeRow, episodeRow } from '../schemas/signals.ts';
import { GreenforkError } from '../src/base/errors.ts';
import { withoutNulls } from '../src/base/json.ts';
import { WHOLE_SCENARIO } from '../src/signals/models/doubles.ts';
import { type DatasetVersion, rowsOfTable } from '../src/store/dataset.ts';
import { literal } from '../src/store/duckdb.ts';
import { query, streamRows } from '../src/store/query.ts';
import { idIn } from '../src/store/selection.ts';
import type { EpisodeJob } from './signal-jobs.ts';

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

/** Those of some ids of episodes that a version has. */
export async function finishedEpisodes(
  version: DatasetVersion,
  ids: readonly string[],
): Promise<Set<string>> {
  const finished = new Set<string>();
  if (version.version >= 0 && ids.length > 0)
    for await (const { id } of streamRows(version, `SELECT id FROM episodes WHERE ${idIn(ids)}`))
      finished.add(id as string);
  return finished;
}

/**
 * Those of some episodes whose scenario and seed a version has in imported rows, with the same kind of
 * label as far as those say. Such rows have no observations, so their traffic cannot be compared.
 */
export async function importedEpisodes(
  version: DatasetVersion,
  episodes: readonly EpisodeJob[],
): Promise<EpisodeJob[]> {
  if (rowsOfTable(version, importsTable) === 0 || episodes.length === 0) return [];
  const seeds = episodes.map(({ settings }) => settings.seed);
  const { rows } = await query(
    version,
    `SELECT DISTINCT scenario, seed, coalesce(rules, 'cycle') AS rules, continuation, horizon
     FROM decisions WHERE import_id IS NOT NULL AND seed IN (SELECT unnest([${seeds.join(', ')}]))`,
  );
  const bySeed = groupBy(rows, ({ seed }) => Number(seed));
  return episodes.filter(({ world, settings: { seed, rules, continuation, horizons } }) =>
    bySeed[seed]?.some(
      (row) =>
        row.scenario === world.scenario.name &&
        row.rules === rules &&
        [null, continuation].includes(row.continuation as string | null) &&
        [null, Math.max(...horizons)].includes(row.horizon as number | null),
    ),
  );
}

/** The episodes, each with how many of its scenario and seed a version has. */
export async function withEarlierRuns(
  version: DatasetVersion,
  episodes: readonly EpisodeJob[],
): Promise<EpisodeJob[]> {
  if (version.version < 0 || episodes.length === 0) return [...episodes];
  const seeds = episodes.map(({ settings }) => settings.seed);
  const sql = `SELECT concat(${WHOLE_SCENARIO}, '/', seed, '/', district) AS traffic, count(*) AS runs
    FROM episodes WHERE seed IN (SELECT unnest([${seeds.join(', ')}])) GROUP BY ALL`;
  const runs = new Map<unknown, number>();
  for await (const row of streamRows(version, sql)) runs.set(row.traffic, Number(row.runs));
  return episodes.map((episode) => {
    const { scenario_hash, city, seed, district } = episode.settings;
    const traffic = `${city?.scenario_hash ?? scenario_hash}/${seed}/${district ?? ''}`;
    return { ...episode, earlierRuns: runs.get(traffic) };
  });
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
