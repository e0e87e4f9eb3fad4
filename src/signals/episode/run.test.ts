import { setImmediate as yieldToEvents } from 'node:timers/promises';
import { setFlagsFromString } from 'node:v8';
import { runInNewContext } from 'node:vm';
import { expect, test } from 'vitest';
import { scenarioWith, worldOf } from '../../../testing/fixtures.ts';
import { withSimulation } from '../../sumo/simulator/simulation.ts';
import { cycleRules } from '../control/cycle-rules.ts';
import { greedy } from '../control/greedy.ts';
import type { Policy, Tracker } from '../control/policy.ts';
import { following, Run, sensingFor } from './run.ts';

setFlagsFromString('--expose-gc');
const collectGarbage = runInNewContext('gc');

async function withTracker(tracker: Tracker, use: (run: Run, policy: Policy) => Promise<void>) {
  const world = await worldOf(scenarioWith());
  const policy = { ...greedy, tracker };
  await withSimulation(world, { seed: 1 }, (simulation) =>
    use(Run.start(simulation, world.signals, 1, cycleRules, sensingFor(policy)), policy),
  );
}

test('a run lets go of every reading and state but the latest', async () => {
  const made: WeakRef<object>[] = [];
  const tracker: Tracker = {
    stretches: [],
    next({ readings }) {
      const state = { readings };
      made.push(new WeakRef(readings), new WeakRef(state));
      return state;
    },
  };
  await withTracker(tracker, async (run, policy) => {
    await run.play(600_000, following(policy));
    // A weak reference holds its target until the turn of the event loop ends.
    await yieldToEvents();
    collectGarbage();
    expect(made.length).toBeGreaterThan(50);
    expect(made.filter((reference) => reference.deref())).toHaveLength(2);
    expect(made.at(-1)!.deref()).toBe(run.stateOf(tracker));
  });
});

test("a branch goes on from its policy's state, and leaves that of the run as it was", async () => {
  const times: Tracker<number[]> = {
    stretches: [],
    next: ({ time }, earlier = []) => [...earlier, time],
  };
  await withTracker(times, async (run, policy) => {
    await run.play(100_000, following(policy));
    const before = run.stateOf(times)!;
    const playOn = async (own: Run) => {
      await own.play(200_000, following(policy));
      return own.stateOf(times);
    };
    const inBranch = await run.branch(playOn, policy);
    expect(inBranch!.length).toBeGreaterThan(before.length);
    expect(inBranch!.slice(0, before.length)).toEqual(before);
    expect(await run.branch(playOn, greedy)).toBeUndefined();
    expect(run.stateOf(times)).toBe(before);
  });
});

test('the decisions of a moment are asked at once, and those that branch take turns', async () => {
  const world = await worldOf('corridor');
  await withSimulation(world, { seed: 1 }, async (simulation) => {
    const run = Run.start(simulation, world.signals, 1);
    while (run.openDecisions().length < 2) {
      for (const point of run.openDecisions()) run.act(point, 'extend');
      await run.advance(Infinity);
    }
    const signals = run.openDecisions().map(({ signal }) => signal);
    const events: string[] = [];
    await run.ask(
      async ({ signal, tryAction }) => {
        events.push(`asked ${signal}`);
        await tryAction!('switch', greedy, 10);
        events.push(`tried ${signal}`);
      },
      ({ signal }) => void events.push(`taken ${signal}`),
    );
    expect(events).toEqual([
      ...signals.map((signal) => `asked ${signal}`),
      ...signals.flatMap((signal) => [`tried ${signal}`, `taken ${signal}`]),
    ]);
    const failing = run.ask(
      async ({ signal }) => {
        if (signal === signals[0]) await yieldToEvents();
        throw new Error(`signal ${signal}`);
      },
      () => undefined,
    );
    await expect(failing).rejects.toThrow(`signal ${signals[0]}`);
  });
});
