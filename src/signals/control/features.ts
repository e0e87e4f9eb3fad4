import { clamp, range, sum } from 'es-toolkit';
import { at, indexOfMax } from '../../base/collections.ts';
import { DEMAND_FEATURE_COUNT, demandFeatures } from './demand-features.ts';
import { paceOf } from './free-rules.ts';
import { LOOP_FEATURE_COUNT, loopFeatures } from './loop-features.ts';
import type { Observation } from './observation.ts';
import { hasGreen, isProtected } from './lights.ts';
import {
  rightOfWayByGreen,
  freeFlowTime,
  linkRightOfWay,
  passingTimes,
  STOPPED,
} from './right-of-way.ts';
import { withoutStalled } from './stalled-lanes.ts';

/** A change to any feature needs a new version here, since trained weights depend on each one. */
export const FEATURES_NAME = 'prospects@3';

/** A vehicle is shared between the two of these that its passing time lies between. In seconds. */
export const KNOTS = [0, 3, 6, 9, 13, 19, 30];

/**
 * What an action does for a vehicle, by its right of way now and then that in the action's green.
 * Those that are stopped in both have a second effect, for when the green after that lets them go.
 */
const EFFECTS = [
  [0, 1, 2],
  [3, 4, 5],
  [6, 4, 7],
];
const GOES_AFTER = 8;

/** The counts at the knots, then the halted vehicles, the last one's passing time, and the longest wait. */
const HALTED = KNOTS.length;
const LATEST = KNOTS.length + 1;
const WAITED = KNOTS.length + 2;
const PER_GROUP = WAITED + 1;

/** Besides the effects, all that the action's green lets go are a group, and so are all the others. */
const SERVED = 9;
const UNSERVED = 10;
const GROUPS = 11;

const UPSTREAM = GROUPS * PER_GROUP;
const DOWNSTREAM = UPSTREAM + 8;
const INSIDE = DOWNSTREAM + 6;
const COUNTS = INSIDE + 12;
const DEMAND = COUNTS + 16;
const LOOPS = DEMAND + DEMAND_FEATURE_COUNT;
export const FEATURE_COUNT = LOOPS + LOOP_FEATURE_COUNT;

/** By version, how many it has. Features keep their places, so an earlier model reads the first ones. */
export const FEATURE_COUNTS: ReadonlyMap<string | undefined, number> = new Map([
  ['prospects@1', DEMAND],
  ['prospects@2', FEATURE_COUNT],
  [FEATURES_NAME, FEATURE_COUNT],
]);

/** A vehicle that passes later than this has no part in the next decision or two. In seconds. */
export const NEAR_TERM_SECONDS = 13;

interface Inputs {
  readonly observation: Observation;
  readonly times: readonly number[];
  readonly rightsOfWay: readonly (readonly number[])[];
}

/** The green that would most likely follow `green`: the next in the cycle, or else the busiest. */
function successorOf({ observation, times, rightsOfWay }: Inputs, green: number): number {
  if (observation.rules.name === 'cycle') return (green + 1) % rightsOfWay.length;
  const left = at(rightsOfWay, green).map(
    (rightOfWay, v) => rightOfWay === STOPPED && at(times, v) < 2 * NEAR_TERM_SECONDS,
  );
  const served = rightsOfWay.map((byVehicle) =>
    byVehicle.reduce((n, rightOfWay, v) => (left[v] ? n + rightOfWay : n), 0),
  );
  return indexOfMax(served);
}

