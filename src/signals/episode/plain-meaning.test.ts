import { range } from 'es-toolkit';
import { describe, expect, test } from 'vitest';
import {
  builtNetwork,
  configuration,
  junctionProgram,
  scenarioAdding,
  scenarioWith,
  worldOf,
} from '../../../testing/fixtures.ts';
import { plainMeasures, plainTripOutput } from '../../../testing/plain-sumo.ts';
import type { Warning } from '../../sumo/scenario/warnings.ts';
import { evaluate } from './evaluation.ts';
import type { World } from './world.ts';

const WEST = 'from="from_west" to="to_east"';
const NORTH = 'from="from_north" to="to_south"';
const FLOW = `<flow id="f" begin="0" end="200" period="9" ${WEST}/>`;
const TWO_GREENS = ['Ggr 14', 'yyr 3', 'rrG 26', 'rry 3'];

const routesOf = (...elements: string[]) => ({
  'a.rou.xml': `<routes>${elements.join('')}</routes>`,
});
const trip = (id: string, depart: number | string, rest = WEST) =>
  `<trip id="${id}" depart="${depart}" ${rest}/>`;
const steady = (until: number) => range(0, until, 50).map((time) => trip(`s${time}`, time, NORTH));

async function run(world: World, control: 'fixed' | 'actuated' = 'fixed') {
  const warnings: Warning[] = [];
  let share = 0;
  const result = await evaluate(world, control, 7, (done) => (share = done), {
    onWarning: (warning) => warnings.push(warning),
  });
  return { ...result, share, warnings: warnings.map(({ message }) => message) };
}

describe('`fixed` gives what plain SUMO does', () => {
  const program = junctionProgram(TWO_GREENS);
  const cases: Record<string, [number, () => string]> = {
    'with a car that nobody calls': [
      24,
      () =>
        scenarioWith(
          routesOf(
            trip('idle', 'triggered'),
            trip('own', 'triggered'),
            FLOW,
            `<person id="p" depart="90"><ride ${WEST} lines="own"/></person>`,
          ),
        ),
    ],
    'with a program in a route file': [23, () => scenarioWith(routesOf(program, FLOW))],
    'with departures out of order': [
      2,
      () => scenarioWith(routesOf(trip('a', 5), trip('b', 90), trip('c', 20))),
    ],
    'with the same, read up front': [
      3,
      () =>
        scenarioAdding(
          '',
          '<route-steps value="0"/>',
          routesOf(trip('a', 5), trip('b', 90), trip('c', 20)),
        ),
    ],
    'with an id that is used again': [
      12,
      () => scenarioWith(routesOf(trip('x', 0), ...steady(500), trip('x', 500))),
    ],
    'with a type from a later file': [
      10,
      () =>
        scenarioWith({
          ...routesOf(...steady(450), trip('x', 450, `${WEST} type="t"`)),
          'b.rou.xml': '<routes><vType id="t" maxSpeed="9"/></routes>',
          'a.sumocfg': configuration().replace('a.rou.xml', 'a.rou.xml,b.rou.xml'),
        }),
    ],
    'with a bad trip after the end': [
      23,
      () => scenarioWith(routesOf(FLOW, trip('x', 2000), trip('y', 5000, 'from="no" to="no"'))),
    ],
    'with a program in a wrapper': [
      23,
      () => scenarioAdding(`<all>${program}</all>`, '', routesOf(FLOW)),
    ],
    'with a program as the root': [
      23,
      () => scenarioAdding('', '', { ...routesOf(FLOW), 'a.add.xml': program }),
    ],
    'with a program that has no id': [
      23,
      () => scenarioAdding(program.replace('programID="odd"', ''), '', routesOf(FLOW)),
    ],
    'with a link that is always yellow': [
      23,
      () =>
        scenarioAdding(junctionProgram(['Gyr 14', 'yyr 3', 'ryG 26', 'ryy 3']), '', routesOf(FLOW)),
    ],
    'with no end, and departures put off at random': [
      23,
      () =>
        scenarioWith({
          ...routesOf(FLOW),
          'a.sumocfg': configuration('<random-depart-offset value="5000"/>'),
        }),
    ],
    'with no end, and a stop of two hours': [
      1,
      () =>
        scenarioWith({
          ...routesOf(
            `<trip id="x" depart="0" ${WEST}><stop lane="from_west_0" duration="7200"/></trip>`,
          ),
          'a.sumocfg': configuration(''),
        }),
    ],
    'with no end, and a queue that takes long to clear': [
      300,
      () =>
        scenarioWith({
          ...routesOf(`<flow id="f" begin="0" end="10" number="300" ${NORTH}/>`),
          'a.sumocfg': configuration(''),
        }),
    ],
  };
  test.for(Object.keys(cases))('%s', async (name) => {
    const [vehicles, make] = cases[name]!;
    const folder = make();
    const result = await run(await worldOf(folder));
    expect(result).toMatchObject(plainMeasures(folder, 7));
    expect(result).toMatchObject({ vehicles, unfinished: 0 });
  });

  test('from another begin to another end, which are in the hash', async () => {
    const folder = scenarioWith();
    const world = await worldOf(folder, { begin: 100, end: 250 });
    expect(await run(world)).toMatchObject(plainMeasures(folder, 7, '-b', '100', '-e', '250'));
    expect(world.hash).not.toBe((await worldOf(folder)).hash);
    await expect(worldOf(folder, { begin: 700 })).rejects.toThrow(
      /begin at 700 s and end at 600 s/,
    );
  });
});

