import { mapValues, range } from 'es-toolkit';
import { expect, test } from 'vitest';
import { mean } from '../../src/base/collections.ts';
import { seededRandom } from '../../src/base/random.ts';
import { randomActions } from '../../src/edge/calibration.ts';
import { emptyQueues, type Extremes } from '../../src/edge/engine.ts';
import { openEngine } from '../../src/edge/engines.ts';
import { drawSlot } from '../../src/edge/slots.ts';
import type { DeviceName } from '../../src/learning/settings.ts';
import { handSite, handSlot, near, numbersIn, OPTION, siteWith } from '../edge.ts';

const site = await handSite();

/** The cases that are worked by hand, which every engine must get right. */
export function testModelOn(engine: 'loops' | DeviceName) {
  async function stepOf(
    clients: Parameters<typeof handSlot>[1],
    before = emptyQueues(site.sizes, 1),
    on = site,
  ) {
    const { slot, actions } = handSlot(on, clients);
    const staged = await (await openEngine(on, 1, engine)).stage(slot);
    const outcome = await staged.step(before, actions);
    const seen = [...(await staged.observe(outcome.queues))];
    return { ...mapValues(numbersIn(outcome), (values) => [...values]), seen } as Record<
      string,
      number[]
    >;
  }

  test('under NOMA only weaker senders interfere, each once however many tasks it sends', async () => {
    // At half a watt, the server receives 12 and 3 times the noise. So the SINRs are 12 ÷ (1 + 3) = 3, and 3.
    // Each rate is 20 · log₂ 4 = 40. The client that sends nothing would have drowned the first.
    const { radio, computing } = await stepOf([
      {
        gain: 24e-12,
        tasks: [
          [OPTION.server, 50],
          [OPTION.server, 30],
        ],
      },
      { gain: 20e-12, tasks: [] },
      { gain: 6e-12, tasks: [[OPTION.server, 20]] },
    ]);
    // 100 come and 80 pass. Three of four places compute 10 GHz ÷ 4 ÷ 500 cycles a bit = 5 each.
    expect([radio![3], computing![3]]).toEqual(near([20, 65]));
  });

  test('queues, admission and wires, worked by hand', async () => {
    const before = emptyQueues(site.sizes, 1);
    before.computing.set([7, 100, 5]);
    before.delay.set([1, 2, 3]);
    const after = await stepOf(
      [
        // An absent server means local, and the second local task finds no place.
        {
          gain: 24e-12,
          tasks: [
            [OPTION.absentServer, 30],
            [OPTION.local, 9],
            [OPTION.farEdge, 60],
          ],
        },
        // The far edge node is full, but the upload still loads the radio.
        {
          gain: 6e-12,
          tasks: [
            [OPTION.farEdge, 25],
            [OPTION.cloud, 15],
          ],
        },
      ],
      before,
    );
    expect(after.admitted).toEqual(near([3 / 5]));
    // v2i: 100 in, 40 + 40 out. i2i: 40 in, 2 out. i2c: 40 in, 3 out.
    expect(after.radio).toEqual(near([0, 0, 0, 0, 20, 0, 0]));
    expect(after.wire).toEqual(near([0, 0, 0, 0, 0, 38, 37]));
    // A place computes 20. Without a task nothing is computed, so the others keep what they have and get.
    expect(after.computing).toEqual(near([7 + 30 - 20, 100, 5, 0, 80, 0, 0]));
    // The mean backlog on the tasks' paths comes, and the usual 10 goes.
    expect(after.delay).toEqual(near([1 + (17 + 17 + 38) / 3 - 10, 2 + (38 + 37) / 2 - 10, 3]));
    expect(after.backlog).toEqual(near([20 + 38 + 37 + 17 + 100 + 5 + 80]));
    // 3 W, and 10 GHz for each of 30, 60 and 15 Mbit at 500 cycles a bit.
    expect(after.rawCost![0]! / (3 + 1e10 * 105e6 * 500)).toBeCloseTo(1, 5);
  });

  test('the cost, the drift, the reward and the observation, worked by hand', async () => {
    const all = <Group extends Record<string, Float64Array>>(group: Group, value: number) =>
      mapValues(group, (values) => values.map(() => value)) as Group;
    const { backlog, cost, rise, fall } = site.extremes;
    const extremes: Extremes = {
      backlog: all(backlog, 10),
      cost: {
        power: cost.power.map(() => 1),
        busy: Float64Array.of(10, 10, 10, 0, 10, 10, 20),
        haul: cost.haul.map(() => 8000),
      },
      rise: all(rise, 1000),
      fall: all(fall, 600),
    };
    const after = await stepOf([{ gain: 6e-12, tasks: [[OPTION.cloud, 50]] }], undefined, {
      ...site,
      extremes,
    });
    // Clients: two halves of a watt in three parts. The server: a zero divisor. Edge nodes: 50 Mbit × 80 m and × 40 m.
    const expectedCost = mean([1 / 3, 1, (0.5 + 0.25) / 6, 0.5]);
    // delay: (0 − 10) · 37 at one of three clients. ec: (0 − 0) · 40. cc: (0 − 20) · 3.
    const drift = (370 / 600 / 3 + 60 / 600) / 5;
    const reward = 0.5 - 0.35 * Math.log(expectedCost) - 0.15 * Math.log(drift);
    expect([after.cost, after.drift, after.reward].flat()).toEqual(
      near([expectedCost, drift, reward]),
    );
    const padding = range(2 * site.sizes.offloading - 2).fill(0);
    const still = range(10).fill(0);
    expect(after.seen).toEqual(
      near([
        50 / 40,
        50 / 40,
        ...padding,
        0,
        0,
        0,
        ...still,
        0,
        0,
        ...still,
        1,
        0,
        4,
        0,
        0,
        0,
        3.7,
        0,
      ]),
    );
  });

  test('padding changes nothing, whatever it and its actions hold', async () => {
    const smallSite = await siteWith({ vehicles: 20, slots: 3 });
    const slot = drawSlot(smallSite, [1], 0);
    const actions = randomActions(smallSite.sizes, 1, seededRandom(1));
    const scribbled = (values: Float32Array, value: number) =>
      values.map((old, place) => (slot.tasks.megabits[place]! > 0 ? old : value));
    const tasks = {
      ...slot.tasks,
      ...mapValues({ intensity: 3, rate: 9, meanMegabits: 77 }, (value, name) =>
        scribbled(slot.tasks[name as 'rate'], value),
      ),
    };
    expect(tasks.rate).toContain(9);
    const made = await openEngine(smallSite, 1, engine);
    const before = emptyQueues(smallSite.sizes, 1);
    const offloading = scribbled(actions.offloading, 1);
    expect(
      await (await made.stage({ ...slot, tasks })).step(before, { ...actions, offloading }),
    ).toEqual(await (await made.stage(slot)).step(before, actions));
  });
}
