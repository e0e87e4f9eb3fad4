import { describe, expect, test } from 'vitest';
import {
  type Action,
  CYCLE_ACTIONS,
  type Decision,
  type DecisionResult,
} from '../../schemas/signals.ts';
import { processes } from '../../testing/cli.ts';
import { configuration, realScenario, scenarioWith, worldOf } from '../../testing/fixtures.ts';
import { exploration, greedy, random } from '../signals/baselines.ts';
import type { Policy } from '../signals/policy.ts';
import { withSimulation } from '../sumo/simulation.ts';
import type { Reading } from '../sumo/simulator.ts';
import { labelEpisode, type Labelling } from './labelling.ts';
import { OutcomeRecorder } from './outcome-recorder.ts';
import { type DecisionPoint, following, Run } from './run.ts';
import type { World } from './world.ts';

const SEED = 4242;

// Heavy exploration, so that unfinished recorders often move from the main run into a fork.
const PLAN: Labelling = {
  policy: greedy,
  continuation: greedy,
  exploration: 0.4,
  warmup: 120,
  duration: 90,
  horizons: [5, 10, 20, 30, 60],
};

function withRun<T>(world: World, use: (run: Run) => Promise<T>) {
  return withSimulation(world, { seed: SEED, varyWithin: world.demand }, (simulation) =>
    use(Run.start(simulation, world.signals, SEED)),
  );
}

function label(world: World, plan: Labelling) {
  return withRun(world, async (run) => {
    const decisions: Decision[] = [];
    const results: DecisionResult[] = [];
    const readings: Reading[] = [];
    const actions = await labelEpisode(run, plan, {
      decision: async (index, decision) => {
        decisions[index] = decision;
        readings[index] = run.reading;
      },
      result: async (index, result) => void (results[index] = result),
      progress: () => undefined,
    });
    return { decisions, results, readings, actions };
  });
}

/** Takes `actions` and then follows the continuation, with no fork and no recorder. */
function unforkedOutcomes(world: World, plan: Labelling, actions: Action[], decision: Decision) {
  return withRun(world, async (run) => {
    const left = [...actions];
    const decide = (point: DecisionPoint) => left.shift() ?? following(plan.continuation)(point);
    const signal = world.signals.find(({ plan }) => plan.id === decision.signal_id)!.index;
    await run.play(decision.sim_time * 1000, decide);
    const start = run.reading;
    const outcomes = [];
    for (const horizon of plan.horizons) {
      await run.play(start.timeMs + horizon * 1000, decide);
      const [before, after] = [start.signals[signal]!, run.reading.signals[signal]!];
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
      });
    }
    return outcomes;
  });
}

async function expectExactLabels(world: World, plan: Labelling, every: number) {
  const { decisions, results, actions } = await label(world, plan);
  expect(decisions.length).toBeGreaterThan(5);
  expect(results).toHaveLength(decisions.length);
  expect(results.some(({ outcomes }) => outcomes[4]!.delay !== outcomes[9]!.delay)).toBe(true);
  const warmupActions = actions.length - decisions.length;
  for (let index = 0; index < decisions.length; index += every) {
    const before = actions.slice(0, warmupActions + index);
    const expected = [];
    for (const action of CYCLE_ACTIONS) {
      expected.push(
        ...(await unforkedOutcomes(world, plan, [...before, action], decisions[index]!)),
      );
    }
    expect(results[index]).toEqual({ outcomes: expected, failure: null });
  }
}

describe('a branch equals an unforked run with the same actions', () => {
  test('on cologne1', async (context) => {
    await expectExactLabels(await worldOf(realScenario('cologne1', context)), PLAN, 1);
  });

  test('on ingolstadt7, where signals decide at the same moment', async (context) => {
    const world = await worldOf(realScenario('ingolstadt7', context));
    await expectExactLabels(world, { ...PLAN, duration: 25 }, 5);
  });

  test('with a continuation that is not the driving policy', async () => {
    const plan = { ...PLAN, policy: random, exploration: 0, duration: 30 };
    await expectExactLabels(await worldOf('corridor'), plan, 2);
  });

  test('with steps that do not divide the decision interval', async () => {
    const folder = scenarioWith({ 'a.sumocfg': configuration('<step-length value="0.4"/>') });
    await expectExactLabels(await worldOf(folder), { ...PLAN, continuation: random }, 3);
  });
});

test('the main run is the same with and without branching', async (context) => {
  const world = await worldOf(realScenario('cologne1', context));
  const plan = { ...PLAN, duration: 400 };
  const branched = await label(world, plan);
  const plain = { actions: [] as Action[], readings: [] as Reading[] };
  await withRun(world, (run) =>
    run.play((world.window.begin + plan.warmup + plan.duration) * 1000, async (point) => {
      plain.readings.push(run.reading);
      plain.actions.push(exploration(point, plan.exploration) ?? (await following(greedy)(point)));
      return plain.actions.at(-1)!;
    }),
  );
  expect(branched.actions).toEqual(plain.actions);
  // A reading has every approaching vehicle's place, and the totals to the last bit.
  expect(branched.readings).toEqual(plain.readings.slice(-branched.readings.length));
});

test('the order of branches changes nothing', async (context) => {
  const world = await worldOf(realScenario('cologne1', context));
  const branchInOrder = (order: readonly Action[]) =>
    withRun(world, async (run) => {
      const seen: Record<string, unknown> = {};
      const endMs = (world.window.begin + 200) * 1000;
      await run.play(endMs, async (point) => {
        for (const action of order) {
          seen[`${point.time} ${action}`] = await run.branch(async (copy) => {
            const recorder = new OutcomeRecorder(point.signal, action, copy.reading, PLAN.horizons);
            copy.recorders = [recorder];
            copy.act(point, action);
            await copy.playOut(following(greedy));
            return [recorder.outcomes, copy.reading];
          });
        }
        return following(greedy)(point);
      });
      return { seen, last: run.reading };
    });
  const forwards = await branchInOrder(['extend', 'switch']);
  expect(Object.keys(forwards.seen).length).toBeGreaterThan(30);
  expect(await branchInOrder(['switch', 'extend'])).toEqual(forwards);
});

test('a killed branch is a recorded failure, and the rest of the episode is unchanged', async () => {
  const world = await worldOf('junction');
  const plan = { ...PLAN, exploration: 0 };
  let kills = 0;
  const killer: Policy = {
    id: 'killer',
    decide(situation) {
      const all = kills === 0 && situation.time > 150 ? processes() : [];
      const helpers = all.filter(({ parent }) => parent === process.pid).map(({ pid }) => pid);
      const branch = all.find(({ parent }) => helpers.includes(parent));
      if (branch) kills += Number(process.kill(branch.pid, 'SIGKILL'));
      return greedy.decide(situation);
    },
  };
  const clean = await label(world, plan);
  const hit = await label(world, { ...plan, continuation: killer });
  const failed = hit.results.findIndex(({ failure }) => failure !== null);
  expect(hit.results[failed]!.failure).toBe('The branch failed: ended by signal 9');
  expect(hit.results[failed]!.outcomes.length).toBeLessThan(10);
  expect(clean.results[failed]!.outcomes).toEqual(
    expect.arrayContaining(hit.results[failed]!.outcomes),
  );
  expect(hit.results.toSpliced(failed, 1)).toEqual(clean.results.toSpliced(failed, 1));
  expect(hit.decisions).toEqual(clean.decisions);
});
