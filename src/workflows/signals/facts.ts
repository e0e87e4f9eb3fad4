import { mapValues, range, sum } from 'es-toolkit';
import { at } from '../../base/collections.ts';
import { linkPressures } from '../../signals/control/baselines.ts';
import type { Observation } from '../../signals/control/observation.ts';
import { isBus } from '../../signals/control/people.ts';
import {
  rightOfWayByGreen,
  linkRightOfWay,
  passingTimes,
  STOPPED,
} from '../../signals/control/right-of-way.ts';

/** Each picks vehicles, or links, by how freely they may go now and in the next green. */
export const GROUPS: Readonly<
  Record<string, { meaning: string; has: (now: number, next: number) => boolean }>
> = {
  green: { meaning: 'the vehicles that may go now', has: (now) => now !== STOPPED },
  red: { meaning: 'the vehicles that may not', has: (now) => now === STOPPED },
  ending: {
    meaning: 'the vehicles that a switch would stop',
    has: (now, next) => now !== STOPPED && next === STOPPED,
  },
  next: {
    meaning: 'the vehicles that a switch would let go, or give right of way',
    has: (now, next) => next > now,
  },
};

export interface VehicleGroup {
  readonly halted: number;
  /** In seconds, the longest. */
  readonly waited: number;
  readonly pressure: number;
  /** In metres, of those that move. */
  readonly distances: readonly number[];
  /** In which each would pass, if every link had green. */
  readonly seconds: readonly number[];
  /** The same, of its buses. */
  readonly busSeconds: readonly number[];
  /** Those who stand at its crossings. */
  readonly pedestrians: number;
}

/** All that a workflow can ask about an observation. */
export interface Facts {
  readonly elapsed: number;
  readonly planned: number;
  readonly groups: Readonly<Record<string, VehicleGroup>>;
}

export function factsOf(observation: Observation): Facts {
  const { plan, phase, elapsed, vehicles, links } = observation;
  const following = (phase + 1) % plan.greens.length;
  const freedoms = rightOfWayByGreen(observation);
  const times = passingTimes(observation);
  const pressures = linkPressures(links);
  const ofLink = (green: number, link: number): number =>
    linkRightOfWay(at(plan.greens, green).state, link);
  const groups = mapValues(GROUPS, ({ has }): VehicleGroup => {
    const continuing = range(times.length).filter((v) =>
      has(at(at(freedoms, phase), v), at(at(freedoms, following), v)),
    );
    const moving = continuing.filter((v) => vehicles.speed[v] !== 0);
    const overLinks = (byLink: readonly number[]): number =>
      sum(byLink.filter((_, link) => has(ofLink(phase, link), ofLink(following, link))));
    return {
      halted: continuing.length - moving.length,
      waited: Math.max(0, ...continuing.map((v) => at(vehicles.waited, v))),
      pressure: overLinks(pressures),
      distances: moving.map((v) => at(vehicles.distance, v)),
      seconds: continuing.map((v) => at(times, v)),
      busSeconds: continuing.filter((v) => isBus(observation, v)).map((v) => at(times, v)),
      pedestrians: overLinks(links.pedestrians),
    };
  });
  return { elapsed, planned: at(plan.greens, phase).duration, groups };
}
