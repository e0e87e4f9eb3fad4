/** The datasets that a search for a signal rule is given: their rows, and the scenarios behind them. */
import { uniqBy } from 'es-toolkit';
import { plansHashOf } from '../../producers/signal-jobs.ts';
import { readEpisodes } from '../../producers/stored-episode.ts';
import { StoredWorlds } from '../../producers/stored-world.ts';
import { NAME_JOINT } from '../../schemas/workflows.ts';
import { GreenforkError, refuse } from '../../src/base/errors.ts';
import { splitForValidation } from '../../src/learning/train/split.ts';
import { UNDER_RULES } from '../../src/signals/control/labels.ts';
import type { World } from '../../src/signals/episode/world.ts';
import { withoutDoubles } from '../../src/signals/models/doubles.ts';
import { rulesIn } from '../../src/signals/models/row-choice.ts';
import { SPLIT_GROUP } from '../../src/signals/models/signal-objective.ts';
import { HAS_OBSERVATION } from '../../src/signals/models/stored-observation.ts';
import type { DatasetVersion } from '../../src/store/dataset.ts';
import { checkedExpression } from '../../src/store/expression.ts';
import { query } from '../../src/store/query.ts';
import { select, type Selection } from '../../src/store/selection.ts';
import { labelOf } from '../../src/store/union.ts';
import { prepareToolchain } from '../../src/sumo/simulator/toolchain.ts';
import { readCard } from '../../src/workflows/search-folder.ts';
import type { Workspace } from '../workspace.ts';
import type { SearchValues } from './options.ts';

/** Of a dataset's own scenarios, those with the most rows. */
const MOST_WORLDS = 4;

export interface Source {
  readonly version: DatasetVersion;
  /** A SQL condition for all of its rows that count. */
  readonly where: string;
  readonly kept: Selection;
  /** Those that `train` holds out too. */
  readonly heldOut: Selection | undefined;
}

/** A search that resumes keeps its versions, however its datasets have grown. */
async function pinnedReferences({ datasets, out, overwrite }: SearchValues): Promise<string[]> {
  const { dataset, version } = (overwrite ? undefined : await readCard(out))?.settings ?? {};
  const names = String(dataset).split(NAME_JOINT);
  const versions = String(version).split(NAME_JOINT);
  return (datasets ?? []).map((reference, index) =>
    version !== undefined && reference === names[index]
      ? `${reference}@${versions[index] ?? ''}`
      : reference,
  );
}

async function sourceOf(version: DatasetVersion, condition: string | undefined): Promise<Source> {
  const label = labelOf([version]);
  const empty = (message: string): GreenforkError => new GreenforkError('empty-dataset', message);
  const chosen =
    condition === undefined
      ? 'true'
      : await checkedExpression(version, '--where', condition, (sql) => `(${sql}\n)::BOOLEAN`);
  if (String(await rulesIn(version, chosen)) === 'free')
    throw empty(
      `A workflow extends or switches, and those rows of ${label} are of free rules. Add some with \`greenfork generate --rules cycle\`.`,
    );
  const { where: once } = await withoutDoubles(version, chosen);
  const where = `${HAS_OBSERVATION} AND ${UNDER_RULES.cycle} AND ${once}`;
  const all = await select({ version, columns: ['id'], where });
  if (all.rows === 0 && condition !== undefined)
    throw empty(
      `No row of ${label} with an observation meets --where. Try the condition with \`greenfork sql\`.`,
    );
  if (all.rows === 0)
    throw empty(
      `${label} has no rows with an observation for a rule to read; imported rows have only a prompt. Add some with \`greenfork generate\`.`,
    );
  const { kept, heldOut } = await splitForValidation(all, SPLIT_GROUP);
  if (kept.rows > 0) return { version, where, kept, heldOut };
  throw empty(
    `All of those rows of ${label} are held out for validation, which leaves none to search on. Add episodes of other seeds, or widen --where.`,
  );
}

export async function openSources(workspace: Workspace, options: SearchValues): Promise<Source[]> {
  const sources: Source[] = [];
  for (const reference of await pinnedReferences(options)) {
    const version = await workspace.openDecisions(reference);
    if (sources.some((earlier) => earlier.version.name === version.name))
      refuse(`${version.name} is given twice. Give one version of each dataset.`);
    sources.push(await sourceOf(version, options.where));
  }
  return sources;
}

/** The whole scenarios that the rows came from. */
export async function worldsOf(
  { store, report }: Workspace,
  sources: readonly Source[],
): Promise<World[]> {
  const stored = new StoredWorlds();
  const worlds: World[] = [];
  for (const { version, where } of sources) {
    const { rows } = await query(
      version,
      `SELECT min(id) AS id FROM episodes
       JOIN (SELECT episode_id AS id, count(*) AS size FROM decisions WHERE ${where} GROUP BY ALL) USING (id)
       WHERE district IS NULL GROUP BY scenario_hash, plans_hash ORDER BY sum(size) DESC, 1`,
    );
    if (rows.length > MOST_WORLDS)
      report.notify(
        `The leaders will run on the ${MOST_WORLDS} of ${rows.length} scenarios of ${version.name} with the most rows. --scenario names others.`,
      );
    if (rows.length === 0) continue;
    const ids = rows.slice(0, MOST_WORLDS).map(({ id }) => id as string);
    const episodes = await readEpisodes(version, ids);
    const toolchain = await prepareToolchain(report);
    for (const episode of ids.flatMap((id) => episodes.get(id) ?? []))
      worlds.push(await stored.load(toolchain, episode, store.readBlob));
  }
  if (worlds.length > 0) return uniqBy(worlds, (world) => world.hash + plansHashOf(world));
  const label = labelOf(sources.map(({ version }) => version));
  return refuse(
    `${label} holds no whole scenario for the leaders to run on. Name one with --scenario.`,
  );
}
