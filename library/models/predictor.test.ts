import { join } from 'node:path';
import { maxBy, omit, sumBy } from 'es-toolkit';
import { expect, onTestFinished, test } from 'vitest';
import { packagePath } from '../../src/base/paths.ts';
import { exampleObservation } from '../../src/signals/control/example-state.ts';
import { promptOf } from '../../src/signals/control/prompt.ts';
import { publicSituation } from '../../src/signals/control/public-situation.ts';
import { serveModel } from '../../src/signals/models/model-server.ts';
import { decisionsOf, OLD_RELEASE, pretrainedWith } from '../../testing/decisions.ts';
import { temporaryFolder } from '../../testing/fixtures.ts';
import { type Decision, generate, openModel, openVersion } from '../index.ts';
import { Reporter } from '../reporter.ts';
import { loadPredictor } from './predictor.ts';

const bestOf = ({ scores }: Decision) => maxBy(Object.keys(scores), (action) => scores[action]!);

const example = (rules: 'cycle' | 'free' = 'cycle') =>
  JSON.parse(
    JSON.stringify(publicSituation({ observation: exampleObservation(rules), time: 20, seed: 0 })),
  );

test.for([
  ['pretrained', 'cycle', packagePath('pretrained', 'cycle')],
  ['pretrained', 'free', packagePath('pretrained', 'free')],
  ['a model of loops', 'cycle', pretrainedWith('cycle', 'detectors')],
  ['a model of 0.1.0', 'cycle', join(OLD_RELEASE, 'mlp')],
] as const)(
  '%s answers situations as it decides in a run, under %s rules',
  async ([name, rules, folder]) => {
    const model = await openModel(name === 'pretrained' ? name : folder, { rules });
    const decisions = await decisionsOf(folder, rules);
    expect(new Set(decisions.map(({ action }) => action)).size).toBeGreaterThan(1);
    for (const { situation, action } of decisions) {
      const decision = await model.decide(situation);
      expect([decision.action, bestOf(decision)]).toEqual([action, action]);
      expect(Object.keys(decision.scores)).toEqual(situation.actions);
      expect(await model.decide(situation.observation)).toEqual(decision);
    }
  },
);

test('its features are those that a policy file gets', async () => {
  const model = await openModel('pretrained', { features: true });
  expect((await model.decide(example())).features).toEqual(example().features);
});

test('a stored row is answered with its plan, from the store or from the row', async () => {
  const store = temporaryFolder();
  const episode = { episodes: 1, warmup: 60, duration: 90, horizons: [5], workers: 1 };
  await generate({
    scenarios: 'junction',
    dataset: 'd',
    policy: 'pretrained',
    exploration: 0,
    ...episode,
    store,
  });
  const version = await openVersion('d', { store });
  const rows = await version.query('FROM decisions');
  const [{ plan } = {}] = await version.query('SELECT signals[1] AS plan FROM episodes');
  const model = await openModel('pretrained', { store });
  const elsewhere = await openModel('pretrained', { store: temporaryFolder() });
  expect(rows.length).toBeGreaterThan(5);
  for (const row of rows) {
    const decision = await model.decide(row);
    expect(decision.action).toBe(row.action);
    expect(await elsewhere.decide([{ ...row, plan }])).toEqual(decision);
  }
  await expect(elsewhere.decide(rows[0]!)).rejects.toThrow(/store does not have. Give its --store/);
});

test("0.1.0's rows are answered by its models, and by today's", async () => {
  const store = join(OLD_RELEASE, 'greenfork-store');
  const [row] = await (await openVersion('signals', { store })).query('FROM decisions LIMIT 1');
  for (const name of [join(OLD_RELEASE, 'mlp'), join(OLD_RELEASE, 'tiny'), 'pretrained']) {
    const decision = await (await openModel(name, { store, device: 'wasm' })).decide(row!);
    expect(bestOf(decision)).toBe(decision.action);
  }
  const blind = await openModel(pretrainedWith('cycle', 'detectors'), { store });
  await expect(blind.decide(row!)).rejects.toThrow(/reads induction loops/);
});

test("a language model's scores are its answers' log-probabilities, for a prompt or a situation", async () => {
  const model = await openModel(join(OLD_RELEASE, 'tiny'), { device: 'wasm' });
  const decision = await model.decide(promptOf(exampleObservation('cycle')));
  expect(sumBy(Object.values(decision.scores), Math.exp)).toBeCloseTo(1, 10);
  expect(bestOf(decision)).toBe(decision.action);
  expect(await model.decide(example())).toEqual(decision);
  await expect(openModel(join(OLD_RELEASE, 'tiny'), { features: true })).rejects.toThrow(
    /no features/,
  );
});

test('an action that a safeguard rules out has a score that JSON can hold', async () => {
  const { observation } = example('free');
  observation.links.inside[0] = observation.links.inside_halted[0] = 1;
  const decision = await (await openModel('pretrained', { rules: 'free' })).decide(observation);
  expect(decision).toMatchObject({ action: 'phase-0', scores: { 'phase-1': -1e9 } });
  expect(decision.networkScores!['phase-1']).toBeGreaterThan(-1000);
});

const changed = (part: string, changes: object) => {
  const { observation } = example();
  return { ...observation, [part]: { ...observation[part], ...changes } };
};

test.for<[RegExp, object | string]>([
  [
    /lacks `plan`, `links`, `vehicles`.* a prompt has only sums/,
    promptOf(exampleObservation('cycle')),
  ],
  [/is not JSON/, '{"observation":'],
  [/is a list/, [example(), example()]],
  [/of free rules.*--rules free/, example('free')],
  [/observation.vehicles: /, { observation: omit(example().observation, ['vehicles']) }],
  [/1 entries in vehicles.speed, and needs 3/, changed('vehicles', { speed: [0] })],
  [/has 4 in vehicles.link/, changed('vehicles', { link: [1, 1, 4] })],
  [/vehicles.waited\[0\]/, changed('vehicles', { waited: [-1, 0, 0] })],
  [/2 entries in links.inside, and needs 4/, changed('links', { inside: [0, 0] })],
  [/the phase 4/, { ...example().observation, phase: 4 }],
  [/limit of 10000 vehicles/, changed('loops', { presence: [1e9, 0] })],
])('a bad state is refused: %s', async ([message, state]) => {
  await expect((await openModel('pretrained')).decide(state)).rejects.toMatchObject({
    code: 'bad-state',
    message: expect.stringMatching(message),
  });
});

test('a server answers for the compact network on both routes', async () => {
  const options = { features: false, store: temporaryFolder() };
  const predictor = await loadPredictor('pretrained', options, new Reporter());
  const address = { host: '127.0.0.1', port: 0, name: 'm', maxRequests: 1, key: undefined };
  const { url, close } = await serveModel(predictor, { ...address, onFault: expect.fail });
  onTestFinished(close);
  const post = async (route: string, body: object) => {
    const response = await fetch(url + route, { method: 'POST', body: JSON.stringify(body) });
    return [response.status, await response.json()];
  };
  const chat = (content: string) =>
    post('/v1/chat/completions', { messages: [{ role: 'user', content }] });
  const expected = await predictor.predict(JSON.stringify(example()));
  expect(await post('/decide', example())).toEqual([200, expected]);
  expect(await chat(JSON.stringify(example()))).toMatchObject([
    200,
    { choices: [{ message: { content: expected.answer } }] },
  ]);
  expect(await chat('{}')).toMatchObject([
    400,
    { error: { message: expect.stringMatching(/lacks/) } },
  ]);
});
