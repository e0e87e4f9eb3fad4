import { describe, expect, onTestFinished, test, vi } from 'vitest';
import { siteWith } from '../../testing/edge.ts';
import { collect } from '../../testing/fixtures.ts';
import { testBatchesOn, testEngineOn } from '../../testing/contracts/edge-engines.ts';
import { emptyQueues } from './engine.ts';
import { LEAST_TENSOR_BATCH, roomFor } from './engines.ts';
import { Episodes } from './episodes.ts';
import { labelled } from './labelling.ts';
import { meanMeasures, measuresIn } from './playing.ts';
import { GREEDY } from './policies.ts';
import { actionFor } from './sizes.ts';

describe('wasm', () => testEngineOn('wasm'));

describe.each(['loops', 'wasm'] as const)('%s', testBatchesOn);

test('auto takes the loops for a small batch, wasm for a large one, and the loops where wasm has no room', async () => {
  const site = await siteWith({ vehicles: 3, edges: 1, slots: 2 });
  expect(await roomFor(site, LEAST_TENSOR_BATCH - 1, 'auto')).toBeUndefined();
  const device = (await roomFor(site, LEAST_TENSOR_BATCH, 'auto'))!;
  expect(device.name).toBe('wasm');
  const memory = vi.spyOn(device, 'memory', 'get').mockReturnValue(1);
  onTestFinished(() => memory.mockRestore());
  await expect(roomFor(site, LEAST_TENSOR_BATCH, 'wasm')).rejects.toThrow(/there is room for/);
  expect(await roomFor(site, LEAST_TENSOR_BATCH, 'auto')).toBeUndefined();
});

test('every label equals an unbranched run that takes the same actions, a prospect tells admission and cost, and a revision its gain', async () => {
  const site = await siteWith({ vehicles: 12, edges: 2, slots: 6 });
  const how = {
    policy: GREEDY,
    exploration: 0.5,
    labelledTasks: 3,
  };
  const slots = await collect(labelled(await Episodes.open(site, [8, 9], 'loops'), how, 3));
  expect(slots.map(({ offloads }) => offloads[1]![0]!.horizon)).toEqual([3, 3, 3, 3, 2, 1]);
  const alone = await Episodes.open(site, [9], 'loops');
  const { sizes } = site;

  /** The outcomes from a slot on, if one of its tasks takes an option. */
  async function unbranched(index: number, horizon: number, task: number, option: number) {
    const steps = [];
    for (let slot = 0, before = emptyQueues(sizes, 1); slot < index + horizon; slot++) {
      const { offloading, allocation } = slots[slot]!.actions;
      const actions = {
        offloading: offloading.slice(sizes.offloading),
        allocation: allocation.slice(sizes.allocation),
      };
      if (slot === index) actions.offloading[task] = actionFor(option, sizes);
      const staged = await alone.slot(slot);
      const outcome = await staged.step(before, actions);
      steps.push({ staged, before, actions, measures: measuresIn(outcome, 0) });
      before = outcome.queues;
    }
    const own = steps.slice(index);
    return { ...own[0]!, means: meanMeasures(own.map(({ measures }) => measures)) };
  }

  for (const { index, offloads, outcome } of slots)
    for (const { client, place, prospects, outcomes, revisions, horizon } of offloads[1]!) {
      const task = client * sizes.tasksPerClient + place;
      for (const [mode, { option, has_room, added_cost }] of prospects.entries()) {
        const { staged, before, actions, means } = await unbranched(index, horizon, task, option);
        expect(outcomes[mode]).toEqual({ mode: prospects[mode]!.mode, ...means });

        const upTo = async (end: number) => {
          const megabits = staged.slot.tasks.megabits.slice().fill(0, end);
          const cut = await alone.engine.stage({
            ...staged.slot,
            tasks: { ...staged.slot.tasks, megabits },
          });
          const { admitted, cost } = await cut.step(before, actions);
          return {
            admitted: Math.round(admitted[0]! * megabits.filter(Boolean).length),
            cost: cost[0]!,
          };
        };
        const without = await upTo(task);
        const withIt = await upTo(task + 1);
        expect(withIt.admitted - without.admitted).toBe(Number(has_room));
        expect(withIt.cost - without.cost).toBeCloseTo(added_cost, 9);
      }

      expect(revisions!.length).toBeGreaterThanOrEqual(3);
      for (const { option, gain, reward } of revisions!) {
        const { measures, means } = await unbranched(index, horizon, task, option);
        expect(reward).toBe(means.reward);
        expect(gain).toBeCloseTo(measures.reward - outcome.reward[1]!, 9);
      }
    }
});
