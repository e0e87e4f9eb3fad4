import { cpSync, existsSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { sha256 } from '../src/base/hash.ts';
import { launch, refusal, runJson } from '../testing/cli.ts';
import { bundledFile, scenarioWith, temporaryFolder } from '../testing/fixtures.ts';

const cwd = temporaryFolder();
const json = (...args: string[]) => runJson(args, { cwd });
const sql = (query: string, dataset = 'first') => json('sql', query, '--dataset', dataset);
const TRAIN = ['train', 'first@0', '--out', 'model', '--steps', '20', '--batch-size', '8'];
const SHORT = ['--warmup', '60', '--duration', '90'];

const first = await json(
  'generate',
  'junction',
  'corridor',
  '--dataset',
  'first',
  '--episodes',
  '2',
  '--workers',
  '2',
  ...SHORT,
);
const trained = await json(...TRAIN);

describe('generate', () => {
  test('the same seed gives the same rows, whatever --workers is', async () => {
    await json(
      'generate',
      'corridor',
      'junction',
      '--dataset',
      'alone',
      '--episodes',
      '2',
      '--workers',
      '1',
      ...SHORT,
    );
    expect(first.rows).toBeGreaterThan(60);
    for (const table of ['decisions', 'episodes'])
      expect(await sql(`FROM ${table}`, 'alone')).toEqual(await sql(`FROM ${table}`));
  });

  test('a repeat adds nothing; another seed adds a version and leaves the old one', async () => {
    const again = ['generate', 'junction', '--dataset', 'first', '--episodes', '2', ...SHORT];
    expect(await json(...again)).toMatchObject({ version: 0, rows: first.rows, episodesRun: 0 });
    const grown = await json(...again, '--seed', '101', '--policy', 'random');
    expect(grown.version).toBe(1);
    expect(await sql('SELECT count(*) AS n FROM decisions', 'first@0')).toEqual([
      { n: first.rows },
    ]);
    expect(
      await sql(
        'SELECT count(*) AS n, min(seed) >= 1100 AS unreserved, min(sim_time) >= 60 AS warm FROM decisions',
      ),
    ).toEqual([{ n: grown.rows, unreserved: true, warm: true }]);
    expect(await json('dataset', 'log', 'first')).toMatchObject([
      { version: 0, rows: first.rows },
      { version: 1, rows: grown.rows },
    ]);
    expect(await json('dataset', 'list')).toContainEqual({
      dataset: 'first',
      version: 1,
      rows: grown.rows,
    });
  });

  test('--no-materialize leaves the rows to materialize', async () => {
    const args = [
      'generate',
      'junction',
      '--dataset',
      'later',
      '--episodes',
      '1',
      '--no-materialize',
      ...SHORT,
    ];
    expect(await json(...args)).toMatchObject({ version: null, rows: 0, episodesRun: 1 });
    expect(await json(...args)).toMatchObject({ episodesRun: 0 });
    expect(await refusal(['train', 'later', '--out', 'x'], { cwd })).toMatch(
      /later is empty.*greenfork materialize/,
    );
    expect((await json('materialize', '--dataset', 'later'))[0].rows).toBeGreaterThan(5);
  });

  test("a model can drive, and the store keeps its files and the scenario's", async () => {
    await json(
      'generate',
      'junction',
      '--dataset',
      'driven',
      '--episodes',
      '1',
      '--policy',
      'model',
      '--continuation',
      'greedy',
      ...SHORT,
    );
    const [{ policy, continuation, manifest }] = await sql('FROM episodes', 'driven');
    const blob = (hash: string) => readFileSync(join(cwd, 'greenfork-store', 'blobs', hash));
    expect(continuation).toBe('greedy');
    expect(
      JSON.parse(blob(policy.replace('model:', '')).toString()).files['model.safetensors'],
    ).toBe(sha256(readFileSync(join(cwd, 'model', 'model.safetensors'))));
    expect(blob(manifest.files[1].hash).toString()).toBe(bundledFile('junction.rou.xml'));
  });
});

test('dataset stats agree with the rows', async () => {
  const stats = await json('dataset', 'stats', 'first@0');
  const rows: { gap: number }[] = await sql(
    'SELECT delay_switch - delay_extend AS gap FROM decisions',
    'first@0',
  );
  expect(stats).toMatchObject({
    rows: first.rows,
    episodes: 4,
    signals: 4,
    failures: 0,
    scenarios: [{ scenario: 'corridor' }, { scenario: 'junction' }],
  });
  expect(stats.extendBetter).toBeCloseTo(rows.filter(({ gap }) => gap > 0).length / rows.length);
});

describe('a trained model', () => {
  test('records where it came from, and its metrics can be queried', async () => {
    expect(trained).toMatchObject({
      dataset: 'first',
      version: 0,
      validation: { strictFormatRate: 1, heldOut: true },
    });
    expect(JSON.parse(readFileSync(join(cwd, 'model', 'greenfork.json'), 'utf8'))).toMatchObject({
      format: 1,
      dataset: 'first',
      version: 0,
      seed: 0,
      configuration: { steps: 20, groupSize: 4 },
      task: { reward: 'delay' },
    });
    const steps = await sql(
      `SELECT step FROM metrics WHERE name = 'reward' AND run_id = '${trained.runId}' ORDER BY step`,
      '_training',
    );
    expect(steps).toEqual([{ step: 10 }, { step: 20 }]);
  });

  test('is trained again, bit for bit, from a copy of the store on a machine without SUMO', async () => {
    const elsewhere = temporaryFolder();
    cpSync(
      join(cwd, 'greenfork-store', 'datasets', 'first'),
      join(elsewhere, 'moved', 'datasets', 'first'),
      { recursive: true },
    );
    const env = { PATH: '', SUMO_HOME: '', GREENFORK_CACHE: temporaryFolder() };
    await runJson([...TRAIN, '--store', 'moved'], { cwd: elsewhere, env });
    const [there, here] = [elsewhere, cwd].map((folder) =>
      sha256(readFileSync(join(folder, 'model', 'model.safetensors'))),
    );
    expect(there).toBe(here);
  });

  test('answers a state, however it is given', async () => {
    const [{ prompt }] = await sql('SELECT prompt FROM decisions LIMIT 1');
    const answer = await json('predict', 'model', prompt);
    expect(answer).toEqual({
      action: answer.action,
      answer: `{"extend": "${answer.action === 'extend' ? 'yes' : 'no'}"}`,
      format: 'strict',
      scores: { extend: expect.any(Number), switch: expect.any(Number) },
    });
    expect(answer.scores[answer.action]).toBe(Math.max(answer.scores.extend, answer.scores.switch));
    const reordered = JSON.stringify(
      Object.fromEntries(Object.entries(JSON.parse(prompt)).reverse()),
      null,
      2,
    );
    writeFileSync(join(cwd, 'state.json'), Buffer.from(`\ufeff${reordered}`, 'utf16le'));
    expect(await json('predict', 'model', 'state.json')).toEqual(answer);
    expect(await runJson(['predict', 'model'], { cwd, input: prompt })).toEqual(answer);
  });

  test('is evaluated beside the baselines', async () => {
    const runs = await json(
      'evaluate',
      scenarioWith(),
      '--policy',
      'fixed',
      'model',
      '--policy',
      'greedy',
      '--seeds',
      '101,102',
    );
    expect(runs.map(({ policy, seed }: never) => `${policy} ${seed}`)).toEqual([
      'fixed 101',
      'fixed 102',
      'model 101',
      'model 102',
      'greedy 101',
      'greedy 102',
    ]);
    expect(runs[2].answers).toEqual({ strict: runs[2].decisions, partial: 0, invalid: 0 });
    expect(runs[4].delay).toBeLessThan(runs[0].delay);
  });

  test('that was barely trained has its invalid answers shown', async () => {
    await json('train', 'first', '--out', 'babbler', '--stage', 'sft', '--sft-steps', '1');
    const { stdout } = await launch(
      ['evaluate', scenarioWith(), '--policy', 'babbler', '--seeds', '101'],
      { cwd },
    ).done;
    expect(stdout).toMatch(/babbler .* 0\.0% +\d+\n[^]*After an invalid answer/);
  });
});

test('a configuration file gives values, and the command line overrides them', async () => {
  const config = {
    store: 'configured',
    generate: { dataset: 'c', episodes: 3, duration: 20, warmup: 30, horizons: [15] },
  };
  writeFileSync(join(cwd, 'c.json'), `\ufeff${JSON.stringify(config)}\r\n`);
  await json('generate', 'junction', '--config', 'c.json', '--episodes', '1');
  expect(
    await json(
      'sql',
      'SELECT horizons, duration FROM episodes',
      '--dataset',
      'c',
      '--config',
      'c.json',
    ),
  ).toEqual([{ horizons: [5, 15], duration: 20 }]);
  expect(existsSync(join(cwd, 'configured', 'datasets', 'c'))).toBe(true);
});

test('demo ends with the table and commands that work', async () => {
  const args = [
    'demo',
    scenarioWith(),
    '--episodes',
    '2',
    '--duration',
    '60',
    '--steps',
    '10',
    '--seeds',
    '101',
  ];
  const { status, stdout, stderr } = await launch(args, { cwd }).done;
  expect(status, stderr).toBe(0);
  expect(stdout).toMatch(
    /fixed +[\d.]+ [^]*random[^]*greedy[^]*teacher[^]*model after SFT.*100\.0%[^]*model after GRPO.*100\.0%/,
  );
  const suggested = [...stdout.matchAll(/npx greenfork (.*)/g)].map(([, line]) =>
    line!.match(/'[^']*'|\S+/g)!.map((word) => word.replaceAll("'", '')),
  );
  expect(suggested).toHaveLength(5);
  expect(suggested[0]).toEqual(['dashboard']);
  for (const command of suggested.slice(1)) await json(...command);
});
