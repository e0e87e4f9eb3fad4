import { cpSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import type { OfflineEvaluation } from '../library/evaluation/offline.ts';
import { evaluate, generate, openVersion, type ProgressEvent, train } from '../library/index.ts';
import { packagePath } from '../src/base/paths.ts';
import { runJson } from '../testing/cli.ts';
import { configuration, scenarioWith, temporaryFolder } from '../testing/fixtures.ts';

const RELEASES = packagePath('testing', 'releases');

/** Processors round a model's sums differently. */
const roughly = (_: string, value: unknown) =>
  typeof value === 'number' && !Number.isSafeInteger(value)
    ? expect.closeTo(value, 5 - Math.log10(1 + Math.abs(value)))
    : value;

describe.for(readdirSync(RELEASES).filter((name) => /^\d/.test(name)))(
  'what %s stored',
  (release) => {
    const cwd = join(temporaryFolder(), release);
    cpSync(join(RELEASES, release), cwd, { recursive: true, verbatimSymlinks: true });
    const json = (...args: string[]) => runJson(args, { cwd });

    // Later releases may add fields and columns.
    test('gives the answers that it gave then', async () => {
      for (const line of readFileSync(join(cwd, 'answers.jsonl'), 'utf8').trim().split('\n')) {
        const [args, answer] = JSON.parse(line, roughly);
        expect(await json(...args), args.join(' ')).toMatchObject(answer);
      }
    });

    test('has a log that makes the same dataset, which can grow', async () => {
      const rows = () => json('sql', 'FROM decisions ORDER BY id', '--dataset', 'signals');
      const stored = await rows();
      await json('dataset', 'validate', 'signals');
      await json('dataset', 'rebuild', 'signals');
      expect(await rows()).toEqual(stored);
      const more = '--dataset signals --episodes 1 --warmup 60 --duration 20 --seed 2';
      expect((await json('generate', 'junction', ...more.split(' '))).rows).toBeGreaterThan(
        stored.length,
      );
    });

    test('has offloads that still train a model, alone and beside new ones', async () => {
      const site = '--vehicles 3 --edges 1 --slots 4'.split(' ');
      const cardOf = async (out: string) => {
        await json('edge', 'train', 'offloads', '--out', out, '--steps', '5');
        return JSON.parse(readFileSync(join(cwd, out, 'greenfork.json'), 'utf8'));
      };
      const stored = JSON.parse(readFileSync(join(cwd, 'offloader', 'greenfork.json'), 'utf8'));
      expect((await cardOf('same')).task).toEqual(stored.task);
      await json(...'edge generate --dataset offloads --episodes 2 --seed 1'.split(' '), ...site);
      expect((await cardOf('newer')).task.features).toBe('edge@2');
    });

    test('has a team that drives', async () => {
      const junction = scenarioWith({ 'a.sumocfg': configuration('<end value="60"/>') });
      const flags = '--policy ./team --rules free --interval 5 --yellow 2 --seeds 1';
      expect((await json('evaluate', junction, ...flags.split(' ')))[0].decisions).toBeGreaterThan(
        5,
      );
    });
  },
);

test('a model of 0.1.0 is judged only on the rows that it did not see', async () => {
  const cwd = join(temporaryFolder(), 'release');
  cpSync(join(RELEASES, '0.1.0'), cwd, { recursive: true });
  const store = join(cwd, 'greenfork-store');
  const mlp = join(cwd, 'mlp');
  const notices: string[] = [];
  const call = {
    store,
    onProgress: (event: ProgressEvent) => event.type === 'notice' && notices.push(event.message),
  };
  const judge = async (offline: string, policy: string, where?: string) => {
    const [result] = await evaluate({ offline, policy: [policy], where, ...call });
    return result as OfflineEvaluation;
  };
  const { query } = await openVersion('signals', { store });
  const [, learned] = await query(
    'SELECT DISTINCT seed FROM decisions ORDER BY md5(seed::VARCHAR)',
  );
  const seen = `seed = ${learned!.seed}`;
  expect((await judge('signals', mlp, seen)).heldOutScores).toBeNull();
  expect(notices.at(-1)).toMatch(/no row of signals@1 is left that it did not see/);

  // Another dataset has the same two seeds and two more, at times that are held out today.
  const longer = { episodes: 4, seed: 1, warmup: 60, duration: 50, horizons: [5], workers: 1 };
  await generate({ scenarios: ['junction'], dataset: 'other', store, ...longer });
  const { rows, heldOutScores } = await judge('other', mlp);
  expect(heldOutScores!.rows).toBe(rows - (await judge('other', 'greedy', seen)).rows);

  const out = join(cwd, 'further');
  const fresh = await train({ datasets: ['other'], model: 'mlp', steps: 1, out, ...call });
  const further = { datasets: ['other'] as [string], model: mlp, steps: 1, out, overwrite: true };
  expect(fresh.validation.heldOut).toBe(true);
  expect((await train({ ...further, ...call })).validation.heldOut).toBe(false);
  expect((await judge('other', out)).heldOutScores).toBeNull();

  // A copy of the bundled model has no split either, but has seen none of a user's rows.
  const copy = join(cwd, 'copy');
  cpSync(packagePath('pretrained', 'cycle'), copy, { recursive: true });
  expect((await judge('other', copy)).heldOutScores).toEqual(
    (await judge('other', 'pretrained')).heldOutScores,
  );

  rmSync(join(store, 'datasets', 'signals'), { recursive: true });
  expect((await judge('other', mlp)).heldOutScores).toBeNull();
  expect(notices.at(-1)).toMatch(/learned from signals@1 .* This store lacks those rows/);
});

test("a run of 0.1.0 is the same run under the changelog's flags", async () => {
  const cwd = join(temporaryFolder(), 'release');
  cpSync(join(RELEASES, '0.1.0'), cwd, { recursive: true });
  const { runId } = JSON.parse(readFileSync(join(cwd, 'tiny', 'greenfork.json'), 'utf8'));
  const [flags] = /--teacher none --reward-scale [\d.]+/.exec(
    readFileSync(packagePath('CHANGELOG.md'), 'utf8'),
  )!;
  const command = `train signals --out tiny --sft-steps 60 --steps 2 --batch-size 8 ${flags}`;
  expect(await runJson(command.split(' '), { cwd })).toMatchObject({ runId });

  // Had it been interrupted, it would go on, and remember which rows it may have seen.
  const path = join(cwd, 'tiny', 'greenfork.json');
  const card = () => JSON.parse(readFileSync(path, 'utf8'));
  writeFileSync(path, JSON.stringify({ ...card(), results: undefined }));
  expect(await runJson(command.split(' '), { cwd })).toMatchObject({ runId });
  expect(card().inherits).toMatchObject([{ datasets: [{ dataset: 'signals', version: 1 }] }]);
});
