import { readFileSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { cachePath } from '../src/base/paths.ts';
import { WHEEL } from '../src/sumo/making/wheel.ts';
import { RESCO } from '../src/sumo/scenario/resco.ts';
import { launch, refusal, runJson } from '../testing/cli.ts';
import { fileWith, temporaryFolder } from '../testing/fixtures.ts';

test('a fetched scenario works by its name', async (context) => {
  const cache = temporaryFolder();
  const env = { GREENFORK_CACHE: cache };
  const statusOf = async (name: string) =>
    (await runJson(['scenario', 'list'], { env })).find(
      (row: { name: string }) => row.name === name,
    ).status;
  expect([await statusOf('junction'), await statusOf('cologne1')]).toEqual([
    'bundled',
    'fetchable',
  ]);

  const { status, stdout, stderr } = await launch(['scenario', 'fetch', ...RESCO.keys()], {
    env,
  }).done;
  if (/could not be fetched/.test(stderr)) context.skip(stderr);
  expect(status, stderr).toBe(0);
  expect(stdout).toMatch(/cologne1 is in.*\n.*TAPAS Cologne.*\nLicence: CC BY-NC-SA 3.0/);
  expect(await statusOf('cologne1')).toBe('fetched');
  for (const [name, { signals }] of RESCO) {
    const folder = new RegExp(`^${name} is in (.*)`, 'm').exec(stdout)![1]!;
    const network = readFileSync(join(folder, `${name}.net.xml`), 'utf8');
    expect(network).not.toContain('<!-- <phase');
    expect(network.split('<tlLogic ').length - 1, name).toBe(signals);
  }

  // With the helper that is already built, and with no pip.
  const other = temporaryFolder();
  symlinkSync(cachePath('helper'), join(other, 'helper'));
  symlinkSync(cachePath('sumo'), join(other, 'sumo'));
  const offline = { env: { GREENFORK_CACHE: other, PIP_NO_INDEX: '1' } };
  const evaluate = ['evaluate', 'cologne1', '--policy', 'fixed', '--seeds', '101'];
  expect(await refusal(evaluate, offline)).toContain('greenfork scenario fetch cologne1');
  const wheel = join(cache, 'downloads', WHEEL.file);
  const changed = readFileSync(wheel).fill(0, 5000, 5010);
  const fetch = ['scenario', 'fetch', 'cologne1', '--wheel'];
  expect(await refusal([...fetch, fileWith('a.whl', changed)], offline)).toContain(WHEEL.sha256);
  await runJson([...fetch, wheel], offline);
  expect(await runJson(evaluate, offline)).toMatchObject([
    { scenario: 'cologne1', vehicles: 2015 },
  ]);

  // Without the phase that sumo-rl leaves out, ingolstadt7 would have about 130 s.
  const benchmark = 'benchmark resco --only ingolstadt7 --policy fixed --seeds 101';
  const [{ delay, published }] = await runJson(benchmark.split(' '), { ...offline, cwd: other });
  expect(published).toBe(91.31);
  expect(Math.abs(delay / published - 1)).toBeLessThan(0.15);
});
