import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { beforeAll, expect, test } from 'vitest';
import { sha256 } from '../src/base/hash.ts';
import { loadModelPolicy, rebuildModelPolicy } from '../src/signals/models/model-policy.ts';
import { surveyRows } from '../src/signals/models/row-survey.ts';
import { VIEWS } from '../src/signals/control/prompt.ts';
import { literal, withDatabase } from '../src/store/duckdb.ts';
import { query } from '../src/store/query.ts';
import { exportVersion } from '../src/signals/transfer/export.ts';
import { launch, refusal, runJson } from '../testing/cli.ts';
import { feedIn } from '../testing/episodes.ts';
import { scenarioWith, temporaryFolder } from '../testing/fixtures.ts';
import { datasetOf, freeEpisode, resultWith } from '../testing/free-episodes.ts';

const cwd = temporaryFolder();
const { dataset } = feedIn(join(cwd, 'greenfork-store'));
const json = (...args: string[]) => runJson(args, { cwd });
const SHORT = ['--dataset', 'd', '--episodes', '1', '--warmup', '100', '--horizons', '20'];

// Version 0 has free rows alone, and version 1 has both kinds.
beforeAll(async () => {
  await json('generate', 'junction', ...SHORT, '--duration', '200', '--rules', 'free');
  await json('generate', 'junction', ...SHORT, '--duration', '30');
  const small = ['--steps', '2', '--batch-size', '4'];
  const trained = await json('train', 'd', '--rules', 'free', '--out', 'model', ...small);
  expect(trained.validation).toMatchObject({ rows: 20, strictFormatRate: 1 });
});

test('a model of free rules answers a state, and runs a signal', async () => {
  const [row] = (await query(await dataset.at(0), 'SELECT prompt FROM decisions')).rows;
  const { action, answer, format } = await json('predict', 'model', row!.prompt as string);
  expect([format, action]).toEqual(['strict', `phase-${JSON.parse(answer).phase}`]);
  const flags = ['--policy', 'model', '--rules', 'free', '--seeds', '1000'];
  const [{ answers, decisions }] = await json('evaluate', scenarioWith(), ...flags);
  expect(answers).toEqual({ strict: decisions, partial: 0, invalid: 0 });
  // Of 59, the limit on red takes some from so poor a model.
  expect(decisions).toBeGreaterThan(30);
});

test('a model is refused under other rules, also where only its blobs are known', async () => {
  expect(
    await refusal(['generate', 'missing', '--dataset', 'd', '--policy', 'model'], { cwd }),
  ).toMatch(
    /model was trained under free rules, and cannot run under cycle rules. Pass --rules free/,
  );
  const { id, blobs } = await loadModelPolicy(join(cwd, 'model'), 'free');
  const fetch = async (hash: string) =>
    Buffer.from(blobs!().find((blob) => sha256(blob) === hash)!);
  expect(await rebuildModelPolicy(id, 'free', fetch)).toMatchObject({ id });
  await expect(rebuildModelPolicy(id, 'cycle', fetch)).rejects.toThrow(
    `${id} was trained under free`,
  );
});

test('training takes one rule set, and says when labels are approximate', async () => {
  const free = await dataset.at(0);
  const both = await dataset.at(1);
  const survey = (version: typeof free, rules?: 'cycle') =>
    surveyRows([version], {
      reward: 'delay',
      formatWeight: 1,
      trafficWeight: 1,
      needsObservations: false,
      rules,
    });
  expect(await survey(free)).toMatchObject({
    trainingRows: { rules: 'free', measure: 'delay' },
    notes: [],
  });
  expect((await survey(both, 'cycle')).trainingRows.rules).toBe('cycle');
  await expect(survey(both)).rejects.toThrow(/Pass --rules cycle or --rules free/);
  await expect(survey(free, 'cycle')).rejects.toThrow(/has rows of free rules only/);
  const { version } = await datasetOf(freeEpisode('a', [resultWith([1, 2, 3])], { exact: false }));
  expect((await survey(version)).notes).toEqual([
    expect.stringMatching(/^1 of the 1 rows have approximate labels/),
  ]);
});

test('hf holds free rows, and the formats of entries say that they cannot', async () => {
  const free = await dataset.at(0);
  const both = await dataset.at(1);
  const request = { out: join(cwd, 'hf'), overwrite: false, sft: true, view: 'full' } as const;
  await exportVersion(both, { ...request, format: 'hf' }, () => undefined);
  const exported = await withDatabase(({ connection }) =>
    connection.runAndReadAll(`SELECT id, prompt[1].content, completion[1].content
      FROM ${literal(join(cwd, 'hf/data/*.parquet'))} WHERE delay_extend IS NULL ORDER BY id`),
  );
  const best = await query(
    free,
    `SELECT id, first(action[7:] ORDER BY regret, action[7:]::INT <> phase, action) AS phase
     FROM rewards GROUP BY id ORDER BY id`,
  );
  expect(exported.getRows()).toEqual(
    best.rows.map(({ id, phase }) => [id, VIEWS.free.systemMessage, `{"phase": ${phase}}`]),
  );
  expect(readFileSync(join(cwd, 'hf/README.md'), 'utf8')).toMatch(/"extend": "yes"[^]*"phase": N/);

  await expect(exportVersion(free, { ...request, format: 'csv' }, () => undefined)).rejects.toThrow(
    /--format hf/,
  );
  const { stdout, stderr } = await launch(['dataset', 'export', 'd', '--out', 'd.csv'], { cwd })
    .done;
  expect(stdout).toContain(`Wrote ${both.rows - 20} rows`);
  expect(stderr).toMatch(/Rows of free rules left out.*: 20 of/);
});
