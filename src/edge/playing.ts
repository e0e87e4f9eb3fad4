/** The one loop that runs a policy through a batch of episodes. */
import { setImmediate as yieldToEvents } from 'node:timers/promises';
import { range } from 'es-toolkit';
import { type Measures, MODES, type Prospect } from '../../schemas/edge.ts';
import { at, mean } from '../base/collections.ts';
import type { OnProgress } from '../base/process-pool.ts';
import { pick, type Random, seededRandom } from '../base/random.ts';
import { Dispatcher, type Turn } from './dispatcher.ts';
import {
  type Actions,
  emptyQueues,
  type Outcome,
  partOf,
  type Queues,
  queuesIn,
  type StagedSlot,
} from './engine.ts';
import type { Episodes } from './episodes.ts';
import type { Offloader } from './policies.ts';
import type { Plan } from './search/draft.ts';
import { actionFor, optionOf, type Sizes } from './sizes.ts';
import { type Weights, weightsOf } from './weights.ts';

export interface Play {
  readonly policy: Offloader;
  /** The share of the tasks that take a random mode instead. */
  readonly exploration?: number;
  /** How many tasks of each slot are labelled. */
  readonly labelledTasks?: number;
}

/** A task as it was decided. */
export interface LabelledTask extends Turn {
  readonly option: number;
  readonly prospects: Prospect[];
}

export interface SlotResult {
  readonly index: number;
  readonly staged: StagedSlot;
  readonly before: Queues;
  readonly actions: Actions;
  /** By environment. */
  readonly labelledTasks: readonly (readonly LabelledTask[])[];
  readonly outcome: Outcome;
}

export function measuresIn(outcome: Outcome, environment: number): Measures {
  const of = (name: Exclude<keyof Outcome, 'queues'>): number => at(outcome[name], environment);
  return {
    reward: of('reward'),
    cost: of('cost'),
    raw_cost: of('rawCost'),
    drift: of('drift'),
    admitted: of('admitted'),
    backlog: of('backlog'),
  };
}

export function meanMeasures(all: readonly Measures[]): Measures {
  const total = { ...at(all, 0) };
  for (const name of Object.keys(total) as (keyof Measures)[])
    total[name] = all.reduce((sum, one) => sum + one[name], 0) / all.length;
  return total;
}

export function planIn({ offloading }: Actions, sizes: Sizes, environment: number): Plan {
  const chosen = partOf(offloading, offloading.length / sizes.offloading, environment);
  return Int32Array.from(chosen, (action) => optionOf(action, sizes));
}

/** `count` of the numbers below `total`, or all of them. */
function someBelow(total: number, count: number, random: Random): Set<number> {
  const chosen = new Set(count >= total ? range(total) : []);
  while (chosen.size < Math.min(count, total)) chosen.add(Math.floor(random() * total));
  return chosen;
}

function decide(
  { site, seeds }: Episodes,
  weights: Weights,
  { policy, exploration = 0, labelledTasks: count = 0 }: Play,
  { index: slot, staged, before }: Pick<SlotResult, 'index' | 'staged' | 'before'>,
  last: Outcome | undefined,
  plans: readonly Plan[],
): Pick<SlotResult, 'actions' | 'labelledTasks'> {
  const { sizes } = site;
  const offloading = new Float32Array(seeds.length * sizes.offloading);
  const allocation = new Float32Array(seeds.length * sizes.allocation).fill(1);
  const labelledTasks = seeds.map((seed, environment) => {
    const random = seededRandom('edge policy', seed, slot);
    const dispatcher = new Dispatcher(site, weights, staged.slot, before, environment, last);
    const turns = dispatcher.turns();
    const wanted = someBelow(turns.length, count, seededRandom('edge rows', seed, slot));
    const choose = ({ index, facts }: Turn): number =>
      'choose' in policy
        ? policy.choose(facts, dispatcher, random)
        : at(at(plans, environment), index % sizes.offloading);
    const labelled: LabelledTask[] = [];
    for (const [order, turn] of turns.entries()) {
      const option =
        random() < exploration
          ? dispatcher.optionIn(pick(MODES, random), turn.facts.client)
          : choose(turn);
      if (wanted.has(order))
        labelled.push({
          ...turn,
          option,
          prospects: dispatcher.prospects(turn.facts),
        });
      dispatcher.commit(turn.facts, option);
      offloading[turn.index] = actionFor(option, sizes);
    }
    if (policy.allocate)
      for (let share = 0; share < sizes.allocation; share++)
        allocation[environment * sizes.allocation + share] = policy.allocate(random);
    return labelled;
  });
  return { actions: { offloading, allocation }, labelledTasks };
}

/** The caller releases the slots that it is done with. */
export async function* play(
  episodes: Episodes,
  how: Play,
  onProgress?: OnProgress,
): AsyncGenerator<SlotResult> {
  const { site, seeds } = episodes;
  const weights = weightsOf(site);
  const { policy } = how;
  const done = seeds.map(() => 0);
  const advance = (environment: number, share: number): void => {
    done[environment] = Math.max(at(done, environment), share);
  };
  const planners =
    'startPlanner' in policy
      ? seeds.map((seed, environment) =>
          policy.startPlanner(site, seed, (share) => {
            advance(environment, share);
            onProgress?.(mean(done));
          }),
        )
      : [];
  let last: Outcome | undefined;
  for (let index = 0; index < site.parameters.slots; index++) {
    const before = last?.queues ?? emptyQueues(site.sizes, seeds.length);
    const moment = { index, staged: await episodes.slot(index), before };
    const plans: Plan[] = [];
    for (const [environment, planner] of planners.entries()) {
      plans.push(await planner(index, queuesIn(before, seeds.length, environment)));
      onProgress?.(mean(done));
    }
    const decided = decide(episodes, weights, how, moment, last, plans);
    const outcome = await moment.staged.step(before, decided.actions);
    yield { ...moment, ...decided, outcome };
    last = outcome;
    for (const environment of seeds.keys())
      advance(environment, (index + 1) / site.parameters.slots);
    onProgress?.(mean(done));
    // Nothing here waits for input or output, and Ctrl-C must get through.
    await yieldToEvents();
  }
}
