import { cpSync, existsSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { beforeAll, expect, test } from 'vitest';
import { openEnvironment, openVersion } from '../library/index.ts';
import { GROWTH_HORIZONS } from '../producers/growth-plan.ts';
import { CHANGES } from '../src/marl/design.ts';
import { groupEnds, launch, refusal, runJson, until } from '../testing/cli.ts';
import { scenarioWith, temporaryFolder } from '../testing/fixtures.ts';
import { shortCorridor } from '../testing/teams.ts';

const cwd = temporaryFolder();
const scenario = shortCorridor(100);
const store = join(cwd, 'greenfork-store');
const json = (...args: string[]) => runJson(args, { cwd, env: { GREENFORK_DEVICE: 'wasm' } });
const refused = (...args: string[]) => refusal(args, { cwd });
const rowsOf = async (dataset: string, sql: string) =>
  (await openVersion(dataset, { store })).query(sql);

/** An episode has 19 steps, so these are five rounds of two, and then one step. */
const SEEDS = ['--seeds', '2000', '--validation-seeds', '1000'];
const SIZE = ['--steps', '191', '--parallel-episodes', '2', '--device', 'wasm'];
const TRAIN = ['marl', 'train', scenario, ...SIZE, ...SEEDS];
const PACE = ['--rules', 'free', '--interval', '5', '--yellow', '2'];

let trained: {
  policyId: string;
  validation: { mode: string; delays: Record<string, number> };
  standings: { mode: string; isDefault: boolean; delay: { mean: number } }[];
};

beforeAll(async () => {
  trained = await json(...TRAIN, '--out', 'team', '--record', 'seen');
});

test('training records its rounds and its transitions', async () => {
  expect(trained).toMatchObject({
    simulatedSeconds: 955,
    recorded: { dataset: 'seen', rows: 3 * 191 },
  });
  const rounds = await rowsOf(
    '_marl',
    "SELECT steps, reward, policy_id FROM rounds WHERE model LIKE '%/team' ORDER BY round",
  );
  expect(rounds.map(({ steps }) => steps)).toEqual([38, 76, 114, 152, 190, 191]);
  expect(rounds.at(-1)!.policy_id).toBe(trained.policyId);
  const [recorded] = await rowsOf(
    'seen',
    'SELECT sum(reward) AS total, count(*) FILTER (done) AS ends FROM transitions',
  );
  const curve = rounds.reduce(
    (total, { steps, reward }) => total + Number(reward) * (steps === 191 ? 1 : 38),
    0,
  );
  expect(recorded).toEqual({ total: expect.closeTo(curve, 6), ends: 30 });
  await json('dataset', 'validate', 'seen');
});

test('Ctrl-C leaves no process, and the resumed run has the same weights and transitions', async () => {
  const args = [...TRAIN, '--out', 'stopped', '--record', 'again', '--no-evaluation'];
  const { pid, done } = launch(args, { cwd });
  await until(() => existsSync(join(cwd, 'stopped', 'checkpoint.safetensors')), 'a checkpoint');
  process.kill(-pid, 'SIGINT');
  expect((await done).status).toBe(130);
  await groupEnds(pid);
  expect(await refused('evaluate', scenario, '--policy', 'stopped', ...PACE)).toContain(
    'training has not finished',
  );
  cpSync(join(cwd, 'stopped'), join(cwd, 'mixed'), { recursive: true });
  // The dataset has no version yet, so its events alone tell what it holds.
  expect(await refused('generate', scenario, '--dataset', 'again')).toContain(
    'again holds transitions',
  );
  await json('materialize');
  expect(await json(...args)).toMatchObject({ policyId: trained.policyId });
  const sql = 'FROM transitions ORDER BY id';
  const rejected = 'FROM rejected';
  expect(await rowsOf('again', sql)).toEqual(await rowsOf('seen', sql));
  expect(await rowsOf('again', rejected)).toEqual([]);
});

test('a trained network is a policy: it is evaluated, drives episodes, and their labels replay', async () => {
  const runs = await json(
    'evaluate',
    scenario,
    '--policy',
    'team#argmax',
    'team#sample',
    '--seeds',
    '2000',
    ...PACE,
  );
  expect(runs.map(({ delay }: { delay: number }) => delay)).toEqual(
    trained.standings.map(({ delay }) => delay.mean),
  );
  const episode = [
    '--episodes',
    '1',
    '--warmup',
    '40',
    '--duration',
    '10',
    '--horizons',
    '15',
    '--exploration',
    '0.3',
  ];
  await json(
    'generate',
    scenario,
    '--dataset',
    'driven',
    '--policy',
    'team#sample',
    ...episode,
    ...PACE,
  );
  expect(await rowsOf('driven', 'SELECT DISTINCT sim_time FROM decisions ORDER BY 1')).toEqual([
    { sim_time: 40 },
    { sim_time: 45 },
  ]);
  expect(await json('verify', 'driven', '--sample', '2', '--workers', '1')).toMatchObject({
    checked: 2,
    mismatched: 0,
  });
  expect(await refused('train', 'driven', '--model', 'mlp', '--out', 'team')).toContain(
    'holds another run, of `greenfork marl train`',
  );
});

test('a folder acts in the way that validated better, and one of 0.1.0 takes its likeliest actions', async () => {
  const { mode, delays } = trained.validation;
  expect(delays[mode]).toBeLessThan(delays[mode === 'sample' ? 'argmax' : 'sample']!);
  expect(trained.standings.filter(({ isDefault }) => isDefault)).toMatchObject([{ mode }]);
  const card = JSON.parse(readFileSync(join(cwd, 'team', 'agents.json'), 'utf8'));
  const copyWith = (name: string, changes: object) => {
    cpSync(join(cwd, 'team'), join(cwd, name), { recursive: true });
    writeFileSync(join(cwd, name, 'agents.json'), JSON.stringify({ ...card, ...changes }));
    return name;
  };
  const policies = [
    copyWith('sampling', { validation: { ...card.validation, mode: 'sample' } }),
    copyWith('released', { format: 1, validation: undefined }),
  ];
  const runs = await json(
    'evaluate',
    scenario,
    '--policy',
    ...policies,
    '--seeds',
    '2000',
    ...PACE,
  );
  expect(runs.map(({ delay }: { delay: number }) => delay)).toEqual(
    trained.standings.map(({ delay }) => delay.mean).toReversed(),
  );
  const unfinished = copyWith('unvalidated', { validation: undefined });
  expect(await refused('evaluate', scenario, '--policy', unfinished, ...PACE)).toContain(
    'not yet validated',
  );
});

test('a run starts from the rows of its own signals and pace, and refuses others', async () => {
  const rows = '--episodes 1 --warmup 40 --duration 20 --horizons 15 --rules free'.split(' ');
  await json('generate', scenario, '--dataset', 'rows', ...rows);
  const args = [...TRAIN, '--steps', '80', '--from', 'rows', '--out', 'taught', '--no-evaluation'];
  expect(await refused(...args)).toContain('--rules free --interval 5 --yellow 2');
  expect(existsSync(join(cwd, 'taught'))).toBe(false);
  await json('generate', scenario, '--dataset', 'rows', ...rows, ...PACE);
  expect(await json(...args, '--record', 'led')).toMatchObject({
    from: { dataset: 'rows', version: 1 },
    steps: 80,
  });
  const byPolicy =
    "SELECT policy LIKE '% with teacher' AS led, count(*) AS count FROM transitions JOIN episodes ON episode_id = episodes.id GROUP BY 1 ORDER BY 1";
  expect(await rowsOf('led', byPolicy)).toEqual([
    { led: false, count: 3 * 40 },
    { led: true, count: 3 * 40 },
  ]);
  const sql =
    "SELECT stage, max(steps) AS steps FROM rounds WHERE model LIKE '%/taught' GROUP BY 1 ORDER BY 2";
  expect(await rowsOf('_marl', sql)).toEqual([
    { stage: 'imitation', steps: 40 },
    { stage: 'reinforcement', steps: 80 },
  ]);
  expect(readdirSync(join(cwd, 'taught'))).toEqual(
    expect.arrayContaining(['imitation', 'teacher']),
  );
  expect(await refused(...args, '--without', 'hold')).toContain('has no hold');
  expect(await refused(...TRAIN, '--out', 'taught')).toContain(
    'started from rows@1, not from nothing',
  );
});

test('a checkpoint or a model of another network, pace or run is refused', async () => {
  const weights = readFileSync(join(cwd, 'team', 'agents.safetensors'));
  const other = scenarioWith();
  const evaluate = ['evaluate', '--policy', 'team', '--seeds', '1'];
  const messages = await Promise.all([
    refused('marl', 'train', other, '--out', 'team'),
    refused(...TRAIN, '--out', 'team', '--algorithm', 'ppo'),
    refused(...evaluate, ...PACE, other),
    refused(...evaluate, '--rules', 'free', scenario),
    refused(...evaluate, scenario),
    refused(...TRAIN, '--out', 'new', '--interval', '3', '--yellow', '2.5'),
  ]);
  expect(messages).toEqual(
    [
      /other signals, phases/,
      /whose learner is ic3net-plus, not ppo/,
      /does not fit a: it runs the signal/,
      /Pass --interval 5 --yellow 2/,
      /Pass --rules free/,
      /in whole steps of SUMO, leaves no green/,
    ].map((pattern) => expect.stringMatching(pattern)),
  );
  expect(readFileSync(join(cwd, 'team', 'agents.safetensors'))).toEqual(weights);
  const card = JSON.parse(readFileSync(join(cwd, 'mixed', 'agents.json'), 'utf8'));
  const checkpoint = join(cwd, 'mixed', 'checkpoint.safetensors');
  const bytes = readFileSync(checkpoint, 'latin1');
  writeFileSync(checkpoint, bytes.replace(card.runId, '0'.repeat(card.runId.length)), 'latin1');
  expect(await refused(...TRAIN, '--out', 'mixed')).toContain('is of another network or run');
  const foreign = temporaryFolder();
  writeFileSync(join(foreign, 'notes.txt'), 'mine');
  expect(await refused(...TRAIN, '--out', foreign, '--overwrite')).toContain('holds other files');
});

test('compare gives equal budgets, pairs its baselines, and does nothing twice', async () => {
  const parts = [
    '--parts',
    'algorithms,weights,duel',
    '--algorithms',
    'ia2c,commnet',
    '--objectives',
    'queue',
  ];
  const sizes = [
    '--steps',
    '20',
    '--duel-steps',
    '10',
    '--duel-seeds',
    '2',
    '--wait-weights',
    '0.5',
    ...SEEDS,
  ];
  const args = [
    'marl',
    'compare',
    shortCorridor(60),
    '--out',
    'all',
    ...parts,
    ...sizes,
    '--policy',
    'random',
  ];
  const result = await json(...args);
  const [algorithms, weights, duel] = result.sections;
  expect(algorithms.standings).toMatchObject([
    ...['ia2c', 'commnet'].flatMap((policy) =>
      ['argmax', 'sample'].map((mode) => ({ policy, mode, simulatedSeconds: 100 })),
    ),
    { policy: 'random', mode: null },
  ]);
  const first = algorithms.standings[0];
  const random = algorithms.standings[4];
  expect(first.against.random.delay.mean).toBeCloseTo(first.delay.mean - random.delay.mean);
  expect(first.against).toHaveProperty('untrained');
  expect(weights.standings[2].policy).toMatch(/, combined 0.5$/);
  expect(readFileSync(resolve(cwd, weights.plot), 'utf8')).toMatch(
    />queue<.*>weight 0.5<.*>delay</,
  );
  expect(duel).toMatchObject({
    trainingSeeds: [0, 1],
    standings: { 1: { policy: 'ic3net-plus', delay: { margin: expect.any(Number) } } },
  });
  const versions = () =>
    Promise.all(
      ['_marl', '_evaluations'].map(async (name) => (await openVersion(name, { store })).version),
    );
  const before = await versions();
  expect(await json(...args)).toEqual(result);
  expect(await versions()).toEqual(before);
});

test('compare sets each ablation against the whole, and counts the branches of a grown baseline', async () => {
  const parts = '--parts ablations,grown --steps 10 --grown-rows 20 --validated-only'.split(' ');
  const { sections } = await json('marl', 'compare', scenario, '--out', 'rest', ...parts, ...SEEDS);
  const [ablations, grown] = sections;
  const [whole, ...lacking] = ablations.standings;
  expect(whole).toMatchObject({ policy: 'ic3net-plus', against: {} });
  expect(lacking).toHaveLength(CHANGES.length);
  for (const [index, { policy, reward, against }] of lacking.entries()) {
    expect(policy).toContain(CHANGES[index]);
    expect(against.whole.reward.mean).toBeCloseTo(reward.mean - whole.reward.mean);
  }
  expect(grown.standings).toMatchObject([{ policy: 'grown', mode: null }]);
  expect(grown.standings[0].simulatedSeconds).toBeGreaterThan(
    20 * Math.max(...GROWTH_HORIZONS.free),
  );
});

test("the library's environment records episodes that are cut short", async () => {
  await expect(openEnvironment(scenario, { objective: 'speed' as 'queue' })).rejects.toThrow(
    'objective',
  );
  await expect((await openEnvironment(scenario, { interval: 7.5 })).reset([1])).rejects.toThrow(
    "multiple of SUMO's step",
  );
  const environment = await openEnvironment(scenario, { objective: 'delay', record: 'own', store });
  let step = await environment.reset([1, 2]);
  await expect(environment.reset([])).rejects.toThrow('seeds');
  while (step.time < 60) step = await environment.step(step.states.map((own) => own.map(() => 1)));
  await environment.close();
  const last = await rowsOf(
    'own',
    'SELECT reward, next_state FROM transitions JOIN episodes ON episode_id = episodes.id WHERE step = 10 AND seed = 2 ORDER BY transitions.id',
  );
  expect(last).toEqual(
    step.states[1]!.map((state, agent) => ({ next_state: state, reward: step.rewards[1]![agent] })),
  );
  expect(Math.min(...step.rewards[1]!)).toBeLessThan(0);
});
