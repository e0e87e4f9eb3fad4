import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { launch, runJson } from '../testing/cli.ts';
import {
  junctionProgram,
  scenarioAdding,
  scenarioWith,
  temporaryFolder,
} from '../testing/fixtures.ts';

const inspect = (...args: string[]) => launch(['scenario', 'inspect', ...args]).done;

test('inspect shows greens, limits and their sources, and why a signal is skipped', async () => {
  const ramp = scenarioAdding(junctionProgram(['GGG 9', 'yyy 3', 'rrr 9']));
  const { status, stdout } = await inspect('junction', ramp, '--green-limits', 'centre:1=8..');
  expect(status).toBe(0);
  expect(stdout).toContain('from 0 s to 3600 s, in steps of 1 s');
  expect(stdout).toMatch(/1 +green +rrrrrrGrrrrrrG +12 s +8 s \(user\) +90 s \(default\)/);
  expect(stdout).toMatch(/clearance +rrrrrryrrrrrry +3 s/);
  expect(stdout).toMatch(/program odd \(static\), 14 links\n +Skipped: .*fewer than two greens/);
});

test('inspect takes a bare network, and its flags from a file', async () => {
  const folder = scenarioWith({ 'a.sumocfg': undefined });
  const config = join(temporaryFolder(), 'flags.json');
  const flags = { scale: 2, signals: 'centre', greenLimits: ['10..60', 'c*:0=..20'] };
  writeFileSync(config, JSON.stringify({ 'scenario inspect': flags }));
  const [found] = await runJson(['scenario', 'inspect', folder, '--config', config]);
  expect(found).toMatchObject({
    scenario: 'a',
    demand: { trips: 0, flows: 0, scale: 2, departures: null },
    obstacle: expect.stringContaining('no traffic'),
  });
  expect(found.signals[0].links[0]).toEqual({ index: 0, from: 'from_north_0', to: 'to_west_0' });
  expect(found.signals[0].greens.map(({ max }: { max: number }) => max)).toEqual([20, 60, 60, 60]);
});

test.for([
  ['--signals center', /names center, and there is no such signal\. Choose from centre\./],
  ['--signals centre --green-limits 9..9', /names centre, which is left to SUMO/],
  ['--green-limits x*=5..', /names x\*, and there is no such signal/],
  ['--green-limits centre:4=5..', /phase 4, and the greens are numbered from 0 to 3/],
  ['--green-limits 10-60', /--green-limits must be one or more of/],
] as const)('%s is refused', async ([flags, message]) => {
  const { status, stderr } = await inspect('junction', ...flags.split(' '));
  expect([status, stderr]).toEqual([1, expect.stringMatching(message)]);
});

test('evaluate takes the same flags', async () => {
  const flags = '--policy greedy --seeds 101 --scale 0.1 --green-limits 80..90'.split(' ');
  const [run] = await runJson(['evaluate', scenarioWith(), ...flags]);
  expect(run.vehicles).toBeLessThan(60);
  expect(run.decisions).toBeLessThan(15);
});
