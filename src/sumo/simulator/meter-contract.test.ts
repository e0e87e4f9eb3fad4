/** What counts as passing a signal, and as waiting for one. Each case runs on both back ends. */
import { sumBy } from 'es-toolkit';
import { expect, test } from 'vitest';
import { builtNetwork, configuration, scenarioWith } from '../../../testing/fixtures.ts';
import { simulate } from '../../../testing/simulations.ts';
import type { RunSettings } from '../scenario/stage.ts';
import type { Simulation } from './simulator.ts';

/**
 * One signal over the junctions a and b. From b, `out` goes on, `stub` is a metre long, and a loop
 * leads back to a. `bypass` leaves the road in before the signal.
 */
const network = builtNetwork(
  `<node id="o" x="-190" y="0"/><node id="w" x="-160" y="0"/><node id="fork" x="-120" y="0"/><node id="e" x="300" y="0"/>
   <node id="a" x="0" y="0" type="traffic_light" tl="T"/><node id="b" x="40" y="0" type="traffic_light" tl="T"/>
   <node id="n" x="20" y="150"/><node id="s" x="40" y="-30"/><node id="end" x="400" y="0"/>`,
  `<edge id="start" from="o" to="w"/><edge id="far" from="w" to="fork"/><edge id="in" from="fork" to="a" numLanes="2"/>
   <edge id="inner" from="a" to="b" numLanes="2"/><edge id="out" from="b" to="e" numLanes="2"/>
   <edge id="up" from="b" to="n"/><edge id="back" from="n" to="a"/><edge id="stub" from="b" to="s" length="1"/>
   <edge id="bypass" from="fork" to="e" shape="-120,0 -100,-200 280,-200 300,0"/><edge id="last" from="e" to="end"/>`,
  '--no-internal-links',
);

const connections = [...network.matchAll(/<connection from="(\w+)".* linkIndex="(\d+)"/g)];
const roadOf = (link: number) => connections.find((match) => Number(match[2]) === link)![1]!;

interface Case {
  readonly routes: string;
  readonly additional?: string;
  readonly settings?: Partial<RunSettings>;
}

/** Shows red for 100 s, and then green for 200 s. */
async function meter({ routes, additional = '', settings }: Case) {
  const folder = scenarioWith({
    'a.sumocfg': configuration('<additional-files value="a.add.xml"/>'),
    'a.net.xml': network,
    'a.add.xml': `<additional>${additional}</additional>`,
    'a.rou.xml': `<routes><vType id="DEFAULT_VEHTYPE" sigma="0" speedDev="0"/>${routes}</routes>`,
  });
  const play = async (simulation: Simulation) => {
    const show = (light: string, seconds: number) => {
      const lights = new Map([[0, light.repeat(connections.length)]]);
      return simulation.advance({ untilMs: seconds * 1000, lights, observe: [0] });
    };
    const atRed = await show('r', 100);
    const atEnd = await show('g', 300);
    const waits = await simulation.finish();
    return {
      red: { ...atRed.signals[0]!, seen: atRed.approaches[0]!.vehicles.length },
      ...atEnd.signals[0]!,
      waits: waits.map(({ link, ms, vehicles }) => ({ road: roadOf(link), ms, vehicles })),
    };
  };
  const result = await simulate('fork', play, folder, settings);
  expect(await simulate('traci', play, folder, settings)).toEqual(result);
  // Every halted second belongs to one wait.
  if (settings?.generatorVersion !== 2)
    expect(sumBy(result.waits, ({ ms, vehicles }) => ms * vehicles)).toBe(result.waiting * 1000);
  const roads = result.waits.flatMap(({ road, vehicles }) => Array<string>(vehicles).fill(road));
  return { ...result, roads: roads.sort() };
}

const car = (edges: string, attributes = '', children = '') =>
  `<vehicle id="${edges.replaceAll(' ', '-')}" depart="0" departSpeed="5" ${attributes}><route edges="${edges}"/>${children}</vehicle>`;

const loop = car('far in inner up back inner out');
const parker = car(
  'in inner out',
  '',
  '<stop lane="in_0" endPos="60" until="150" parking="true"/>',
);
const bus = car('in inner out', '', '<stop lane="in_0" endPos="110" until="150"/>');

/** It is within range of the signal when it starts, and is sent round as it enters `far`. */
const detour = {
  routes: car('start far in inner out last'),
  additional: `<rerouter id="r" edges="far"><interval begin="0" end="300"><closingReroute id="in"/></interval></rerouter>`,
};

test('each stop line of a signal is passed and waited at by itself, and as often as it is met', async () => {
  const { passed, roads, waits } = await meter({ routes: loop });
  expect(passed).toBe(4);
  expect(roads).toEqual(['back', 'in', 'inner', 'inner']);
  expect(waits.filter(({ ms }) => ms > 0)).toMatchObject([{ road: 'in' }]);
});

test.for(Object.entries({ parks: parker, 'makes a planned stop': bus }))(
  'a vehicle that %s neither queues nor passes until it drives on',
  async ([, routes]) => {
    const { red, passed, waiting, roads } = await meter({ routes });
    expect(red).toMatchObject({ queue: 0, passed: 0, seen: 0 });
    expect(waiting).toBe(0);
    expect(passed).toBe(2);
    expect(roads).toEqual(['in', 'inner']);
  },
);

test('the episodes of generator 2 keep the counts that they were stored with', async () => {
  const old = (given: Case) => meter({ ...given, settings: { generatorVersion: 2 } });
  expect((await old({ routes: loop })).passed).toBe(1);
  expect((await old(detour)).passed).toBe(1);
  expect((await old({ routes: bus })).red).toMatchObject({ queue: 1, seen: 1 });
});

test('a teleport is no passing, but the wait before it counts', async () => {
  const { red, waits } = await meter({
    routes: car('in inner'),
    settings: { teleportAfter: 20 },
  });
  expect(red).toMatchObject({ queue: 0, passed: 0 });
  expect(waits).toMatchObject([{ road: 'in', vehicles: 1 }]);
  expect(waits[0]!.ms).toBeGreaterThanOrEqual(20_000);
});

test('a vehicle that is sent round the signal does not pass it', async () => {
  expect(await meter(detour)).toMatchObject({ passed: 0, roads: [] });
});

test('a trip that ends before the stop line does not pass, and one that ends just behind it does', async () => {
  const early = car('far in') + car('in inner out', 'arrivalEdge="0" arrivalPos="60"');
  expect(await meter({ routes: early })).toMatchObject({ passed: 0, roads: [] });
  expect((await meter({ routes: car('in inner stub') })).roads).toEqual(['in', 'inner']);
});

test('a change of lane, and so of link, is no passing', async () => {
  const { red, passed, roads } = await meter({ routes: car('in inner up', 'departLane="0"') });
  expect(red).toMatchObject({ queue: 1, passed: 0 });
  expect({ passed, roads }).toEqual({ passed: 2, roads: ['in', 'inner'] });
});
