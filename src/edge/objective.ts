/** The constants of the cost, the drift, the reward and the observation, which both engines share. */
import { range } from 'es-toolkit';
import { MEGABITS_IN_MEGABYTE } from './demand.ts';
import { REAL_QUEUES } from './engine.ts';
import type { Parameters } from './parameters.ts';
import { COMPONENTS, type Sizes } from './sizes.ts';

export const REWARD_WEIGHTS = { admitted: 0.5, cost: 0.35, drift: 0.15 };

/** The cost and the drift are at least this before their logarithm is taken. */
export const FLOOR = 1e-6;

export function rewardOf(
  admittedShare: number,
  cost: number,
  drift: number,
  { penaltyWeight }: Parameters,
): number {
  return (
    REWARD_WEIGHTS.admitted * admittedShare -
    REWARD_WEIGHTS.cost * Math.log(penaltyWeight * Math.max(cost, FLOOR)) -
    REWARD_WEIGHTS.drift * Math.log(Math.max(drift, FLOOR))
  );
}

/** About what an addition does to the logarithm of a cost or a drift. Before the first slot `last` is 0, hence its floor. */
export function relativeRise(added: number, last: number): number {
  return added / Math.max(last, 0.1);
}

/** A GHz serves this many megabits a second, at one cycle a bit. */
export const MEGA_IN_GIGA = 1000;

/** GHz × megacycles, in hertz × cycles. */
export const RAW_COST_UNIT = 1e15;

/** The most that a task can have. */
export function taskMaxima({ taskMegabytes, cyclesPerBit }: Parameters): {
  megabits: number;
  megacycles: number;
} {
  const megabits = MEGABITS_IN_MEGABYTE * taskMegabytes[1];
  return { megabits, megacycles: megabits * cyclesPerBit[1] };
}

/** Where each observed value after the tasks stands, among the real queues and then the components. */
export function observedOrder(sizes: Sizes): number[] {
  const { clients, firstEdge, cloud, computers } = sizes;
  const queues = (start: number, end: number, ...names: (typeof REAL_QUEUES)[number][]): number[] =>
    range(end - start).flatMap((offset) =>
      names.map((name) => REAL_QUEUES.indexOf(name) * computers + start + offset),
    );
  const components = (first: number): number[] =>
    range(COMPONENTS).map((index) => REAL_QUEUES.length * computers + first + index);
  return [
    ...queues(0, clients, 'computing'),
    ...components(0),
    ...queues(clients, firstEdge, 'radio', 'computing'),
    ...components(COMPONENTS),
    ...queues(firstEdge, cloud, 'radio', 'wire', 'computing'),
    ...queues(cloud, computers, 'wire', 'computing'),
  ];
}
