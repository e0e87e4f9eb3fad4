import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { gzipSync } from 'node:zlib';
import { set } from 'es-toolkit/compat';
import { describe, expect, test } from 'vitest';
import {
  CAR,
  cityFlowFiles,
  connectionsIn,
  CROSSROADS,
  flowOf,
  laneLinksIn,
  roadnetOf,
  type Sketch,
} from '../../../../testing/cityflow.ts';
import { temporaryFolder } from '../../../../testing/fixtures.ts';
import { descendantsOf, parseXml } from '../../scenario/xml.ts';
import { createFromCityFlow } from './create.ts';

const THROUGH = [flowOf('WC CE')];

async function convert(network: unknown, flows: unknown = THROUGH, duration?: number) {
  const [roadnet, flow] = cityFlowFiles(network, flows);
  const out = join(temporaryFolder(), 'town');
  const created = await createFromCityFlow(out, { roadnet, flow, duration }, () => undefined).catch(
    (error: unknown) => {
      expect(existsSync(out)).toBe(false);
      throw error;
    },
  );
  const net = readFileSync(join(out, 'town.net.xml'));
  const routes = readFileSync(join(out, 'town.rou.xml'));
  const elements = [net, routes].flatMap((file) => descendantsOf(parseXml(file)));
  const all = (kind: string) =>
    elements.filter(({ name }) => name === kind).map(({ attributes }) => attributes);
  const byId = (kind: string, id: string) => all(kind).find((one) => one.id === id);
  /** Each phase as its seconds and the lights of some turns, such as `WC CE`. */
  const program = (...turns: string[]) =>
    all('phase').map(({ duration, state }) => {
      const lights = turns.map((turn) => {
        const links = all('connection').filter(({ from, to }) => `${from} ${to}` === turn);
        return [...new Set(links.map(({ linkIndex }) => state![Number(linkIndex)]))].join('/');
      });
      return `${duration} ${lights.join('')}`;
    });
  return { ...created, net, routes, all, byId, program };
}

const crossroadsWith = (changes: Partial<Sketch>) => roadnetOf({ ...CROSSROADS, ...changes });
const lit = (...phases: string[]) => convert(crossroadsWith({ phases: { C: phases } }));

/** From `W` to `E` by `B` is shorter than by `D`, and `B` and `D` have no lights. */
const DIAMOND: Sketch = {
  places: { W: [-200, 0], A: [0, 0], D: [150, -170], B: [150, 90], C: [300, 0], E: [500, 30] },
  streets: ['WA', 'AD', 'AB', 'DC', 'BC', 'CE'],
  lanes: ['lsr'],
  width: 0,
  phases: { A: ['20 W', '20 B D'] },
};

