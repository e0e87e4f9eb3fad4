// Each command once, at its smallest. The *.full.test.ts files beside this one go into depth.
import { readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, onTestFinished, test } from 'vitest';
import { openVersion } from '../library/index.ts';
import { groupEnds, launch, refusal, runJson, until } from '../testing/cli.ts';
import { jsonLines } from '../testing/entries.ts';
import { configuration, scenarioWith, temporaryFolder } from '../testing/fixtures.ts';
import { serverWith } from '../testing/servers.ts';
import { shortCorridor } from '../testing/teams.ts';

const cwd = temporaryFolder();
const json = (...args: string[]) => runJson(args, { cwd });
const run = (line: string, ...more: string[]) => json(...line.split(' '), ...more);
const read = (...path: string[]) => readFileSync(join(cwd, ...path), 'utf8');
const sql = async (query: string, dataset = 'first') =>
  (await openVersion(dataset, { store: join(cwd, 'greenfork-store') })).query(query);

const junction = scenarioWith({ 'a.sumocfg': configuration('<end value="200"/>') });
const EPISODES = '--episodes 2 --warmup 60 --duration 60 --horizons 15 --workers 1';
const first = await run(`generate --dataset first ${EPISODES}`, junction);
const trained = await run('train first --out model --sft-steps 2 --steps 2 --batch-size 2');

test('generate stores rows that a replay confirms, and a repeat adds nothing', async () => {
  expect(first.rows).toBeGreaterThan(10);
  expect(await sql('SELECT count(*) AS n FROM decisions')).toEqual([{ n: first.rows }]);
  expect(await run('verify first --sample 2 --workers 1')).toMatchObject({
    checked: 2,
    mismatched: 0,
  });
  expect(await run(`generate --dataset first ${EPISODES}`, junction)).toMatchObject({
    version: 0,
    episodesRun: 0,
  });
});

test('relabel keeps the decisions, and snapshot writes the moment of one', async () => {
  await run('dataset relabel first --dataset longer --horizons 20 --workers 1');
  const columns = 'SELECT prompt, action, sim_time FROM decisions ORDER BY seed, sim_time';
  expect(await sql(columns, 'longer')).toEqual(await sql(columns));
  expect(await sql('SELECT DISTINCT horizon FROM decisions', 'longer')).toEqual([{ horizon: 20 }]);
  const [row] = await sql('SELECT id, sim_time FROM decisions ORDER BY id LIMIT 1');
  await run(`dataset snapshot first ${row!.id} --out state.xml`);
  expect(read('state.xml')).toContain(`time="${row!.sim_time}.`);
});

test('an export is the same after an import and another export', async () => {
  await run('dataset export first --out first.csv');
  expect(await run('dataset import copy first.csv')).toMatchObject({ imported: first.rows });
  await run('dataset export copy --out copy.csv');
  expect(read('copy.csv')).toBe(read('first.csv'));
});

test('train records its steps, and predict, serve and an exported model answer alike', async () => {
  expect(trained).toMatchObject({ dataset: 'first', version: 0, validation: { heldOut: true } });
  expect(
    await sql(
      'SELECT stage, max(step) AS steps FROM metrics GROUP BY ALL ORDER BY ALL',
      '_training',
    ),
  ).toEqual([
    { stage: 'fit', steps: 1000 },
    { stage: 'grpo', steps: 2 },
    { stage: 'sft', steps: 2 },
  ]);
  const [row] = await sql('SELECT prompt FROM decisions ORDER BY id LIMIT 1');
  const state = row!.prompt as string;
  await run('model export model --out exported --dtype f32');
  const server = launch('serve exported --port 0 --json'.split(' '), { cwd });
  onTestFinished(async () => {
    process.kill(server.pid, 'SIGINT');
    await groupEnds(server.pid);
  });
  await until(() => server.stdout().includes('\n'), 'it listens');
  const { url } = JSON.parse(server.stdout());
  const headers = { 'content-type': 'application/json' };
  const served = await fetch(`${url}/decide`, { method: 'POST', headers, body: state });
  const { stdout } = await launch(['predict', 'model', state, '--json'], { cwd }).done;
  expect(await served.json()).toEqual(JSON.parse(stdout));
});

test('grow tags its round, and validates it as evaluate does', async () => {
  const small = '--rounds 1 --rows 20 --horizons 10 --steps 20 --validation-seeds 1000 --demands 1';
  const { rounds } = await run(
    `grow --dataset grown --out grown --from random ${small} --workers 1`,
    junction,
  );
  expect(await sql('SELECT count(*) AS n FROM decisions', 'grown@round-1')).toEqual([
    { n: rounds[0].rows },
  ]);
  const [{ delay }] = await run('evaluate --policy grown/rounds/1 --seeds 1000', junction);
  expect(delay).toBeCloseTo(rounds[0].delay, 6);
});

test('report writes one page', async () => {
  const { bytes } = await run('report --dataset first --out first.html');
  expect(read('first.html')).toMatch(/^<!doctype html>/i);
  expect(Buffer.byteLength(read('first.html'))).toBe(bytes);
});

test('marl train records its transitions, and compare gives its baselines the same budget', async () => {
  const corridor = shortCorridor(60);
  const small = '--steps 10 --seeds 2000 --device wasm --workers 1';
  expect(
    await run(`marl train --out team --record seen --no-evaluation ${small}`, corridor),
  ).toMatchObject({
    simulatedSeconds: 50,
    recorded: { dataset: 'seen', rows: 3 * 10 },
  });
  const rivals = '--parts algorithms --algorithms ia2c --objectives queue --policy random';
  const { sections } = await run(
    'marl compare',
    corridor,
    ...`--out rivals ${rivals} ${small}`.split(' '),
  );
  expect(sections[0].standings).toMatchObject([
    { policy: 'ia2c', mode: 'argmax', simulatedSeconds: 50 },
    { policy: 'ia2c', mode: 'sample', simulatedSeconds: 50 },
    { policy: 'random', mode: null },
  ]);
});

