import { cpSync, existsSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { range } from 'es-toolkit';
import parquet from 'parquetjs';
import { beforeAll, describe, expect, test } from 'vitest';
import { materialize } from '../consumers/materializer.ts';
import { appendEvents } from '../src/log/event-log.ts';
import { FILE_FORMATS } from '../src/signals/transfer/formats.ts';
import { launch, refusal, runJson, until } from '../testing/cli.ts';
import { awkward, entry, jsonLines } from '../testing/entries.ts';
import { feedIn, madeUpEpisode } from '../testing/episodes.ts';
import { fileWith, scenarioWith, temporaryFolder } from '../testing/fixtures.ts';

const cwd = temporaryFolder();
const json = (...args: string[]) => runJson(args, { cwd });
const refused = (...args: string[]) => refusal(args, { cwd });
const sql = (text: string, dataset: string) => json('sql', text, '--dataset', dataset);
const bytesOf = (name: string) => readFileSync(join(cwd, name));
const entriesFile = (entries: object[]) => fileWith('entries.jsonl', jsonLines(entries));
const importInto = (name: string, entries: object[], ...flags: string[]) =>
  json('dataset', 'import', name, entriesFile(entries), ...flags);

let simulated: object[];

beforeAll(async () => {
  const flags = ['--episodes', '3', '--warmup', '60', '--duration', '150', '--workers', '1'];
  await json('generate', 'junction', '--dataset', 'sim', ...flags);
  await json('dataset', 'export', 'sim', '--out', 'sim.json');
  simulated = JSON.parse(String(bytesOf('sim.json')));
  await importInto('awkward', awkward.toReversed());
  cpSync(join(cwd, 'greenfork-store', 'log', 'sim'), join(cwd, 'greenfork-store', 'log', 'both'), {
    recursive: true,
  });
  await importInto('both', awkward.slice(0, 100));
});

describe('export', () => {
  test('entries hold the rows, in the order of their ids', async () => {
    const rows = await sql('FROM decisions ORDER BY id', 'sim');
    expect(rows.length).toBeGreaterThan(20);
    expect(simulated).toEqual(
      rows.map((row: Record<string, unknown>) => ({
        id: row.id,
        prompt: row.prompt,
        state_file: null,
        queue_current: row.queue_current,
        queue_extend: row.queue_extend,
        queue_switch: row.queue_switch,
        metadata: expect.objectContaining({
          scenario: 'junction',
          signal: row.signal_id,
          seed: row.seed,
          time: row.sim_time,
          phase: row.phase,
          delay_extend: row.delay_extend,
          delay_switch: row.delay_switch,
        }),
      })),
    );
    expect(await json('dataset', 'export', 'awkward@0', '--out', 'a', '--format', 'json')).toEqual({
      dataset: 'awkward',
      version: 0,
      rows: 9000,
      format: 'json',
      out: 'a',
    });
    expect(JSON.parse(String(bytesOf('a')))).toEqual(awkward);
  });

  test.for(FILE_FORMATS)('%s is the same after an import and another export', async (format) => {
    const first = `first.${format}`;
    const second = `second.${format}`;
    const copy = `copy-${format}`;
    const { rows } = await json('dataset', 'export', 'both', '--out', first);
    expect(rows).toBe(simulated.length + 100);
    expect(await json('dataset', 'import', copy, first)).toEqual({
      dataset: copy,
      version: 0,
      rows,
      imported: rows,
      skipped: 0,
    });
    await json('dataset', 'export', copy, '--out', second);
    expect(bytesOf(second).equals(bytesOf(first))).toBe(true);
  });

  describe('parquet', () => {
    const path = join(cwd, 'flat.parquet');
    const flat = awkward.map((each) => ({ ...each, metadata: JSON.stringify(each.metadata) }));
    beforeAll(() => json('dataset', 'export', 'awkward', '--out', path));

    test('is read by parquetjs', async () => {
      const reader = await parquet.ParquetReader.openFile(path);
      const cursor = reader.getCursor();
      const rows = [] as object[];
      for (let row; (row = await cursor.next());) rows.push({ state_file: null, ...row });
      await reader.close();
      expect(rows).toEqual(flat);
    });

    test('is imported whole, over its row groups', async () => {
      await json('dataset', 'import', 'groups', path);
      await json('dataset', 'export', 'groups', '--out', 'groups.json');
      expect(JSON.parse(String(bytesOf('groups.json')))).toEqual(awkward);
    });
  });

  test('leaves out the rows of failed branches, and says so', async () => {
    const store = temporaryFolder();
    const feed = feedIn(store);
    const events = madeUpEpisode('e', 'a').map((event) =>
      event.type === 'dual-outcome' && event.index === 0
        ? { ...event, result: { outcomes: [], failure: 'crashed' } }
        : event,
    );
    await appendEvents(feed.log, 'd', events);
    await materialize(feed);
    const args = ['dataset', 'export', 'd', '--store', store, '--out', 'failed.json'];
    expect((await launch(args, { cwd }).done).stderr).toMatch(/a failure: 1 of 2/);
    expect(JSON.parse(String(bytesOf('failed.json')))).toMatchObject([{ prompt: 'a 1' }]);
  });

  test('replaces only on request, and only its own folder', async () => {
    const file = fileWith('a.csv', 'mine');
    const folder = join(temporaryFolder(), 'hf');
    expect(await refused('dataset', 'export', 'sim', '--out', file)).toMatch(/--overwrite/);
    expect(readFileSync(file, 'utf8')).toBe('mine');
    await json('dataset', 'export', 'sim', '--out', file, '--overwrite');
    expect(readFileSync(file, 'utf8')).toMatch(/^id,prompt,state_file,/);

    const args = ['dataset', 'export', 'sim', '--format', 'hf', '--out', folder];
    await json(...args);
    expect(await refused(...args)).toMatch(/--overwrite/);
    await json(...args, '--overwrite');
    expect(readdirSync(join(folder, '..'))).toEqual(['hf']);
    writeFileSync(join(folder, 'data', 'notes.txt'), 'mine');
    expect(await refused(...args, '--overwrite')).toMatch(/holds files that no export wrote/);
    expect(existsSync(join(folder, 'data', 'notes.txt'))).toBe(true);
  });

  test('Ctrl-C leaves the whole export or nothing', async () => {
    const folder = temporaryFolder();
    const args = ['dataset', 'export', 'awkward', '--format', 'hf', '--out', join(folder, 'hf')];
    const { pid, done } = launch(args, { cwd });
    await until(() => readdirSync(folder).length > 0, 'the export has begun');
    if (!existsSync(join(folder, 'hf'))) process.kill(pid, 'SIGINT');
    await done;
    expect(readdirSync(folder)).toEqual(existsSync(join(folder, 'hf', 'README.md')) ? ['hf'] : []);
  });
});

describe('import', () => {
  test('skips the entries that the dataset has, and refuses changed ones', async () => {
    const first = entry(1, { metadata: { a: 1, b: 2 } });
    await importInto('grown', [first, entry(2)]);
    expect(await importInto('grown', [entry(2), entry(1, { metadata: { b: 2, a: 1 } })])).toEqual({
      dataset: 'grown',
      version: 0,
      rows: 2,
      imported: 0,
      skipped: 2,
    });
    const changed = entriesFile([entry(3), entry(2, { queue_switch: 6 })]);
    expect(await refused('dataset', 'import', 'grown', changed)).toMatch(
      /line 2: grown already has id "2", with another queue_switch/,
    );
    expect(await importInto('grown', [first, entry(4)])).toMatchObject({
      version: 1,
      rows: 3,
      imported: 1,
      skipped: 1,
    });
    expect(await json('dataset', 'import', 'sim', 'sim.json')).toMatchObject({
      version: 0,
      imported: 0,
    });
  });

  test('a fault in the last entry sends nothing', async () => {
    const file = entriesFile([...awkward, entry('last', { queue_extend: 0.5 })]);
    expect(await refused('dataset', 'import', 'never', file)).toMatch(
      /line 9001: queue_extend is 0.5/,
    );
    expect(await refused('dataset', 'log', 'never')).toMatch(/no dataset named never/);
  });

  test('--no-materialize leaves the entries in the log, where the next import finds them', async () => {
    const sent = await importInto('later', [entry(1)], '--no-materialize');
    expect(sent).toEqual({ dataset: 'later', version: null, rows: 0, imported: 1, skipped: 0 });
    await importInto('later', [entry(1)], '--no-materialize');
    expect(await importInto('later', [entry(1), entry(2)])).toMatchObject({ rows: 2, skipped: 1 });
    expect(await sql('FROM rejected', 'later')).toEqual([]);
  });

  test.for<[string[], RegExp]>([
    [['import', '_training', 'sim.json'], /reserved/],
    [['import', '../up', 'sim.json'], /cannot name a dataset/],
    [['import', 'x', 'absent.csv'], /absent\.csv: there is no such file/],
    [['import', 'x', 'book.xlsx'], /Pass --format/],
    [['export', 'sim', '--out', 'x.csv', '--sft'], /--sft needs --format hf/],
  ])('refuses %j', async ([args, message]) => {
    expect(await refused('dataset', ...args)).toMatch(message);
  });
});

describe('imported rows', () => {
  const QUICK = ['--sft-steps', '3', '--steps', '3', '--batch-size', '4'];
  const QUEUES = ['--reward', 'queue-delta'];
  const cardOf = (model: string) => JSON.parse(String(bytesOf(`${model}/greenfork.json`)));

  test('teach a model their own prompts, which it answers but cannot drive with', async () => {
    const entries = range(400).map((id) => {
      const cars = id % 16;
      return entry(id, {
        prompt: `cars ${cars}`,
        queue_current: 9,
        queue_extend: cars < 8 ? 18 : 0,
        queue_switch: 9,
      });
    });
    await importInto('foreign', entries);
    expect(await refused('train', 'foreign', '--out', 'f')).toMatch(/--reward queue-delta/);
    const { validation } = await json(
      'train',
      'foreign',
      '--out',
      'f',
      ...QUEUES,
      '--steps',
      '100',
    );
    expect(validation).toMatchObject({ rows: 37, heldOut: true, regretUnit: 'vehicles' });
    expect(validation.accuracy).toBeGreaterThan(0.9);
    const ask = async (input: string) => (await runJson(['predict', 'f'], { cwd, input })).action;
    expect([await ask('cars 1\n'), await ask('cars 15')]).toEqual(['switch', 'extend']);
    expect(await refusal(['predict', 'f'], { cwd, input: 'cars '.repeat(600) })).toMatch(
      /604 tokens.*up to 512/,
    );
    expect(await refused('evaluate', scenarioWith(), '--policy', 'f')).toMatch(
      /trained on imported prompts/,
    );
  });

  test('of our own states teach the very model that the simulated rows do', async () => {
    await json('dataset', 'import', 'copy', 'sim.json');
    await json('train', 'sim', '--out', 's', '--teacher', 'none', ...QUEUES, ...QUICK);
    await json('train', 'copy', '--out', 'c', ...QUEUES, ...QUICK);
    expect(bytesOf('c/model.safetensors').equals(bytesOf('s/model.safetensors'))).toBe(true);
    expect(cardOf('c').task.view).toBe('full@1');
    expect(await json('dataset', 'validate', 'copy@trained-0')).toMatchObject({ version: 0 });
    expect(cardOf('s').results.validation.regretUnit).toBe('vehicle-seconds');
  });

  test('have no delay reward, in the statistics or in training beside simulated rows', async () => {
    await importInto('mixed', [entry(1), entry(2)]);
    const alone = await json('dataset', 'stats', 'mixed');
    expect(alone).toMatchObject({ rows: 2, imported: 2, signals: 0, extendBetter: null });
    expect(alone.rewards).toMatchObject([
      { reward: 'queue-delta', action: 'extend', mean: 0.2 },
      { reward: 'queue-delta', action: 'switch', mean: -0.2 },
    ]);

    const flags = ['--episodes', '1', '--warmup', '0', '--duration', '90'];
    const { rows } = await json('generate', 'junction', '--dataset', 'mixed', ...flags);
    expect(await json('dataset', 'stats', 'mixed')).toMatchObject({
      rows,
      scenarios: [
        { scenario: 'junction', rows: rows - 2 },
        { scenario: null, imported: 2 },
      ],
    });
    const { stderr } = await launch(['train', 'mixed', '--out', 'm', ...QUICK], { cwd }).done;
    expect(stderr).toMatch(/2 imported rows have no delay labels/);
    expect(cardOf('m')).toMatchObject({
      task: { view: 'full@1' },
      results: { validation: { rows: rows - 2 } },
    });
  });
});
