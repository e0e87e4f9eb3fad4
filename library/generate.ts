import { uniqBy } from 'es-toolkit';
import { DEFAULT_RETAIN_HOURS } from '../consumers/upkeep.ts';
import { changesSince } from '../producers/changes.ts';
import { planEpisodes, USUAL_WARMUP } from '../producers/signal-jobs.ts';
import { refuse } from '../src/base/errors.ts';
import type { Policy } from '../src/signals/control/policy.ts';
import type { World } from '../src/signals/episode/world.ts';
import { summarise, type VersionSummary } from './datasets/summary.ts';
import { addEpisodes, openForEpisodes } from './generation/episodes.ts';
import { budgetOptions, checkBudget, type Limit } from './generation/forever/budget.ts';
import { followDrivers } from './generation/forever/drivers.ts';
import { addEpisodesForever } from './generation/forever/run.ts';
import type { EpisodeCounts } from './generation/plan.ts';
import {
  givenAmong,
  integer,
  names,
  number,
  positive,
  SEED,
  text,
  toggle,
} from './options/kinds.ts';
import { onePolicy } from './options/policies.ts';
import {
  backendOption,
  deviceOption,
  distributeOption,
  LABELLING,
  paceOptions,
  retainHoursOption,
  rulesOption,
  scenarioOptions,
  workersOption,
} from './options/shared.ts';
import { POLICY_HELP } from './policy-names.ts';
import { loadScenariosToLabel } from './scenarios/load.ts';
import type { GivenOptions } from './verb.ts';
import { storeVerb } from './workspace.ts';

const WEEK = 7 * 86400;

export const generateOptions = {
  scenarios: names(),
  dataset: text('<name>').describe('the dataset to add to'),
  episodes: integer(1, 100_000).default(4).describe('episodes of each scenario'),
  forever: toggle().describe(
    'go on with new episodes until Ctrl-C or a budget, and follow a model that is replaced',
  ),
  ...budgetOptions,
  retainHours: retainHoursOption
    .default(DEFAULT_RETAIN_HOURS)
    .describe(
      'with --forever, keep every version that was the latest this recently, and those with a tag',
    ),
  seed: SEED.default(0).describe("the seed that the episodes' seeds are drawn from"),
  duration: positive(WEEK, '<seconds>')
    .optional()
    .describe("time to record after the warm-up (default: to the scenario's end)"),
  warmup: number(0, WEEK, '<seconds>')
    .optional()
    .describe(
      `time to run first, from the scenario's begin (default: ${USUAL_WARMUP}, or what suits traffic that is over by then or starts later)`,
    ),
  policy: onePolicy().default('greedy').describe(`what drives the signals: ${POLICY_HELP}`),
  continuation: onePolicy()
    .optional()
    .describe('what drives them in the branches (default: --policy)'),
  exploration: number(0, 1, '<share>')
    .default(0.2)
    .describe('the share of decisions taken at random'),
  horizons: LABELLING.horizons.default([5, 10, 20, 30, 60]),
  replicates: LABELLING.replicates.default(1),
  sample: LABELLING.sample.default(1),
  focus: LABELLING.focus.default('stakes'),
  keepUnlabelled: LABELLING.keepUnlabelled,
  districts: toggle().describe(
    'cut each episode into districts of a few signals, and label those: far quicker in a city',
  ),
  shareBeyond: LABELLING.shareBeyond.optional(),
  snapshots: LABELLING.snapshots.optional(),
  ...scenarioOptions,
  ...paceOptions,
  rules: rulesOption,
  backend: backendOption,
  workers: workersOption,
  device: deviceOption,
  distribute: distributeOption,
  noMaterialize: toggle().describe(
    'only write to the log; with --distribute, do not wait for the workers',
  ),
};

export type GenerateOptions = GivenOptions<typeof generateOptions>;

export interface GenerateResult extends VersionSummary, EpisodeCounts {
  /** Those that were asked for, with any that were done before. With `forever`, those run or published. */
  readonly episodes: number;
  /** With `forever`: the budget that was reached, or the call's signal. */
  readonly stoppedBy?: Limit | 'cancel';
}

/**
 * Simulates episodes, records what each action would have cost, and adds the rows to a dataset. With
 * `forever` it goes on until a budget is reached or it is cancelled, and then resolves.
 */
export const generate = storeVerb(
  'generate',
  generateOptions,
  async (options, workspace): Promise<GenerateResult> => {
    const { rules } = options;
    const { policies, report } = workspace;
    checkBudget(options);
    if (options.forever && givenAmong({ episodes: generateOptions.episodes }, options).length > 0)
      refuse('--forever has no last episode. Leave out --episodes; --max-rows can end it.');
    const feed = await openForEpisodes(workspace, options);
    const prepare = async ({ isSlow }: Pick<Policy, 'isSlow'>): Promise<World[]> => {
      if (isSlow && options.continuation === undefined)
        report.notify(
          `${options.policy} is also asked in every branch, which is slow. --continuation greedy is quick.`,
        );
      const worlds = await loadScenariosToLabel(options.scenarios, options, report);
      for (const change of await changesSince(await feed.dataset.at(), worlds))
        report.notify(change);
      return worlds;
    };

    if (options.forever) {
      const currentDrivers = followDrivers(workspace, options);
      const worlds = await prepare((await currentDrivers()).continuation);
      const plan = { feed, worlds, currentDrivers };
      const { version, counts, stoppedBy } = await addEpisodesForever(workspace, plan, options);
      const episodes = counts.episodesRun ?? counts.published ?? 0;
      return { ...summarise(version), episodes, ...counts, stoppedBy };
    }

    const driver = { name: options.policy, policy: await policies.named(options.policy, rules) };
    const continuation = await policies.continuation(options.continuation, rules, driver.name);
    const worlds = await prepare(continuation.policy);
    const request = {
      ...options,
      policyId: driver.policy.id,
      continuationId: continuation.policy.id,
    };
    const planned = worlds.flatMap((world) => planEpisodes(world, request));
    const episodes = uniqBy(planned, ({ id }) => id);
    const plan = {
      feed,
      episodes,
      policies: [driver.policy, continuation.policy],
      names: { policy: driver.name, continuation: continuation.name },
    };
    const { version, counts } = await addEpisodes(workspace, plan, options);
    return { ...summarise(version), episodes: episodes.length, ...counts };
  },
);
