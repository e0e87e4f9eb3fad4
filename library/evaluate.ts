import { uniq } from 'es-toolkit';
import { RULE_NAMES } from '../schemas/signals.ts';
import { at } from '../src/base/collections.ts';
import { refuse } from '../src/base/errors.ts';
import type { Policy } from '../src/signals/control/policy.ts';
import { type EvaluatedRun, summariesOf, type Summary } from '../src/signals/episode/comparison.ts';
import { isPolicy, type SumoControl } from '../src/signals/episode/sumo-control.ts';
import { findGui } from '../src/sumo/simulator/gui.ts';
import { evaluateOnRows, type OfflineEvaluation } from './evaluation/offline.ts';
import { runTrials } from './evaluation/trials.ts';
import { choice, flagName, givenAmong, names, number, text, toggle } from './options/kinds.ts';
import { somePolicies } from './options/policies.ts';
import {
  backendOption,
  deviceOption,
  paceOptions,
  peopleIn,
  peopleOptions,
  scenarioOptions,
  seedsOption,
  trafficOptions,
  WHERE_HELP,
  whereOption,
  windowOptions,
  workersOption,
} from './options/shared.ts';
import { CONTROL_HELP } from './policy-names.ts';
import { loadScenarios } from './scenarios/load.ts';
import type { GivenOptions, Verb } from './verb.ts';
import { storeVerb } from './workspace.ts';

export { type EvaluatedRun, type Summary, summariesOf } from '../src/signals/episode/comparison.ts';

const simulationOptions = {
  seeds: seedsOption,
  ...windowOptions,
  ...trafficOptions,
  deadLoops: number(0, 1, '<share>').default(0).describe('the share of loops that report nothing'),
  missedCounts: number(0, 1, '<share>')
    .default(0)
    .describe('the share of vehicles that a loop fails to count'),
  ...peopleOptions,
  summary: toggle().describe(
    'with --json, give each policy with its means and intervals in place of the runs',
  ),
  approaches: toggle().describe('list the waits on every approach'),
  gui: toggle().describe('show each run in sumo-gui, one after another'),
  ...scenarioOptions,
  ...paceOptions,
  backend: backendOption,
};

export const evaluateOptions = {
  scenarios: names().optional(),
  policy: somePolicies().describe(CONTROL_HELP),
  rules: choice(...RULE_NAMES)
    .optional()
    .describe('what a controller may do (default: cycle, or that of the rows)'),
  ...simulationOptions,
  offline: text('<name[@ref]>')
    .optional()
    .describe('judge by the rows of a dataset, in place of scenarios'),
  where: whereOption.describe(`with --offline, ${WHERE_HELP}`),
  workers: workersOption,
  device: deviceOption,
};

export type EvaluateOptions = GivenOptions<typeof evaluateOptions>;

type EvaluateResult = EvaluatedRun[] | Summary[] | OfflineEvaluation[];

interface Evaluate {
  (options: EvaluateOptions & { readonly offline: string }): Promise<OfflineEvaluation[]>;
  (options: EvaluateOptions & { readonly summary: true }): Promise<Summary[]>;
  (
    options: EvaluateOptions & { readonly offline?: undefined; readonly summary?: false },
  ): Promise<EvaluatedRun[]>;
}

/** Runs policies in closed loop on scenarios, or with `offline` scores them on stored rows. */
export const evaluate = storeVerb(
  'evaluate',
  evaluateOptions,
  async (options, workspace): Promise<EvaluateResult> => {
    const { scenarios, offline, rules = 'cycle', seeds, resample, teleport, workers } = options;
    const policies = uniq(options.policy);
    if (offline !== undefined) {
      const [forSimulation] = givenAmong(simulationOptions, options);
      if (scenarios)
        refuse('--offline judges by stored rows. Leave out the scenarios, or --offline.');
      if (forSimulation)
        refuse(`${flagName(forSimulation)} is for simulations. Leave it out, or --offline.`);
      return evaluateOnRows(workspace, offline, policies, options);
    }
    if (!scenarios) refuse('Give a scenario to run before --policy, or a dataset with --offline.');
    if (options.where !== undefined) refuse('--where picks rows, and needs --offline.');

    // A wrong policy is refused before the scenarios, which can be slow to load.
    const controls: (Policy | SumoControl)[] = [];
    for (const name of policies) controls.push(await workspace.policies.control(name, rules));
    const { deadLoops, missedCounts } = options;
    const faults = deadLoops + missedCounts > 0 ? { deadLoops, missedCounts } : undefined;
    if (faults && !controls.some((control) => isPolicy(control) && control.readsLoops))
      refuse(
        '--dead-loops and --missed-counts only affect a model with --view detectors. Give one, or leave them out.',
      );
    const conditions = { rules, resample, teleport, faults, people: peopleIn(options) };
    const worlds = await loadScenarios(scenarios, { ...options, rules }, workspace.report);
    const gui = options.gui ? await findGui(at(worlds, 0).toolchain.sumo) : undefined;
    const trials = worlds.flatMap((world) =>
      policies.flatMap((policy) => seeds.map((seed) => ({ world, policy, seed, ...conditions }))),
    );
    const runs = await runTrials(workspace, trials, { workers, gui });
    return options.summary ? summariesOf(runs) : runs;
  },
) as Evaluate & Verb<typeof evaluateOptions, EvaluateResult>;
