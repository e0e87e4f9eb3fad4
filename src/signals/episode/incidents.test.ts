/** Unsafe lights and locks, as `evaluate` reports them from real runs. */
import { describe, expect, test } from 'vitest';
import type { SignalPlan } from '../../../schemas/signals.ts';
import {
  builtNetwork,
  configuration,
  junctionProgram,
  scenarioAdding,
  scenarioWith,
  worldOf,
} from '../../../testing/fixtures.ts';
import { crossingScenario } from '../../../testing/people.ts';
import type { StandingVehicle } from '../../sumo/simulator/simulator.ts';
import { random } from '../control/baselines.ts';
import { freeRules } from '../control/free-rules.ts';
import { parseGreenLimit } from '../control/green-limits.ts';
import type { Policy } from '../control/policy.ts';
import { evaluate, type EvaluationOptions } from './evaluation.ts';
import { findLocks } from './locks.ts';
import type { ControlledSignal, World } from './world.ts';

const run = (world: World, control: Parameters<typeof evaluate>[1], more?: EvaluationOptions) =>
  evaluate(world, control, 1, () => undefined, more);

const wanting = (green: (current: number) => number): Policy => ({
  id: 'stubborn',
  decide: ({ observation: { rules, phase } }) => ({ action: rules.actionFor(green(phase), phase) }),
});
const stays = wanting((current) => current);
const leaves = wanting((current) => 1 - current);
const free = { rules: freeRules };

function planted(world: World, fault: (plan: SignalPlan) => SignalPlan): World {
  return { ...world, signals: world.signals.map((own) => ({ ...own, plan: fault(own.plan) })) };
}

const kindsIn = async (...args: Parameters<typeof run>) => [
  ...new Set((await run(...args)).unsafe.map(({ kind }) => kind)),
];

describe('the audit', () => {
  test('passes the limit on red, and catches rules that have lost it', async () => {
    const world = await worldOf(scenarioWith(), { rules: 'free' });
    const guarded = await run(world, stays, free);
    expect(guarded.unsafe).toEqual([]);
    expect(guarded.longestRed).toBeGreaterThan(90);
    expect(guarded.longestRed).toBeLessThanOrEqual(120);
    const broken = await run(
      planted(world, (plan) => ({ ...plan, guards: undefined })),
      stays,
      free,
    );
    expect(broken.unsafe[0]).toMatchObject({ signal: 'centre', kind: 'long-red' });
    expect(broken.longestRed).toBeGreaterThan(500);
    // Those who wait at red for ever are in no lock.
    expect(broken.locks).toEqual([]);
    const strict = await worldOf(scenarioWith(), { maxRed: 60 });
    expect((await run(strict, stays)).longestRed).toBeLessThanOrEqual(60);
    await expect(worldOf(scenarioWith(), { maxRed: 20 })).rejects.toThrow(/centre may need \d+ s/);
  });

  test('catches a yellow that is missing or short, in the rules or in a program', async () => {
    const program = junctionProgram(['GGs 30', 'yys 3', 'rsG 30', 'rsy 3']);
    const world = await worldOf(scenarioAdding(program), { rules: 'free' });
    expect(await kindsIn(world, random, free)).toEqual([]);
    const lax = planted(world, (plan) => ({ ...plan, yellow_before: 'red' }));
    expect(await kindsIn(lax, random, free)).toEqual(['no-yellow']);
    const yielding = await worldOf(
      scenarioAdding(junctionProgram(['Ggr 30', 'ygr 3', 'rGG 9', 'ryy 3'])),
      { rules: 'free' },
    );
    expect(await kindsIn(yielding, random, free)).toEqual([]);
    const unwarned = planted(yielding, (plan) => ({ ...plan, yellow_before: 'stop' }));
    expect(await kindsIn(unwarned, random, free)).toEqual(['no-yellow']);
    const hasty = planted(world, (plan) => {
      const shortened = ({ state }: { state: string }) => ({ state, duration: 2 });
      return {
        ...plan,
        greens: plan.greens.map((g) => ({ ...g, clearance: g.clearance.map(shortened) })),
      };
    });
    expect(await kindsIn(hasty, random)).toEqual(['short-yellow']);

    const abrupt = await worldOf(scenarioAdding(junctionProgram(['GGr 30', 'rrG 30'])));
    expect(await kindsIn(abrupt, 'fixed')).toEqual(['no-yellow']);
    expect(await kindsIn(abrupt, random)).toEqual([]);
    expect(await kindsIn(abrupt, 'actuated')).toEqual([]);
  });

  test("passes a crossing's time under any limits, and catches a green that cuts it", async () => {
    const world = await worldOf(crossingScenario(), { greenLimits: [parseGreenLimit('2..6')!] });
    expect(await kindsIn(world, leaves)).toEqual([]);
    expect(await kindsIn(world, leaves, free)).toEqual([]);
    const cut = planted(world, (plan) => ({
      ...plan,
      greens: plan.greens.map((g) => ({ ...g, min: 5 })),
    }));
    expect(await kindsIn(cut, leaves)).toEqual(['short-crossing']);
  });

  test('counts a pedestrian as somebody who waits', async () => {
    const world = await worldOf(crossingScenario(), { rules: 'free' });
    const { longestRed, unsafe, pedestrianDelay } = await run(
      world,
      wanting(() => 0),
      free,
    );
    expect(unsafe).toEqual([]);
    expect(longestRed).toBeGreaterThan(100);
    expect(pedestrianDelay).toBeLessThan(120);
  });

  test('finds a link served in time that has its green only in a clearance', async () => {
    const world = await worldOf(
      scenarioAdding(junctionProgram(['Grr 30', 'yGr 4', 'ryr 3', 'rrG 30', 'rry 3'])),
    );
    expect(await kindsIn(world, stays)).toEqual([]);
  });

  test('takes a light that is off for no red', async () => {
    const world = await worldOf(
      scenarioAdding(junctionProgram(['Ggo 30', 'yyo 3', 'rGo 9', 'ryo 3'])),
    );
    const { unsafe, longestRed } = await run(world, stays);
    expect(unsafe).toEqual([]);
    expect(longestRed).toBeLessThan(100);

    // Episodes from before the guards took it for one, and SUMO still showed it.
    const waits = new Set<number>();
    const noting: Policy = {
      id: 'noting',
      decide(situation) {
        waits.add(situation.observation.links.seconds_since_green[0]!);
        return stays.decide(situation);
      },
    };
    const unguarded = planted(world, (plan) => ({ ...plan, guards: undefined }));
    const { delay } = await run(unguarded, noting);
    expect([...waits]).toEqual([0]);
    const stored = planted(unguarded, (plan) => ({ ...plan, yellow_before: undefined }));
    expect((await run(stored, noting)).delay).toBe(delay);
    expect(Math.max(...waits)).toBeGreaterThan(500);
  });
});