test('a car whose driver has come, and that cannot enter, is counted', async () => {
  const blocker = `<trip id="b" depart="0" departPos="20" ${WEST}><stop lane="from_west_0" endPos="21" duration="999"/></trip>`;
  const own = trip('own', 'triggered', `${WEST} departPos="20" departLane="0"`);
  const driver = `<person id="p" depart="500" departPos="20"><ride ${WEST} lines="own"/></person>`;
  const result = await run(await worldOf(scenarioWith(routesOf(own, blocker, driver))));
  expect(result).toMatchObject({ vehicles: 2, neverEntered: 1 });
  expect(result.delay).toBeCloseTo(100 / 2, -1);
});

test.for([
  ['an option', '', '<device.tripinfo.probability value="0.3"/>'],
  ['a list', '', '<device.tripinfo.explicit value="f.1"/>'],
  [
    'a type',
    '<vType id="DEFAULT_VEHTYPE"><param key="has.tripinfo.device" value="false"/></vType>',
    '',
  ],
])('all trips count, though %s asks for some', async ([, elements, options]) => {
  const result = await run(await worldOf(scenarioAdding(elements!, options, routesOf(FLOW))));
  expect(result.vehicles).toBe(23);
});

test('a WAUT does not replace the actuated program', async () => {
  const slow = junctionProgram(['Ggr 70', 'yyr 3', 'rrG 70', 'rry 3']);
  const waut = `<WAUT id="w" refTime="0" startProg="0"><wautSwitch time="40" to="odd"/></WAUT><wautJunction wautID="w" junctionID="centre"/>`;
  const switched = await run(await worldOf(scenarioAdding(slow + waut)), 'actuated');
  expect(switched).toEqual(await run(await worldOf(scenarioWith()), 'actuated'));
});

test('people who still wait at a crossing count in their delay', async () => {
  const net = builtNetwork(
    '<node id="c" x="0" y="0" type="traffic_light"/><node id="w" x="-90" y="0"/><node id="e" x="90" y="0"/><node id="n" x="0" y="90"/>',
    ['wc', 'cw', 'ec', 'ce', 'nc', 'cn']
      .map((id) => `<edge id="${id}" from="${id[0]}" to="${id[1]}" sidewalkWidth="2"/>`)
      .join(''),
    '--crossings.guess',
  );
  // The first green lasts, and does not serve the crossing of the main road.
  const folder = scenarioWith({
    'a.net.xml': net.replace(/<phase duration="\d+"/, '<phase duration="900"'),
    'a.sumocfg': configuration('<end value="200"/>'),
    ...routesOf(
      trip('car', 0, 'from="wc" to="ce"'),
      '<person id="p" depart="20" departPos="75"><walk from="wc" to="cw" arrivalPos="10"/></person>',
    ),
  });
  const [walk] = plainTripOutput(folder, 7).find(({ name }) => name === 'personinfo')!.children;
  expect(walk!.attributes).toMatchObject({ arrival: '-1' });
  const { pedestrianDelay } = await run(await worldOf(folder));
  expect(pedestrianDelay).toBeGreaterThan(160);
  expect(pedestrianDelay).toBeLessThanOrEqual(180);
});

describe('the end of a run', () => {
  const ending = (end: string, elements = '', routes = FLOW) =>
    worldOf(
      scenarioAdding(elements, '', {
        ...routesOf(routes),
        'a.sumocfg': configuration(
          `<additional-files value="a.add.xml"/>${end && `<end value="${end}"/>`}`,
        ),
      }),
    );
  const neverGreen = junctionProgram(['rGr 9', 'ryr 3', 'rrG 9', 'rry 3']);

  test('one that is long after the traffic measures as none does', async () => {
    const open = await run(await ending(''));
    expect(open.share).toBeLessThan(0.5);
    expect(open.queue).toBeGreaterThan(0.1);
    for (const end of ['1e9', '86400']) {
      const world = await ending(end);
      expect(world.window).toEqual({ begin: 0, end: 800 });
      expect(await run(world)).toEqual(open);
    }
    // The queue is a mean over the window, however soon the roads are clear.
    expect((await run(await ending('1600'))).queue).toBeCloseTo(open.queue / 2, 8);
  });

  test('a lock lasts to the stated one', async () => {
    const result = await run(await ending('9000', neverGreen));
    expect(result).toMatchObject({ unfinished: 23, delay: expect.closeTo(8900, -2) });
    expect(result.warnings.join()).not.toContain('stopped');
  });

  test.for(['', '1e9'])('a lock stops a run whose end is "%s", with a warning', async (end) => {
    const result = await run(await ending(end, neverGreen));
    expect(result).toMatchObject({ unfinished: 23, delay: expect.closeTo(800, -2.5) });
    expect(result.warnings.join()).toMatch(/stopped at \d+ s, when no vehicle had moved/);
  });

  test.for(['', 'end="1e9"'])(
    'a flow for ever (%s) runs for an hour, with a warning',
    async (end) => {
      const world = await ending('1e9', '', `<flow id="f" period="60" ${end} ${WEST}/>`);
      expect(world.warnings[0]!.message).toMatch(/runs stop at 3600 s/);
      expect((await run(world)).vehicles).toBe(60);
    },
  );
});

test('what a scenario warns of is known before any run', async () => {
  const program = junctionProgram(['Grr 9', 'yrr 3', 'rrG 9', 'rry 3']);
  const routes = routesOf(
    trip('bus', 550, `${WEST} line="1"`),
    trip('a', 500),
    trip('b', 400),
    trip('c', 450),
  );
  const { warnings } = await worldOf(scenarioAdding(program, '', routes));
  expect(warnings.map(({ message }) => message)).toEqual([
    expect.stringMatching(/should be sorted .* a\.rou\.xml has 2 out of order, from 'b'/),
    expect.stringMatching(/never gets green[^]*'centre', program 'odd' for tl-index 6/),
  ]);
  expect((await worldOf(scenarioWith())).warnings).toEqual([]);
});