describe('roads', () => {
  test('lanes are turned round, and keep their widths, speeds, places and links', async () => {
    const roadnet = roadnetOf(CROSSROADS);
    roadnet.roads[0]!.lanes[0] = { width: 4, maxSpeed: 8 };
    const { byId, net, signals, roads, notes } = await convert(roadnet);
    expect({ signals, roads, notes }).toEqual({ signals: 1, roads: 8, notes: [] });
    expect(byId('lane', 'WC_2')).toMatchObject({ width: '4.00', speed: '8.00', length: '185.00' });
    expect(byId('lane', 'WC_2')!.shape).toBe('-200.00,-2.00 -15.00,-2.00');
    expect(byId('lane', 'WC_0')).toMatchObject({ width: '3.00', speed: '11.11' });
    expect(connectionsIn(net)).toContain('WC_2 CN_0');
    expect(connectionsIn(net)).toEqual(laneLinksIn(roadnet));
  });

  test('a bent road keeps its length, and a lane link its path', async () => {
    const roadnet = roadnetOf(CROSSROADS);
    roadnet.roads[0]!.points.splice(1, 0, { x: -170, y: 40 }, { x: -140, y: 0 }, { x: -140, y: 0 });
    const [straight, left] = roadnet.intersections[0]!.roadLinks;
    const point = (x: number, y: number) => ({ x, y });
    left!.laneLinks[0]!.points = [point(-15, -1.5), point(-5, 5), point(1.5, 15)];
    straight!.laneLinks[0]!.points = [point(70, 70), point(80, 80)];
    const { byId, net } = await convert(roadnet);
    expect(byId('lane', 'WC_1')!.length).toBe('225.00');
    expect(String(net)).toMatch(/<lane id=":C.*speed="8.33".*-15.00,-1.50 -5.00,5.00 1.50,15.00/);
    expect(String(net)).not.toContain('70.00,70.00');
  });

  test('no turn is added, and a light that stops nobody is no signal', async () => {
    const roadnet = roadnetOf(DIAMOND);
    roadnet.intersections[2]!.virtual = true;
    const { roadLinks } = roadnet.intersections[1]!;
    roadLinks[0]!.laneLinks = [];
    roadLinks[1]!.laneLinks.push(...roadLinks[1]!.laneLinks);
    const { net, all, byId } = await convert(roadnet, [flowOf('WA CE')]);
    expect(connectionsIn(net)).toEqual(laneLinksIn(roadnet));
    expect(all('tlLogic').map(({ id }) => id)).toEqual(['A']);
    expect(['B', 'D'].map((id) => byId('junction', id)!.type)).toEqual(['priority', 'dead_end']);
  });

  test('the lanes of one turn run side by side, all protected', async () => {
    const roadnet = crossroadsWith({ lanes: ['l', 's', 's', 'r'] });
    const { net, notes, program } = await convert(roadnet);
    const straight = connectionsIn(net).filter((pair) => /WC.* CE/.test(pair));
    expect(straight).toEqual(['WC_1 CE_0', 'WC_1 CE_1', 'WC_2 CE_2', 'WC_2 CE_3']);
    expect(program('WC CE')[1]).toBe('30 G');
    expect(notes).toEqual([expect.stringMatching(/left out.*16 in all/)]);
  });

  test('ids that SUMO refuses are changed, and stay apart', async () => {
    const names = { WC: 'a b', CE: 'a_b', C: ':<x>&"', NC: '路é#1', SC: '__proto__' };
    const renamed = (value: unknown) =>
      JSON.stringify(value, (_, one: unknown) =>
        typeof one === 'string' ? (names[one as 'C'] ?? one) : one,
      );
    const flows = ['WC CE', 'NC CS', 'SC CN'].map((route) => flowOf(route));
    const { all, notes } = await convert(renamed(roadnetOf(CROSSROADS)), renamed(flows));
    expect(all('route').map(({ edges }) => edges)).toEqual([
      'a_b.2 a_b',
      'u8defu00e9#1 CS',
      '__proto__ CN',
    ]);
    expect(all('tlLogic')).toMatchObject([{ id: '__x___', type: 'static' }]);
    expect(notes).toEqual([expect.stringContaining('3 in all')]);
  });
});

describe('lights', () => {
  test('greens keep their times, and free right turns always yield', async () => {
    const { program } = await convert(roadnetOf(CROSSROADS));
    expect(program('WC CE', 'NC CS', 'WC CN', 'NC CE', 'WC CS')).toEqual([
      '2 rrrrg',
      '30 Grrrg',
      '3 yrrrg',
      '25 rGrrg',
      '3 ryrrg',
      '20 rrGrg',
      '3 rryrg',
      '15 rrrGg',
      '3 rrryg',
    ]);
  });

  test('a left turn yields to oncoming traffic, and is stopped before it has to', async () => {
    const { program } = await lit('8 W', '20 W E', '6 Wl', '20 N S');
    expect(program('WC CN', 'WC CE', 'EC CW')).toEqual([
      '8 GGr',
      '3 yGr',
      '20 gGG',
      '3 gyy',
      '6 Grr',
      '3 yrr',
      '20 rrr',
      '3 rrr',
    ]);
  });

  test('of two like turns that cross, just one yields', async () => {
    const { program } = await lit('20 Ws Ns', '20 Es');
    expect(program('WC CE', 'NC CS')[0]).toMatch(/^20 (Gg|gG)$/);
  });

  test('empty, timeless and repeated phases make no greens, but a long one of right turns does', async () => {
    const { all, program } = await lit('10 Ws', '5 Ws', '0 Es', '20', '30 r', '2', '9 Ns', '7 Ws');
    expect(program('WC CE', 'WC CS', 'NC CS')).toEqual([
      '22 Grr',
      '3 yrr',
      '17 rrr',
      '30 rGr',
      '3 ryr',
      '9 rrG',
      '3 rry',
    ]);
    expect(all('phase').flatMap(({ minDur }) => minDur ?? [])).toHaveLength(3);
    expect(all('tlLogic')[0]!.offset).toBe('-7');
  });

  test('a faster road has a longer yellow', async () => {
    const roadnet = roadnetOf(CROSSROADS);
    roadnet.roads[0]!.lanes[1]!.maxSpeed = 16.67;
    expect((await convert(roadnet)).program('WC CE').slice(0, 3)).toEqual(['1 r', '30 G', '4 y']);
  });
});

describe('traffic', () => {
  test('flows send their vehicles in order, also at their ends', async () => {
    const endless = { ...flowOf('SC CN', 1), interval: 9.5, endTime: undefined };
    const flows = [
      flowOf('WC CE', 10, 15, 2.5),
      flowOf('NC CS', 4),
      endless,
      flowOf('EC', 0, 5, 9),
    ];
    const { all, vehicles, notes } = await convert(roadnetOf(CROSSROADS), flows, 20);
    expect(all('vehicle').map(({ id, depart }) => `${id} ${depart}`)).toEqual([
      'flow_3_0 0',
      'flow_2_0 1',
      'flow_1_0 4',
      'flow_0_0 10',
      'flow_2_1 10.5',
      'flow_0_1 12.5',
      'flow_0_2 15',
    ]);
    expect(vehicles).toBe(7);
    expect(notes).toEqual(
      [/stop at 20 s/, /single road/].map((note) => expect.stringMatching(note)),
    );
  });

  test('a flow without an end lasts an hour, or as long as the others', async () => {
    const endless = flowOf('WC CE', 0, -1, 100);
    const count = async (...flows: unknown[]) =>
      (await convert(roadnetOf(CROSSROADS), flows)).vehicles;
    expect(await count(endless)).toBe(36);
    expect(await count(endless, flowOf('NC CS', 0, 7200, 7200))).toBe(72 + 2);
  });

  test('each kind of vehicle has a type', async () => {
    const vehicle = { ...CAR, length: 12, maxPosAcc: 1.2, usualNegAcc: 3, headwayTime: 0.5 };
    const flows = [...THROUGH, { ...flowOf('NC CS'), vehicle }, ...THROUGH];
    const { all, notes } = await convert(roadnetOf(CROSSROADS), flows);
    expect(all('vType')).toMatchObject([
      { length: '5', width: '2', minGap: '2.5', maxSpeed: '11.11', tau: '2', sigma: '0' },
      { length: '12', accel: '1.2', decel: '3', emergencyDecel: '4.5', tau: '1' },
    ]);
    expect(all('vehicle').map(({ type }) => type)).toEqual(['type_0', 'type_1', 'type_0']);
    expect(notes).toEqual([expect.stringContaining('headwayTime')]);
  });

  test('a route takes the shortest path through the roads that it names', async () => {
    const flows = ['WA CE', 'WA DC CE', 'WA WA AB', 'WA AW'].map((route) => flowOf(route));
    const { all } = await convert(roadnetOf(DIAMOND), flows);
    expect(all('route').map(({ edges }) => edges)).toEqual([
      'WA AB BC CE',
      'WA AD DC CE',
      'WA AB',
      expect.stringMatching(/^WA (AB BC CD DA|AD DC CB BA) AW$/),
    ]);
  });
});

describe('files', () => {
  const text = JSON.stringify(roadnetOf(CROSSROADS), null, 2);

  test('they read the same however they were saved', async () => {
    const { net } = await convert(text);
    const windows = Buffer.from(`\ufeff${text.replaceAll('\n', '\r\n')}`, 'utf16le');
    expect(String((await convert(gzipSync(windows))).net)).toBe(String(net));
  });

  test.for<[string | Uint8Array, RegExp]>([
    ['{\n  "roads": [1,,]\n}', /roadnet.json, line 2, column 15: the JSON is not valid/],
    ['{"roads": [NaN]}', /line 1, column 11: the JSON is not valid here or just after/],
    [`${text}\n{}`, /line \d{3,}, column 1: the JSON is not valid/],
    [text.slice(0, 500), /line \d+, column \d+: the JSON ends too early/],
    ['['.repeat(1e5), /column 65: this nests deeper than 64/],
    [gzipSync(text).subarray(0, 50), /roadnet.json: this cannot be unpacked/],
    [JSON.stringify(THROUGH), /Name the road network first/],
    ['{"roads": []}', /roadnet.json, intersections: expected array, but found nothing/],
  ])('a broken file is refused with the place: %$', async ([content, message]) => {
    await expect(convert(content)).rejects.toThrow(message);
  });

  const LINK = 'intersections[0].roadLinks[1]';
  const PHASES = 'intersections[0].trafficLight.lightphases';

  test.for<[string, unknown, string]>([
    ['roads[1].lanes[2].maxSpeed', '11', '(in "CW"): expected number, but found "11"'],
    ['roads[1].lanes', [], '(in "CW"): expected array to have >=1 items, but found []'],
    ['roads[1].id', 'WC', '(in "WC"): this id is used twice'],
    ['roads[1].endIntersection', 'X', '(in "CW"): the road network has no intersection "X"'],
    ['intersections[2].point', undefined, '(in "E"): expected object, but found nothing'],
    [`${LINK}.type`, 'left', '(in "C"): expected one of "go_straight"|'],
    [`${LINK}.startRoad`, 'CW', '(in "C"): "CW" does not end here'],
    [`${LINK}.laneLinks[0].endLaneIndex`, 3, '(in "C"): "CN" has no lane 3. Give one from 0 to 2.'],
    [`${PHASES}[1].availableRoadLinks[0]`, 12, '(in "C"): there is no road link 12'],
    [PHASES, [], '(in "C"): no phase has a time above 0'],
  ])('a fault at %s is refused', async ([path, value, message]) => {
    const roadnet = set(roadnetOf(CROSSROADS), path, value);
    await expect(convert(roadnet)).rejects.toThrow(`roadnet.json, ${path} ${message}`);
  });

  test.for<[object, string]>([
    [flowOf('WC nowhere'), 'flow.json, [1].route[1] (in "flow_1"): the road network has no road'],
    [flowOf('WC CE NC'), '[1].route[2] (in "flow_1"): no turns lead from "CE", which ends at a'],
    [flowOf('WC CE', 9, 8), '[1].endTime (in "flow_1"): 8 is before the startTime of 9'],
    [flowOf('WC CE', 0, 9, 0), '[1].interval (in "flow_1"): expected number to be >0'],
    [flowOf('WC CE', 0, 9, 1e-9), 'the limit is 500000'],
    [flowOf('WC CE', 60, -1), 'Give a --duration beyond that'],
  ])('a flow that would lose vehicles is refused: %$', async ([flow, message]) => {
    await expect(convert(text, [...THROUGH, flow], 60)).rejects.toThrow(message);
  });

  test('routes that would not fit into a scenario file are refused', async () => {
    const circling = flowOf(`WA ${'AB CD '.repeat(100)}CE`, 0, 400_000);
    await expect(convert(roadnetOf(DIAMOND), [circling])).rejects.toThrow('limit is 400.0 MiB');
  });

  test('a network without a signal is refused', async () => {
    await expect(lit('30 *')).rejects.toMatchObject({ code: 'no-signals' });
  });
});
