import { expect, test } from 'vitest';
import { builtNetwork } from '../../../../testing/fixtures.ts';
import { lanesFor, readCityNetwork } from './city-network.ts';

test('a way is driven from the lanes that lead along it, and that its vehicle may use', () => {
  const nodes = `<node id="a" x="0" y="0"/><node id="b" x="100" y="0"/><node id="c" x="200" y="0"/>
    <node id="ahead" x="300" y="0"/><node id="left" x="200" y="100"/>`;
  const road = (id: string, from: string, to: string) =>
    `<edge id="${id}" from="${from}" to="${to}" numLanes="3" disallow="bicycle"><lane index="0" allow="bicycle"/></edge>`;
  const edges = [road('ab', 'a', 'b'), road('bc', 'b', 'c'), road('on', 'c', 'ahead')];
  const text = builtNetwork(
    nodes,
    `${edges.join('')}<edge id="turn" from="c" to="left" allow="passenger"/>`,
  );
  const network = readCityNetwork({ option: 'net-file', path: 'net', bytes: Buffer.from(text) });
  const way = (last: string) => ['ab', 'bc', last].map((id) => network.roads.get(id)!);

  expect(lanesFor(network, way('on'), 'passenger')).toEqual([1, 2]);
  expect(lanesFor(network, way('on'), 'bicycle')).toEqual([0]);
  expect(lanesFor(network, way('turn'), 'passenger')).toEqual([2]);
});
