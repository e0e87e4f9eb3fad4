import type { Fault } from '../schemas/faults.ts';
import type { Decision, DecisionResult, RulesName } from '../schemas/signals.ts';
import { exploring, labelEpisode, type Labelling } from '../src/signals/episode/labelling.ts';
import { withEpisode } from '../src/signals/episode/replay.ts';
import type { Run } from '../src/signals/episode/run.ts';
import type { World } from '../src/signals/episode/world.ts';
import { greedy } from '../src/signals/control/greedy.ts';
import type { Reading } from '../src/sumo/simulator/simulator.ts';

export type Plan = Labelling & { rules: RulesName; generators: number };

// Heavy exploration, so that unfinished recorders often move from the main run into a fork.
export const PLAN: Plan = {
  rules: 'cycle',
  drive: exploring(greedy, 0.4),
  continuation: greedy,
  warmup: 120,
  duration: 90,
  horizons: [5, 10, 20, 30, 60],
  replicates: 1,
  sample: 1,
  focus: 'stakes',
  keep_unlabelled: false,
  generators: 64,
};

export function withRun<T>(world: World, plan: Plan, use: (run: Run) => Promise<T>) {
  return withEpisode(world, { seed: 4242, ...plan }, use);
}

/** All that labelling an episode gives, and how many branches it took. */
export function label(world: World, plan: Plan) {
  return withRun(world, plan, async (run) => {
    const decisions: Decision[] = [];
    const results: DecisionResult[] = [];
    const readings: Reading[] = [];
    const faults: Fault[] = [];
    let branches = 0;
    const branch = run.branch.bind(run);
    run.branch = (explore, policy) => (branches++, branch(explore, policy));
    const actions = await labelEpisode(run, plan, {
      decision: async (index, decision) => {
        decisions[index] = decision;
        readings[index] = run.reading;
      },
      result: async (index, result) => void (results[index] = result),
      fault: async (fault) => void faults.push(fault),
      progress: () => undefined,
    });
    return { decisions, results, readings, faults, actions, branches };
  });
}
