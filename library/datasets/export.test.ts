import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { omit } from 'es-toolkit';
import { describe, expect, test } from 'vitest';
import { HAS_LABELS } from '../../src/signals/control/labels.ts';
import { surveyRows } from '../../src/signals/models/row-survey.ts';
import { requestedTask } from '../../src/signals/models/task-request.ts';
import { OBSERVATION_COLUMN } from '../../src/signals/models/stored-observation.ts';
import { idRanges } from '../../src/signals/transfer/id-order.ts';
import { literal, withDatabase } from '../../src/store/duckdb.ts';
import type { DatasetVersion } from '../../src/store/dataset.ts';
import { query } from '../../src/store/query.ts';
import { sample, select } from '../../src/store/selection.ts';
import { prepareData } from '../../src/learning/train/data.ts';
import { entry, jsonLines } from '../../testing/entries.ts';
import { feedIn } from '../../testing/episodes.ts';
import { fileWith, scenarioWith, temporaryFolder } from '../../testing/fixtures.ts';
import { exportDataset, generate, importDataset, validateDataset } from '../index.ts';
import { Workspace } from '../workspace.ts';

// The dataset has rows of both rule sets, and imported ones.
const store = temporaryFolder();
const scenarios = [scenarioWith()];
for (const rules of ['cycle', 'free'] as const) {
  const short = { episodes: 2, warmup: 120, duration: 40, horizons: [10, 20], workers: 1 };
  await generate({ scenarios, dataset: 'd', rules, store, ...short });
}
const file = fileWith('theirs.jsonl', jsonLines([entry('theirs')]));
await importDataset({ datasets: ['d'], file, store });
const version = await feedIn(store).dataset.at();

async function exported(options: object) {
  const out = join(temporaryFolder(), 'hf');
  await exportDataset({ datasets: ['d'], format: 'hf', sft: true, out, store, ...options });
  const sql = `SELECT to_json(row)::VARCHAR FROM (
    SELECT *, filename LIKE '%validation-%' AS "isHeldOut"
    FROM read_parquet(${literal(join(out, 'data', '*.parquet'))}, filename = true)) AS row`;
  const read = await withDatabase(({ connection }) => connection.runAndReadAll(sql));
  const rows = read.getRows().map(([row]) => JSON.parse(row as string));
  return { out, rows, card: readFileSync(join(out, 'README.md'), 'utf8') };
}

/** What training makes of the rows, in the order of an export. */
async function trained(request: object, template?: string, source = version) {
  const usual = { view: 'full', reward: 'delay', formatWeight: 1, trafficWeight: 1 } as const;
  const task = (await requestedTask([source], { ...usual, ...request })).taskWith(template);
  const { training, validation } = await prepareData({ version: source }, task);
  return [await sample(training, 1000), validation].flatMap((examples, split) =>
    examples
      .map((example) => ({
        id: example.id as string,
        prompt: task.chat(example),
        answers: task.answers(example),
        rewards: task.answers(example).map((answer) => task.reward(example, answer).total),
        isHeldOut: split === 1,
      }))
      .sort((a, b) => (a.id < b.id ? -1 : 1)),
  );
}

