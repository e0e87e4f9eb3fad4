import { readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { json as bodyOf } from 'node:stream/consumers';
import { range } from 'es-toolkit';
import { beforeAll, expect, test } from 'vitest';
import { openVersion } from '../library/index.ts';
import { mean } from '../src/base/collections.ts';
import { sha256 } from '../src/base/hash.ts';
import { packagePath } from '../src/base/paths.ts';
import { groupEnds, launch, refusal, runJson, until } from '../testing/cli.ts';
import { jsonLines } from '../testing/entries.ts';
import { scenarioWith, temporaryFolder } from '../testing/fixtures.ts';
import { folderWith, randomModelFiles } from '../testing/models.ts';
import { serverWith } from '../testing/servers.ts';

const cwd = temporaryFolder();
const scenario = scenarioWith();
const json = (...args: string[]) => runJson(args, { cwd });
const rowsOf = async (sql: string, dataset = '_workflows') =>
  (await openVersion(dataset, { store: join(cwd, 'greenfork-store') })).query(sql);
const search = (out: string, flags: string) => [
  'workflow',
  'search',
  '--out',
  out,
  ...flags.split(' '),
];

beforeAll(async () => {
  await json(
    'generate',
    scenario,
    '--duration',
    '400',
    '--warmup',
    '60',
    '--dataset',
    'first',
    '--episodes',
    '3',
  );
  const sums = range(10).map((n) => ({
    problem: `Add ${n} and 1.`,
    answer: n + 1,
    ...(n > 6 && { split: 'test' }),
  }));
  writeFileSync(join(cwd, 'sums.jsonl'), jsonLines(sums));
});

/** It adds rightly only when told to think. `reply` may answer in its place, and `null` is an outage. */
async function modelServer(
  reply: (prompt: string, count: number) => string | null | undefined = () => undefined,
) {
  const prompts: string[] = [];
  const origin = await serverWith((request, response) => {
    void bodyOf(request).then((body) => {
      const prompt = (body as { messages: { content: string }[] }).messages.at(-1)!.content;
      const own = reply(prompt, prompts.length);
      if (own === null) return response.writeHead(503).end();
      if (prompt.length > 9000)
        return response
          .writeHead(400)
          .end(JSON.stringify({ error: { message: 'Over the maximum context length' } }));
      prompts.push(prompt);
      const content =
        own ??
        (/step by step/.test(prompt) ? String(Number(/Add (\d)/.exec(prompt)![1]) + 1) : '1');
      const usage = { prompt_tokens: 7, completion_tokens: 2 };
      return response.end(JSON.stringify({ choices: [{ message: { content } }], usage }));
    });
  });
  return { prompts, url: `${origin}/v1#model=m&retries=0&parallel=1` };
}

test('the winning rule is a policy, with little regret and the delay that the search found', async () => {
  const { best, leaders, evaluations, greedyDelay } = await json(
    ...search(
      'rules',
      'first@0 --writer random --evaluations 600 --leaders 4 --validation-seeds 1000 --pool-size 50',
    ),
  );
  expect(evaluations).toBe(600);
  expect(leaders[0].delay).toBeLessThanOrEqual(leaders[1].delay);
  expect(readFileSync(join(cwd, best.file), 'utf8')).toContain(best.code);
  const runs = await json(
    'evaluate',
    scenario,
    '--policy',
    best.policy,
    'fixed',
    'greedy',
    '--seeds',
    '1000',
  );
  expect(runs[0].delay).toBeCloseTo(best.delay, 9);
  expect(runs[2].delay).toBeCloseTo(greedyDelay, 9);
  expect(runs[0].delay).toBeLessThan(runs[1].delay);

  const [own, coin] = await json(
    'evaluate',
    '--offline',
    'first',
    '--policy',
    best.policy,
    'random',
  );
  expect(own.regret).toBeLessThan(coin.regret / 2);
  expect(await rowsOf("SELECT count(*) AS size FROM pool WHERE search LIKE '%/rules'")).toEqual([
    { size: 50 },
  ]);

  await json(
    'generate',
    scenario,
    '--duration',
    '200',
    '--dataset',
    'ruled',
    '--policy',
    best.policy,
  );
  writeFileSync(join(cwd, best.file), 'if queue(red) >\nreturn switch');
  await json('verify', 'ruled', '--sample', '2');
  expect(await refusal(['evaluate', scenario, '--policy', best.file], { cwd })).toMatch(
    /best.workflow, line 2, column 1: expected a value/,
  );
});

test('on scenarios alone, the leaders add the states that they reach, and a search resumes among them', async () => {
  const other = scenarioWith({}, 'other');
  const flags =
    '--writer random --episodes 8 --grow-every 30 --pool-size 20 --eviction lowest --workers 1';
  const ending = '--epochs 4 --leaders 4 --validation-seeds 1000-1003';
  const searchFor = (out: string, more: string) =>
    json(...search(out, `${flags} ${more}`), '--scenario', scenario, other);
  const whole = await searchFor('driven', ending);
  expect(whole).toMatchObject({ version: null, growths: [2] });
  // The fourth fell behind on the first three seeds.
  expect(whole.leaders.map(({ delay }: { delay: number | null }) => delay === null)).toEqual([
    false,
    false,
    false,
    true,
  ]);
  expect(
    await rowsOf(
      `SELECT split_part(policy, ':', 1) AS driver, count(DISTINCT policy) AS drivers, count(DISTINCT scenario) AS scenarios, min(failure) AS failure
       FROM decisions GROUP BY ALL ORDER BY driver`,
      '_states',
    ),
  ).toEqual([
    { driver: 'greedy', drivers: 1, scenarios: 2, failure: 'unlabelled' },
    { driver: 'workflow', drivers: 2, scenarios: 2, failure: 'unlabelled' },
  ]);
  const roots = await rowsOf(
    "SELECT min(score) AS score FROM attempts WHERE search LIKE '%/driven' AND round = 1 GROUP BY epoch ORDER BY epoch",
  );
  expect(roots[1]).toEqual(roots[0]);
  expect(roots[2]).not.toEqual(roots[1]);

  await searchFor('halted', '--epochs 3 --leaders 1 --validation-seeds 1000');
  const resumed = await searchFor('halted', ending);
  expect([resumed.epochs, resumed.leaders]).toEqual([whole.epochs, whole.leaders]);
});

test('a workflow may consult a policy, and the best that does not is kept too', async () => {
  const found = await json(
    ...search('advised', 'first@0 --writer random --evaluations 150 --leaders 0 --consult greedy'),
  );
  expect(found.plain.code).not.toContain('policy()');
  expect(
    await rowsOf(
      "FROM pool WHERE search LIKE '%/advised' AND list_contains(operators, 'policy') AND calls > 0",
    ),
  ).not.toEqual([]);
  writeFileSync(join(cwd, 'ask.workflow'), 'return policy()');
  const runs = await json(
    'evaluate',
    scenario,
    '--policy',
    'ask.workflow#policy=greedy',
    'greedy',
    '--seeds',
    '1',
  );
  expect(runs[0].delay).toBe(runs[1].delay);
});

test('a consulted model is checked with its dataset, and rollout stays out of the branches', async () => {
  writeFileSync(join(cwd, 'ask.workflow'), 'return policy()');
  const generate = [
    'generate',
    scenario,
    ...'--dataset asked --episodes 1 --warmup 30 --duration 20'.split(' '),
  ];
  expect(
    await refusal([...generate, '--continuation', 'ask.workflow#policy=rollout'], { cwd }),
  ).toContain('cannot run in a branch');
  await json(...generate, '--policy', 'ask.workflow#policy=pretrained');
  await json('dataset', 'validate', 'asked');
  const weights = sha256(readFileSync(packagePath('pretrained', 'cycle', 'model.safetensors')));
  rmSync(join(cwd, 'greenfork-store', 'blobs', weights));
  expect(await refusal(['dataset', 'trim', 'asked', '--yes'], { cwd })).toContain(
    `The blob ${weights} is missing`,
  );
});

test('a stopped search goes on to the same entries and weights', async () => {
  const flags =
    'first@0 --sft-steps 40 --epochs 3 --flat-epochs 1 --episodes 4 --rounds 4 --leaders 0';
  const whole = await json(...search('whole', flags));
  const { pid, done } = launch(search('broken', flags), { cwd });
  const epochsDone = () => {
    try {
      return JSON.parse(readFileSync(join(cwd, 'broken', 'search.json'), 'utf8')).epochs.length;
    } catch {
      return 0;
    }
  };
  await until(() => epochsDone() > 0, 'an epoch is done');
  process.kill(-pid, 'SIGINT');
  expect((await done).status).toBe(130);
  await groupEnds(pid);
  expect(epochsDone()).toBeLessThan(3);
  expect((await json(...search('broken', flags))).epochs).toEqual(whole.epochs);
  const entries = (name: string) =>
    rowsOf(
      `SELECT * EXCLUDE (id, search_id, search, time) FROM attempts WHERE search LIKE '%/${name}' ORDER BY position`,
    );
  expect((await entries('whole')).length).toBeGreaterThan(48);
  expect(await entries('broken')).toEqual(await entries('whole'));
  const weights = (name: string) => readFileSync(join(cwd, name, 'generator', 'model.safetensors'));
  expect(weights('broken').equals(weights('whole'))).toBe(true);
  expect(await rowsOf("FROM epochs WHERE search LIKE '%/whole' ORDER BY epoch")).toMatchObject(
    whole.epochs.map((own: Record<string, number>) => ({
      failure_rate: expect.closeTo(own.failureRate!),
      mean_score: expect.closeTo(own.meanScore!),
      negative_share: expect.closeTo(own.negativeShare!),
    })),
  );
  expect(await refusal(search('broken', `${flags} --seed 1`), { cwd })).toMatch(
    /seed is 0, not 1.*--overwrite/,
  );
  const fromItself = `${flags} --model broken/generator --overwrite`;
  expect(await refusal(search('broken', fromItself), { cwd })).toContain(
    'which the search would replace',
  );
});

test('a pretrained generator learns an adapter', async () => {
  const model = folderWith(randomModelFiles({ max_position_embeddings: 4096 }));
  const flags =
    '--problems sums.jsonl --sft-steps 0 --epochs 1 --episodes 1 --rounds 2 --writer-tokens 4 --passes 1 --micro-batch-size 2';
  const { epochs } = await json(
    ...search('adapted', flags),
    '--model',
    model,
    '--executor',
    (await modelServer()).url,
  );
  expect(epochs).toMatchObject([{ generations: 2, failureRate: 1, meanScore: 0 }]);
  expect(epochs[0].ppo.gradientNorm).toBeGreaterThan(0);
  // A single pass meets the very weights that wrote the replies.
  expect(epochs[0].ppo.kl).toBeCloseTo(0, 8);
  expect(readFileSync(join(cwd, 'adapted', 'generator', 'adapter_config.json'), 'utf8')).toContain(
    'LORA',
  );
});

test('a fixed writer searches on problems: no call follows a failure, and the test comes last', async () => {
  const replies = [
    'No idea.',
    '<graph>return Guess()</graph>',
    '<graph>return Custom(think, problem)</graph><prompt>let think = "Go step by step."</prompt>',
  ];
  const order: string[] = [];
  const writer = await modelServer((_, count) => (order.push('writer'), replies[count]));
  const executor = await modelServer(
    (prompt) => void order.push(/Add [789]/.test(prompt) ? 'test' : 'search'),
  );
  const found = await json(
    ...search('fixed', '--problems sums.jsonl --rounds 3'),
    '--writer',
    writer.url,
    '--executor',
    executor.url,
  );
  const times = (count: number, name: string) => range(count).map(() => name);
  expect(order).toEqual([
    ...times(7, 'search'),
    ...times(3, 'writer'),
    ...times(7, 'search'),
    ...times(6, 'test'),
  ]);
  expect(writer.prompts.join()).toMatch(/Add [1-6]/);
  expect(writer.prompts.join()).not.toMatch(/Add [789]/);
  expect(found.leaders).toMatchObject([
    { score: 1, heldOutScore: 1, tokens: 63 },
    { score: 1 / 7, heldOutScore: 0 },
  ]);
  expect(found.spent).toMatchObject({ calls: 20, promptTokens: 140, replyTokens: 40 });
  const { solutions } = await json(
    'workflow',
    'run',
    found.best.file,
    '--problems',
    'sums.jsonl',
    '--executor',
    executor.url,
  );
  expect([solutions.length, mean(solutions.map(({ score }: { score: number }) => score))]).toEqual([
    10, 1,
  ]);
});

test('an outage stops the search and blames no workflow, and no call is paid for twice', async () => {
  let isDown = true;
  const { url, prompts } = await modelServer((_, count) =>
    isDown && count >= 12 ? null : undefined,
  );
  const flags = '--problems sums.jsonl --writer random --epochs 2 --episodes 2 --rounds 3';
  const args = [...search('outage', flags), '--executor', url];
  expect(await refusal(args, { cwd })).toMatch(/status 503[^]*No workflow was scored for that/);
  isDown = false;
  const resumed = await json(...args);
  const asked = prompts.length;
  const unbroken = await json(...search('unbroken', flags), '--executor', url);
  expect(resumed.epochs).toEqual(unbroken.epochs);
  expect([asked, resumed.spent.calls]).toEqual([unbroken.spent.calls, unbroken.spent.calls - 12]);
});

test("a fixed writer's replies outlast an outage, and one that never writes a workflow is stopped", async () => {
  let isDown = true;
  const writer = await modelServer(
    (_, count) => `<graph>return Custom("Way ${count}", problem)</graph>`,
  );
  const executor = await modelServer((prompt) =>
    isDown && prompt.includes('Way 1') ? null : undefined,
  );
  const models = ['--writer', writer.url, '--executor', executor.url];
  const args = [...search('patient', '--problems sums.jsonl --rounds 4'), ...models];
  expect(await refusal(args, { cwd })).toMatch(/status 503/);
  isDown = false;
  expect((await json(...args)).writerSpent).toMatchObject({ calls: 1, cachedCalls: 2 });
  expect(writer.prompts).toHaveLength(3);

  const { url } = await modelServer(() => 'No idea.');
  expect(
    await refusal([...search('barren', 'first --evaluations 3 --leaders 0'), '--writer', url], {
      cwd,
    }),
  ).toMatch(/no valid workflow in 3 epochs/);
});

test("a prompt beyond a server's context is the workflow's fault, or the problem's, and no outage", async () => {
  const executor = ['--executor', (await modelServer(() => 'Long. '.repeat(1000))).url];
  const writer = await modelServer(
    () => '<graph>let a = Custom("", problem)\nreturn Revise(problem, a, a)</graph>',
  );
  await json(
    ...search('wordy', '--problems sums.jsonl --rounds 2'),
    ...executor,
    '--writer',
    writer.url,
  );
  expect(
    await rowsOf("SELECT outcome, score FROM attempts WHERE search LIKE '%/wordy' AND round = 2"),
  ).toEqual([{ outcome: 'over-limit', score: 0 }]);

  writeFileSync(join(cwd, 'long.jsonl'), jsonLines([{ problem: 'Why? '.repeat(2000), answer: 1 }]));
  expect(await refusal([...search('long', '--problems long.jsonl'), ...executor], { cwd })).toMatch(
    /one plain call passes the limit of the context of m, on the problem "Why/,
  );
});

test('a search keeps the versions of its datasets when they grow', async () => {
  const grow = (episodes: string) =>
    json('generate', scenario, '--duration', '300', '--dataset', 'growing', '--episodes', episodes);
  const searchFor = (epochs: number) =>
    json(
      ...search(
        'kept',
        `growing first --writer random --episodes 2 --leaders 0 --epochs ${epochs}`,
      ),
    );
  await grow('1');
  await searchFor(1);
  await grow('2');
  expect(await searchFor(2)).toMatchObject({ dataset: 'growing + first', epochs: { length: 2 } });
});

test.for([
  ['--seed 1', /either a dataset .* or --problems/],
  ['--problems sums.jsonl', /needs --executor/],
  ['first --metric f1', /--metric is for a search with --problems/],
  ['first --writer random --frozen', /--frozen is for the generator/],
  ['absent', /absent/],
  ['first first@0', /given twice/],
  ['first --teacher greedy', /--teacher greedy is no model/],
  ['--scenario junction --where true', /--where is for a dataset's rows/],
] as const)('%s is refused', async ([flags, message]) => {
  expect(await refusal(search('refused', flags), { cwd })).toMatch(message);
});
