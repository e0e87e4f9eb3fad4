import { describe, expect, test } from 'vitest';
import { siteWith } from '../../testing/edge.ts';
import { collect } from '../../testing/fixtures.ts';
import { testBatchesOn, testEngineOn } from '../../testing/contracts/edge-engines.ts';
import { emptyQueues } from './engine.ts';
import { Episodes } from './episodes.ts';
import { labelled } from './labelling.ts';
import { meanMeasures, measuresIn } from './playing.ts';
import { BASELINES } from './policies.ts';
import { actionFor } from './sizes.ts';

describe('wasm', () => testEngineOn('wasm'));

describe.each(['loops', 'wasm'] as const)('%s', testBatchesOn);

test('every label equals an unbranched run that takes the same actions, and a prospect tells admission and cost', async () => {
  const site = await siteWith({ vehicles: 12, edges: 2, slots: 6 });
  const how = {
    policy: BASELINES.find(({ name }) => name === 'greedy')!,
    exploration: 0.5,
    labelledTasks: 3,
  };
  const slots = await collect(labelled(await Episodes.open(site, [8, 9], 'loops'), how, 3));
  expect(slots.map(({ offloads }) => offloads[1]![0]!.horizon)).toEqual([3, 3, 3, 3, 2, 1]);
  const alone = await Episodes.open(site, [9], 'loops');
  const { sizes } = site;
  for (const { index, offloads } of slots)
    for (const { client, place, prospects, outcomes, horizon } of offloads[1]!)
      for (const [mode, { option, has_room, added_cost }] of prospects.entries()) {
        const measured = [];
        const task = client * sizes.tasksPerClient + place;
        for (let slot = 0, queues = emptyQueues(sizes, 1); slot < index + horizon; slot++) {
          const { offloading, allocation } = slots[slot]!.actions;
          const actions = {
            offloading: offloading.slice(sizes.offloading),
            allocation: allocation.slice(sizes.allocation),
          };
          if (slot === index) actions.offloading[task] = actionFor(option, sizes);
          const staged = await alone.slot(slot);
          const outcome = await staged.step(queues, actions);
          queues = outcome.queues;
          if (slot >= index) measured.push(measuresIn(outcome, 0));
          if (slot !== index) continue;

          const upTo = async (end: number) => {
            const megabits = staged.slot.tasks.megabits.slice().fill(0, end);
            const cut = await alone.engine.stage({
              ...staged.slot,
              tasks: { ...staged.slot.tasks, megabits },
            });
            const { admitted, cost } = await cut.step(queues, actions);
            return {
              admitted: Math.round(admitted[0]! * megabits.filter(Boolean).length),
              cost: cost[0]!,
            };
          };
          const before = await upTo(task);
          const after = await upTo(task + 1);
          expect(after.admitted - before.admitted).toBe(Number(has_room));
          expect(after.cost - before.cost).toBeCloseTo(added_cost, 9);
        }
        expect(outcomes[mode]).toEqual({ mode: prospects[mode]!.mode, ...meanMeasures(measured) });
      }
});
