/**
 * The best plan that annealing finds when it knows every task and gain to come. It is a plan that can be played, so
 * the true optimum is at least as good. It is no bound.
 */
import { setImmediate as yieldToEvents } from 'node:timers/promises';
import { clamp, sumBy } from 'es-toolkit';
import { LOOK_AHEAD_NAME } from '../../../schemas/edge.ts';
import { at } from '../../base/collections.ts';
import type { OnProgress } from '../../base/process-pool.ts';
import { type Random, seededRandom } from '../../base/random.ts';
import type { CalibratedSite, Queues } from '../engine.ts';
import type { Offloader, StartPlanner } from '../policies.ts';
import type { Site } from '../site.ts';
import { weightsOf } from '../weights.ts';
import { HEAT, highestScore, meets, readinessAfter, type Sweep, sweep } from './annealing.ts';
import { Draft, type Plan } from './draft.ts';
import { greedyRun, type GreedySlot } from './greedy-run.ts';

/** A longer episode is planned in stretches of this many slots, one after the other. */
const STRETCH_SLOTS = 50;

/** A move is judged by its slot and by this many after it. More gave no better plans. */
const LATER_SLOTS = 3;

export const DEFAULT_PASSES = 40;

/**
 * The later slots will adapt to a move. Counted in full as they stand, they pin each slot to its first plan, and more
 * passes do not free it. So until the last pass they count by this share, and the readiness of the backlogs for the rest.
 */
const FORESIGHT = 0.4;

/** With few tasks each move is a leap, and an attempt often ends in a poor optimum. So small stretches get several. */
const ATTEMPTED_TASKS = 400;
const MOST_ATTEMPTS = 24;
const SCHEDULES = [1, 4, 16].flatMap((times) =>
  [FORESIGHT, 1].map((foresight) => ({ heat: times * HEAT, foresight })),
);

interface Stretch {
  readonly site: CalibratedSite;
  readonly before: Queues;
  readonly slots: readonly GreedySlot[];
}

/** Drafts each slot on the queues that the one before has left. `revise` may change a draft first. */
async function drafted(
  { site, before, slots }: Stretch,
  earlier: readonly Draft[],
  revise?: (draft: Draft, index: number) => Promise<void>,
): Promise<Draft[]> {
  const weights = weightsOf(site);
  const drafts: Draft[] = [];
  for (const [index, { slot, plan }] of slots.entries()) {
    const situation = { site, weights, slot, before: drafts.at(-1)?.after() ?? before };
    const later = earlier.slice(index + 1, index + 1 + LATER_SLOTS);
    const draft = new Draft(situation, earlier[index]?.plan() ?? plan, later);
    await revise?.(draft, index);
    drafts.push(draft);
  }
  return drafts;
}

/** Each pass sweeps every slot once. */
async function annealed(
  stretch: Stretch,
  start: readonly Draft[],
  passes: number,
  how: Pick<Sweep, 'heat' | 'foresight' | 'random'>,
  onProgress: OnProgress,
): Promise<readonly Draft[]> {
  const quotas = stretch.slots.map(({ admitted }) => ({ least: admitted, price: 0 }));
  let drafts = start;
  const pass = async (progress: number, done: number): Promise<void> => {
    const foresight = done < passes ? how.foresight : 1;
    drafts = await drafted(stretch, drafts, async (draft, index) => {
      const readiness = (1 - foresight) * readinessAfter(draft.drift());
      const sweeping = { ...how, progress, foresight, readiness, pick: highestScore };
      sweep(draft, at(quotas, index), sweeping);
      onProgress((done + (index + 1) / quotas.length) / (passes + 1));
      await yieldToEvents();
    });
  };
  for (let done = 0; done < passes; done++) await pass(done / Math.max(1, passes - 1), done);

  // A slot that is still short of its quota goes back to `greedy`'s plan, which meets it.
  drafts = drafts.map((draft, index) =>
    meets(draft, at(quotas, index)) ? draft : at(start, index),
  );
  await pass(1, passes);
  return drafts;
}

async function bestPlans(
  stretch: Stretch,
  passes: number,
  random: Random,
  onProgress: OnProgress,
): Promise<Plan[]> {
  const rewardOf = (drafts: readonly Draft[]): number => sumBy(drafts, (draft) => draft.reward());
  const start = await drafted(stretch, []);
  const tasks = sumBy(start, (draft) => draft.tasks.length + 1);
  const attempts = clamp(Math.floor(ATTEMPTED_TASKS / tasks), 1, MOST_ATTEMPTS);
  let best: readonly Draft[] = start;
  for (let attempt = 0; attempt < attempts; attempt++) {
    const how = { ...at(SCHEDULES, attempt % SCHEDULES.length), random };
    const found = await annealed(stretch, start, passes, how, (share) =>
      onProgress((attempt + share) / attempts),
    );
    if (rewardOf(found) > rewardOf(best)) best = found;
  }
  return best.map((draft) => draft.plan());
}

function plannerWith(passes: number): StartPlanner {
  return (site, seed, onProgress) => {
    const nextOfGreedy = greedyRun(site, seed);
    let plans: Plan[] = [];
    return async (index, before) => {
      if (index % STRETCH_SLOTS === 0) {
        const length = Math.min(STRETCH_SLOTS, site.parameters.slots - index);
        const slots: GreedySlot[] = [];
        while (slots.length < length) slots.push(await nextOfGreedy());
        const random = seededRandom('edge look-ahead', seed, index);
        plans = await bestPlans({ site, before, slots }, passes, random, (share) =>
          onProgress((index + share * length) / site.parameters.slots),
        );
      }
      return at(plans, index % STRETCH_SLOTS);
    };
  };
}

export function lookAhead(passes = DEFAULT_PASSES): Offloader {
  const id = `${LOOK_AHEAD_NAME}:${passes}`;
  return { name: LOOK_AHEAD_NAME, id, startPlanner: plannerWith(passes) };
}

/** About how many moves it tries in an episode, by default. */
export function lookAheadMoves({ sizes, parameters }: Site): number {
  return DEFAULT_PASSES * parameters.slots * sizes.offloading * sizes.options;
}
