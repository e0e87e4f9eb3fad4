import { expect, test } from 'vitest';
import { type EdgeOptions, openEdgeEnvironment } from './index.ts';

const SMALL = { vehicles: 10, slots: 3 };
const environment = await openEdgeEnvironment(SMALL);
const { sizes } = environment;
const filled = (value: number, length = sizes.allocation) => [new Float32Array(length).fill(value)];
const even = (value: number) => ({ offloading: filled(value), allocation: filled(1) });

test('an episode runs to its end, and the same seed gives the same one', async () => {
  const first = await environment.reset([4]);
  expect(first.observations[0]).toHaveLength(sizes.observation);
  // These overlap.
  const steps = await Promise.all([0, 0.5, 1].map((value) => environment.step(even(value))));
  expect(steps.map(({ slot, progress, done }) => [slot, progress, done])).toEqual([
    [1, 0.5, false],
    [2, 1, false],
    [3, 1, true],
  ]);
  await expect(environment.step(even(0))).rejects.toThrow('Call reset');

  const signed = await openEdgeEnvironment({ ...SMALL, signedActions: true });
  expect(await signed.reset([4])).toEqual(first);
  for (const [index, value] of [-7, 0, 7].entries())
    expect(
      await signed.step({
        offloading: [[...filled(value, sizes.offloading)[0]!]],
        allocation: filled(1),
      }),
    ).toEqual(steps[index]);
});

test('misshapen and non-finite actions are refused by name, and the episode goes on', async () => {
  await environment.reset([4]);
  const cases: [unknown, string][] = [
    [undefined, 'offloading must be a list with an entry for each of the 1 episodes'],
    [{ ...even(0), allocation: [] }, 'allocation must be a list'],
    [{ ...even(0), offloading: [3] }, 'is no list'],
    [
      { ...even(0), allocation: filled(1, 2) },
      `allocation[0] must have ${sizes.allocation} numbers, and has 2`,
    ],
    [even(NaN), 'offloading[0][0] must be a finite number, and is NaN'],
    [{ ...even(0), allocation: [filled(1)[0]!.with(5, Infinity)] }, 'allocation[0][5]'],
  ];
  for (const [actions, message] of cases)
    await expect(environment.step(actions as never)).rejects.toThrow(message);
  for (const seeds of [[], [0.5], [-1]])
    await expect(environment.reset(seeds)).rejects.toThrow('seeds');
  expect(await environment.step(even(0))).toMatchObject({ slot: 1 });
});

test.each<[EdgeOptions, RegExp]>([
  [{ vehicles: 0 }, /vehicles: Too small/],
  [{ noiseDbm: NaN }, /noiseDbm/],
  [{ taskMegabytes: [5, 1] }, /taskMegabytes: the lower end must come first/],
  [{ edgeCpus: [{ ghz: 1, chance: 0.5 }] }, /edgeCpus: the chances must add up to 1/],
  [{ taskTypes: 5 }, /typesPerClient: it must not exceed taskTypes/],
  [{ serverChance: 1 }, /Lower serverChance/],
  [{ vehicle: 3 } as EdgeOptions, /"vehicle"/],
  [{ warmup: 5 }, /warmup and scale are for/],
  [{ vehicles: 100_000 }, /100000 vehicles, 9 edges and 50 slots needs about \d+\.\d GiB/],
])('%j is refused', async (options, message) => {
  await expect(openEdgeEnvironment(options)).rejects.toMatchObject({
    code: 'bad-option',
    message: expect.stringMatching(message),
  });
});

test('a batch that cannot fit is refused with the estimate', async () => {
  const onWasm = await openEdgeEnvironment({ slots: 2, device: 'wasm' });
  await expect(onWasm.reset(Array.from({ length: 50_000 }, (_, seed) => seed))).rejects.toThrow(
    /A batch of 50000 with 70 vehicles on wasm needs about \d+\.\d GiB, and there is room for 3.5 GiB/,
  );
});