test('workflow search writes its best rule, and workflow run scores answers', async () => {
  const { best, evaluations } = await run(
    'workflow search first --out rules --writer random --evaluations 10 --leaders 0',
  );
  expect(evaluations).toBe(10);
  expect(read(best.file)).toContain(best.code);

  const origin = await serverWith((_, response) =>
    response.end(JSON.stringify({ choices: [{ message: { content: '2' } }] })),
  );
  writeFileSync(join(cwd, 'ask.workflow'), 'return Custom("", problem)');
  const sums = [1, 2].map((n) => ({ problem: `Add ${n} and 1.`, answer: n + 1 }));
  writeFileSync(join(cwd, 'sums.jsonl'), jsonLines(sums));
  const { solutions } = await run(
    `workflow run ask.workflow --problems sums.jsonl --executor ${origin}/v1#model=m`,
  );
  expect(solutions.map(({ score }: { score: number }) => score).sort()).toEqual([0, 1]);
});

test('edge generates offloads, trains on them, and evaluates the model', async () => {
  const site = '--vehicles 12 --edges 2 --slots 5';
  expect(await run(`edge generate --dataset offloads --episodes 2 ${site}`)).toMatchObject({
    version: 0,
    episodesRun: 2,
  });
  await run('edge train offloads --out offloader --steps 20');
  expect(await run(`edge evaluate --seeds 101 ${site} --policy offloader local`)).toMatchObject([
    { policy: expect.stringContaining('offloader'), reward: expect.any(Number) },
    { policy: 'local', reward: expect.any(Number) },
  ]);
});

test('device list finds wasm, and worker asks for a broker', async () => {
  expect((await run('device list wasm')).devices).toMatchObject([{ name: 'wasm', works: true }]);
  expect(await refusal(['worker'], { cwd })).toMatch(/kafka:\/\//);
});

describe('bad input names its cause', () => {
  writeFileSync(join(cwd, 'typo.json'), '{"train": {"step": 5}}');
  writeFileSync(join(cwd, 'range.json'), '{"train": {"steps": 0}}');
  const generate = ['generate', 'junction', '--dataset', 'x'];
  const train = ['train', 'first', '--out', 'x'];
  const lateTraffic = scenarioWith({
    'a.sumocfg': configuration('<end value="4000"/>'),
    'a.rou.xml': '<routes><trip id="t" depart="3000" from="from_west" to="to_east"/></routes>',
  });
  const cases: [string[], RegExp][] = [
    [['generate', 'nowhere', '--dataset', 'x'], /Could not access configuration/],
    [
      ['generate', lateTraffic, '--dataset', 'x', '--warmup', '300', '--duration', '100'],
      /no traffic in the time window from 300 s to 400 s/,
    ],
    [[...generate, '--warmup', '4000'], /lasts 3600 s, and the warm-up takes 4000 s/],
    [[...generate, '--episodes', '1.5'], /--episodes must be a whole number from 1/],
    [[...generate, '--policy', 'clever'], /no policy clever/],
    [[...generate, '--policy', 'fixed'], /can only be evaluated/],
    [[...generate, '--store', 'typo.json'], /ENOTDIR/],
    [['generate', 'junction'], /--dataset is required/],
    [['generate', 'junction', '--dataset', '../x'], /cannot name a dataset/],
    [['sql', 'SELECT 1', '--dataset', 'nope'], /no dataset named nope .* It has: .*first/],
    [['sql', 'SELECT 1', '--dataset', 'first@99'], /first has no version 99/],
    [['sql', 'SELECT 1', '--dataset', 'first@best'], /no version or tag "best"/],
    [['sql', 'SELECT nope FROM decisions', '--dataset', 'first'], /column "nope" not found/],
    [[...train, '--group-size', '1'], /--group-size must be a whole number from 2/],
    [[...train, '--learning-rate', 'fast'], /--learning-rate must be a number above 0/],
    [[...train, '--traffic-weight', '50'], /does not beat the -10/],
    [[...train, '--config', 'typo.json'], /train: there is no key "step"; did you mean "steps"/],
    [[...train, '--step', '5'], /Did you mean --steps/],
    [[...train, '--config', 'range.json'], /"steps" in range\.json must be/],
    [['train', 'first', '--out', 'model'], /model holds another run/],
    [['predict', 'model', '{"phase": 1}'], /The state is not valid \(order: /],
    [['evaluate', 'junction', '--policy', 'greenfork-store'], /is not a model/],
  ];
  test.for(cases)('%j', async ([args, message]) => {
    expect(await refusal(args, { cwd })).toMatch(message);
    expect([
      ...readdirSync(cwd),
      ...readdirSync(join(cwd, 'greenfork-store', 'log')),
    ]).not.toContain('x');
  });

  test('an empty dataset', async () => {
    expect(
      await json(
        'generate',
        'junction',
        '--dataset',
        'empty',
        '--episodes',
        '1',
        '--warmup',
        '0',
        '--duration',
        '2',
      ),
    ).toMatchObject({ rows: 0 });
    expect(await sql('FROM rewards', 'empty')).toEqual([]);
    expect(await refusal(['train', 'empty', '--out', 'x'], { cwd })).toMatch(/empty@0 is empty/);
    expect(await refusal(['dataset', 'stats', 'empty'], { cwd })).toMatch(/empty@0 is empty/);
  });
});
