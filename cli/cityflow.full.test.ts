import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { gunzipSync } from 'node:zlib';
import { expect, test } from 'vitest';
import { parseXml } from '../src/sumo/scenario/xml.ts';
import { connectionsIn, type flowOf, laneLinksIn } from '../testing/cityflow.ts';
import { runJson } from '../testing/cli.ts';
import { realScenario, temporaryFolder } from '../testing/fixtures.ts';

test('Hangzhou keeps its turns, its eight greens and all its vehicles', async (context) => {
  const folder = realScenario('hangzhou', context);
  const files = ['roadnet_4_4', 'anon_4_4_hangzhou_real'].map((name) =>
    join(folder, `${name}.json.gz`),
  );
  const [roadnet, flows] = files.map((file) => JSON.parse(String(gunzipSync(readFileSync(file)))));
  const cwd = temporaryFolder();
  expect(await runJson(['scenario', 'create', 'hz', '--cityflow', ...files], { cwd })).toEqual([
    { name: 'hz', path: 'hz', signals: 16, roads: 80, vehicles: 2983, notes: [] },
  ]);

  const network = readFileSync(join(cwd, 'hz', 'hz.net.xml'));
  expect(connectionsIn(network)).toEqual(laneLinksIn(roadnet));
  const turns = parseXml(network, ({ attributes }) => attributes.tl !== undefined).children.map(
    ({ attributes: { fromLane, dir } }) => `${fromLane} ${dir}`,
  );
  expect(new Set(turns)).toEqual(new Set(['0 r', '1 s', '2 l']));

  const trips = parseXml(readFileSync(join(cwd, 'hz', 'hz.rou.xml')), ['vehicle']).children.map(
    ({ attributes, children }) => `${attributes.depart} ${children[0]!.attributes.edges}`,
  );
  const asked = (flows as ReturnType<typeof flowOf>[]).map(
    ({ startTime, route }) => `${startTime} ${route.join(' ')}`,
  );
  expect(trips.sort()).toEqual(asked.sort());

  const [{ signals }] = await runJson(['scenario', 'inspect', 'hz'], { cwd });
  for (const { greens } of signals) {
    expect(greens).toHaveLength(8);
    // Two turns of three lane links are protected, and the four right turns yield.
    for (const { state } of greens) expect([...state].sort().join('')).toMatch(/^G{6}g{12}r{18}$/);
  }
  const evaluate = 'evaluate hz --policy max-pressure --rules free --seeds 1000';
  expect(await runJson(evaluate.split(' '), { cwd })).toMatchObject([
    { throughput: 2983, unfinished: 0, unsafe: [], locks: [], teleports: 0 },
  ]);
});
