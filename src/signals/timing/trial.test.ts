import { noop } from 'es-toolkit';
import { expect, test } from 'vitest';
import { scenarioWith, worldOf } from '../../../testing/fixtures.ts';
import { crossingScenario } from '../../../testing/people.ts';
import { DEFAULT_PEOPLE } from '../control/people.ts';
import { evaluate } from '../episode/evaluation.ts';
import { TimingTrials } from './trial.ts';

async function countsOf(scenario: string, options = {}) {
  const world = await worldOf(scenario, options);
  const trial = { world, programs: [], seed: 5, people: DEFAULT_PEOPLE };
  return {
    ...(await new TimingTrials(world).counts(trial, noop)),
    evaluation: await evaluate(world, 'fixed', 5, noop, { resample: true }),
  };
}

test('vehicles that cannot enter count for the signal that holds them up', async () => {
  const { outcome, movements, evaluation } = await countsOf(
    scenarioWith({
      'a.rou.xml': `<routes><route id="r" edges="from_north to_south"/>
        <flow id="side.road" route="r" begin="0" end="600" period="1"/></routes>`,
    }),
  );
  expect(evaluation.neverEntered).toBeGreaterThan(300);
  const lost = expect.closeTo(1.3 * evaluation.delay * evaluation.vehicles, 3);
  expect(outcome).toEqual({ lost, signals: [{ id: 'centre', lost, affected: lost }] });
  expect(movements).toMatchObject([{ vehicles: expect.closeTo(6 * evaluation.vehicles, 3) }]);
});

test("buses and pedestrians count as evaluate's people do", async () => {
  const { outcome, evaluation } = await countsOf(crossingScenario());
  const { delay, vehicles, busDelay, pedestrianDelay } = evaluation;
  const driving = 1.3 * delay * vehicles;
  expect(Math.min(busDelay!, pedestrianDelay!)).toBeGreaterThan(5);
  // Varied demand changes how many of each there are, but the rest is made of whole buses and walks.
  const isWhole = (buses: number) => {
    const walks = (outcome.lost - driving - buses * 18.7 * busDelay!) / pedestrianDelay!;
    return walks > 0.5 && Math.abs(walks - Math.round(walks)) < 1e-6;
  };
  expect([1, 2, 3, 4, 5, 6, 7, 8].some(isWhole)).toBe(true);
  expect(outcome.signals[0]!.lost).toBeCloseTo(outcome.lost, 3);
});

test('each second counts for one signal, and a signal also answers for its neighbours', async () => {
  const { outcome, movements } = await countsOf('corridor', { end: 600 });
  const charged = outcome.signals.reduce((total, { lost }) => total + lost, 0);
  expect(charged / outcome.lost).toSatisfy((share: number) => share > 0.98 && share < 1 + 1e-9);
  for (const { lost, affected } of outcome.signals) expect(affected).toBeGreaterThan(1.1 * lost);
  const metres = new Set(
    movements.flatMap(({ from }) => (from ? Math.round(from.metres / 40) : [])),
  );
  expect(metres).toEqual(new Set([5, 6]));
});
