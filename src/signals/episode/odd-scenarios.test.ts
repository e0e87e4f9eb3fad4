import { execFileSync } from 'node:child_process';
import { existsSync, mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { gzipSync } from 'node:zlib';
import { readFile } from 'node:fs/promises';
import { range } from 'es-toolkit';
import { describe, expect, test } from 'vitest';
import {
  bundledFile,
  configuration,
  junctionProgram,
  scenarioAdding,
  scenarioWith,
  temporaryFolder,
  worldOf,
} from '../../../testing/fixtures.ts';
import { expectSafe, recordLights } from '../../../testing/safety.ts';
import { greedy } from '../control/greedy.ts';
import { parseGreenLimit } from '../control/green-limits.ts';
import { withSimulation } from '../../sumo/simulator/simulation.ts';
import { readTrips } from '../../sumo/simulator/trips.ts';
import { evaluate } from './evaluation.ts';
import { following, Run } from './run.ts';
import { type World, worldWithPlans } from './world.ts';

const TWO_GREENS = ['Ggr 20', 'yyr 3', 'rrG 20', 'rry 3'];
const WEST = 'from="from_west" to="to_east"';
const routesOf = (elements: string) => ({ 'a.rou.xml': `<routes>${elements}</routes>` });
const limits = (...texts: string[]) => ({ greenLimits: texts.map((t) => parseGreenLimit(t)!) });
const resultOf = (world: World) => evaluate(world, greedy, 1, () => undefined);

/** The trips of a training episode, in which the demand is varied. */
async function variedTrips(world: World, seed = 1) {
  const tripFile = join(temporaryFolder(), 'trips.xml');
  await withSimulation(world, { seed, tripFile, varyWithin: world.demand }, async (simulation) => {
    const run = Run.start(simulation, world.signals, seed);
    await run.play(world.window.end * 1000, following(greedy));
    await simulation.finish();
  });
  return { ...(await readTrips(tripFile)), text: await readFile(tripFile, 'utf8') };
}

describe('files that read other files', () => {
  const steps = '<step time="0" speed="4"/>';
  const calibration = `<flow begin="0" end="600" route="r" vehsPerHour="300" speed="10"/>`;
  const closing = `<interval begin="0" end="600"><destProbReroute id="to_north"/></interval>`;
  const additional = (sign: string, calibrator: string, rerouter: string) =>
    `<route id="r" edges="from_south to_north"/>
    <variableSpeedSign id="v" lanes="from_east_0 from_east_1" ${sign}</variableSpeedSign>
    <calibrator id="c" edge="from_south" pos="5" ${calibrator}</calibrator>
    <rerouter id="x" edges="from_west">${rerouter}</rerouter>`;
  const split = (speeds = steps) => {
    const folder = scenarioAdding('<include href="parts/all.xml"/>', '', {
      'a.net.xml': gzipSync(bundledFile('junction.net.xml')),
      'a.rou.xml': '<routes><include href="my flows.xml.gz"/></routes>',
      'my flows.xml.gz': gzipSync(bundledFile('junction.rou.xml')),
    });
    mkdirSync(join(folder, 'parts'));
    const parts = {
      'all.xml': `<additional>${additional('file="v.xml">', 'file="c.xml">', '<include href="x.xml"/>')}</additional>`,
      'v.xml': `<vss>${speeds}</vss>`,
      'c.xml': `<flows>${calibration}</flows>`,
      'x.xml': closing,
    };
    for (const [name, text] of Object.entries(parts))
      writeFileSync(join(folder, 'parts', name), text);
    return folder;
  };

  test('run as one file would, and are in the hash and in the stored files', async () => {
    const whole = scenarioAdding(additional(`>${steps}`, `>${calibration}`, closing));
    const world = await worldOf(split());
    const { toolchain, scenario, signals } = world;
    const files = scenario.files.map((file) => ({ ...file, path: 'gone.xml' }));
    const plans = signals.map(({ plan }) => plan);
    const result = await resultOf(await worldWithPlans(toolchain, { ...scenario, files }, plans));
    expect(result).toEqual(await resultOf(await worldOf(whole)));
    const slower = await worldOf(split(steps.replace('4', '2')));
    expect(slower.hash).not.toBe(world.hash);
    expect((await resultOf(slower)).travelTime).toBeGreaterThan(result.travelTime);
  });

  const including = (...names: string[]) =>
    `<routes>${names.map((name) => `<include href="${name}"/>`).join('')}</routes>`;
  const chain = (length: number, times: number) =>
    Object.fromEntries(
      range(length + 1).map((n) => [
        `${n}`,
        including(...Array(n < length ? times : 0).fill(n + 1)),
      ]),
    );
  test.for([
    ['a missing one', {}, /a\.rou\.xml reads .*0, which is not a file/],
    ['a broken one', { 0: '<routes>' }, /0 cannot be read: .*unclosed tag/],
    ['a circle', { 0: including('a.rou.xml') }, /a\.rou\.xml includes itself/],
    ['a long chain', chain(17, 1), /includes too much/],
    ['a flood', chain(9, 10), /includes too much/],
  ] as const)('%s is refused', async ([, files, message]) => {
    const folder = scenarioWith({ 'a.rou.xml': including('0'), ...files });
    await expect(worldOf(folder)).rejects.toThrow(message);
  });

  test('a stored scenario reads nothing from this machine', async () => {
    const { toolchain, scenario } = await worldOf(scenarioWith());
    const reader = { option: 'route-files', path: 'r.xml', bytes: Buffer.from(including('b.xml')) };
    const files = [...scenario.files, reader];
    await expect(worldWithPlans(toolchain, { ...scenario, files }, [])).rejects.toThrow(
      /<include> in r\.xml reads a file that is no part/,
    );
  });
});

test.for(['', 'procedure="GSP"'])(
  'a WAUT %s switches the program of a signal that is left to SUMO, and of no other',
  async (procedure) => {
    const waut = `<WAUT id="w" refTime="0" startProg="0"><wautSwitch time="20" to="odd"/></WAUT><wautJunction wautID="w" junctionID="centre" ${procedure}/>`;
    const program = junctionProgram(TWO_GREENS);
    const world = await worldOf(scenarioAdding(program + waut));
    expect(world.signals[0]!.plan.greens).toHaveLength(4);
    await expectSafe(world, greedy, 100);
    const own = (await recordLights({ ...world, signals: [] }, greedy, 100)).records.get('centre')!;
    expect([own[19]!.program, own[99]!.program]).toEqual(['0', 'odd']);
  },
);

test('an actuated program with a choice of next phases serves every road', async () => {
  const phases = ['Grr 9', 'yrr 3 next="4 2"', 'rGr 9', 'ryr 3', 'rrG 9', 'rry 3'];
  const worldWith = (type: string) => worldOf(scenarioAdding(junctionProgram(phases, type)));
  const actuated = await worldWith('type="actuated"');
  expect(actuated.signals[0]!.plan.greens).toHaveLength(3);
  await expectSafe(actuated, greedy, 100);
  expect((await worldWith('type="static"')).signals[0]!.plan.greens).toHaveLength(2);
});

const RIGID = junctionProgram(
  TWO_GREENS.map((phase) => phase.replace('20', '20 minDur="20" maxDur="20"')),
);

test.for([
  ['the program "off"', '<tlLogic id="centre" programID="off" type="static"/>', '', /switched off/],
  ['tls.all-off', '', '<tls.all-off value="true"/>', /centre: it is switched off/],
  ['one green', junctionProgram(['GGG 9', 'yyy 3', 'rrr 9']), '', /fewer than two greens/],
  ['rigid greens', RIGID, '', /minimum equals its maximum; widen them with --green-limits/],
  ['a phase of no length', junctionProgram(['rrr 0', ...TWO_GREENS]), '', /phase 0 .* is zero/],
] as const)('%s is refused', async ([, elements, options, message]) => {
  await expect(worldOf(scenarioAdding(elements, options))).rejects.toThrow(message);
});

test('under free rules rigid greens leave a choice, and limits are refused', async () => {
  const scenario = scenarioAdding(RIGID);
  expect((await worldOf(scenario, { rules: 'free' })).signals).toHaveLength(1);
  const limited = { rules: 'free', greenLimits: [parseGreenLimit('5..9')!] } as const;
  await expect(worldOf(scenario, limited)).rejects.toThrow(/no limits under --rules free/);
});

test("the user's limits open up rigid greens", async () => {
  const world = await worldOf(scenarioAdding(RIGID), limits('*:1=10..'));
  expect(world.signals[0]!.plan.greens.map(({ min }) => min)).toEqual([20, 10]);
});

test('a loaded state sets the begin, and control starts from the green that it shows', async () => {
  const folder = scenarioWith();
  const { sumo } = (await worldOf(folder)).toolchain;
  const saving = '-c a.sumocfg -e 61 --save-state.times 60 --save-state.files state.xml.gz';
  execFileSync(sumo, [...saving.split(' '), '--xml-validation', 'never'], { cwd: folder });
  const options = '<load-state value="state.xml.gz"/><end value="200"/>';
  writeFileSync(join(folder, 'a.sumocfg'), configuration(options));
  const world = await worldOf(folder);
  expect(world.window).toEqual({ begin: 60, end: 200 });
  const own = (await recordLights({ ...world, signals: [] }, greedy, 1)).records.get('centre')!;
  const ours = (await expectSafe(world, greedy, 60)).get('centre')!;
  expect([own[0]!.state, ours[0]!.state]).toEqual(['GGrrrrrGGrrrrr', 'GGrrrrrGGrrrrr']);
  expect((await variedTrips(world)).trips.length).toBeGreaterThan(50);
});

test('taxis and cars that wait for their riders survive the variation of demand', async () => {
  const taxi = '<vType id="cab" vClass="taxi"><param key="has.taxi.device" value="true"/></vType>';
  const rider = (id: string, depart: number, lines: string) =>
    `<person id="${id}" depart="${depart}" departPos="100"><ride from="from_west" to="to_east" lines="${lines}"/></person>`;
  const routes = routesOf(
    `<vehicle id="cab" type="cab" depart="0"><route edges="from_west"/></vehicle>
    <trip id="other" depart="1" ${WEST}/><trip id="own" depart="triggered" ${WEST}/>
    ${rider('driver', 2, 'own')}${rider('fare', 400, 'taxi')}`,
  );
  const world = await worldOf(scenarioAdding(taxi, '', routes));
  expect(world.demand).toEqual({ begin: 0, end: 400 });
  for (const seed of range(2)) {
    const { text } = await variedTrips(world, seed);
    expect(text).toMatch(/<ride [^>]*vehicle="own"[^]*<ride [^>]*vehicle="cab"/);
    expect(text.match(/<tripinfo id="cab/g)).toHaveLength(1);
  }
});

test('trips in an additional file are varied too, and none is lost for being out of order', async () => {
  const trips = range(60).map((n) => `<trip id="t${n}" depart="${n * 8}" ${WEST}/>`);
  const inRoutes = await worldOf(scenarioAdding('', '', routesOf(trips.join(''))));
  const world = await worldOf(scenarioAdding(trips.join(''), '', routesOf('')));
  expect(world.demand).toEqual(inRoutes.demand);
  const varied = await variedTrips(world);
  expect(varied.text).toMatch(/id="t\d+~1"/);
  expect(varied.trips.length).toBeGreaterThan(40);
});

test('outputs named in a network or a vehicle type are not written, and no type teleports', async () => {
  const outputs = temporaryFolder();
  const net = bundledFile('junction.net.xml')
    .replace('type="static"', 'type="actuated"')
    .replace('duration="32"', 'duration="32" minDur="5" maxDur="50"')
    .replace('</tlLogic>', `<param key="file" value="${outputs}/loops.xml"/></tlLogic>`);
  const routes = routesOf(
    `<vType id="t" timeToTeleport="1" emissionClass="PHEMlight/PC_G_EU4"><param key="has.ssm.device" value="true"/><param key="device.ssm.file" value="${outputs}/ssm.xml"/></vType>
    <flow id="f" type="t" from="from_north" to="to_south" period="9"/>`,
  );
  const dump = '<edgeData id="e" file="e.xml" edgesFile="edges.txt"/>';
  const world = await worldOf(scenarioAdding(dump, '', { 'a.net.xml': net, ...routes }));
  const { teleports } = await withSimulation(world, { seed: 1 }, (simulation) =>
    simulation.advance({ untilMs: 100_000, lights: new Map([[0, 'r'.repeat(14)]]), observe: [] }),
  );
  expect(teleports).toBe(0);
  expect(['loops.xml', 'ssm.xml'].filter((name) => existsSync(join(outputs, name)))).toEqual([]);
});

describe('--scale', () => {
  const demands = {
    trips: range(40)
      .map((n) => `<trip id="t${n}" depart="${n * 10}" ${WEST}/>`)
      .join(''),
    'an even flow': `<flow id="f" end="400" period="10" ${WEST}/>`,
    'a random flow': `<flow id="f" end="400" probability="0.1" ${WEST}/>`,
  };
  test.for(Object.entries(demands))('multiplies %s after the variation', async ([, demand]) => {
    const folder = scenarioWith(routesOf(demand));
    const count = async (scale: number) =>
      (await variedTrips(await worldOf(folder, { scale }))).trips.length;
    expect((await count(2.5)) / (await count(1))).toBeCloseTo(2.5, 0.7);
  });

  test("multiplies the scenario's own, and is in the hash", async () => {
    const own = (scale: number) =>
      scenarioWith({ 'a.sumocfg': configuration(`<scale value="${scale}"/>`) });
    const world = await worldOf(own(0.1), { scale: 3 });
    expect(world.hash).toBe((await worldOf(own(0.3))).hash);
    expect(world.hash).not.toBe((await worldOf(own(0.1))).hash);
    expect(world.isCustomised).toBe(false);
  });
});

test('picked signals and limits make a custom world, which its plans alone rebuild', async () => {
  const all = await worldOf('corridor');
  const ids = all.signals.map(({ plan }) => plan.id);
  const same = await worldOf('corridor', { signals: [ids.join(',')], ...limits('5..') });
  expect([all.isCustomised, same.isCustomised]).toEqual([false, false]);
  const world = await worldOf('corridor', { signals: [ids[1]!], ...limits('*:0=12..') });
  expect(world).toMatchObject({ hash: all.hash, isCustomised: true, signals: [{ index: 1 }] });
  const records = await expectSafe(world, greedy, 60);
  expect(records.get(ids[0]!)!.at(-1)!.program).toBe('0');

  const { plan } = world.signals[0]!;
  // A plan holds the limits, and not who set them.
  expect(await worldWithPlans(all.toolchain, all.scenario, [plan])).toEqual({
    ...world,
    signals: [{ ...world.signals[0], written: all.signals[1]!.written }],
  });
  await expect(worldWithPlans(all.toolchain, all.scenario, [{ ...plan, id: 'x' }])).rejects.toThrow(
    /plan for the signal x does not fit corridor/,
  );
});
