import { join } from 'node:path';
import { expect, test } from 'vitest';
import { scenarioWith } from '../../../testing/fixtures.ts';
import { toolchain } from '../../../testing/simulations.ts';
import { readScenario, withOptions } from '../scenario/scenario.ts';
import { traceVehicles } from './traces.ts';

const ROUTES = '<routes><trip id="car" from="from_west" to="to_east" depart="0"/></routes>';

test("a trace has every vehicle and second, whatever the scenario's own FCD options", async () => {
  const { sumo } = toolchain;
  const plain = await readScenario(sumo, join(scenarioWith({ 'a.rou.xml': ROUTES }), 'a.sumocfg'));
  const sparse = withOptions(plain, {
    'device.fcd.period': 5,
    'device.fcd.begin': 100,
    'device.fcd.probability': 0,
  });
  const traces = await traceVehicles(sumo, sparse, { begin: 2, end: 5 }, 1);
  expect(traces.map(({ seconds }) => seconds)).toEqual([[0, 1, 2, 3]]);
});
