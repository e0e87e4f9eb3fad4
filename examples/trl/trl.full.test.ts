import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { RULE_NAMES } from '../../schemas/signals.ts';
import type { Row } from '../../src/base/json.ts';
import { packagePath } from '../../src/base/paths.ts';
import { surveyRows } from '../../src/signals/models/row-survey.ts';
import { scoringTask } from '../../src/signals/models/scoring-task.ts';
import {
  OBSERVATION_COLUMN,
  observationReader,
} from '../../src/signals/models/stored-observation.ts';
import { signalTask } from '../../src/signals/models/signal-task.ts';
import { VIEWS } from '../../src/signals/control/prompt.ts';
import { prepareData } from '../../src/learning/train/data.ts';
import { runJson } from '../../testing/cli.ts';
import { largestGap, outputsOf } from '../../testing/devices.ts';
import { feedIn } from '../../testing/episodes.ts';
import { temporaryFolder } from '../../testing/fixtures.ts';
import { folderWith, randomModelFiles } from '../../testing/models.ts';
import { runPython } from '../../testing/python.ts';

const store = temporaryFolder();
const words = (line: string) => line.split(' ');
for (const rules of RULE_NAMES)
  await runJson([
    ...words('generate junction --dataset d --episodes 2 --warmup 100 --duration 60'),
    '--rules',
    rules,
    '--store',
    store,
  ]);
await runJson(['dataset', 'tag', 'd@1', 'both', '--store', store]);

const TEXTS = [
  '',
  '{"extend": "yes"}',
  '{"extend": "no"}',
  'So, extend: no',
  '{"phase": 0}',
  '{"phase": 99}',
  'phase = 1 é',
  '<think>extend: yes</think>{"extend": "no"}',
  '<think>{"phase": 1}',
];

test('the example has our split, prompts, features and rewards', async () => {
  const texts = join(temporaryFolder(), 'texts.json');
  writeFileSync(texts, JSON.stringify(TEXTS));
  const versions = [await feedIn(store).dataset.at(1)];
  const args = [store, texts, ...RULE_NAMES.map((rules) => `${rules}=d@both`)];
  const described = await runPython('trl_rewards.py', args, 'package');
  for (const [index, rules] of RULE_NAMES.entries())
    for (const reward of ['delay', 'queue-delta'] as const) {
      const request = { rules, reward, formatWeight: 1, trafficWeight: 1, needsObservations: true };
      const { trainingRows } = await surveyRows(versions, request);
      const task = signalTask(trainingRows, { view: VIEWS[rules] });
      const observe = await observationReader(versions[0]!, rules);
      const scoring = scoringTask(trainingRows, VIEWS[rules], observe);
      const { training, validation } = await prepareData(
        { version: versions[0]! },
        { ...task, columns: [...task.columns, OBSERVATION_COLUMN] },
      );
      const theirs = described[index][reward];
      expect([theirs.training, theirs.heldOut.length]).toEqual([training.rows, validation.length]);
      validation.forEach((row) => {
        const { prompt, rewards, features } = theirs.heldOut.find(({ id }: Row) => id === row.id);
        expect(prompt).toEqual(task.chat(row));
        expect(Float32Array.from(features.flat())).toEqual(scoring.features(row));
        const ours = TEXTS.map((text) => task.reward(row, text));
        // TRL adds up the functions' rewards, and skips a None.
        const totals = TEXTS.map((_, text) => rewards[0][text] + (rewards[1][text] ?? 0));
        expect(TEXTS.filter((_, i) => Math.abs(totals[i] - ours[i]!.total) > 1e-9)).toEqual([]);
        expect(new Set(ours.map(({ parts }) => parts.format)).size).toBe(3);
      });
    }
});

test('a reply that is cut off in a thought that the prompt opened is invalid', async () => {
  const template = Buffer.from('{{ messages[0].content }}<think>\n');
  const model = folderWith({ ...randomModelFiles(), 'chat_template.jinja': template });
  const answer = '{"extend": "no"}';
  expect(
    await runPython('trl_replies.py', [model, answer, `?</think>${answer}`], 'models'),
  ).toEqual([
    { whole: 'strict', cutOff: 'invalid' },
    { whole: 'strict', cutOff: 'strict' },
  ]);
});

test('it trains a small model, and Greenfork reads the merged result', async () => {
  const base = folderWith(randomModelFiles({ vocab_size: 137, hidden_size: 16 }));
  const out = temporaryFolder();
  const args = [
    ...words('d@0 --sft-steps 3 --steps 2 --batch-size 2 --learning-rate 0.01 --validation-rows 2'),
    '--store',
    store,
    '--model',
    base,
    '--out',
    out,
  ];
  expect(await runPython(packagePath('examples/trl/train.py'), args, 'models')).toMatchObject({
    sft: { rows: 2 },
    grpo: { rows: 2 },
  });
  const chat = [{ role: 'user', content: 'Go?' } as const];
  const [before] = await outputsOf(base, [chat]);
  const [after] = await outputsOf(join(out, 'merged'), [chat]);
  expect(after!.ids).toEqual(before!.ids);
  expect(largestGap(after!.logits, before!.logits)).toBeGreaterThan(0.01);
});
