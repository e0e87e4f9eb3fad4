import { join } from 'node:path';
import { readEpisodes } from '../../producers/stored-episode.ts';
import { StoredWorlds } from '../../producers/stored-world.ts';
import { mean } from '../../src/base/collections.ts';
import { GreenforkError, refuse } from '../../src/base/errors.ts';
import { SPLIT_RULE } from '../../src/learning/train/split.ts';
import { UNDER_RULES } from '../../src/signals/control/labels.ts';
import type { World } from '../../src/signals/episode/world.ts';
import { conditionOf, rulesIn } from '../../src/signals/models/row-choice.ts';
import type { DatasetVersion } from '../../src/store/dataset.ts';
import { query } from '../../src/store/query.ts';
import { labelOf } from '../../src/store/union.ts';
import { prepareToolchain } from '../../src/sumo/simulator/toolchain.ts';
import { readWorkflow } from '../../src/workflows/language/checker.ts';
import { writeWorkflowFile } from '../../src/workflows/language/file.ts';
import { readCard, RESULTS } from '../../src/workflows/search-folder.ts';
import { casesIn } from '../../src/workflows/signals/cases.ts';
import { nameOfWorkflow } from '../../src/workflows/signals/policy.ts';
import { screening } from '../../src/workflows/signals/screening.ts';
import { signalSubject } from '../../src/workflows/signals/subject.ts';
import { distinctRules } from '../../src/workflows/signals/variety.ts';
import { CONSULT } from '../../src/workflows/signals/vocabulary.ts';
import { runTrials } from '../evaluation/trials.ts';
import { loadScenarios } from '../scenarios/load.ts';
import type { Workspace } from '../workspace.ts';
import type { SearchValues } from './options.ts';
import type { Records, ScoredWorkflow } from './records.ts';
import type { Finalist, SearchTask } from './search-task.ts';

/** Of a dataset's own scenarios, those with the most rows. */
const MOST_WORLDS = 4;

/** The best-scored workflows, among which the leaders are found. */
const MOST_CANDIDATES = 2000;

const ASKS_NO_POLICY = `NOT list_contains(operators, '${CONSULT}')`;

/** Half of the leaders have two lines at most. Longer rules more often fit the stored states, and fail in those that they lead to. */
const IS_SHORT = 'len(string_split(code, chr(10))) <= 2';

async function worldsOf(
  { store, report }: Workspace,
  version: DatasetVersion,
  where: string,
): Promise<World[]> {
  const { rows } = await query(
    version,
    `SELECT min(id) AS id FROM episodes
     JOIN (SELECT episode_id AS id, count(*) AS size FROM decisions WHERE ${UNDER_RULES.cycle} AND ${where} GROUP BY ALL) USING (id)
     WHERE district IS NULL GROUP BY scenario_hash, plans_hash ORDER BY sum(size) DESC, 1`,
  );
  if (rows.length === 0)
    refuse(
      `${version.name} holds no whole scenario for the leaders to run on. Name one with --scenario.`,
    );
  if (rows.length > MOST_WORLDS)
    report.notify(
      `The leaders will run on the ${MOST_WORLDS} of ${rows.length} scenarios with the most rows. --scenario names others.`,
    );
  const episodes = await readEpisodes(
    version,
    rows.slice(0, MOST_WORLDS).map(({ id }) => id as string),
  );
  const toolchain = await prepareToolchain(report);
  const stored = new StoredWorlds();
  const worlds: World[] = [];
  for (const episode of episodes.values())
    worlds.push(await stored.load(toolchain, episode, store.readBlob));
  return worlds;
}

/** By candidate, its mean delay on the validation seeds. */
async function delaysOf(
  workspace: Workspace,
  candidates: readonly ScoredWorkflow[],
  worlds: readonly World[],
  options: SearchValues,
): Promise<number[]> {
  const policies: string[] = [];
  for (const { node_id, code } of candidates) {
    const path = join(options.out, RESULTS.leaders, `${node_id}.workflow`);
    await writeWorkflowFile(path, code);
    policies.push(nameOfWorkflow(path, options.consult));
  }
  const trials = worlds.flatMap((world) =>
    policies.flatMap((policy) =>
      options.validationSeeds.map((seed) => ({
        world,
        policy,
        seed,
        rules: 'cycle' as const,
        resample: false,
      })),
    ),
  );
  const runs = await runTrials(workspace, trials, options);
  return policies.map((name) =>
    mean(runs.filter(({ policy }) => policy === name).map(({ delay }) => delay)),
  );
}

/** A search that resumes keeps its version, however its dataset has grown. */
async function pinned(reference: string, { out, overwrite }: SearchValues): Promise<string> {
  const { dataset, version } = (overwrite ? undefined : await readCard(out))?.settings ?? {};
  return dataset === reference && version !== undefined
    ? `${reference}@${String(version)}`
    : reference;
}

export async function openSignalTask(
  workspace: Workspace,
  reference: string,
  records: Records,
  options: SearchValues,
): Promise<SearchTask> {
  const { maxRows: rows, consult, scenario, leaders } = options;
  const version = await workspace.openDecisions(await pinned(reference, options));
  const label = labelOf([version]);
  const where = await conditionOf({ source: version, label }, options.where);
  if (String(await rulesIn(version, where)) === 'free') {
    const message = `A workflow extends or switches, and those rows of ${label} are of free rules. Add some with \`greenfork generate --rules cycle\`.`;
    throw new GreenforkError('empty-dataset', message);
  }
  const consulted =
    consult === undefined ? undefined : await workspace.policies.named(consult, 'cycle');
  const cases = await casesIn(version, { where, rows, consulted }, workspace.report.stage('read'));
  // A scenario that cannot run is told of now, and not after the search.
  const worlds =
    leaders === 0
      ? []
      : await (scenario
          ? loadScenarios(scenario, { rules: 'cycle' }, workspace.report)
          : worldsOf(workspace, version, where));
  const subject = signalSubject(consulted !== undefined);
  const heldOut = cases.heldOut && screening(cases.heldOut);
  return {
    subject,
    data: { dataset: version.name, dataset_version: version.version },
    settings: {
      dataset: version.name,
      version: version.version,
      fingerprint: cases.fingerprint,
      split: SPLIT_RULE,
      rows: cases.searched.length,
      ...(consulted && { consult: consulted.id }),
    },
    begin: (search) =>
      Promise.resolve({
        score: screening(cases.searched),
        async finalists() {
          const leading = async (condition: string, count: number): Promise<ScoredWorkflow[]> =>
            distinctRules(
              await records.candidates(search, MOST_CANDIDATES, condition),
              cases.searched,
              count,
            );
          const half: number = Math.floor(leaders / 2);
          const both: ScoredWorkflow[] = [];
          for (const kind of ['true', ...(consulted ? [ASKS_NO_POLICY] : [])])
            both.push(
              ...(await leading(kind, Math.max(1, leaders - half))),
              ...(await leading(`${kind} AND ${IS_SHORT}`, half)),
            );
          const candidates = [...new Map(both.map((own) => [own.node_id, own])).values()];
          const delays =
            leaders === 0 ? [] : await delaysOf(workspace, candidates, worlds, options);
          const finalists: Finalist[] = [];
          for (const [index, own] of candidates.entries()) {
            const apart = await heldOut?.(readWorkflow(own.code, subject.vocabulary));
            finalists.push({
              ...own,
              held_out_score: apart?.score ?? null,
              delay: delays[index] ?? null,
            });
          }
          return finalists.sort((a, b) => (a.delay ?? 0) - (b.delay ?? 0) || b.score - a.score);
        },
      }),
  };
}
