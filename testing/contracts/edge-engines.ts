import * as tf from '@tensorflow/tfjs';
import { mapValues, range } from 'es-toolkit';
import { expect, test } from 'vitest';
import { numbersIn, siteWith } from '../edge.ts';
import { seededRandom } from '../../src/base/random.ts';
import type { DeviceName } from '../../src/learning/settings.ts';
import { randomActions } from '../../src/edge/calibration.ts';
import { type CalibratedSite, emptyQueues, type EngineChoice } from '../../src/edge/engine.ts';
import { openEngine } from '../../src/edge/engines.ts';
import { Episodes } from '../../src/edge/episodes.ts';

/** By slot, every number of whole episodes of random actions. Some groups of the allocation are all zero. */
async function played(site: CalibratedSite, seeds: number[], engine: EngineChoice, chunk?: number) {
  const episodes = new Episodes(site, seeds, await openEngine(site, seeds.length, engine), chunk);
  const slots = [];
  for (
    let index = 0, queues = emptyQueues(site.sizes, seeds.length);
    index < site.parameters.slots;
    index++
  ) {
    const each = seeds.map((seed) => randomActions(site.sizes, 1, seededRandom(seed, index)));
    const offloading = Float32Array.from(
      each.flatMap((single) => [...single.offloading]),
      (a) => (a > 0.99 ? 1 : a),
    );
    const allocation = Float32Array.from(
      each.flatMap((single) => [...single.allocation]),
      (a) => (a < 0.2 ? 0 : a),
    );
    const outcome = await (await episodes.slot(index)).step(queues, { offloading, allocation });
    queues = outcome.queues;
    await episodes.release(index + 1);
    slots.push({
      ...numbersIn(outcome),
      observation: await (await episodes.slot(index + 1)).observe(queues),
    });
  }
  await episodes.close();
  return slots;
}

const SITES = mapValues(
  {
    'the default': {},
    'one client': { vehicles: 1, serverChance: 0, edges: 1 },
    'a small, crowded site': { vehicles: 12, edges: 2, roadMetres: 60, site: 1, penaltyWeight: 3 },
    'a long road with gaps in its coverage': {
      vehicles: 160,
      edges: 8,
      roadMetres: 2500,
      site: 2,
      slots: 20,
    },
    'many tasks, and the longest keys': {
      vehicles: 5,
      edges: 2,
      roadMetres: 150,
      typesPerClient: 2,
      arrivalRate: [10, 20],
      site: 2 ** 31 - 1,
      slots: 12,
    },
    'no coverage': { vehicles: 10, v2vMetres: 0, v2iMetres: 0, slots: 10 },
    'no servers and no edge nodes': { vehicles: 10, serverChance: 0, edges: 0, slots: 10 },
    'no tasks': { vehicles: 10, arrivalRate: [0, 0], slots: 10 },
  },
  (parameters) => siteWith(parameters),
);

async function expectAsInLoops(site: CalibratedSite, seeds: number[], device: DeviceName) {
  const reference = await played(site, seeds, 'loops');
  const tensors = tf.memory().numTensors;
  const found = await played(site, seeds, device, 7);
  expect(tf.memory().numTensors, 'tensors are leaking').toBe(tensors);
  for (const [slot, all] of reference.entries())
    for (const [measure, values] of Object.entries(all)) {
      const measured = found[slot]![measure as keyof typeof all];
      // Only the queues and the raw cost are too large for float32 to hold to 0.001.
      const relative = /^(radio|wire|computing|delay|backlog|rawCost)$/.test(measure) ? 1e-5 : 0;
      const isSigned = measure === 'observation' || measure === 'reward';
      const fault = values.findIndex(
        (value, index) =>
          !(Math.abs(measured[index]! - value) < 1e-3 + relative * Math.abs(value)) ||
          (!isSigned && Math.min(value, measured[index]!) < 0) ||
          (measure === 'resource' && value > 1e-9),
      );
      expect(measured).toHaveLength(values.length);
      expect(fault, `${measure} in slot ${slot} is ${measured[fault]}, not ${values[fault]}`).toBe(
        -1,
      );
    }
}

/** The tests that the engine must pass on every device. */
export function testEngineOn(device: DeviceName) {
  test.for(Object.keys(SITES))('matches the reference over whole episodes, with %s', async (name) =>
    expectAsInLoops(await SITES[name]!, [1, Number.MAX_SAFE_INTEGER], device),
  );

  test('matches it in a batch that is too large to be uploaded in one piece', async () => {
    const site = await siteWith({ slots: 2 });
    await expectAsInLoops(site, range(300), device);
  });
}

export function testBatchesOn(engine: EngineChoice) {
  test('a batch equals its environments one by one, in any chunks', async () => {
    const site = await SITES['a small, crowded site']!;
    const seeds = [5, 6, 7];
    const alone: Awaited<ReturnType<typeof played>>[] = [];
    for (const seed of seeds) alone.push(await played(site, [seed], engine, 1));
    expect(alone[0]).not.toEqual(alone[1]);
    for (const [slot, all] of (await played(site, seeds, engine)).entries())
      for (const [measure, values] of Object.entries(all))
        expect([...values]).toEqual(
          alone.flatMap((single) => [...single[slot]![measure as keyof typeof all]]),
        );
  });
}
