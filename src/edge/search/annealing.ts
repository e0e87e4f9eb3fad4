/**
 * Simulated annealing of a slot's draft, in sweeps over its tasks. Gains are in a slot's reward × its tasks, which
 * is about 1 for a task on a site of any size.
 */
import { maxBy } from 'es-toolkit';
import { at } from '../../base/collections.ts';
import type { Random } from '../../base/random.ts';
import { REWARD_WEIGHTS } from '../objective.ts';
import type { Draft } from './draft.ts';
import type { Task } from './network.ts';
import { type Candidate, candidatesFor } from './revisions.ts';

/** The temperature at the start, where all tasks are admitted. It falls to 0 over this share of the sweeps. */
export const HEAT = 0.1;
const COOLING = 0.85;
const MOST_LEVERAGE = 5;

/** What the price of admission rises by if all tasks are missing, and at most for one. It doubles over the sweeps. */
const STIFFNESS = 15;
const MOST_STIFFNESS_A_TASK = 0.5;

/** In reward. No drift or cost can make up for it. */
const MISSING_TASK = 1000;

/** The share of `Draft.unreadiness` that later slots cannot avoid as drift. A drift near 0 must not make it all that counts. */
const UNREADY_DRIFT = 0.15;
const LEAST_DRIFT = 0.005;

/** Picks the route that a task takes. */
export type Picker = (draft: Draft, task: Task, candidates: readonly Candidate[]) => Candidate;

export const highestScore: Picker = (_, __, candidates) =>
  maxBy(candidates, ({ score }) => score) ?? at(candidates, 0);

/**
 * The reward can pay for refusing every task, so a slot must admit at least `least`. Early sweeps may fall short at a
 * price, which lets one task take over from another. It is the multiplier of an augmented Lagrangian.
 */
export interface Quota {
  readonly least: number;
  price: number;
}

/** How a draft's worth counts what comes after its slot. */
export interface Outlook {
  /** The weight of `Draft.laterReward`. */
  readonly foresight: number;
  /** What a unit of `Draft.unreadiness` takes from the worth. */
  readonly readiness: number;
}

export interface Sweep extends Outlook {
  /** From 0 for the first sweep to 1 for the last, which allows no shortfall. */
  readonly progress: number;
  readonly heat: number;
  readonly random: Random;
  readonly pick: Picker;
}

/** The `readiness` for a slot, after one with this drift. The reward has the drift's logarithm. */
export function readinessAfter(drift: number): number {
  return (UNREADY_DRIFT * REWARD_WEIGHTS.drift) / Math.max(drift, LEAST_DRIFT);
}

export function worthOf(draft: Draft, { foresight, readiness }: Outlook): number {
  return draft.reward() + foresight * draft.laterReward() - readiness * draft.unreadiness;
}

export function meets({ bookings }: Draft, { least }: Quota): boolean {
  return bookings.admitted >= least;
}

/** Gives each task in turn a new route, while all others stay. */
export function sweep(draft: Draft, quota: Quota, how: Sweep): void {
  const { progress, heat, random, pick } = how;
  const { tasks, bookings } = draft;
  // Where most tasks are refused, the few others make all the drift, and each move counts for more.
  const leverage = Math.min(tasks.length / Math.max(1, quota.least), MOST_LEVERAGE);
  const temperature = heat * (leverage * Math.max(0, 1 - progress / COOLING)) ** 1.5;
  const stiffness = Math.min(STIFFNESS / tasks.length, MOST_STIFFNESS_A_TASK) * 2 ** progress;
  const shortfall = (): number => quota.least - bookings.admitted;
  const price = (): number => Math.max(0, quota.price + stiffness * shortfall());
  const penalty = (): number =>
    progress < 1
      ? price() ** 2 / (2 * stiffness)
      : MISSING_TASK * tasks.length * Math.max(0, shortfall());
  // With Gumbel noise, the highest score is a draw from the Boltzmann distribution.
  const noise = (): number => temperature && -temperature * Math.log(-Math.log(random()));
  const scoreNow = (): number => tasks.length * worthOf(draft, how) - penalty() + noise();

  for (const task of tasks)
    draft.move(task, pick(draft, task, candidatesFor(draft, task, scoreNow)).route);
  if (progress < 1) quota.price = price();
}
