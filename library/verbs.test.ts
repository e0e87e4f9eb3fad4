import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { runJson } from '../testing/cli.ts';
import {
  configuration,
  junctionProgram,
  scenarioAdding,
  scenarioWith,
  temporaryFolder,
} from '../testing/fixtures.ts';
import { processes } from '../testing/processes.ts';
import {
  datasetStats,
  evaluate,
  generate,
  GreenforkError,
  importDataset,
  listDatasets,
  materialize,
  openVersion,
  type ProgressEvent,
  train,
} from './index.ts';

const EPISODES = {
  scenarios: ['junction'],
  dataset: 'd',
  episodes: 3,
  warmup: 60,
  duration: 60,
  horizons: [10],
  workers: 2,
};

const rowsIn = async (store: string) =>
  (await openVersion('d', { store })).query('FROM decisions ORDER BY id');
const children = () => processes().filter(({ parent }) => parent === process.pid);

/** Options that cancel a call at the first event that meets a condition. */
function cancelling(isTime: (event: Extract<ProgressEvent, { type: 'progress' }>) => boolean) {
  const controller = new AbortController();
  const reason = new Error('Enough');
  const onProgress = (event: ProgressEvent) => {
    if (event.type === 'progress' && isTime(event)) controller.abort(reason);
  };
  return { reason, options: { signal: controller.signal, onProgress } };
}

const store = temporaryFolder();
const events: ProgressEvent[] = [];
const made = await generate({ ...EPISODES, store, onProgress: (event) => events.push(event) });

test('a verb returns what its command prints, and reports each stage from 0 to 1', async () => {
  const flags = '--dataset d --episodes 3 --warmup 60 --duration 60 --horizons 10'.split(' ');
  const cwd = temporaryFolder();
  expect(made).toStrictEqual(await runJson(['generate', 'junction', ...flags], { cwd }));
  expect(await rowsIn(store)).toEqual(await rowsIn(join(cwd, 'greenfork-store')));
  const shares = events.flatMap((event) =>
    event.type === 'progress' && event.stage === 'generate' ? [event.share] : [],
  );
  expect([shares[0], shares.at(-1)]).toEqual([0, expect.closeTo(1)]);
  expect(shares).toEqual(shares.toSorted((a, b) => a - b));
});

test('a cancelled generate leaves no worker, and the same call ends with the same rows', async () => {
  const own = temporaryFolder();
  const { reason, options } = cancelling(({ stage, share }) => stage === 'generate' && share > 0.4);
  await expect(generate({ ...EPISODES, workers: 1, store: own, ...options })).rejects.toBe(reason);
  expect(children()).toEqual([]);
  expect(await generate({ ...EPISODES, store: own })).toMatchObject({ episodesRun: 2 });
  expect(await rowsIn(own)).toEqual(await rowsIn(store));
});

test('a cancelled train goes on to the weights of an unbroken one', async () => {
  const models = temporaryFolder();
  const training = { datasets: 'd', model: 'mlp', steps: 300, batchSize: 8, store };
  const { reason, options } = cancelling(({ stage }) => stage === 'fit');
  await expect(train({ ...training, out: join(models, 'a'), ...options })).rejects.toBe(reason);
  const results = await Promise.all(
    ['a', 'b'].map((name) => train({ ...training, out: join(models, name) })),
  );
  expect(results[0]!.validation).toEqual(results[1]!.validation);
  const weightsOf = (name: string) => readFileSync(join(models, name, 'model.safetensors'), 'hex');
  expect(weightsOf('a')).toBe(weightsOf('b'));
});

test.for(['mlp', 'tiny'])(
  'a %s that is cancelled before it starts replaces no model',
  async (model) => {
    const out = temporaryFolder();
    await train({ datasets: 'd', model: 'mlp', steps: 1, out, store });
    const before = readdirSync(out);
    const controller = new AbortController();
    const onProgress = (event: ProgressEvent) => {
      if (event.type === 'notice' && event.message.startsWith('Training runs on'))
        controller.abort();
    };
    const { signal } = controller;
    await expect(
      train({ datasets: 'd', model, steps: 2, out, overwrite: true, store, signal, onProgress }),
    ).rejects.toMatchObject({ name: 'AbortError' });
    expect(readdirSync(out)).toEqual(before);
  },
);

