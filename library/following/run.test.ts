import { existsSync, readdirSync, readFileSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { scenarioWith, temporaryFolder } from '../../testing/fixtures.ts';
import { readTags } from '../../src/store/tags.ts';
import { evaluate, generate, openModel, openVersion, train, type TrainOptions } from '../index.ts';
import { exportModel } from '../models/export.ts';
import { Reporter } from '../reporter.ts';
import { withWorkspace, type Workspace } from '../workspace.ts';

const store = temporaryFolder();
const scenarios = [scenarioWith()];
const grow = (episodes: number) =>
  generate({
    scenarios,
    dataset: 'd',
    store,
    episodes,
    warmup: 120,
    duration: 90,
    horizons: [10],
    workers: 1,
  });
const inStore = <Result>(work: (workspace: Workspace) => Promise<Result>) =>
  withWorkspace({ store, log: 'file' }, new Reporter(), work);
const tags = () =>
  inStore(async (own) =>
    (await readTags(own.feed('d').dataset)).tags.map(({ name }) => name).sort(),
  );
const cardIn = (folder: string) => JSON.parse(readFileSync(join(folder, 'greenfork.json'), 'utf8'));

/** Follows until a notice or a stage matches `until`. The first notice of each of `steps` runs its step. */
async function follow(
  options: Partial<TrainOptions> & { out: string },
  until: RegExp,
  steps: [RegExp, () => Promise<unknown>][] = [],
) {
  const stop = new AbortController();
  const running: Promise<unknown>[] = [];
  const result = await train({
    datasets: ['d'],
    store,
    ...options,
    follow: true,
    signal: stop.signal,
    onProgress(event) {
      const text = event.type === 'notice' ? event.message : event.stage;
      if (until.test(text)) stop.abort();
      if (!steps[0]?.[0].test(text)) return;
      const step = steps.shift()![1]();
      step.catch(() => stop.abort());
      running.push(step);
    },
  });
  await Promise.all(running);
  return result;
}

const out = join(temporaryFolder(), 'live');
// One step leaves the weights nearly random, so that a longer round is sure to beat them.
const mlp = { out, model: 'mlp', steps: 1, learningRate: 1e-6 };

test('it waits for rows that can judge a model, while pretrained stands in for it', async () => {
  const begin = async () => {
    for (const name of [out, 'accepted:live']) {
      const { name: driver } = await inStore(({ policies }) => policies.newest(name, 'cycle'));
      expect(driver).toBe('pretrained');
      const named = inStore(({ policies }) => policies.named(name, 'cycle'));
      await expect(named).rejects.toThrow(/no accepted model yet/);
      await expect(openModel(name, { store })).rejects.toThrow(/no accepted model yet/);
    }
    await grow(1);
  };
  const result = await follow(mlp, /was accepted/, [
    [/Waiting for the first version of d/, begin],
    [/no held-out rows/, () => grow(4)],
  ]);
  expect(result).toMatchObject({
    policy: 'accepted:live',
    rounds: 1,
    accepted: { rivalRegret: null },
  });
  expect(cardIn(out).results.validation).toMatchObject({ regret: result.accepted!.regret });
});

test('only a better candidate replaces the model, here and in the store, and nothing else is kept', async () => {
  const first = cardIn(out);
  const pinned = `d@${first.version}`;
  await train({ ...mlp, datasets: [pinned], out: join(temporaryFolder(), 'own'), store });
  await inStore(async ({ policies }) => {
    const newest = async () => {
      const { policy } = await policies.newest(out, 'cycle');
      expect((await policies.newest('accepted:live', 'cycle')).policy.id).toBe(policy.id);
      return policy.id;
    };
    const before = await newest();
    await grow(5);
    // Steps this small change no choice, and a tie is not enough.
    const tied = await follow({ ...mlp, learningRate: 1e-12 }, /was rejected/);
    expect(tied).toMatchObject({ rounds: 2, accepted: { round: 1 } });
    expect([cardIn(out), await newest()]).toEqual([first, before]);

    const { version } = await grow(6);
    const longer = { ...mlp, steps: 200, learningRate: 0.01, roundRows: 70 };
    expect(await follow(longer, /^fit$/)).toMatchObject({ rounds: 2 });
    expect(await tags()).toHaveLength(3);
    const { accepted } = await follow(longer, /was (accepted|rejected)/);
    expect(accepted).toMatchObject({ round: 3, version });
    expect(cardIn(out).configuration.start).toBeDefined();
    expect(await newest()).not.toBe(before);

    expect(readdirSync(join(out, 'rounds'))).toEqual(['3']);
    expect(await tags()).toEqual([
      `trained-${first.version}`,
      expect.stringMatching(`^trained-${version}-for-`),
    ]);
    const [judged] = await evaluate({ offline: 'd', policy: ['accepted:live'], store });
    expect(judged!.heldOutScores).toMatchObject({ rows: accepted!.rows });
    expect(judged!.heldOutScores!.regret).toBeCloseTo(accepted!.regret);
  });
  const records = await openVersion('_models', { store });
  expect(
    await records.query(
      'SELECT accepted, regret < rival_regret AS better FROM rounds WHERE round > 1 ORDER BY round',
    ),
  ).toEqual([
    { accepted: false, better: false },
    { accepted: true, better: true },
  ]);
  expect(await follow(mlp, /Waiting for new rows/)).toMatchObject({ rounds: 3 });
});

test('the accepted model answers and is exported by its name in the store', async () => {
  const [row] = await (await openVersion('d', { store })).query('FROM decisions LIMIT 1');
  const answerOf = async (name: string) => (await openModel(name, { store })).decide(row!);
  expect(await answerOf('accepted:live')).toEqual(await answerOf(out));
  await expect(answerOf('accepted:other')).rejects.toThrow(/no policy accepted:other in this/);
  const exported = async (model: string) => {
    const made = await exportModel({
      model,
      store,
      format: 'onnx',
      out: join(temporaryFolder(), 'm'),
    });
    return readFileSync(join(made.out, 'model.onnx'));
  };
  expect(await exported('accepted:live')).toEqual(await exported(out));
});

test('workers find the accepted model without its folder', async () => {
  rmSync(out, { recursive: true });
  expect(
    await generate({
      scenarios,
      dataset: 'driven',
      store,
      policy: 'accepted:live',
      episodes: 1,
      warmup: 60,
      duration: 20,
      horizons: [5],
    }),
  ).toMatchObject({ episodesRun: 1 });
});

test('a language model goes on in all of its weights, and needs no earlier round', async () => {
  const tiny = { out, teacher: 'none', stage: 'sft', batchSize: 4, validationRows: 8 } as const;
  await follow({ ...tiny, sftSteps: 1 }, /was accepted/);
  await grow(7);
  const { accepted } = await follow({ ...tiny, sftSteps: 40 }, /was (accepted|rejected)/);
  expect(accepted!.regret).toBeLessThan(accepted!.rivalRegret!);
  expect(cardIn(out).configuration).toMatchObject({ model: 'tiny', start: expect.any(String) });
  expect(existsSync(join(out, 'model.safetensors'))).toBe(true);
});

test.each([
  [{ datasets: ['d@0'] }, /never grows/],
  [{ model: 'mlp' }, /holds a run on other datasets, or of another model/],
  [{ model: 'mlp', sftSteps: 1, datasets: ['absent'] }, /is for a language model/],
  [{ follow: false }, /another run, of `greenfork train --follow`/],
])('%j is refused', async (options, message) => {
  const request = { datasets: ['d'], out, store, follow: true, ...options } as TrainOptions;
  await expect(train(request)).rejects.toThrow(message);
});
