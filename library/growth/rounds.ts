import { join } from 'node:path';
import { pick } from 'es-toolkit';
import * as z from 'zod';
import { planRound } from '../../producers/growth-plan.ts';
import { finishedCities, readEpisodes } from '../../producers/stored-episode.ts';
import { FINE_TUNING_RATE } from '../../src/learning/settings.ts';
import { TEACHER_FOLDER } from '../../src/learning/train/model-folder.ts';
import { greedy } from '../../src/signals/control/greedy.ts';
import { summariesOf } from '../../src/signals/episode/comparison.ts';
import type { DatasetVersion } from '../../src/store/dataset.ts';
import { literal } from '../../src/store/duckdb.ts';
import { openTag } from '../../src/store/references.ts';
import { putTag, readTags } from '../../src/store/tags.ts';
import { runTrials } from '../evaluation/trials.ts';
import { addEpisodes } from '../generation/episodes.ts';
import { languageOptions } from '../options/language.ts';
import { peopleIn } from '../options/shared.ts';
import type { NamedPolicy } from '../policies.ts';
import { trainController } from '../training/signal-model.ts';
import { bestSoFar, type Growth, overallDelay, type PolicyScore, type Round } from './record.ts';
import { citiesOf, type GrowthContext } from './settings.ts';

/** Runs a policy on the validation seeds. */
export async function validatePolicy(context: GrowthContext, policy: string): Promise<PolicyScore> {
  const { workspace, worlds, settings } = context;
  const { rules, validationSeeds: seeds, workers } = settings;
  const trials = worlds.flatMap((world) =>
    seeds.map((seed) => ({
      world,
      policy,
      rules,
      seed,
      resample: false,
      people: peopleIn(settings),
    })),
  );
  const measured = await runTrials(workspace, trials, { workers });
  // With cars alone, that is their own delay.
  const runs = measured.map((run) => ({ ...run, delay: run.personDelay }));
  const scenarios = summariesOf(runs).map(({ scenario, delay, worst }) => ({
    scenario,
    delay: delay.mean,
    worst: worst.delay,
  }));
  const { id } = await workspace.policies.named(policy, rules);
  const score = { policy, id, delay: overallDelay(scenarios), scenarios };
  if (citiesOf(context).length === 0) return score;
  const bySeed = seeds.map((seed) => overallDelay(runs.filter((run) => run.seed === seed)));
  return { ...score, bySeed };
}

/**
 * A label says what an action costs when its continuation follows. Each time that a better policy has
 * taken over since, a row's weight is multiplied by `decay`. `continuations` are ids, oldest first.
 */
export function recencyWeight(continuations: readonly string[], decay: number): string {
  const newest = [...new Set(continuations)].reverse();
  const weight = (age: number): string => (decay ** age).toPrecision(3);
  const cases = newest.map((id, age) => `WHEN ${literal(id)} THEN ${weight(age)}`);
  return `CASE continuation ${cases.join(' ')} ELSE ${weight(newest.length)} END`;
}

/** The outcomes at a busy junction are noisier, and would otherwise drown those at quiet ones. */
const NOISE_WEIGHT = '1 / sqrt(10 + queue_current)';

const tagOf = (round: number): string => `round-${round}`;

/** The version that a round's tag names, if the dataset has that tag. */
export async function versionOfRound(
  { workspace, settings }: GrowthContext,
  round: number,
): Promise<DatasetVersion | undefined> {
  const { dataset } = workspace.feed(settings.dataset);
  const tagged = (await readTags(dataset)).tags.find(({ name }) => name === tagOf(round));
  return tagged && openTag(dataset, tagged);
}

/**
 * Adds the rows of the first round from `round` on that no other run has tagged. Where the tag is
 * there and has these very episodes, its version stands.
 */
async function growRows(
  context: GrowthContext,
  round: number,
  driver: NamedPolicy,
  continuation: NamedPolicy,
): Promise<{ round: number; version: DatasetVersion }> {
  const { workspace, worlds, settings } = context;
  const episodes = planRound(worlds, round, {
    ...settings,
    cities: citiesOf(context),
    keepUnlabelled: settings.view === 'detectors',
    policyId: driver.policy.id,
    continuationId: continuation.policy.id,
  });
  const tagged = await versionOfRound(context, round);
  if (tagged) {
    const ids = episodes.map(({ id }) => id);
    const whole = await readEpisodes(tagged, ids);
    const cut = await finishedCities(tagged);
    return episodes.every(({ id, byDistricts }) => (byDistricts ? cut : whole).has(id))
      ? { round, version: tagged }
      : growRows(context, round + 1, driver, continuation);
  }
  workspace.report.notify(`Round ${round}, driven by ${driver.name}`);
  const plan = {
    feed: await workspace.userFeed(settings.dataset),
    episodes,
    policies: [driver.policy, continuation.policy],
    names: { policy: driver.name, continuation: continuation.name },
  };
  const { version } = await addEpisodes(workspace, plan, settings);
  await putTag(plan.feed.dataset, version, tagOf(round), false);
  return { round, version };
}

/** Generates with the best policy so far, trains on all the rows, and validates the new model. */
export async function nextRound(context: GrowthContext, { start, rounds }: Growth): Promise<Round> {
  const startedAt = performance.now();
  const { workspace, settings } = context;
  const named = async (name: string): Promise<NamedPolicy> => ({
    name,
    policy: await workspace.policies.named(name, settings.rules),
  });
  const best = bestSoFar({ start, rounds });
  const folderOf = (score: PolicyScore): string =>
    score === start ? start.policy : join(settings.out, score.policy);
  const driver = await named(folderOf(best));
  // A taught model drives, so that it meets its own mistakes. The labels are for its teacher.
  const isTaught = settings.view === 'detectors';
  const teacher =
    isTaught && best !== start ? await named(join(folderOf(best), TEACHER_FOLDER)) : driver;
  const continuation = teacher.policy.isSlow ? await named(greedy.id) : teacher;
  const first = (rounds.at(-1)?.round ?? 0) + 1;
  const { round, version } = await growRows(context, first, driver, continuation);

  const tag = tagOf(round);
  const folder = `rounds/${round}`;
  const out = join(settings.out, folder);
  const ids = { driver: driver.policy.id, continuation: continuation.policy.id };
  const soFar = [...rounds, ids];
  const continuations = soFar.map((each) => each.continuation);
  await trainController(workspace, [version], {
    ...z.object(languageOptions).omit({ teacher: true }).parse({}),
    ...pick(settings, ['model', 'rules', 'seed', 'view', 'steps', 'reward', 'rewardSql']),
    people: peopleIn(settings),
    out,
    overwrite: true,
    weight: `${recencyWeight(continuations, settings.decay)} * ${NOISE_WEIGHT}`,
    learningRate: settings.model === 'mlp' || isTaught ? undefined : FINE_TUNING_RATE,
    lineage: { round, tag, drivers: soFar.map((each) => each.driver) },
  });
  return {
    round,
    tag,
    version: version.version,
    rows: version.rows,
    ...ids,
    ...(await validatePolicy(context, out)),
    policy: folder,
    seconds: Math.round((performance.now() - startedAt) / 1000),
  };
}
