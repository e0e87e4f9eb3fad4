import { range } from 'es-toolkit';
import type { Rng } from './rng.ts';
import { LEFT, RIGHT, STRAIGHT, type Street, streetAfter, TURNS } from './streets.ts';

/** The lanes of a street at its end. */
export interface Approach {
  /** From the right, the turns that each lane allows. */
  readonly lanes: readonly (readonly number[])[];
  /** How many of them are pockets, added to the right of the road's own lanes. */
  readonly addedRight: number;
  /** In metres from the node's centre. 0 if the street has all of its lanes from its start. */
  readonly pocketLength: number;
}

export function lanesFor({ lanes }: Approach, turn: number): number[] {
  return range(lanes.length).filter((lane) => lanes[lane]?.includes(turn));
}

export function hasOwnLane({ lanes }: Approach, turn: number): boolean {
  return lanes.some((turns) => turns.length === 1 && turns[0] === turn);
}

export function drawApproach(street: Street, rng: Rng): Approach {
  const { road, from, to, length } = street;
  const [right, straight, left] = TURNS.map((turn) => streetAfter(street, turn));
  const isSignal = to.kind === 'signal';
  const withPockets = (lanes: number[][], addedRight: number): Approach => {
    const isShort = from.kind === 'side' || lanes.length === road.lanes;
    const pocketLength = isShort ? 0 : Math.min(rng.between(45, 115), 0.6 * length);
    return { lanes, addedRight, pocketLength };
  };
  if (isSignal && !straight) {
    const isDivided = road.lanes > 1 || rng.bernoulli(0.45);
    return withPockets(isDivided ? [[RIGHT], [LEFT]] : [[RIGHT, LEFT]], 0);
  }
  const byLane = range(road.lanes).map(() => (straight ? [STRAIGHT] : []));
  // Minor streets mostly do without pockets, and fast or wide roads rarely.
  const need = road.speed < 50 ? 0.2 : road.lanes === 1 ? 0.5 : road.speed > 50 ? 0.85 : 0.6;
  const rightPockets = isSignal && right && rng.bernoulli(0.4 * need) ? [[RIGHT]] : [];
  const leftPockets = isSignal && left && rng.bernoulli(need) ? [[LEFT]] : [];
  if (right && rightPockets.length === 0) byLane[0]?.unshift(RIGHT);
  if (left && leftPockets.length === 0) {
    if (road.lanes > 1 && rng.bernoulli(0.3)) byLane[road.lanes - 1] = [LEFT];
    else byLane.at(-1)?.push(LEFT);
  } else if (left && left.road.lanes > 1 && road.lanes > 1 && rng.bernoulli(0.15)) {
    leftPockets.push([LEFT]);
  }
  return withPockets([...rightPockets, ...byLane, ...leftPockets], rightPockets.length);
}