describe('a lock', () => {
  /** A ring of four short roads that lead only into each other, and a signal on the road into it. */
  function ring() {
    const corners = [
      [0, 0],
      [30, 0],
      [30, 30],
      [0, 30],
    ];
    const nodes = corners.map(
      ([x, y], n) => `<node id="${n}" x="${x}" y="${y}" type="unregulated"/>`,
    );
    const edges = corners.map((_, n) => `<edge id="r${n}" from="${n}" to="${(n + 1) % 4}"/>`);
    const network = builtNetwork(
      `${nodes.join('').replace('unregulated', 'right_before_left')}<node id="t" x="-60" y="0" type="traffic_light"/>
       <node id="w" x="-200" y="0"/><node id="n" x="-60" y="100"/>`,
      `${edges.join('')}<edge id="in" from="w" to="t"/><edge id="side" from="n" to="t"/><edge id="feed" from="t" to="0"/>`,
      '--default.junctions.keep-clear=false',
    );
    const route = `in feed ${'r0 r1 r2 r3 '.repeat(30)}`;
    return scenarioWith({
      'a.sumocfg': configuration('<end value="900"/>'),
      'a.net.xml': network,
      'a.rou.xml': `<routes><flow id="f" begin="0" end="200" period="3"><route edges="${route}"/></flow></routes>`,
    });
  }

  test('is reported once, with its place, time and cause, on either back end', async () => {
    const world = await worldOf(ring());
    const result = await run(world, 'fixed');
    expect(result.locks).toMatchObject([{ signal: 't', cause: 'ring' }]);
    const [{ time, seconds, vehicles, distance }] = result.locks as [(typeof result.locks)[0]];
    expect(time + seconds).toBe(900);
    expect(vehicles).toBeGreaterThan(15);
    expect(distance).toBeGreaterThan(40);
    expect(result.teleports).toBe(0);
    const traci = { ...world, toolchain: { ...world.toolchain, backend: 'traci' as const } };
    expect(await run(traci, 'fixed')).toEqual(result);

    const teleporting = await run(world, 'fixed', { teleport: 60 });
    expect(teleporting.locks).toEqual([]);
    expect(teleporting.teleports).toBeGreaterThan(0);
  });

  const standing = (id: string, lane: string, more: Partial<StandingVehicle> = {}) => ({
    id,
    lane,
    wait: 300,
    x: 0,
    y: 0,
    mustChangeLane: false,
    ...more,
  });
  const behind = (id: string, isAtStop = false) => ({ leader: { id, isAtStop } });

  // prettier-ignore
  test.for<[string | undefined, StandingVehicle[]]>([
    ['junction', [standing('a', 'e_0', behind('b')), standing('b', ':j_1_0'), standing('c', 'f_0', { wait: 400 })]],
    ['wrong-lane', [standing('a', 'e_0', { mustChangeLane: true }), standing('b', 'e_1')]],
    ['no-gap', [standing('a', 'e_0'), standing('b', 'e_0', behind('a'))]],
    ['full-exit', [standing('a', 'e_0', behind('one that creeps'))]],
    [undefined, [standing('a', 'e_0', behind('bus', true)), standing('b', 'e_0', behind('a'))]],
  ])('has the cause %s', ([cause, vehicles]) => {
    const signal = { plan: { id: 's' }, position: { x: 0, y: 0 } } as ControlledSignal;
    const locks = findLocks([{ time: 500, vehicles }], [signal], () => true);
    expect(locks).toMatchObject(cause ? [{ cause, time: 200, vehicles: vehicles.length }] : []);
  });
});
