import { existsSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { beforeAll, expect, test } from 'vitest';
import type { EdgeRun } from '../library/edge/evaluate.ts';
import { openEdgeEnvironment, openVersion } from '../library/index.ts';
import { mean } from '../src/base/collections.ts';
import { launch, refusal, runJson, until } from '../testing/cli.ts';
import { temporaryFolder } from '../testing/fixtures.ts';

const cwd = temporaryFolder();
const store = join(cwd, 'greenfork-store');
const json = (...args: string[]) => runJson(args, { cwd });
const rowsOf = async (dataset: string, sql: string) =>
  (await openVersion(dataset, { store })).query(sql);

const PARAMETERS = { vehicles: 20, edges: 5, slots: 20, roadMetres: 140 };
const SITE = ['--parameters', 'site.json'];
const GENERATE = ['edge', 'generate', ...SITE, '--episodes', '12', '--dataset'];

beforeAll(async () => {
  writeFileSync(
    join(cwd, 'site.json'),
    Buffer.from(`\uFEFF${JSON.stringify(PARAMETERS)}\r\n`, 'utf16le'),
  );
  expect(await json(...GENERATE, 'first')).toEqual({
    dataset: 'first',
    version: 0,
    rows: 12 * 20 * 8,
    episodesRun: 12,
  });
});

test("a stored episode's actions give its transitions again, in the library", async () => {
  const [{ id, seed, parameters }] = (await rowsOf(
    'first',
    'FROM episodes ORDER BY id LIMIT 1',
  )) as never[];
  const transitions = await rowsOf(
    'first',
    `FROM transitions WHERE episode_id = '${id}' ORDER BY slot`,
  );
  expect(transitions).toHaveLength(20);
  const environment = await openEdgeEnvironment(JSON.parse(parameters));
  let { observations } = await environment.reset([seed]);
  for (const row of transitions as Record<string, never>[]) {
    expect(Float32Array.from(row.observation!)).toEqual(observations[0]);
    const step = await environment.step({
      offloading: [row.offloading!],
      allocation: [row.allocation!],
    });
    observations = step.observations;
    expect([row.reward, row.done, Float32Array.from(row.next_observation!)]).toEqual([
      step.rewards[0],
      step.done,
      observations[0],
    ]);
  }
  await json('dataset', 'validate', 'first');
});

test('a stopped run resumes, and batches change no row', async () => {
  const args = [...GENERATE, 'again', '--parallel-episodes', '1'];
  const { pid, done } = launch(args, { cwd });
  await until(
    () => existsSync(join(store, 'log', 'again', 'topic.json')),
    'an episode is being sent',
  );
  process.kill(-pid, 'SIGINT');
  expect((await done).status).toBe(130);
  expect(await json(...args)).toMatchObject({ rows: 12 * 20 * 8 });
  const sql = 'SELECT md5(string_agg(offloads::VARCHAR ORDER BY id)) AS hash FROM offloads';
  expect(await rowsOf('again', sql)).toEqual(await rowsOf('first', sql));
  expect(await json(...args)).toMatchObject({ version: 0, episodesRun: 0 });
});

test('a trained policy closes half of the gap on an unseen site, and admits as much as greedy', async () => {
  await json('edge', 'train', 'first@0', '--out', 'model');
  const evaluate = [
    ...`edge evaluate --site 1 --seeds 101-102 --policy model local`.split(' '),
    ...SITE,
  ];
  const runs: EdgeRun[] = await json(...evaluate);
  const meanOf = (name: string, of: (run: EdgeRun) => number) =>
    mean(runs.filter(({ policy }) => policy.endsWith(name)).map(of));
  const width = meanOf('model', ({ gap }) => gap!.lookAhead.reward - gap!.greedy.reward);
  for (const { reward, gap } of runs)
    expect(gap!.share).toBeCloseTo((reward - gap!.greedy.reward) / width, 9);
  expect(meanOf('model', ({ gap }) => gap!.share!)).toBeGreaterThan(0.5);
  // Refusing tasks costs nothing, and must not be how it wins.
  expect(meanOf('model', (run) => run.admitted - run.gap!.greedy.admitted)).toBeGreaterThanOrEqual(
    0,
  );
  const { stdout } = await launch(evaluate, { cwd }).done;
  expect(stdout).toMatch(/^greedy .* 0% .*\nlook-ahead .* 100% /m);
  expect(stdout).toMatch(/admit fewer tasks than greedy.*: local\.$/m);
  expect(await json(...evaluate)).toEqual(runs);
  expect((await openVersion('_edge', { store })).version).toBe(0);
});

test('vehicles come from a SUMO scenario, and tensors agree with the loops there', async () => {
  const args = [
    'edge',
    'evaluate',
    'corridor',
    '--vehicles',
    '15',
    '--slots',
    '10',
    '--warmup',
    '120',
    '--policy',
    'random',
    '--seeds',
    '1',
    '--look-ahead',
    '0',
  ];
  const [[loops], [tensors]] = await Promise.all(
    ['loops', 'wasm'].map((device) => json(...args, '--device', device, '--store', device)),
  );
  expect(loops.gap).toBeNull();
  expect(loops.admitted).toBeGreaterThan(0.3);
  expect(tensors.reward).toBeCloseTo(loops.reward, 4);
  expect(tensors.reward).not.toBe(loops.reward);
});

test('what does not fit is refused by name', async () => {
  writeFileSync(join(cwd, 'bad.json'), '{"pathLoss": -3}');
  const cases: [string[], RegExp][] = [
    [['edge', 'evaluate', '--parameters', 'bad.json'], /pathLoss: Too small/],
    [['edge', 'evaluate', '--policy', 'nearest'], /no policy or model named nearest/],
    [
      [...'edge evaluate --policy look-ahead --look-ahead 0'.split(' '), ...SITE],
      /Drop one of the two/,
    ],
    [['edge', 'train', '_edge', '--out', 'other'], /_edge holds no offloads/],
    [
      [
        'edge',
        'generate',
        '--vehicles',
        '12',
        '--slots',
        '2000',
        '--rows-per-slot',
        '1000',
        '--dataset',
        'big',
      ],
      /^error: An episode would make about/,
    ],
    [['train', 'first', '--out', 'other'], /first holds no decisions/],
    [['evaluate', 'junction', '--policy', 'model'], /model does not control signals/],
  ];
  for (const [args, message] of cases) expect(await refusal(args, { cwd })).toMatch(message);
});
