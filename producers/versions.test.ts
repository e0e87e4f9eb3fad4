import { range } from 'es-toolkit';
import { expect, test } from 'vitest';
import { at } from '../src/base/collections.ts';
import { contentId } from '../src/base/hash.ts';
import { seededRandom } from '../src/base/random.ts';
import { maxPressure } from '../src/signals/control/baselines.ts';
import { greedy } from '../src/signals/control/greedy.ts';
import {
  FEATURE_COUNT,
  FEATURE_COUNTS,
  FEATURES_NAME,
  featuresOf,
} from '../src/signals/control/features.ts';
import { observe } from '../src/signals/control/observation.ts';
import { RULES } from '../src/signals/control/rule-sets.ts';
import { safeguarded } from '../src/signals/control/safeguards.ts';
import {
  narrowed,
  OBSERVABILITIES,
  type Observability,
} from '../src/signals/control/observability.ts';
import { planWith, trafficOf } from '../testing/traffic.ts';
import { GENERATOR_VERSION } from './signal-jobs.ts';

// Stored models, rows and evaluations rely on these staying the same under the same version. Where
// one of these tests fails, raise its version with the hash.

const plan = {
  ...planWith('Ggrr', 'ygrr', 'rGGr', 'ryyr', 'rrrG', 'rrry'),
  storage: [200, 30, 80, 120],
  cramped: [1],
  loops: range(8).map((n) => ({
    lane: `${n}`,
    position: 0,
    distance: n < 4 ? 3 : 80,
    stop_lane: `${n % 4}`,
    link: n % 4,
  })),
};
const observations = range(400).map((index) => {
  const random = seededRandom('traffic', index);
  const upTo = (limit: number) => Math.floor(random() * limit);
  const motion = () => ({ link: upTo(4), distance: upTo(200), speed: upTo(2) * upTo(16) });
  const byLink = (draw: () => number) => range(4).map(draw);
  const vehicles = range(upTo(25))
    .map(motion)
    .map((one) => ({
      ...one,
      lane: `lane ${upTo(5)}`,
      halted: one.speed === 0,
      waitedMs: 1000 * upTo(90),
      class: one.distance % 7 === 0 ? 'bus' : 'passenger',
      riders: 0,
      onward: { vehicles: upTo(4), isGreen: random() < 0.5 },
    }));
  const traffic = trafficOf(vehicles, {
    upstream: range(upTo(4)).map(() => ({ ...motion(), isHeld: random() < 0.5 })),
    exitOccupancy: byLink(random),
    inside: byLink(() => 1 + upTo(2)),
    insideHalted: byLink(() => Number(random() < 0.1)),
  });
  const rules = at(Object.values(RULES), index % 2);
  const nowMs = 1000 * upTo(120);
  const loops = range(8).map(() => ({
    presenceMs: 1000 * upTo(2) * upTo(20),
    busyMs: 1000 * upTo(30),
    countedMs: range(upTo(9), 0, -1).map((nth) => 4000 * nth),
  }));
  const people = { pedestrians: byLink(() => upTo(3)), calledMs: byLink(() => 1000 * upTo(60)) };
  return observe(rules.start(plan, 0), { ...traffic, ...people, loops }, nowMs);
});

test('the features are those that their names stand for', () => {
  const featuresIn = (all: typeof observations, views: readonly Observability[], count: number) =>
    all.flatMap((seen) =>
      views.map((view) =>
        [...featuresOf(narrowed(seen, view))].filter((_, place) => place % FEATURE_COUNT < count),
      ),
    );
  // The plans of 0.1.0 have no `storage`.
  const earlier = observations.map((seen) => ({ ...seen, plan: { ...plan, storage: undefined } }));
  const first = featuresIn(
    earlier,
    ['full', 'lanes', 'queues'],
    FEATURE_COUNTS.get('prospects@1')!,
  );
  expect(contentId(first)).toBe('78d30ab398329b3d4f3f481d');
  expect([FEATURES_NAME, contentId(featuresIn(observations, OBSERVABILITIES, FEATURE_COUNT))])
    .toMatchInlineSnapshot(`
      [
        "prospects@3",
        "e8cf46c3d9c880a41e386a69",
      ]
    `);
});

test('the rules and safeguards decide as they did under this version of the generator', () => {
  const choices = observations.map((observation) => [
    ...[greedy, maxPressure].map((policy) => policy.decide({ observation, time: 0, seed: 0 })),
    safeguarded(
      observation,
      observation.rules.actions(plan).map(() => 0),
    ),
  ]);
  expect([GENERATOR_VERSION, contentId(choices)]).toMatchInlineSnapshot(`
    [
      5,
      "ad530b05528ba16f85c6c088",
    ]
  `);
});
