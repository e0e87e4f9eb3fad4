import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { gzipSync } from 'node:zlib';
import { sum } from 'es-toolkit';
import { expect, test } from 'vitest';
import { fileWith, temporaryFolder } from '../../../../testing/fixtures.ts';
import { town } from '../../../../testing/osm.ts';
import { parseXml } from '../../scenario/xml.ts';
import { findTools } from '../tools.ts';
import { createFromOsm, type OsmRecipe } from './create.ts';
import { fitRoutes, geh } from './fit.ts';

const osm = fileWith('town.osm', town());

async function create(recipe: Partial<OsmRecipe>, parent = temporaryFolder()) {
  const created = await createFromOsm(
    join(parent, 'town'),
    { osm, seed: 1, ...recipe },
    () => undefined,
  );
  const read = (name: string) => readFileSync(join(created.path, name), 'utf8');
  return {
    ...created,
    network: read('town.net.xml'),
    routes: read('town.rou.xml'),
    notice: read('NOTICE'),
  };
}

test('an extract becomes its connected motor roads, with more traffic on the main one', async () => {
  const { signals, vehicles, network, routes, notice } = await create({});
  expect(signals).toBe(2);
  expect(network).not.toMatch(/<edge id="-?[45]0"/);
  expect(notice).toMatch(/OpenStreetMap contributors.*ODbL/);
  const from = (edge: string) => routes.split(`edges="${edge} `).length;
  expect(from('10')).toBeGreaterThan(3 * from('30'));

  const again = await create({ osm: fileWith('my town, ü.osm.gz', gzipSync(town())) });
  expect([again.network, again.routes]).toEqual([network, routes]);
  expect((await create({ load: 0.25 })).vehicles / vehicles).toBeCloseTo(0.5, 1);
});

test("counted edges and turns carry their counts, also by SUMO's own edge data", async () => {
  const rows = [
    '10,,E,07:00,07:30,300',
    '10,,E,07:30,08:00,150',
    '11,,,07:00,08:00,700',
    '20,11,,07:00,08:00,90',
    '31,,south,07:00,08:00,0',
  ];
  const counts = fileWith('counts.csv', ['way,to,direction,begin,end,count', ...rows].join('\n'));
  const created = await create({ counts });
  expect(created.counts.map(({ places }) => places.join(' ')).sort()).toEqual([
    '-11 11',
    '-31',
    '10',
    '10',
    '20,11',
  ]);
  for (const { fittedGeh, simulatedGeh } of created.counts) {
    expect(fittedGeh).toBeLessThan(0.5);
    expect(simulatedGeh).toBeLessThan(2);
  }
  const data = await (
    await findTools()
  )({
    tool: 'sumo',
    inputs: { 'net-file': created.network, 'route-files': created.routes },
    output: 'edgedata-output',
    options: ['--end', '28800', '--no-step-log'],
  });
  const edges = parseXml(Buffer.from(data)).children[0]!.children.map(
    ({ attributes }) => attributes,
  );
  const carried = (id: string) =>
    sum(edges.filter((edge) => edge.id === id).map((edge) => +edge.left! + +edge.arrived!));
  expect(geh(carried('10'), 450)).toBeLessThan(1);
  expect(geh(carried('11') + carried('-11'), 700)).toBeLessThan(1.5);
  expect(carried('-31')).toBe(0);
});

test('a count that the signal cannot pass is fitted, and shown to fail in simulation', async () => {
  const { counts } = await create({
    counts: fileWith('c.csv', 'edge,count\n30,2000'),
    duration: 600,
  });
  expect(counts[0]!.fittedGeh).toBeLessThan(0.5);
  expect(counts[0]!.simulatedGeh).toBeGreaterThan(10);
});

test('counts that contradict each other share the error', () => {
  const targets = [
    { routes: [0, 1], vehicles: 100 },
    { routes: [0, 1], vehicles: 140 },
  ];
  expect(fitRoutes([30, 10, 7], targets)).toEqual([90, 30, 7]);
});

test.each([
  [
    'no signals',
    town({ signals: false }),
    /no junction with traffic signals.*highway=traffic_signals/,
  ],
  ['only footpaths', town({ roads: false }), /no roads for cars/],
  ['nothing', '<osm/>', /no roads for cars/],
  ['a cut-off download', town().slice(0, 900), /cannot be read/],
  ['a web page', '<html/>', /holds <html>, not <osm>/],
  ['PBF', '\0\0\0\r\n\tOSMHeader', /PBF.*osmium cat/],
])('a file with %s is refused, and leaves nothing', async (_, content, message) => {
  const parent = temporaryFolder();
  await expect(create({ osm: fileWith('a.osm', content) }, parent)).rejects.toThrow(message);
  expect(readdirSync(parent)).toEqual([]);
});
