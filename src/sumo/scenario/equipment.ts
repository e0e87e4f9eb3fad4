import { sortBy } from 'es-toolkit';
import type { SignalLink } from './layout.ts';
import { edgeOfLane, type Roads } from './roads.ts';
import { element, type XmlElement } from './xml.ts';

/** Where people wait for a crossing, and push its button. Both are ids of edges. */
export interface Kerb {
  readonly link: number;
  readonly walkingArea: string;
  readonly crossing: string;
}

/** Both ends of each crossing. Its far end has the same link, unless that way has a light of its own. */
export function kerbsOf(links: readonly SignalLink[], { lanes, leaving }: Roads): Kerb[] {
  const kerbs = links
    .filter(({ to }) => lanes.get(to)?.use === 'crossing')
    .flatMap(({ index, from, to }) => {
      const farEnds = (leaving.get(to) ?? []).map((onward) => ({
        link: onward.signal === undefined ? index : onward.link,
        area: onward.to,
      }));
      return [{ link: index, area: from }, ...farEnds].map(({ link, area }) => ({
        link,
        walkingArea: edgeOfLane(area),
        crossing: edgeOfLane(to),
      }));
    });
  return sortBy(kerbs, ['walkingArea']);
}

/** An induction loop, `position` metres along a lane. */
export interface LoopSite {
  readonly lane: string;
  readonly position: number;
}

/** The sensors of a run. Each has the simulator's index of the signal that reads it. */
export interface Equipment {
  readonly kerbs: readonly (Kerb & { readonly signal: number })[];
  readonly loops: readonly (LoopSite & { readonly signal: number })[];
}

/** SUMO's id for the loop at a place in `Equipment.loops`. */
export function loopId(place: number): string {
  return `greenfork-loop-${place}`;
}

/** SUMO keeps every vehicle that a loop has seen for two of these periods, in seconds. */
const PERIOD = 120;

export function loopElements({ loops }: Equipment): XmlElement[] {
  return loops.map(({ lane, position }, place) =>
    element('inductionLoop', {
      id: loopId(place),
      lane,
      pos: position,
      friendlyPos: 'true',
      period: PERIOD,
      file: 'NUL',
    }),
  );
}
