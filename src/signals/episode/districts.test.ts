import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { beforeAll, describe, expect, test } from 'vitest';
import { districtEpisodes } from '../../../producers/district-jobs.ts';
import { type EpisodeJob, planEpisodes } from '../../../producers/signal-jobs.ts';
import { builtNetwork, scenarioWith, worldOf } from '../../../testing/fixtures.ts';
import { parseXml, type XmlElement } from '../../sumo/scenario/xml.ts';
import { greedy } from '../control/greedy.ts';
import { districtsOf } from './districts.ts';
import { withEpisode } from './replay.ts';
import { following } from './run.ts';

// One street from the west, through the signals A, B and C. A and B are close, and the road after C
// is short. Each signal has a side street from the north.
const PLACES = { west: -500, A: 0, B: 60, far: 500, C: 1000, bend: 1130, east: 1500 };
const SIGNALS = ['A', 'B', 'C'];
const MAIN = Object.keys(PLACES)
  .map((to, index, all) => `${all[index - 1]}-${to}`)
  .slice(1);

function street(options: string[] = []) {
  const edge = (id: string) => {
    const [from, to] = id.split('-');
    return `<edge id="${id}" from="${from}" to="${to}" speed="13"/>`;
  };
  const nodes = Object.entries(PLACES).map(([id, x]) =>
    SIGNALS.includes(id)
      ? `<node id="${id}" x="${x}" y="0" type="traffic_light"/>
         <node id="n${id}" x="${x}" y="150"/><node id="s${id}" x="${x}" y="-150"/>`
      : `<node id="${id}" x="${x}" y="0"/>`,
  );
  const edges = [...MAIN, ...SIGNALS.flatMap((id) => [`n${id}-${id}`, `${id}-s${id}`])];
  return builtNetwork(nodes.join(''), edges.map(edge).join(''), ...options);
}

const FLOWS = `<flow id="main" from="west-A" to="bend-east" begin="0" end="600" period="5"/>
  ${SIGNALS.map((id) => `<flow id="${id}" from="n${id}-${id}" to="${id}-s${id}" begin="0" end="600" period="12"/>`).join('')}`;

async function cut(folder: string, request = {}) {
  const [city] = planEpisodes(await worldOf(folder), {
    episodes: 1,
    seed: 0,
    warmup: 0,
    duration: 590,
    horizons: [10],
    policyId: 'greedy',
    exploration: 0,
    ...request,
  });
  const districts = await districtsOf(city!.world, city!.settings, greedy, () => undefined);
  return { city: city!, districts: districtEpisodes(city!, districts) };
}

/** By signal, its totals after ten minutes. */
function totalsOf({ world, settings }: EpisodeJob) {
  return withEpisode(world, settings, async (run) => {
    await run.play(600_000, following(greedy));
    return Object.fromEntries(world.signals.map((s) => [s.plan.id, run.reading.signals[s.index]!]));
  });
}

function elementsOf({ world }: EpisodeJob, option: string, name: string): XmlElement[] {
  const file = world.scenario.files.find((one) => one.option === option)!;
  return parseXml(file.bytes, [name]).children;
}

