import { expect } from 'vitest';
import type { Action, Decision } from '../schemas/signals.ts';
import { label, type Plan, withRun } from './labelling.ts';
import { RULES } from '../src/signals/control/rule-sets.ts';
import { type DecisionPoint, following } from '../src/signals/episode/run.ts';
import type { World } from '../src/signals/episode/world.ts';

/** Takes `actions` and then follows the continuation, with no fork and no recorder. */
function unforkedOutcomes(world: World, plan: Plan, actions: Action[], decision: Decision) {
  return withRun(world, plan, async (run) => {
    const left = [...actions];
    const decide = (point: DecisionPoint) => left.shift() ?? following(plan.continuation)(point);
    const signal = world.signals.find(({ plan }) => plan.id === decision.signal_id)!.index;
    await run.play(decision.sim_time * 1000, decide);
    const start = run.reading;
    const outcomes = [];
    for (const horizon of plan.horizons) {
      await run.play(start.timeMs + horizon * 1000, decide);
      const before = start.signals[signal]!;
      const after = run.reading.signals[signal]!;
      const rounded = (value: number) => Math.round(value * 1000) / 1000;
      outcomes.push({
        action: actions.at(-1),
        horizon,
        queue: after.queue,
        delay: rounded(run.reading.timeLost - start.timeLost),
        local_delay: rounded(after.timeLost - before.timeLost),
        waiting: rounded(after.waiting - before.waiting),
        throughput: after.passed - before.passed,
        teleports: run.reading.teleports - start.teleports,
        bus_delay: rounded(run.reading.busLost - start.busLost),
        rider_delay: null,
        pedestrian_delay: rounded(run.reading.pedestrianLost - start.pedestrianLost),
      });
    }
    return outcomes;
  });
}

export async function expectExactLabels(world: World, plan: Plan, every: number) {
  const { decisions, results, actions } = await label(world, plan);
  expect(decisions.length).toBeGreaterThan(3);
  expect(results).toHaveLength(decisions.length);
  expect(results.some(({ outcomes }) => outcomes[4]!.delay !== outcomes.at(-1)!.delay)).toBe(true);
  const warmupActions = actions.length - decisions.length;
  for (let index = 0; index < decisions.length; index += every) {
    const before = actions.slice(0, warmupActions + index);
    const expected = [];
    const signal = world.signals.find(({ plan }) => plan.id === decisions[index]!.signal_id)!;
    for (const action of RULES[plan.rules].actions(signal.plan)) {
      expected.push(
        ...(await unforkedOutcomes(world, plan, [...before, action], decisions[index]!)),
      );
    }
    expect(results[index]).toEqual({ outcomes: expected, failure: null, futures: [] });
  }
}
