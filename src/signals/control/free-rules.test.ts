import { range } from 'es-toolkit';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { trafficOf } from '../../../testing/traffic.ts';
import { random } from './baselines.ts';
import { freeRules, phaseAction } from './free-rules.ts';
import { observe } from './observation.ts';
import { hasGreen } from './lights.ts';
import { actionOf } from './policy.ts';
import { settle } from './guards.ts';

const greens = ['Ggrr', 'GGrr', 'rrGg'].map((state) => ({
  state,
  duration: 20,
  min: 15,
  max: 30,
  clearance: [{ state: 'rrrr', duration: 9 }],
}));
const plan = { id: 's', greens };

/** The lights in each second, and the times of the decisions. */
function play(choices: number[]) {
  let controller = freeRules.start(plan, 0);
  const decisions: number[] = [];
  const lights = range(10 * (choices.length + 1)).map((second) => {
    if (controller.dueMs <= second * 1000)
      controller = settle(controller, undefined, { nowMs: second * 1000, stepMs: 1000 });
    if (freeRules.hasChoice(controller, second * 1000)) {
      const action = phaseAction(choices[decisions.push(second) - 1]!);
      controller = freeRules.apply(controller, action, second * 1000);
    }
    return controller.lights;
  });
  return { lights, decisions };
}

test('only the links that lose green get a yellow, and a change that takes none away has none', () => {
  const spell = (state: string, seconds: number) => range(seconds).map(() => state);
  expect(play([1, 2, 2]).lights).toEqual([
    ...spell('Ggrr', 10),
    ...spell('GGrr', 10),
    ...spell('yyrr', 3),
    ...spell('rrGg', 17),
  ]);
});

test('whatever the choices, they come every 10 s and a green ends in 3 s of yellow', () => {
  fc.assert(
    fc.property(fc.array(fc.nat(2), { minLength: 1 }), (choices) => {
      const { lights, decisions } = play(choices);
      expect(decisions).toEqual(choices.map((_, index) => 10 * (index + 1)));
      choices.forEach((green, index) => expect(lights[10 * index + 13]).toBe(greens[green]!.state));
      for (const link of range(4)) {
        const colours = lights.map((state) => (hasGreen(state, link) ? 'G' : state[link]));
        expect(colours.join('')).toMatch(/^r*(G+yyyr+)*G*$/);
      }
    }),
    { seed: 1, numRuns: 50 },
  );
});

const seen = (second = 10) => observe(freeRules.start(plan, 0), trafficOf([]), second * 1000);

test('random tries every green, and no answer keeps to the program', async () => {
  const choices = range(40).map((time) => random.decide({ observation: seen(), time, seed: 1 }));
  const actions = (await Promise.all(choices)).map(({ action }) => action);
  expect(new Set(actions)).toEqual(new Set(['phase-0', 'phase-1', 'phase-2']));
  const invalid = { format: 'invalid', action: undefined } as const;
  expect([10, 20].map((second) => actionOf(invalid, seen(second)))).toEqual(['phase-0', 'phase-1']);
});
