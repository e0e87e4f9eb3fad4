import { describe, expect, test } from 'vitest';
import { builtNetwork, configuration, scenarioWith, worldOf } from '../../../testing/fixtures.ts';
import { expectSafe, recordLights } from '../../../testing/safety.ts';
import { random } from '../control/baselines.ts';
import { greedy } from '../control/greedy.ts';
import { evaluate } from './evaluation.ts';
import { surveyOf } from './survey.ts';

const node = (id: string, x: number, y: number, more = '') =>
  `<node id="${id}" x="${x}" y="${y}" ${more}/>`;
const road = (a: string, b: string, more = 'numLanes="2"') =>
  [`${a}" to="${b}" id="${a}${b}`, `${b}" to="${a}" id="${b}${a}`]
    .map((ends) => `<edge from="${ends}" speed="13" ${more}/>`)
    .join('');
const flow = (from: string, to: string, more = '') =>
  `<flow id="${from}${to}" from="${from}" to="${to}" end="200" period="12" ${more}/>`;

const SIGNAL = 'type="traffic_light"';
const ARMS = node('w', -150, 0) + node('e', 150, 0) + node('n', 0, 150) + node('s', 0, -150);
const CROSS = ['w', 'e', 'n', 's'].map((arm) => road(arm, 'c')).join('');
const CARS = flow('wc', 'ce') + flow('nc', 'cs');

const worldOn = (net: string, routes = CARS) =>
  worldOf(
    scenarioWith({
      'a.sumocfg': configuration('<end value="200"/>'),
      'a.net.xml': net,
      'a.rou.xml': `<routes>${routes}</routes>`,
    }),
  );
const crossroads = (...options: string[]) =>
  builtNetwork(ARMS + node('c', 0, 0, SIGNAL), CROSS, ...options);

test('left-hand traffic', async () => {
  const world = await worldOn(crossroads('--lefthand'));
  await expectSafe(world, random, 120);
  expect((await evaluate(world, greedy, 1, () => undefined)).throughput).toBeGreaterThan(20);
});

test('crossings, and a phase for pedestrians alone', async () => {
  const options = ['--sidewalks.guess', '--crossings.guess', '--tls.default-type', 'actuated'];
  const scramble = `<phase duration="4" state="${'r'.repeat(20)}GGGG"/><phase duration="8" state="${'r'.repeat(24)}"/>`;
  const net = crossroads(...options).replace('</tlLogic>', `${scramble}</tlLogic>`);
  const walkers = `<personFlow id="p" end="200" period="9"><walk from="wc" to="ce"/></personFlow>`;
  const world = await worldOn(net, walkers + CARS);
  // Four lanes of 3.2 m take 10.7 s at 1.2 m/s, and the program's minDur is 5 s. Its last green is
  // a second, brief one for the crossings.
  expect(world.signals[0]!.plan.greens.map(({ min }) => min)).toEqual([11, 11, 5]);
  await expectSafe(world, random, 150);
  await expect(worldOn(net, walkers)).rejects.toThrow(/only people on foot/);
});

test('joined signals are one, at the centre of their junctions', async () => {
  const joined = `${SIGNAL} tl="Süd, a:1=*"`;
  const net = builtNetwork(
    ARMS + node('c', 0, 0, joined) + node('d', 30, 10, joined) + node('m', 30, 150),
    road('w', 'c') + road('n', 'c') + road('c', 'd') + road('d', 'e') + road('m', 'd'),
  );
  const world = await worldOn(net, flow('wc', 'de') + flow('md', 'cw'));
  expect(world.signals).toMatchObject([{ plan: { id: 'Süd, a:1=*' }, position: { x: 15, y: 5 } }]);
  await expectSafe(world, greedy, 120);
});

test('trams, buses and bicycles are controlled, and railways and one-green signals listed', async () => {
  const track = (from: string, to: string, allow: string) =>
    `<edge id="${from}${to}" from="${from}" to="${to}" allow="${allow}" speed="13"/>`;
  const net = builtNetwork(
    [
      ARMS + node('c', 0, 0, SIGNAL) + node('t', -100, 100) + node('u', 100, -100),
      node('x', 80, 0, 'type="rail_crossing"') + node('r', 80, 90, 'type="rail_signal"'),
      node('a', 80, 300) + node('b', 80, -60) + node('meter', -80, 0, SIGNAL),
    ].join(''),
    [
      road('w', 'meter') + road('meter', 'c') + road('c', 'x') + road('x', 'e'),
      road('n', 'c') + road('s', 'c') + track('t', 'c', 'tram') + track('c', 'u', 'tram'),
      track('a', 'r', 'rail') + track('r', 'x', 'rail') + track('x', 'b', 'rail'),
    ].join(''),
    '--no-turnarounds',
  );
  const kinds = { tram: 'tc cu', rail: 'ar xb', bus: 'wmeter xe', bicycle: 'nc cs' };
  const routes = Object.entries(kinds).map(([kind, ends]) => {
    const [from, to] = ends.split(' ');
    return `<vType id="${kind}" vClass="${kind}"/>${flow(from!, to!, `type="${kind}"`)}`;
  });
  const world = await worldOn(net, routes.join(''));
  const { signals } = await surveyOf(world.toolchain, world.scenario);
  expect(Object.fromEntries(signals.map((s) => [s.id, `${s.type} ${s.skipped}`]))).toEqual({
    c: 'static undefined',
    meter: 'static one-green',
    r: 'rail_signal rail',
    x: 'rail_crossing rail',
  });
  const records = await expectSafe(world, greedy, 150);
  const tram = signals[0]!.links.find(({ from }) => from === 'tc_0')!.index;
  expect(records.get('c')!.some(({ state }) => /g/i.test(state[tram]!))).toBe(true);
  for (const id of ['meter', 'r', 'x']) {
    expect(new Set(records.get(id)!.map(({ state }) => state)).size, id).toBeGreaterThan(1);
  }
});

describe.for([
  ['four', ['w', 'e', 'n', 's'], 4],
  ['three', ['w', 'e', 'n'], 3],
] as const)('a NEMA program with %s arms', ([, arms, greens]) => {
  test("gives green together only what SUMO's rings do, with their yellow and all-red", async () => {
    const net = builtNetwork(
      ARMS + node('c', 0, 0, SIGNAL),
      arms.map((arm) => road(arm, 'c', 'numLanes="3"').replace(/3("\/>)$/, '1$1')).join(''),
      '--tls.default-type',
      'NEMA',
      '--no-turnarounds',
    );
    const turns = arms.flatMap((a) =>
      arms.filter((b) => b !== a).map((b) => flow(`${a}c`, `c${b}`)),
    );
    const world = await worldOn(net, turns.join(''));
    const { plan } = world.signals[0]!;
    expect(plan.greens.map(({ clearance }) => clearance.map((c) => c.duration))).toEqual(
      Array(greens).fill([3, 2]),
    );
    const own = (await recordLights({ ...world, signals: [] }, greedy, 600)).records.get('c')!;
    for (const { state } of plan.greens) expect(own.map((step) => step.state)).toContain(state);
    const shown = (await expectSafe(world, random, 120)).get('c')!.map(({ state }) => state);
    // The stages are our own reading of the rings, so each link is held to the attributes too.
    for (const link of [...shown[0]!].keys()) {
      const letters = shown.map((state) => state[link]).join('');
      expect(letters).toMatch(/g/i);
      expect(letters).not.toMatch(/g(y{0,2}r|y+r?g)/i);
    }
  });
});
