/** A first guess at a signal's splits, from its traffic and the Highway Capacity Manual's delay formula. */
import { group } from 'd3-array';
import { sumBy } from 'es-toolkit';
import { hasGreen } from '../control/lights.ts';
import { HEADWAY, linkRightOfWay } from '../control/right-of-way.ts';
import { at } from '../../base/collections.ts';
import { type Adjustable, shareOut, withGreens } from './adjustable.ts';
import type { Movement } from './neighbours.ts';
import type { FixedPhase } from './program.ts';

/** Vehicles an hour that leave a lane on a protected green. */
const SATURATION_FLOW = 3600 / HEADWAY;

/** By right of way, the share of that flow that a link gets. */
const FLOW_SHARES = [0, 0.5, 1];

/** Seconds of each green in which a queue only gets going. */
const START_UP_LOSS = 2;

/** An hour, on one link. */
interface LinkFlow {
  readonly link: number;
  readonly vehicles: number;
  readonly people: number;
}

/** The links of each lane. A turn's traffic spreads evenly over its links. */
function flowsByLane(movements: readonly Movement[]): LinkFlow[][] {
  const flows = movements.flatMap(({ links, lanes, vehicles, people }) =>
    links.map((link, place) => ({
      lane: at(lanes, place),
      link,
      vehicles: vehicles / links.length,
      people: people / links.length,
    })),
  );
  return [...group(flows, ({ lane }) => lane).values()];
}

/** The seconds of protected green that a link's lights are worth. */
function effectiveGreen(phases: readonly FixedPhase[], link: number): number {
  const seconds = sumBy(phases, ({ state, duration }, phase) => {
    const starts = hasGreen(state, link) && !hasGreen(phases.at(phase - 1)?.state ?? '', link);
    return at(FLOW_SHARES, linkRightOfWay(state, link)) * (duration - (starts ? START_UP_LOSS : 0));
  });
  return Math.max(1, seconds);
}

/** Person-seconds an hour: the uniform delay at red, and that of overflow over an hour. */
function laneDelay(
  flows: readonly LinkFlow[],
  phases: readonly FixedPhase[],
  cycle: number,
): number {
  const volume = sumBy(flows, ({ vehicles }) => vehicles);
  // A lane that several turns share is held up by each of them in turn.
  const needed = sumBy(flows, ({ link, vehicles }) => vehicles / effectiveGreen(phases, link));
  const greenShare = Math.min(0.99, volume / needed / cycle);
  const capacity = SATURATION_FLOW * greenShare;
  const saturation = volume / capacity;
  const uniform = (cycle * (1 - greenShare) ** 2) / (2 - 2 * Math.min(1, saturation) * greenShare);
  const excess = saturation - 1;
  const overflow = 900 * (excess + Math.sqrt(excess ** 2 + (4 * saturation) / capacity));
  return sumBy(flows, ({ people }) => people) * (uniform + overflow);
}

/** `movements` are the signal's own. */
export function splitsForTraffic(
  program: Adjustable,
  cycle: number,
  movements: readonly Movement[],
): number[] {
  const lanes = flowsByLane(movements);
  return shareOut(program, cycle, (lengths, green) => {
    const phases = withGreens(program, lengths.with(green, at(lengths, green) + 1));
    return -sumBy(lanes, (flows) => laneDelay(flows, phases, cycle));
  });
}
