/** Improves on `greedy`'s plan for each slot as it comes. It knows nothing of later slots. */
import { seededRandom } from '../../base/random.ts';
import type { Offloader, StartPlanner } from '../policies.ts';
import { weightsOf } from '../weights.ts';
import {
  HEAT,
  highestScore,
  meets,
  type Picker,
  readinessAfter,
  sweep,
  worthOf,
} from './annealing.ts';
import { Draft } from './draft.ts';
import { greedyRun } from './greedy-run.ts';

const SWEEPS = 12;

export function localSearch(pick: Picker): StartPlanner {
  return (site, seed) => {
    const weights = weightsOf(site);
    const nextOfGreedy = greedyRun(site, seed);
    // One slot's prices are the best guess for the next.
    let price = 0;
    let lastDrift: number | undefined;
    return async (index, before) => {
      const { slot, plan, admitted } = await nextOfGreedy();
      const situation = { site, weights, slot, before };
      let draft = new Draft(situation, plan);
      const quota = { least: admitted, price };
      const readiness = readinessAfter(lastDrift ?? draft.drift());
      const random = seededRandom('edge search', seed, index);
      const how = { heat: HEAT, foresight: 0, readiness, random, pick };
      const worthAtStart = worthOf(draft, how);
      for (let done = 0; done < SWEEPS; done++)
        sweep(draft, quota, { ...how, progress: done / (SWEEPS - 1) });

      // Annealing can end short of the quota, or below where it began. A cold sweep from there cannot.
      if (!meets(draft, quota) || worthOf(draft, how) < worthAtStart) {
        draft = new Draft(situation, plan);
        sweep(draft, quota, { ...how, progress: 1, pick: highestScore });
      }
      price = quota.price;
      lastDrift = draft.drift();
      return draft.plan();
    };
  };
}

export const LOCAL_SEARCH: Offloader = {
  name: 'local-search',
  id: 'local-search',
  startPlanner: localSearch(highestScore),
};
