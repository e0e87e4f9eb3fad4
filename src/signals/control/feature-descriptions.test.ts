import { expect, test } from 'vitest';
import { car, planWith, trafficOf } from '../../../testing/traffic.ts';
import { cycleRules } from './cycle-rules.ts';
import { exampleObservation } from './example-state.ts';
import { FEATURE_DESCRIPTIONS } from './feature-descriptions.ts';
import { FEATURE_COUNT, featuresOf } from './features.ts';
import { narrowed } from './observability.ts';
import { type Observation, observe } from './observation.ts';

const { log1p } = Math;

/** The features of `switch`, by their names. */
function named(observation: Observation) {
  const row = featuresOf(observation).subarray(FEATURE_COUNT);
  return Object.fromEntries(FEATURE_DESCRIPTIONS.map(({ name }, index) => [name, row[index]]));
}

const roughly = (values: Record<string, number>) =>
  Object.fromEntries(
    Object.entries(values).map(([name, value]) => [name, expect.closeTo(value, 5)]),
  );

test('every feature has a description of its own: add one for each new feature', () => {
  expect(FEATURE_DESCRIPTIONS).toHaveLength(FEATURE_COUNT);
  expect(new Set(FEATURE_DESCRIPTIONS.map(({ name }) => name)).size).toBe(FEATURE_COUNT);
});

test('each section is at its place, with the formulas that it gives', () => {
  const plan = { ...planWith('Grr', 'yrr', 'rGr', 'ryr', 'rrG', 'rry'), storage: [200, 10, 200] };
  const traffic = trafficOf(
    [car(1, 1, true), { ...car(0, 83.4, false), class: 'bus' }, car(2, 9, true)],
    {
      upstream: [{ link: 1, distance: 150, speed: 0, isHeld: true }],
      exitOccupancy: [0.5, 0.25, 0],
      inside: [2, 0, 0],
      insideHalted: [2, 0, 0],
      pedestrians: [0, 0, 3],
      calledMs: [0, 0, 8000],
    },
  );
  expect(named(observe(cycleRules.start(plan, 0), traffic, 10_000))).toMatchObject(
    roughly({
      'starts_protected.at_0s': log1p(2 / 3),
      'starts_protected.at_3s': log1p(1 / 3),
      'starts_protected.halted': log1p(1 / 2),
      'protected_stops.at_6s': log1p(1),
      'goes_after.last_halted': log1p(3 / 5),
      'unserved.longest_wait': log1p(4 / 20),
      'upstream_green.held_far': log1p(1 / 2),
      'exit_unserved.occupancy': log1p(0.5),
      'exit_served.occupancy': log1p(0.25),
      'inside_green.stopped_halted': log1p(2),
      keeps: 0,
      elapsed_ended: log1p(10 / 10),
      clearance: 3 / 5,
      next_min: log1p(5 / 10),
      shortest_cycle: 24 / 40,
      greens: Math.log(3 / 2),
      lanes_served: 1 / 3,
      served_longest_red: log1p(10 / 10),
      unserved_mean_red: log1p(10 / 10) / 3,
      'green_links.fullest': 0.75,
      'green_links.full_lanes': log1p(1),
      'red_links.riders_13s': log1p(20 / 10),
      'red_links.pedestrians': log1p(3 / 2),
      'red_links.pedestrian_wait': log1p(8 / 20),
      progress_ended: 2,
    }),
  );
  expect(named(narrowed(exampleObservation('cycle'), 'detectors'))).toMatchObject(
    roughly({
      'loops_gaining.line_5s': 0,
      'loops_gaining.line_15s': log1p(1 / 1.5),
      'loops_gaining.upstream_90s': log1p(3 / 9),
      'loops_gaining.lanes': log1p(1),
      'loops_gaining.covered': log1p(1),
      'loops_gaining.line_busy': log1p(11 / 10),
    }),
  );
});