test.for([
  [{ rules: 'cycle', view: 'lanes', where: 'sim_time > 125 -- late' }, 'Go?\n---\n{{ elapsed }} s'],
  [{ rules: 'free', view: 'brief', reward: 'delay@10,queue=2' }, undefined],
  [{ rules: 'cycle', reward: 'queue-delta', rewardScale: 0.3 }, undefined],
] as const)("hf with %j has training's rows, prompts and split", async ([request, template]) => {
  const { rows, card } = await exported({
    ...request,
    template: template && fileWith('prompt.jinja', template),
  });
  expect(rows).toMatchObject(await trained(request, template));
  for (const { completion, answers, rewards } of rows)
    expect(rewards[answers.indexOf(completion[0].content)]).toBe(Math.max(...rewards));
  expect(card.match(/^\{"rules":"\w+"/gm)).toEqual([`{"rules":"${request.rules}"`]);
});

test('by default hf has every row, with the reward of its kind', async () => {
  const { rows } = await exported({});
  const expected = [
    ...(await trained({ rules: 'cycle' })),
    ...(await trained({ rules: 'free' })),
    ...(await trained({ reward: 'queue-delta', where: "id = 'theirs'" })),
  ];
  expect(rows).toHaveLength(version.rows);
  for (const { id, prompt, answers, rewards } of expected)
    expect(rows.find((row) => row.id === id)).toMatchObject({ prompt, answers, rewards });
});

describe('an hf export that is imported', () => {
  const LABELS = `id, prompt, view, rules, seed, episode_id, sim_time, phase, action, horizon, outcomes,
    queue_extend, queue_switch, delay_extend, delay_switch`;
  const labelsIn = async (source: DatasetVersion) =>
    (await query(source, `SELECT ${LABELS} FROM decisions WHERE ${HAS_LABELS} ORDER BY id`)).rows;
  const open = (name: string) => new Workspace({ store, log: 'file' }).open(name);

  test('has the labels, rewards and split of its source, under both rule sets', async () => {
    const { out, rows } = await exported({});
    const { imported } = await importDataset({ datasets: ['back'], file: out, store });
    expect(imported).toBe(rows.length);
    const back = await open('back');
    expect(await labelsIn(back)).toEqual(await labelsIn(version));
    for (const request of [{ rules: 'cycle' }, { rules: 'free', reward: 'delay@10,queue=2' }])
      expect(await trained(request, undefined, back)).toEqual(await trained(request));
    expect((await validateDataset({ datasets: ['back'], store })).ok).toBe(true);
    const again = await exported({ datasets: ['back'] });
    expect(again.rows.map((row) => omit(row, ['filename']))).toEqual(
      rows.map((row) => omit(row, ['filename'])),
    );
    for (const name of ['d', 'back'])
      expect(await importDataset({ datasets: [name], file: out, store })).toMatchObject({
        imported: 0,
      });

    const both = {
      rules: 'cycle',
      formatWeight: 1,
      trafficWeight: 1,
      needsObservations: false,
    } as const;
    const request = { ...both, prefersObservations: true };
    const whole = await surveyRows([version, back], request);
    expect(whole.notes.join()).toMatch(/rows of .* repeat another's decision/);
    const where = "(dataset = 'back') = (hash(id) % 2 = 0)";
    const survey = await surveyRows([version, back], { ...request, where });
    expect(survey.hasObservations).toBe(true);
    expect(survey.notes.join()).toMatch(/imported rows have no observations.*--teacher none/);
  });

  test('file by file, and from another view, has the stored prompts', async () => {
    const { out } = await exported({ rules: 'free', view: 'brief' });
    for (const name of readdirSync(join(out, 'data')))
      await importDataset({ datasets: ['brief'], file: join(out, 'data', name), store });
    const free = (await labelsIn(version)).filter(({ rules }) => rules === 'free');
    expect(await labelsIn(await open('brief'))).toEqual(free);
  });
});

test('another format keeps the default reward, and says at both ends what it loses', async () => {
  const told: string[] = [];
  const onProgress = (event: object) => void told.push(JSON.stringify(event));
  const out = join(temporaryFolder(), 'd.csv');
  await exportDataset({ datasets: ['d'], out, store, onProgress });
  expect(told.splice(0).join()).toMatch(/lose the other outcomes.*--format hf keeps them/);
  await importDataset({ datasets: ['flat'], file: out, store, onProgress });
  expect(told.join()).toMatch(/but not the other outcomes.*--format hf keeps them/);
  const flat = await new Workspace({ store, log: 'file' }).open('flat');
  expect(await trained({}, undefined, flat)).toEqual(await trained({ rules: 'cycle' }));
  await expect(trained({ reward: 'waiting' }, undefined, flat)).rejects.toThrow(
    /no outcomes.*--reward delay/,
  );
});

test('rows with their observations are sorted in ranges', async () => {
  const all = await select({ version, columns: [], where: 'true' });
  expect(await idRanges(all, 2000)).toHaveLength(1);
  expect((await idRanges({ ...all, columns: [OBSERVATION_COLUMN] }, 2000)).length).toBeGreaterThan(
    1,
  );
});

test.for([
  [{ format: 'csv', sft: false, where: 'true' }, /--where needs --format hf/],
  [{ reward: 'delay', rewardSql: '-delay' }, /both set the reward/],
  [{ where: 'sim_time < 0' }, /No labelled row of d@2 meets --where/],
  [{ template: fileWith('a.jinja', '{{ state }}') }, /Pass --rules cycle or --rules free/],
  [{ template: fileWith('a.jinja', '{{ speed }}'), rules: 'free' }, /uses "speed"/],
] as const)('%j is refused, and writes nothing', async ([options, message]) => {
  const out = join(temporaryFolder(), 'hf');
  await expect(exported({ ...options, out })).rejects.toThrow(message);
  expect(existsSync(out)).toBe(false);
});

test("a reasoned completion counts what its prompt shows, and ends in the teacher's answer", async () => {
  const reasoned = { rules: 'cycle', reasoning: true, teacher: 'pretrained', view: 'timed' };
  const { rows } = await exported(reasoned);
  expect(rows.length).toBeGreaterThan(5);
  for (const { prompt, completion, answers } of rows) {
    const { ending, next } = JSON.parse(prompt[1].content);
    const [thought, answer] = completion[0].content.split('</think>\n');
    expect(thought).toContain(`end right of way for ${ending.at(-1)} and let ${next.at(-1)} go.`);
    expect(answer).toBe(answers[thought.includes('Extending') ? 0 : 1]);
  }
  await expect(exported({ ...reasoned, sft: false })).rejects.toThrow(/Add --sft/);
});
