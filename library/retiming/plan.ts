/** Finds a better fixed plan for a world. `retime` writes it out, and `study` compares it. */
import { clamp, range, uniqBy } from 'es-toolkit';
import { type PeopleWeights, VALIDATION_SEEDS } from '../../schemas/evaluations.ts';
import { at } from '../../src/base/collections.ts';
import type { EvaluatedRun } from '../../src/signals/episode/comparison.ts';
import type { World } from '../../src/signals/episode/world.ts';
import { adjustablesOf } from '../../src/signals/timing/adjustable.ts';
import { type Group, groupsOf } from '../../src/signals/timing/groups.ts';
import { planLoadingOf } from '../../src/signals/timing/loading.ts';
import { tiesOf } from '../../src/signals/timing/neighbours.ts';
import { type FixedProgram, logicOf } from '../../src/signals/timing/program.ts';
import {
  FEWEST_RUNS,
  scheduleOf,
  searchTimings,
  trainingSeed,
} from '../../src/signals/timing/search.ts';
import {
  addedFaults,
  bestOf,
  type Delays,
  delaysOf,
  shortfall,
} from '../../src/signals/timing/validation.ts';
import { type TimingPlan, timingPlanOf } from '../../src/sumo/scenario/timing-plan.ts';
import { runTrials } from '../evaluation/trials.ts';
import { integer } from '../options/kinds.ts';
import { runOnWorkers } from '../workers/jobs.ts';
import type { Workspace } from '../workspace.ts';
import { runTimingTrials } from './runs.ts';

/** The name of a search's plan, as a policy and in its file. */
export const RETIMED = 'retimed';

/** By default a search simulates about so many seconds of travel, within these bounds on its runs. */
const USUAL_TRAVEL_SECONDS = 120e6;
const USUAL_RUNS = [100, 500] as const;

/** A search validates on one seed for so many of its runs. */
const RUNS_PER_VALIDATION_SEED = 60;

export const runsOption = integer(FEWEST_RUNS, 100_000)
  .optional()
  .describe(
    `the most simulations to search with (default: ${USUAL_RUNS[1]}, down to ${USUAL_RUNS[0]} for much traffic)`,
  );

export interface RetimingSettings {
  readonly runs?: number | undefined;
  /** Of the search. */
  readonly seed?: number | undefined;
  readonly people: PeopleWeights;
  readonly workers: number;
}

export interface Retiming {
  /** Where no plan was better, it is a copy of the scenario's own programs. */
  readonly plan: TimingPlan;
  readonly isImproved: boolean;
  readonly own: Delays;
  readonly retimed: Delays;
  readonly validationSeeds: readonly number[];
  readonly runs: number;
  /** The ids of the signals that share a cycle. */
  readonly groups: readonly (readonly string[])[];
}

interface Searched {
  readonly finalists: readonly (readonly FixedProgram[])[];
  readonly groups: readonly Group[];
  readonly runs: number;
}

async function search(
  workspace: Workspace,
  world: World,
  { runs, seed = 0, people, workers }: RetimingSettings,
): Promise<Searched> {
  const ownPlanRun = { world, programs: [], seed: trainingSeed(seed, 0), people };
  const counts = at(
    await runOnWorkers(workspace, 'count', [{ kind: 'count', ...ownPlanRun }], 1),
    0,
  );
  const groups = groupsOf(adjustablesOf(world), tiesOf(counts.movements));
  const usual = clamp(Math.round(USUAL_TRAVEL_SECONDS / counts.travelSeconds), ...USUAL_RUNS);
  const schedule = scheduleOf(runs ?? usual);

  const onProgress = workspace.report.stage('retime');
  let done = 0;
  const finalists = await searchTimings({ groups, counts, schedule, seed }, async (plans, on) => {
    const report = (share: number): void => {
      const count = done + share * plans.length;
      onProgress(count / schedule.runs, `${Math.floor(count)} of ${schedule.runs} runs`);
    };
    const trials = plans.map((programs) => ({ world, programs, seed: on, people }));
    const outcomes = await runTimingTrials(workspace, trials, workers, report);
    report(1);
    done += plans.length;
    return outcomes;
  });
  return { finalists, groups, runs: schedule.runs };
}

/** Searches, validates, and lets the name `RETIMED` stand for the result. Stored runs are not done again. */
export async function retimedPlan(
  workspace: Workspace,
  world: World,
  settings: RetimingSettings,
): Promise<Retiming> {
  const { people, workers } = settings;
  const { finalists, groups, runs } = await search(workspace, world, settings);
  const loading = planLoadingOf(world, RETIMED);
  const order = world.signals.map(({ plan }) => plan.id);
  const plans = finalists.map((programs, index) => {
    const sorted = programs.toSorted(
      (one, other) => order.indexOf(one.id) - order.indexOf(other.id),
    );
    const logics = sorted.map((program) => logicOf(program, loading.programId));
    return timingPlanOf(`${RETIMED} (candidate ${index + 1})`, logics);
  });
  const candidates = uniqBy(plans, ({ id }) => id);
  for (const plan of candidates) workspace.policies.addPlan(plan);

  const seedCount = clamp(Math.round(runs / RUNS_PER_VALIDATION_SEED), 3, 10);
  const validationSeeds = range(seedCount).map((index) => VALIDATION_SEEDS[0] + index);
  const conditions = { world, rules: 'cycle' as const, resample: false, people };
  const trials = ['fixed', ...candidates.map(({ name }) => name)].flatMap((policy) =>
    validationSeeds.map((seed) => ({ ...conditions, policy, seed })),
  );
  const results = await runTrials(workspace, trials, { workers });
  const under = (name: string): EvaluatedRun[] => results.filter(({ policy }) => policy === name);
  const ownDelays = delaysOf(under('fixed'));
  const judged = candidates.map((plan) => ({
    plan,
    delays: delaysOf(under(plan.name)),
    faults: addedFaults(under(plan.name), under('fixed')),
  }));
  const best = bestOf(judged, ownDelays);
  if (!best) workspace.report.notify(shortfall(judged, ownDelays));
  else if (loading.overridden.length > 0)
    workspace.report.notify(
      `In plain SUMO, a <WAUT> or the loaded state would switch ${loading.overridden.join(', ')} back to the old programs. Take those signals out of it there.`,
    );

  const plan = timingPlanOf(RETIMED, best?.plan.programs ?? loading.unchanged);
  workspace.policies.addPlan(plan);
  return {
    plan,
    isImproved: best !== undefined,
    own: ownDelays,
    retimed: best?.delays ?? ownDelays,
    validationSeeds,
    runs,
    groups: groups.map((group) => group.filter(({ isPinned }) => !isPinned).map(({ id }) => id)),
  };
}