describe('a street that is blocked after its last signal', () => {
  let city: EpisodeJob;
  let districts: EpisodeJob[];
  beforeAll(async () => {
    const breakdown = `<trip id="breakdown" depart="0" from="bend-east" to="bend-east">
      <stop lane="bend-east_0" endPos="20" duration="450"/></trip>`;
    const routes = `<routes>${breakdown}${FLOWS}</routes>`;
    ({ city, districts } = await cut(scenarioWith({ 'a.net.xml': street(), 'a.rou.xml': routes })));
  });

  test('has one district for the signals whose queues meet, and one for the other', () => {
    expect(districts.map(({ settings }) => settings.district)).toEqual(['A+1', 'C']);
    expect(districts.map(({ world }) => world.signals.map(({ plan }) => plan))).toEqual([
      city.world.signals.slice(0, 2).map(({ plan }) => plan),
      [city.world.signals[2]!.plan],
    ]);
    expect(districts[1]!.settings.city).toEqual({
      scenario_hash: city.world.hash,
      episode: city.id,
      districts: 2,
    });
  });

  test("keeps its signals' junctions exactly, and no road far from them", () => {
    const junction = (job: EpisodeJob) =>
      elementsOf(job, 'net-file', 'junction').find(({ attributes }) => attributes.id === 'C');
    expect(junction(districts[1]!)).toEqual(junction(city));
    const roads = elementsOf(districts[1]!, 'net-file', 'edge').map((edge) => edge.attributes.id);
    expect(roads).toEqual(expect.arrayContaining(['far-C', 'C-bend', 'nC-C', 'C-sC']));
    expect(roads.filter((id) => /A|B|^bend-east$/.test(id!))).toEqual([]);
  });

  test("gives each signal the city's traffic, and fills the exit that the city filled", async () => {
    const whole = await totalsOf(city);
    const cutOut = { ...(await totalsOf(districts[0]!)), ...(await totalsOf(districts[1]!)) };
    for (const id of SIGNALS) expect(cutOut[id]!.passed / whole[id]!.passed).toBeCloseTo(1, 1);
    expect(cutOut.C!.waiting / whole.C!.waiting).toBeGreaterThan(0.75);
    expect(cutOut.C!.waiting / whole.C!.waiting).toBeLessThan(1.25);

    const { world, settings, id } = districts[1]!;
    const files = world.scenario.files.map((file) => ({
      ...file,
      bytes: Buffer.from(String(file.bytes).replaceAll('speed="0"', 'speed="-1"')),
    }));
    const open = { id, settings, world: { ...world, scenario: { ...world.scenario, files } } };
    expect((await totalsOf(open)).C!.waiting / whole.C!.waiting).toBeLessThan(0.25);
  });

  test('gives districts that run as scenarios of their own', async () => {
    const folder = scenarioWith({ 'a.sumocfg': undefined });
    const { files } = districts[1]!.world.scenario;
    for (const { path, bytes } of files) writeFileSync(join(folder, path), bytes);
    const inputs = files.map(({ option, path }) => `<${option} value="${path}"/>`).join('');
    writeFileSync(join(folder, 'd.sumocfg'), `<configuration>${inputs}</configuration>`);
    expect((await worldOf(folder)).signals.map(({ plan }) => plan.id)).toEqual(['C']);
  });
});

test('buses keep their stops, people their walks, and scaled traffic is not scaled again', async () => {
  const routes = `<routes><vType id="coach" vClass="bus"/>
    <trip id="bus" type="coach" line="7" depart="0" from="west-A" to="bend-east">
      <stop lane="west-A_1" endPos="100" duration="20"/>
      <stop lane="far-C_1" startPos="10" endPos="30" speed="5"/><stop busStop="market" until="300"/></trip>
    <person id="walker" depart="0"><walk edges="C-sC nC-C" departPos="0"/></person>
    ${FLOWS}</routes>`;
  const folder = scenarioWith({
    'a.sumocfg': `<configuration><net-file value="a.net.xml"/><route-files value="a.rou.xml"/>
      <additional-files value="a.add.xml"/><end value="600"/><scale value="0.5"/></configuration>`,
    'a.net.xml': street(['--sidewalks.guess', '--crossings.guess']),
    'a.add.xml':
      '<additional><busStop id="market" lane="far-C_1" startPos="50" endPos="80"/></additional>',
    'a.rou.xml': routes,
  });
  const { city, districts } = await cut(folder, { sample: 0.5 });
  const last = districts.at(-1)!;
  const bus = elementsOf(last, 'route-files', 'vehicle').find(
    (v) => v.attributes.type === 'coach',
  )!;
  const stops = bus.children.filter(({ name }) => name === 'stop').map((stop) => stop.attributes);
  expect(stops.shift()).toEqual({
    lane: 'far-C_1',
    startPos: '10.0000',
    endPos: '30.0000',
    speed: '5.0000',
  });
  expect(stops).toEqual([{ busStop: 'market', duration: expect.any(String) }]);
  expect(Number(bus.attributes.depart) + Number(stops[0]!.duration)).toBeGreaterThan(270);
  expect(Number(bus.attributes.depart) + Number(stops[0]!.duration)).toBeLessThan(300);
  expect(elementsOf(last, 'route-files', 'person')).toHaveLength(1);
  expect(elementsOf(districts[0]!, 'route-files', 'person')).toEqual([]);
  expect((await totalsOf(last)).C!.passed / (await totalsOf(city)).C!.passed).toBeCloseTo(1, 1);
  for (const { settings } of districts) expect(Math.abs(settings.sample - 0.5)).toBeLessThan(0.1);
});
