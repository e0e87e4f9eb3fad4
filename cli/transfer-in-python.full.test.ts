import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { packagePath } from '../src/base/paths.ts';
import { surveyRows } from '../src/signals/models/row-survey.ts';
import { signalTask } from '../src/signals/models/signal-task.ts';
import { VIEWS } from '../src/signals/control/prompt.ts';
import { prepareData } from '../src/learning/train/data.ts';
import { runJson } from '../testing/cli.ts';
import { awkward, entry, jsonLines } from '../testing/entries.ts';
import { fileWith, temporaryFolder } from '../testing/fixtures.ts';
import { runPython } from '../testing/python.ts';
import { Workspace } from '../library/workspace.ts';

const cwd = temporaryFolder();
const json = (...args: string[]) => runJson(args, { cwd });
const sql = (text: string, dataset: string) => json('sql', text, '--dataset', dataset);
const bytesOf = (name: string) => readFileSync(join(cwd, name));
const entriesFile = (entries: object[]) => fileWith('entries.jsonl', jsonLines(entries));
const importInto = (name: string, entries: object[], ...flags: string[]) =>
  json('dataset', 'import', name, entriesFile(entries), ...flags);

test('a Parquet export is read by pyarrow and Polars', async () => {
  const path = join(cwd, 'flat.parquet');
  await importInto('awkward', awkward.toReversed());
  await json('dataset', 'export', 'awkward', '--out', path);
  const flat = awkward.map((each) => ({ ...each, metadata: JSON.stringify(each.metadata) }));
  const read = await runPython('read_export.py', [path]);
  expect(read).toEqual({ rowGroups: 3, pyarrow: flat, polars: flat });
});

test("`datasets` loads the hf folder, with the trainer's split", async () => {
  const flags = ['--episodes', '3', '--warmup', '60', '--duration', '150', '--workers', '1'];
  await json('generate', 'junction', '--dataset', 'sim', ...flags);
  await json('dataset', 'export', 'sim', '--format', 'hf', '--sft', '--out', 'hf');
  const { train, validation } = await runPython('load_hf.py', [join(cwd, 'hf')]);
  const version = await new Workspace({ store: join(cwd, 'greenfork-store'), log: 'file' }).open(
    'sim',
  );
  const request = {
    reward: 'delay',
    formatWeight: 1,
    trafficWeight: 1,
    needsObservations: false,
  };
  const task = signalTask((await surveyRows([version], request)).trainingRows, {
    view: VIEWS.cycle,
  });
  const heldOut = (await prepareData({ version }, task)).validation.map(({ id }) => id);
  expect(validation.map(({ id }: never) => id)).toEqual(heldOut.sort());
  const rows = await sql('FROM decisions ORDER BY id', 'sim');
  expect([...train, ...validation].sort((a, b) => (a.id < b.id ? -1 : 1))).toMatchObject(
    rows.map(({ id, prompt, queue_switch, delay_extend, delay_switch, outcomes }: never) => ({
      id,
      prompt: task.chat({ prompt }),
      queue_switch,
      delay_extend,
      delay_switch,
      outcomes,
      completion: [
        {
          role: 'assistant',
          content: `{"extend": "${delay_extend <= delay_switch ? 'yes' : 'no'}"}`,
        },
      ],
    })),
  );
  expect(String(bytesOf('hf/README.md'))).toMatch(/version 0 .*`sim`[^]*junction[^]*licences/);

  const [, rewardFunction] = /```python\n([^]*?)```/.exec(String(bytesOf('hf/README.md')))!;
  expect(readFileSync(packagePath('docs/guides/import-export.md'), 'utf8')).toContain(
    rewardFunction,
  );
  const texts = [
    '{"extend": "yes"}',
    '<think>{"extend": "yes"}?</think>\n{"extend": "no"}',
    '<think>{"extend": "no"}',
    '{"extend": "maybe"}',
  ];
  const rowWith = (id: string) => rows.find((row: { id: string }) => row.id === id);
  expect(await runPython('reward_hf.py', [join(cwd, 'hf'), rewardFunction!, ...texts])).toEqual(
    texts.map((text) => train.map(({ id }: never) => task.reward(rowWith(id), text).total)),
  );
});

test('an hf folder that holds nothing out has no validation split, and no completions without --sft', async () => {
  await importInto('lone', [entry('2020-01-02')]);
  await json('dataset', 'export', 'lone', '--format', 'hf', '--out', temporaryFolder());
  await json('dataset', 'export', 'lone', '--format', 'hf', '--out', 'lone');
  const prompt = [
    { role: 'system', content: expect.not.stringContaining('yielding') },
    { role: 'user', content: 'cars 3' },
  ];
  const unknown = {
    delay_extend: null,
    delay_switch: null,
    horizon: null,
    outcomes: null,
    stored_prompt: null,
  };
  const graded = { answers: ['{"extend": "yes"}', '{"extend": "no"}'], rewards: [1.2, 0.8] };
  expect(await runPython('load_hf.py', [join(cwd, 'lone')])).toEqual({
    train: [
      entry('2020-01-02', { prompt, ...unknown, ...graded, state_file: null, metadata: '{}' }),
    ],
  });
});
