/** The road that leads up to a stop line, and the loops on it. */
import { at } from '../../base/collections.ts';
import { APPROACH_RANGE } from '../simulator/simulator.ts';
import type { LoopSite } from './equipment.ts';
import type { Connection, Roads } from './roads.ts';
import { descendantsOf, type XmlElement } from './xml.ts';

/** In metres before the stop line. The first lies under a waiting car, and the second sees 6 s ahead. */
const STOP_LINE_LOOP = 3;
const UPSTREAM_LOOP = 80;

/** An upstream loop needs this many metres to tell more than the one at the stop line. */
const SHORTEST_REACH = 20;

/** Vehicles that enter the network appear within this many metres of a lane's start. */
const ENTRY_ZONE = 6;

export interface ApproachRoad {
  /** From the stop line backwards. `end` is the metres from a lane's end to the stop line. */
  readonly lanes: readonly { id: string; length: number; end: number }[];
  /** In metres, up to the range of an observation. */
  readonly length: number;
  /** Whether it begins at another stop line's junction. */
  readonly isFromSignal: boolean;
}

/** Follows a lane backwards, straight through junctions without signals. */
export function approachRoad({ lanes, entering }: Roads, stopLane: string): ApproachRoad {
  const lengthOf = (lane = ''): number => lanes.get(lane)?.length ?? 0;
  const road = [{ id: stopLane, length: lengthOf(stopLane), end: 0 }];
  for (;;) {
    const { id, length, end } = at(road, road.length - 1);
    const feeders = (entering.get(id) ?? []).filter(
      ({ from, isUTurn }) => !isUTurn && lanes.get(from)?.use === undefined,
    );
    const isFromSignal = feeders.some(({ signal }) => signal !== undefined);
    const only: Connection | undefined = feeders.length === 1 ? feeders[0] : undefined;
    const feeder = feeders.find(({ isStraight }) => isStraight) ?? only;
    const isDone = end + length >= APPROACH_RANGE || road.some((lane) => lane.id === feeder?.from);
    if (!feeder || isFromSignal || isDone)
      return { lanes: road, length: Math.min(end + length, APPROACH_RANGE), isFromSignal };
    const { from, via } = feeder;
    road.push({ id: from, length: lengthOf(from), end: end + length + lengthOf(via) });
  }
}

export interface PlacedLoop extends LoopSite {
  /** Metres to the stop line. */
  readonly distance: number;
}

const inTenths = (metres: number): number => Math.round(10 * metres) / 10;

function loopBefore({ lanes }: ApproachRoad, metres: number): PlacedLoop {
  const { id, length, end } = lanes.findLast((lane) => lane.end <= metres) ?? at(lanes, 0);
  const position = Math.max(0, end + length - metres);
  return { lane: id, position: inTenths(position), distance: inTenths(end + length - position) };
}

/** A loop at the stop line, and one upstream if the road has room for it. */
export function usualLoops(road: ApproachRoad): PlacedLoop[] {
  const reach = Math.min(UPSTREAM_LOOP, road.length - (road.isFromSignal ? 0 : ENTRY_ZONE));
  const distances = reach < SHORTEST_REACH ? [STOP_LINE_LOOP] : [STOP_LINE_LOOP, reach];
  return distances.map((metres) => loopBefore(road, metres));
}

/** Those of some loops that lie on a road, within range. A negative position is from the lane's end. */
export function loopsOn({ lanes }: ApproachRoad, sites: readonly LoopSite[]): PlacedLoop[] {
  return lanes
    .flatMap(({ id, length, end }) =>
      sites
        .filter(({ lane }) => lane === id)
        .map((site) => Math.min(length, site.position < 0 ? length + site.position : site.position))
        .map((position) => ({ lane: id, position, distance: inTenths(end + length - position) })),
    )
    .filter(({ position, distance }) => position >= 0 && distance <= APPROACH_RANGE);
}

/** The induction loops that a file defines. */
export function loopSitesIn(root: XmlElement): LoopSite[] {
  return descendantsOf(root)
    .filter(({ name }) => name === 'inductionLoop' || name === 'e1Detector')
    .map(({ attributes: { lane = '', pos } }) => ({ lane, position: Number(pos) }))
    .filter(({ position }) => Number.isFinite(position));
}
