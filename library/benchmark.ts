import { uniq } from 'es-toolkit';
import { at } from '../src/base/collections.ts';
import { summariesOf } from '../src/signals/episode/comparison.ts';
import { fetchScenarios } from '../src/sumo/making/fetch.ts';
import { RESCO_DELAYS } from '../src/sumo/scenario/resco.ts';
import { runTrials } from './evaluation/trials.ts';
import { someOf } from './options/kinds.ts';
import { somePolicies } from './options/policies.ts';
import {
  backendOption,
  deviceOption,
  seedsOption,
  wheelOption,
  workersOption,
} from './options/shared.ts';
import { CONTROL_HELP } from './policy-names.ts';
import { loadScenarios } from './scenarios/load.ts';
import type { GivenOptions } from './verb.ts';
import { storeVerb } from './workspace.ts';

const SCENARIOS = Object.keys(RESCO_DELAYS) as (keyof typeof RESCO_DELAYS)[];

const benchmarkOptions = {
  policy: somePolicies().default(['fixed', 'pretrained']).describe(CONTROL_HELP),
  only: someOf(...SCENARIOS)
    .optional()
    .describe('run only these of the six scenarios'),
  seeds: seedsOption,
  wheel: wheelOption,
  backend: backendOption,
  workers: workersOption,
  device: deviceOption,
};

export type BenchmarkOptions = GivenOptions<typeof benchmarkOptions>;

/** Delays are in seconds a vehicle. */
export interface BenchmarkResult {
  readonly scenario: string;
  readonly policy: string;
  /** The mean over the seeds, and the margin of its 95% interval. */
  readonly delay: number;
  readonly margin: number | null;
  /** What to compare it with: RESCO's fixed plan for `fixed`, and its best learner for any other. */
  readonly published: number;
  /** In all the runs. */
  readonly locks: number;
}

/** Runs policies under the protocol of the RESCO benchmark, on its six real networks. */
export const benchmarkResco = storeVerb(
  'benchmarkResco',
  benchmarkOptions,
  async (options, workspace): Promise<BenchmarkResult[]> => {
    const { seeds, workers, backend } = options;
    const { report } = workspace;
    const names = uniq(options.only ?? SCENARIOS);
    const policies = uniq(options.policy);
    const rules = 'free' as const;
    for (const name of policies) await workspace.policies.control(name, rules);
    const fetched = await fetchScenarios(names, options.wheel, report.notify);
    const paths = fetched.map(({ path }) => path);
    const worlds = await loadScenarios(paths, { rules, protocol: 'resco', backend }, report);
    const trials = worlds.flatMap((world) =>
      policies.flatMap((policy) =>
        seeds.map((seed) => ({ world, policy, rules, seed, resample: false })),
      ),
    );
    const summaries = summariesOf(await runTrials(workspace, trials, { workers }));
    return summaries.map(({ scenario, policy, delay, locks }) => {
      const place = worlds.findIndex((world) => world.scenario.name === scenario);
      const { fixed, learner } = RESCO_DELAYS[at(names, place)];
      const published = policy === 'fixed' ? fixed : learner;
      return {
        scenario,
        policy,
        delay: delay.mean,
        margin: delay.margin,
        published,
        locks: locks.length,
      };
    });
  },
);
