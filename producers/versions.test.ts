import { range } from 'es-toolkit';
import { expect, test } from 'vitest';
import { at } from '../src/base/collections.ts';
import { contentId } from '../src/base/hash.ts';
import { seededRandom } from '../src/base/random.ts';
import { maxPressure } from '../src/signals/control/baselines.ts';
import { greedy } from '../src/signals/control/greedy.ts';
import { FEATURES_NAME, featuresOf } from '../src/signals/control/features.ts';
import { observe } from '../src/signals/control/observation.ts';
import { RULES } from '../src/signals/control/rule-sets.ts';
import { safeguarded } from '../src/signals/control/safeguards.ts';
import { narrowed, OBSERVABILITIES } from '../src/signals/control/observability.ts';
import { planWith, trafficOf } from '../testing/traffic.ts';
import { GENERATOR_VERSION } from './signal-jobs.ts';

// Stored models, rows and evaluations rely on these staying the same under the same version. Where
// one of these tests fails, raise its version with the hash.

const plan = planWith('Ggrr', 'ygrr', 'rGGr', 'ryyr', 'rrrG', 'rrry');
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
      onward: { vehicles: upTo(4), isGreen: random() < 0.5 },
    }));
  const traffic = trafficOf(vehicles, {
    upstream: range(upTo(4)).map(() => ({ ...motion(), isHeld: random() < 0.5 })),
    exitOccupancy: byLink(random),
    inside: byLink(() => 1 + upTo(2)),
    insideHalted: byLink(() => Number(random() < 0.1)),
  });
  const rules = at(Object.values(RULES), index % 2);
  return observe(rules.start(plan, 0), traffic, 1000 * upTo(120));
});

test('the features are those that their name stands for', () => {
  const features = observations.flatMap((seen) =>
    OBSERVABILITIES.map((observability) => [...featuresOf(narrowed(seen, observability))]),
  );
  expect([FEATURES_NAME, contentId(features)]).toMatchInlineSnapshot(`
    [
      "prospects@1",
      "78d30ab398329b3d4f3f481d",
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
      3,
      "0ea4377bf709fea13b80248a",
    ]
  `);
});
