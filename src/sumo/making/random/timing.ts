import { range, sum } from 'es-toolkit';
import { at } from '../../../base/collections.ts';
import { SATURATION_FLOW } from '../traffic.ts';
import { lanesFor } from './lanes.ts';
import { type Approaches, type Signal, type Stage, WALK_CLEARANCE } from './phases.ts';
import { approachesOf, LEFT, STRAIGHT } from './streets.ts';

export interface Timing {
  /** By stage, in seconds. */
  readonly greens: readonly number[];
  /** Flow over capacity, on the busiest lane. */
  readonly load: number;
}

/** Of the saturation flow: for a turn, and for one that yields to pedestrians. */
const TURNING = 0.85;
const YIELDING = 0.6;
/** The opposing vehicles, in an hour of green, that cut a permissive left's flow to 1/e. */
const OPPOSITION = 750;
/** Left-turners who wait inside the junction and leave as the green ends. */
const SNEAKERS = 1.5;
const MIN_WALK = 10;

export function shortestGreen({ limits }: Signal, { walks }: Stage): number {
  return Math.max(limits?.min ?? 5, walks.length > 0 ? MIN_WALK : 0);
}

/** Flow over capacity for each group of lanes. `flows` are vehicles an hour, by movement. */
function loadsOf(
  signal: Signal,
  approachOf: Approaches,
  flows: readonly number[],
): (greens: readonly number[]) => number[] {
  const { node, movements, stages, cycle } = signal;
  const opposing = movements.map(({ street }) =>
    sum(
      movements.map((other, m) =>
        other.street.arm === (street.arm + 2) % 4 && other.turn !== LEFT ? at(flows, m) : 0,
      ),
    ),
  );
  const groups = approachesOf(node)
    .map((street) => {
      const approach = approachOf(street);
      const streetMovements = range(movements.length).filter(
        (m) => at(movements, m).street === street,
      );
      const laneCount = (m: number): number => lanesFor(approach, at(movements, m).turn).length;
      const on = (turns: readonly number[]): number[] =>
        streetMovements.filter((m) => turns.includes(at(movements, m).turn));
      // Through traffic spreads over its lanes, around the turns that share them.
      const through = approach.lanes.filter((turns) => turns.includes(STRAIGHT));
      const lanes = approach.lanes.map((turns) =>
        on(turns.filter((turn) => turn !== STRAIGHT)).map((m) => ({ m, share: 1 / laneCount(m) })),
      );
      lanes.push(on(through.flat()).map((m) => ({ m, share: 1 / through.length })));
      // Behind its pockets, all traffic shares the road's own lanes, and a full pocket blocks them.
      const behind = streetMovements.map((m) => ({ m, share: 0.7 / street.road.lanes }));
      return approach.lanes.length > street.road.lanes ? [...lanes, behind] : lanes;
    })
    .flat();
  return (greens) => {
    const needs = movements.map(({ turn }, m) => {
      const perCycle = stages.map(({ lights }, stage) => {
        if (lights[m] === 'r') return 0;
        const green = at(greens, stage);
        const free = (green * SATURATION_FLOW * (turn === STRAIGHT ? 1 : TURNING)) / 3600;
        if (lights[m] === 'G') return free;
        if (turn !== LEFT) return free * YIELDING;
        return SNEAKERS + free * Math.exp((-at(opposing, m) * cycle) / green / OPPOSITION);
      });
      return (at(flows, m) * cycle) / 3600 / sum(perCycle);
    });
    return groups.map((group) => sum(group.map(({ m, share }) => at(needs, m) * share)));
  };
}

/** Shares out the cycle, each piece to the stage where it relieves the busiest lanes most. */
export function timeSignal(
  signal: Signal,
  approachOf: Approaches,
  flows: readonly number[],
): Timing {
  const { stages, cycle, yellow, allRed, limits } = signal;
  const loadsUnder = loadsOf(signal, approachOf, flows);
  const lost = sum(
    stages.map(({ walks }) => yellow + allRed + (walks.length > 0 ? WALK_CLEARANCE : 0)),
  );
  let greens = stages.map((stage) => shortestGreen(signal, stage));
  const longest = limits?.max ?? 90;
  for (let spare = cycle - lost - sum(greens); spare > 0; spare -= 2) {
    const tried = greens
      .map((green, stage) => greens.with(stage, green + Math.min(2, spare)))
      .filter((longer) => Math.max(...longer) <= longest)
      .map((longer) => ({ longer, congestion: sum(loadsUnder(longer).map((load) => load ** 4)) }));
    greens = tried.sort((a, b) => a.congestion - b.congestion)[0]?.longer ?? greens;
  }
  const actual = { ...signal, cycle: lost + sum(greens) };
  return { greens, load: Math.max(...loadsOf(actual, approachOf, flows)(greens)) };
}
