import { cpSync, existsSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { beforeAll, expect, test } from 'vitest';
import { groupEnds, launch, refusal, runJson, until } from '../testing/cli.ts';
import { scenarioWith, temporaryFolder } from '../testing/fixtures.ts';
import { growth } from '../testing/kafka-cli.ts';
import { bestOf, type Growth } from '../library/growth/record.ts';
import { growthPlot } from '../library/growth/plot.ts';
import { growthTable } from './text/growth.ts';
import { recencyWeight } from '../library/growth/rounds.ts';

const cwd = temporaryFolder();
const scenario = scenarioWith();
const json = (...args: string[]) => runJson(args, { cwd });
const read = (...path: string[]) => readFileSync(join(...path));
const cardIn = (folder: string) => JSON.parse(String(read(cwd, folder, 'greenfork.json')));
const GROW = [...growth(scenario), '--from', 'random'];
let grown: Growth & { best: { folder: string; delay: number } };

beforeAll(async () => {
  grown = await json(...GROW, '--rounds', '2');
});

test('each round is a tagged version and a model with its lineage, driven by the best so far', async () => {
  const [first, second] = grown.rounds;
  expect(first!.delay).toBeLessThan(grown.start.delay);
  expect([first!.driver, second!.driver]).toEqual(['random', first!.id]);
  expect(cardIn('out/rounds/2')).toMatchObject({
    dataset: 'd',
    version: second!.version,
    lineage: { round: 2, tag: 'round-2', drivers: ['random', first!.id] },
    task: { weight: expect.stringContaining(recencyWeight(['random', first!.id], 0.85)) },
  });
  const counts = await json(
    'sql',
    'SELECT count(*) AS rows FROM decisions',
    '--dataset',
    'd@round-1',
  );
  expect(counts).toEqual([{ rows: first!.rows }]);
  expect(first!.rows / 120).toBeCloseTo(1, 0);
  expect(cardIn('out')).toEqual(cardIn(join('out', bestOf(grown.rounds).policy)));
  expect(String(read(cwd, 'out/growth.svg'))).toMatch(/^<svg.*Rows in d.*random: /s);
});

test('rows that a model picked, and labelled as their continuation, verify', async () => {
  expect(await json('verify', 'd', '--sample', '8')).toMatchObject({ checked: 8, mismatched: 0 });
});

test('a run that is stopped, and extended, ends as an unbroken one does', async () => {
  const other = temporaryFolder();
  const { pid, done, stderr } = launch([...GROW, '--rounds', '1'], { cwd: other });
  await until(
    () => existsSync(join(other, 'out/rounds/1')) || stderr().includes('error'),
    'it trains',
  );
  process.kill(-pid, 'SIGINT');
  expect((await done).status).toBe(130);
  await groupEnds(pid);
  const resumed = await runJson([...GROW, '--rounds', '2'], { cwd: other });
  const outline = ({ rounds }: Growth) => rounds.map(({ id, rows, delay }) => [id, rows, delay]);
  expect(outline(resumed)).toEqual(outline(grown));
});

test('a round that is worse is reported, and the model that the run began with stays', async () => {
  const flags = [
    '--from',
    'out',
    '--out',
    'worse',
    '--rounds',
    '1',
    '--seed',
    '1',
    '--reward-sql',
    'delay',
  ];
  const { status, stdout } = await launch([...growth(scenario), ...flags], { cwd }).done;
  expect(status).toBe(0);
  expect(stdout).toMatch(/^ +3 .* s worse than out$[^]*No round has beaten out/m);
  expect(read(cwd, 'worse/model.safetensors').equals(read(cwd, 'out/model.safetensors'))).toBe(
    true,
  );
});

test('a run passes over a round that another has tagged meanwhile', async () => {
  const other = temporaryFolder();
  cpSync(cwd, other, { recursive: true });
  const { rounds } = await runJson([...GROW, '--rounds', '3'], { cwd: other });
  expect(rounds.map(({ tag }: never) => tag)).toEqual(['round-1', 'round-2', 'round-4']);
});

test('a model is judged offline beside the rules, on the rows that training held out', async () => {
  const [model, chance] = await json(
    'evaluate',
    '--offline',
    'd@round-2',
    '--policy',
    'out/rounds/2',
    'random',
  );
  const { rows, accuracy, regret } = cardIn('out/rounds/2').results.validation;
  expect(model).toMatchObject({ rows: grown.rounds[1]!.rows, heldOutScores: { rows, accuracy } });
  expect(model.heldOutScores.regret).toBeCloseTo(regret);
  const trainedOn = 'seed % 11 <> 3 AND seed % 110 <> 1';
  const others = ['--offline', 'd@round-1', '--policy', 'random', '--where', trainedOn];
  expect(await json('evaluate', ...others)).toMatchObject([{ heldOutScores: null }]);
  expect(model.regret).toBeLessThan(chance.regret);
});

test.each(['lanes', 'timed'])(
  'a language model learns from the grown rows through the view %s and a template, and drives',
  async (view) => {
    const out = `lm-${view}`;
    writeFileSync(
      join(cwd, 't.jinja'),
      '\uFEFFBe quick.\r\n---\r\nwaiting {{ next }} going {{ ending }}\r\n',
    );
    const flags = '--template t.jinja --gradient exact --steps 2 --batch-size 4'.split(' ');
    await json('train', 'd@round-1', '--out', out, '--view', view, ...flags);
    expect(cardIn(out).task).toMatchObject({
      view: `${view}@1`,
      template: expect.stringMatching(/^Be quick.\n---\n/),
    });
    const [{ answers, decisions }] = await json(
      'evaluate',
      scenario,
      '--policy',
      out,
      '--seeds',
      '1000',
    );
    expect(answers.strict).toBe(decisions);
  },
);

test('what does not fit is refused by name', async () => {
  const refused = (...args: string[]) => refusal(args, { cwd });
  const evaluating = (model: string) => ['evaluate', scenario, '--policy', model];
  expect(await refused(...evaluating('out'), '--rules', 'free')).toMatch(
    /out was trained under cycle rules/,
  );
  for (const [key, value] of [
    ['features', 'prospects@9'],
    ['view', 'full@9'],
  ] as const) {
    cpSync(join(cwd, 'out/rounds/1'), join(cwd, key), { recursive: true });
    const card = cardIn(key);
    writeFileSync(
      join(cwd, key, 'greenfork.json'),
      JSON.stringify({ ...card, task: { ...card.task, [key]: value } }),
    );
    expect(await refused(...evaluating(key))).toContain(
      `${key} was trained with the ${key} ${value}`,
    );
  }
  expect(await refused(...GROW, '--seed', '1')).toMatch(/out holds a run with other settings/);
  expect(await refused('train', 'd', '--model', 'out', '--out', './out', '--overwrite')).toMatch(
    /--out holds the model that training starts from/,
  );
  expect(await refused(...GROW, '--reward-sql', '-after[45].delay')).toMatch(
    /needs outcomes at 45 s/,
  );
  expect(await refused(...GROW, '--validation-seeds', '101')).toMatch(
    /--validation-seeds must be .* from 1000 to 1099/,
  );
  expect(await refused(...GROW, '--reward', 'delay@45')).toMatch(/Add that to --horizons/);
  expect(await refused(...GROW, '--reward-sql', 'dealy', '--dataset', 'new')).toMatch(
    /--reward-sql must be/,
  );
  expect(await refused('train', 'd', '--out', 'x', '--model', 'mlp', '--kl-weight', '0')).toMatch(
    /--kl-weight is for a language model/,
  );
  expect(await refused('train', 'd', '--out', 'x', '--model', 'mlp', '--view', 'timed')).toMatch(
    /--view timed is a prompt for a language model/,
  );
});

test("a policy's name stays text in the plot, and a worse round is named", () => {
  const [first, second] = grown.rounds;
  const odd = {
    ...grown,
    start: { ...grown.start, policy: '<script>' },
    rounds: [first!, { ...second!, delay: 900 }],
  };
  expect(growthPlot(odd)).toContain('&lt;script&gt;');
  expect(growthTable(odd)).toMatch(/900.00 .* worse than round 1$/);
});
