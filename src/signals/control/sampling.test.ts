import { range, sum } from 'es-toolkit';
import { expect, test } from 'vitest';
import { car, trafficOf } from '../../../testing/traffic.ts';
import { mean } from '../../base/collections.ts';
import { cycleRules } from './cycle-rules.ts';
import { observe } from './observation.ts';
import type { Policy } from './policy.ts';
import { sampler } from './sampling.ts';

const green = (state: string) => ({ state, duration: 9, min: 5, max: 90, clearance: [] });
const controller = cycleRules.start({ id: 's', greens: [green('Gr'), green('rG')] }, 0);

/** Decisions with 0 to 19 vehicles in turn, and the probability that each picked one had. */
function picks(share: number, seed = 1, policy?: Policy) {
  const sample = sampler(share, policy);
  return range(4000).flatMap((time) => {
    const vehicles = range(time % 20).map(() => car(1, 9, true));
    const observation = observe(controller, trafficOf(vehicles), time * 1000);
    const { isPicked, rate: probability } = sample({ observation, time, seed });
    return isPicked ? [{ time, vehicles: vehicles.length, probability }] : [];
  });
}

test.for([0.05, 0.3, 0.9])(
  'a share of %s is picked, and its probabilities undo the bias',
  (share) => {
    const picked = picks(share);
    expect(Math.abs(picked.length / 4000 / share - 1)).toBeLessThan(0.15);
    expect(mean(picked.map(({ vehicles }) => vehicles))).toBeGreaterThan(share < 0.5 ? 12 : 10);
    expect(Math.abs(sum(picked.map(({ probability }) => 1 / probability)) / 4000 - 1)).toBeLessThan(
      0.25,
    );
  },
);

test('the picks follow the seed, and a share of 1 takes every decision', () => {
  expect(picks(0.3)).toEqual(picks(0.3));
  expect(picks(0.3)).not.toEqual(picks(0.3, 2));
  expect(picks(1).map(({ probability }) => probability)).toEqual(range(4000).map(() => 1));
});

test('decisions that the policy is unsure of are favoured, and the others are still picked', () => {
  const isOdd = (vehicles: number) => vehicles % 2 === 1;
  const picked = picks(0.2, 1, {
    id: 'unsure',
    decide: () => ({ action: 'extend' }),
    uncertainty: ({ vehicles }) => Number(isOdd(vehicles.link.length)),
  });
  const uncertain = mean(picked.map(({ vehicles }) => Number(isOdd(vehicles))));
  expect(uncertain).toBeGreaterThan(0.85);
  expect(uncertain).toBeLessThan(1);
  expect(picked.length / 4000).toBeCloseTo(0.2, 1);
});