function countVehicles(inputs: Inputs, green: number, into: Float32Array): void {
  const { observation, times, rightsOfWay } = inputs;
  const { vehicles, links, upstream, plan } = observation;
  const now = at(rightsOfWay, observation.phase);
  const then = at(rightsOfWay, green);
  const after = at(rightsOfWay, successorOf(inputs, green));
  const add = (feature: number, amount: number): void => {
    into[feature] = (into[feature] ?? 0) + amount;
  };
  const raise = (feature: number, least: number): void => {
    into[feature] = Math.max(into[feature] ?? 0, least);
  };
  times.forEach((time, vehicle) => {
    const link = at(vehicles.link, vehicle);
    const rightOfWay = at(then, vehicle);
    const plainEffect = at(at(EFFECTS, at(now, vehicle)), rightOfWay);
    const effect = plainEffect === 0 && after[vehicle] !== STOPPED ? GOES_AFTER : plainEffect;
    let knot = 0;
    while (knot < KNOTS.length - 2 && time > at(KNOTS, knot + 1)) knot++;
    const upper = clamp((time - at(KNOTS, knot)) / (at(KNOTS, knot + 1) - at(KNOTS, knot)), 0, 1);
    for (const group of [effect, rightOfWay === STOPPED ? UNSERVED : SERVED]) {
      const first = group * PER_GROUP;
      add(first + knot, 1 - upper);
      add(first + knot + 1, upper);
      raise(first + WAITED, at(vehicles.waited, vehicle) / 20);
      if (vehicles.speed[vehicle] !== 0) continue;
      add(first + HALTED, 0.5);
      raise(first + LATEST, time / 5);
    }
    if (time > NEAR_TERM_SECONDS) return;
    const first = DOWNSTREAM + (rightOfWay === STOPPED ? 0 : 3);
    add(first, at(links.downstream_occupancy, link));
    add(first + 1, at(links.downstream_vehicles, link) / 10);
    add(first + 2, at(links.downstream_red, link));
  });
  const { state } = at(plan.greens, green);
  upstream.link.forEach((link, vehicle) => {
    const isArriving =
      freeFlowTime(at(upstream.distance, vehicle), at(upstream.speed, vehicle)) < 9;
    const isHeld = at(upstream.held, vehicle);
    add(
      UPSTREAM + 4 * Number(hasGreen(state, link)) + 2 * Number(isHeld) + Number(isArriving),
      0.5,
    );
  });
  const showing = at(plan.greens, observation.phase).state;
  links.inside.forEach((count, link) => {
    // One that is left over from an earlier green is in everybody's way.
    const first = INSIDE + 6 * Number(hasGreen(showing, link)) + 2 * linkRightOfWay(state, link);
    add(first, count - at(links.inside_halted, link));
    add(first + 1, at(links.inside_halted, link));
  });
  for (let feature = 0; feature < COUNTS; feature++)
    if (into[feature]) into[feature] = Math.log1p(at(into, feature));
}

/** What the signal itself is like, and how long its links have been waiting. */
function timingOf({ rules, plan, phase, elapsed, links }: Observation, green: number): number[] {
  const { greens } = plan;
  const current = at(greens, phase);
  const target = at(greens, green);
  const keeps = Number(green === phase);
  const isCycle = rules.name === 'cycle';
  const scaled = (seconds: number): number => Math.log1p(clamp(seconds, 0, 200) / 10);
  const clearanceOf = (index: number): number =>
    isCycle ? sum(at(greens, index).clearance.map((c) => c.duration)) : paceOf(plan).yellow;
  const shortestCycle = sum(greens.map(({ min }, index) => min + clearanceOf(index)));
  const programmed = sum(greens.map(({ duration }) => duration)) || 1;
  const all = range(links.lane.length);
  const served = all.filter((link) => hasGreen(target.state, link));
  const unserved = all.filter((link) => !hasGreen(target.state, link));
  const lanes = (some: readonly number[]): number => new Set(some.map((l) => links.lane[l])).size;
  const waits = (some: readonly number[]): number[] => {
    const seconds = some.map((link) => scaled(at(links.seconds_since_green, link)));
    return [Math.max(0, ...seconds), sum(seconds) / all.length];
  };
  return [
    keeps,
    keeps * scaled(elapsed),
    (1 - keeps) * scaled(elapsed),
    ((1 - keeps) * clearanceOf(phase)) / 5,
    ...(isCycle
      ? [(1 - keeps) * scaled(target.min), keeps * scaled(Math.min(current.max - elapsed, 20))]
      : [0, 0]),
    isCycle ? shortestCycle / 40 : 0,
    Math.log(greens.length / 2),
    target.duration / programmed,
    current.duration / programmed,
    lanes(served) / lanes(all),
    served.filter((link) => isProtected(target.state, link)).length / all.length,
    ...waits(served),
    ...waits(unserved),
  ];
}

/** [action, feature]: each action as the green that it leads to, in a form that any junction fits. */
export function featuresOf(whole: Observation): Float32Array {
  const observation = withoutStalled(whole);
  const { rules, plan, phase } = observation;
  const inputs = {
    observation,
    times: passingTimes(observation),
    rightsOfWay: rightOfWayByGreen(observation),
  };
  const count = plan.greens.length;
  const greens = rules.name === 'cycle' ? [phase, (phase + 1) % count] : range(count);
  const features = new Float32Array(greens.length * FEATURE_COUNT);
  greens.forEach((green, action) => {
    const actionFeatures = features.subarray(action * FEATURE_COUNT, (action + 1) * FEATURE_COUNT);
    countVehicles(inputs, green, actionFeatures);
    actionFeatures.set(timingOf(observation, green), COUNTS);
    actionFeatures.set(demandFeatures(observation, inputs.times, green), DEMAND);
    actionFeatures.set(loopFeatures(observation, green), LOOPS);
  });
  return features;
}
