import { sum } from 'es-toolkit';
import type { Action } from '../../../schemas/signals.ts';
import { at } from '../../base/collections.ts';
import { bestGreen } from './free-rules.ts';
import type { Observation } from './observation.ts';
import { hasGreen } from './lights.ts';
import type { Policy } from './policy.ts';
import { rightOfWayByGreen, passingTimes } from './right-of-way.ts';
import { wouldStrand } from './safeguards.ts';

/**
 * Extends while the vehicles that are about to use what a switch would take from them outweigh those
 * that wait. Links that also go in the next green do not count, or a turn phase would last as long as
 * the main road flows.
 */
function extendWhileFlowing(observation: Observation): Action {
  /** By right of way, the share of vehicles that get through. */
  const shares = [0, 0.9, 1];
  /** In seconds: who is about to pass, and who is near enough to be kept waiting. */
  const passingSeconds = 6;
  const near = 20;
  /** A vehicle that is cut off waits a whole cycle, and the others only one more extension. */
  const worth = 7;
  const { phase } = observation;
  const times = passingTimes(observation);
  const rightsOfWay = rightOfWayByGreen(observation);
  const sharesIn = (green: number): number[] =>
    at(rightsOfWay, green % rightsOfWay.length).map((rightOfWay) => at(shares, rightOfWay));
  const now = sharesIn(phase);
  const next = sharesIn(phase + 1);
  const cutOff = times.map((time, v) =>
    time <= passingSeconds ? Math.max(0, at(now, v) - at(next, v)) : 0,
  );
  const waiting = times.map((time, v) => (time <= near ? 1 - at(now, v) : 0));
  return worth * sum(cutOff) >= sum(waiting) ? 'extend' : 'switch';
}

/** The green that serves the most vehicles, where near ones count most. */
function busiestGreen(observation: Observation): Action {
  const shares = [0, 0.4, 1];
  /** A far vehicle will not get there in time. */
  const worthAt = (metres: number): number => (metres <= 40 ? 1 : metres <= 100 ? 0.4 : 0.12);
  const { vehicles, upstream, plan, phase } = observation;
  const served = rightOfWayByGreen(observation).map((rightsOfWay, green) => {
    if (wouldStrand(observation, green)) return -1;
    const { state } = at(plan.greens, green);
    const coming = upstream.link.filter(
      (link, v) => hasGreen(state, link) && !upstream.held[v] && at(upstream.distance, v) <= 100,
    );
    const worths = rightsOfWay.map(
      (rightOfWay, v) => at(shares, rightOfWay) * worthAt(at(vehicles.distance, v)),
    );
    return sum(worths) + worthAt(100) * coming.length;
  });
  return bestGreen(served, phase);
}

export const greedy: Policy = {
  id: 'greedy',
  decide: ({ observation }) => ({
    action: (observation.rules.name === 'cycle' ? extendWhileFlowing : busiestGreen)(observation),
  }),
};
