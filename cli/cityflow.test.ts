import { execFileSync } from 'node:child_process';
import { mkdirSync, renameSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { packagePath } from '../src/base/paths.ts';
import { cityFlowFiles, CROSSROADS, flowOf, roadnetOf } from '../testing/cityflow.ts';
import { launch, refusal, runJson } from '../testing/cli.ts';
import { temporaryFolder } from '../testing/fixtures.ts';
import { blocksOf, commandsOf } from '../testing/manual.ts';

const GUIDE = 'docs/guides/scenarios.md';
const SAFE_AND_DONE = { vehicles: 108, unfinished: 0, unsafe: [], locks: [], teleports: 0 };

/** Nine vehicles on each of the twelve turns. */
const FLOWS = [...'WENS'].flatMap((from, start) =>
  [...'WENS'.replace(from, '')].map((to) => flowOf(`${from}C C${to}`, start, 170, 20)),
);

test("the guide's commands and code run", async () => {
  const cwd = temporaryFolder();
  const [create, evaluate] = commandsOf(GUIDE).filter((args) => args.includes('hangzhou'));
  const [roadnet, flow] = cityFlowFiles(roadnetOf(CROSSROADS), FLOWS);
  renameSync(roadnet, join(cwd, create!.at(-2)!));
  renameSync(flow, join(cwd, create!.at(-1)!));
  const { stdout } = await launch(create!, { cwd }).done;
  expect(stdout).toMatch(/hangzhou +1 +8 +108\n[^]*do not compare/);
  const runs = await runJson([...evaluate!, '--workers', '1'], { cwd });
  expect(runs).toMatchObject([SAFE_AND_DONE, SAFE_AND_DONE, SAFE_AND_DONE]);
  expect(runs[1].delay).toBeLessThan(runs[0].delay);

  mkdirSync(join(cwd, 'node_modules'));
  symlinkSync(packagePath(), join(cwd, 'node_modules', 'greenfork'));
  const args = ['--input-type=module', '--eval', blocksOf(GUIDE, 'ts')[0]!];
  const printed = execFileSync(process.execPath, args, { cwd, encoding: 'utf8', timeout: 200_000 });
  expect(printed).toBe('1 signals, 108 vehicles\n');
});

test('an awkward light has the right greens, and is safe under both rule sets', async () => {
  const cwd = temporaryFolder();
  const phases = { C: ['4 W r', '15 W E r', '3 r', '2', '12 r', '20 N S r', '6 Nl Sl r', '5 r'] };
  const roadnet = roadnetOf({ ...CROSSROADS, lanes: ['ls', 'sr'], width: 0, phases });
  await runJson(['scenario', 'create', 'odd', '--cityflow', ...cityFlowFiles(roadnet, FLOWS)], {
    cwd,
  });
  const [{ signals }] = await runJson(['scenario', 'inspect', 'odd'], { cwd });
  expect(signals[0].greens).toMatchObject([4, 15, 12, 20, 6].map((duration) => ({ duration })));
  for (const rules of ['cycle', 'free']) {
    const line = `evaluate odd --policy fixed actuated random --seeds 1 --workers 1 --rules ${rules}`;
    const runs = await runJson(line.split(' '), { cwd });
    expect(runs).toMatchObject([SAFE_AND_DONE, SAFE_AND_DONE, SAFE_AND_DONE]);
  }
});

test('flags that do not fit are refused', async () => {
  const create = (flags: string) => refusal(`scenario create out --cityflow ${flags}`.split(' '));
  expect(await create('a.json')).toContain('--cityflow must be two files');
  expect(await create('a.json b.json --load 0.5')).toContain('Leave out --load');
});