test('a verb that reports no progress is cancelled too', async () => {
  const controller = new AbortController();
  const counting = datasetStats({ datasets: 'd', store, signal: controller.signal });
  controller.abort();
  await expect(counting).rejects.toBe(controller.signal.reason);
});

test('two calls at once keep to their own stores, and leave the environment alone', async () => {
  const environment = { ...process.env };
  const scenarios = scenarioWith({ 'a.sumocfg': configuration('<end value="120"/>') });
  const stores = [temporaryFolder(), temporaryFolder()];
  const runs = await Promise.all([
    evaluate({ scenarios, policy: 'greedy', seeds: [1], store: stores[0], device: 'wasm' }),
    evaluate({ scenarios, policy: 'fixed', seeds: [2], store: stores[1], device: 'native' }),
  ]);
  for (const [index, own] of stores.entries()) {
    const { policy, seed, delay } = runs[index]![0]!;
    const stored = await openVersion('_evaluations', { store: own });
    expect(await stored.query('SELECT policy, seed, delay FROM evaluations')).toEqual([
      { policy, seed, delay },
    ]);
  }
  expect({ ...process.env }).toEqual(environment);
});

test('a signal that is already aborted, or a callback that throws, does nothing', async () => {
  const own = temporaryFolder();
  const signal = AbortSignal.abort();
  await expect(generate({ ...EPISODES, store: own, signal })).rejects.toBe(signal.reason);
  expect(await listDatasets({ store: own })).toEqual([]);
  const fault = new Error('My fault');
  const onProgress = () => {
    throw fault;
  };
  await expect(generate({ ...EPISODES, store: own, onProgress })).rejects.toBe(fault);
  expect(children()).toEqual([]);
});

test('materialize with follow resolves with its versions once it is cancelled', async () => {
  const controller = new AbortController();
  const onProgress = (event: ProgressEvent) => {
    if (event.type === 'notice' && event.message.startsWith('d@')) controller.abort();
  };
  expect(
    await materialize({ dataset: 'd', follow: true, store, signal: controller.signal, onProgress }),
  ).toEqual([{ dataset: 'd', version: 0, rows: made.rows }]);
  const fault = new Error('My fault');
  const throwing = () => {
    throw fault;
  };
  await expect(materialize({ follow: true, store, onProgress: throwing })).rejects.toBe(fault);
});

test.for([
  [() => generate({ ...EPISODES, episode: 1 } as never), 'bad-option', /generate.*"episode"/],
  [() => generate({ ...EPISODES, episodes: 0 }), 'bad-option', /episodes/],
  [() => generate(undefined as never), 'bad-option', /scenarios.*dataset/],
  [() => generate({ ...EPISODES, signal: true } as never), 'bad-option', /signal/],
  [() => train({ datasets: 'absent', out: 'x', store }), 'unknown-dataset', /It has: d\./],
  [() => importDataset({ datasets: 'i', file: '/absent.csv', store }), 'bad-import', /absent\.csv/],
  [() => train({ datasets: 'd', out: 'x', template: '/absent', store }), 'system', /absent.*Check/],
] as const)('bad input %# is a GreenforkError with a code', async ([call, code, message]) => {
  const error = await call().catch((thrown) => thrown);
  expect(error).toBeInstanceOf(GreenforkError);
  expect(error).toMatchObject({ code, message: expect.stringMatching(message) });
});

test('a call passes on each kind of warning once, whatever its runs and workers', async () => {
  const program = junctionProgram(['Grr 20', 'yrr 3', 'rrG 20', 'rry 3']);
  const scenario = scenarioAdding(program, '<collision.mingap-factor value="1.5"/>');
  const notices: string[] = [];
  await evaluate({
    scenarios: [scenario],
    policy: ['fixed'],
    seeds: [1, 2, 3],
    end: 200,
    workers: 2,
    store: temporaryFolder(),
    onProgress: (event) => event.type === 'notice' && notices.push(event.message),
  });
  expect(notices).toEqual([
    expect.stringMatching(/^a: A link never gets green[^]*tl-index 6/),
    expect.stringMatching(/^a: There were collisions[^]*collision with vehicle/),
  ]);
});
