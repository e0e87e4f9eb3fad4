import { truncateSync } from 'node:fs';
import { join } from 'node:path';
import { range } from 'es-toolkit';
import { describe, expect, test } from 'vitest';
import { entry, jsonLines } from '../../../testing/entries.ts';
import { collect, fileWith, temporaryFolder } from '../../../testing/fixtures.ts';
import { literal, withDatabase } from '../../store/duckdb.ts';
import { MAX_ENTRIES, MAX_FILE_BYTES } from './limits.ts';
import { readParts } from './read-file.ts';

async function read(path: string) {
  const parts = await collect(readParts(path, undefined, () => undefined));
  return parts.flatMap(({ rows }) => [...rows.values()].map(({ row }) => row));
}

async function parquetOf(sql: string) {
  const path = join(temporaryFolder(), 'a.parquet');
  await withDatabase(({ connection }) => connection.run(`COPY (${sql}) TO ${literal(path)}`));
  return path;
}

const HEADER = 'id,prompt,queue_current,queue_extend,queue_switch';
const CSV = `${HEADER}\n7,Köln,3,1,5\n`;
const ENTRY = entry(7, { prompt: 'Köln' });
const ROW = { ...ENTRY, id: '7', view: 'imported', state_file: null, metadata: null };
const QUEUES = '3 AS queue_current, 1 AS queue_extend, 5 AS queue_switch';

describe('reads the same row from', () => {
  test.for<[string, string | Buffer]>([
    ['mark.csv', `\ufeff${CSV}`],
    ['excel.csv', Buffer.from(CSV.replaceAll('\n', '\r\n'), 'latin1')],
    ['latin.jsonl', Buffer.from(jsonLines([ENTRY]), 'latin1')],
    ['crlf.CSV', CSV.replaceAll('\n', '\r\n')],
    ['cr.csv', CSV.replaceAll('\n', '\r')],
    ['utf16.txt', Buffer.from(`\ufeff${CSV.replaceAll(',', '\t')}`, 'utf16le')],
    ['utf16be.csv', Buffer.from(`\ufeff${CSV}`, 'utf16le').swap16()],
    ['semicolons.csv', `${HEADER.replaceAll(',', ';')}\n7;Köln;3,0;1,00;5`],
    ['declared.csv', `sep=:\n${CSV.replaceAll(',', ':')}`],
    ['titled.csv', `Counts of the 5" loops, by id\n\n,,\n${HEADER}\n\n,,,,\n7,Köln,3,1,5,,\n \n`],
    [
      'header.csv',
      'Queue Switch, note, "ID", Prompt, queueCurrent, QUEUE-EXTEND\n5, "a, b", 7, Köln, 3.0, 1e0',
    ],
    ['blanks.csv', `${HEADER},state_file,metadata\n7,Köln,3,1,5`],
    ['array.json', `\ufeff${JSON.stringify([ENTRY], null, 2)}`],
    ['wrapped.json', JSON.stringify({ about: { by: 'me' }, count: 1, entries: [ENTRY] })],
    ['array.jsonl', JSON.stringify([ENTRY], null, 2)],
    ['lines.json', jsonLines([ENTRY])],
    [
      'blanks.jsonl',
      `\r\n${JSON.stringify({ ...ENTRY, queue_current: '3', metadata: {} })}\r\n\r\n`,
    ],
    ['chat.jsonl', jsonLines([{ ...ENTRY, prompt: [{ role: 'user', content: 'Köln' }] }])],
  ])('%s', async ([name, content]) => {
    expect(await read(fileWith(name, content))).toEqual([ROW]);
  });
});

test('a state of ours gets its view and its own form, however it is written', async () => {
  const none = [0, 0, 0, 0, 0, 0];
  const state = {
    order: [0, 1],
    later: [],
    next: none,
    yielding: none,
    staying: none,
    ending: none,
    blocked: 0,
    phase: 0,
    min: 5,
    max: 90,
    elapsed: 20,
  };
  const reversed = Object.fromEntries(Object.entries(state).reverse());
  const prompts = [
    reversed,
    JSON.stringify(reversed, null, '\u00a0'),
    { ...state, weather: 'rain' },
  ];
  const entries = prompts.map((prompt, id) => entry(id, { prompt }));
  expect(await read(fileWith('a.jsonl', jsonLines(entries)))).toMatchObject([
    { prompt: JSON.stringify(state), view: 'full@1' },
    { prompt: JSON.stringify(state), view: 'full@1' },
    { prompt: JSON.stringify(prompts[2]), view: 'imported' },
  ]);
});

test('metadata is kept whole, and fills the columns whose types it fits', async () => {
  const metadata = {
    seed: '4',
    episode: 2,
    signal_id: 'J',
    time: 1.5,
    phase: 'north',
    delay_extend: 9,
  };
  expect(await read(fileWith('a.jsonl', jsonLines([{ ...ENTRY, metadata }])))).toEqual([
    {
      ...ROW,
      metadata: JSON.stringify(metadata),
      seed: 4,
      episode_id: '2',
      signal_id: 'J',
      sim_time: 1.5,
    },
  ]);
});

describe('columns of seed and episode', () => {
  const GROUPED = { seed: 12, episode_id: '3', metadata: '{"seed":12,"episode":"3"}' };
  test.for<[string, string]>([
    ['a.csv', `${HEADER},Seed,Episode\n7,Köln,3,1,5,12.0,3.0`],
    ['a.tsv', `${HEADER},seed,episode_id\n7,Köln,3,1,5,012,3`.replaceAll(',', '\t')],
    ['a.json', JSON.stringify([{ ...ENTRY, seed: '12', episodeId: 3 }])],
    ['a.jsonl', jsonLines([{ ...ENTRY, seed: 12, episode: 3, metadata: { seed: 12 } }])],
  ])('group the rows of %s', async ([name, content]) => {
    expect(await read(fileWith(name, content))).toEqual([{ ...ROW, ...GROUPED }]);
  });

  test('group those of Parquet', async () => {
    const sql = `SELECT 7 AS id, 'Köln' AS prompt, ${QUEUES}, 12::DOUBLE AS seed, 3 AS episode`;
    expect(await read(await parquetOf(sql))).toEqual([{ ...ROW, ...GROUPED }]);
  });

  test('group by a seed that is a name, or very long', async () => {
    const seeds = ['rush', 'night', '18446744073709551615', '18446744073709551614'];
    const entries = [...seeds, ...seeds].map((seed, id) => entry(id, { seed }));
    const found = (await read(fileWith('a.jsonl', jsonLines(entries)))).map(({ seed }) => seed);
    expect(found.slice(4)).toEqual(found.slice(0, 4));
    expect(new Set(found.filter(Number.isSafeInteger)).size).toBe(4);
  });
});

const MEASURES = { local_delay: 0, waiting: 0, throughput: 0, teleports: 0 };
const OUTCOMES = [
  { action: 'extend', horizon: 5, queue: 1, delay: 2, ...MEASURES },
  { action: 'extend', horizon: 60, queue: 9, delay: 70.125, ...MEASURES },
  { action: 'switch', horizon: 5, queue: 5, delay: 3, ...MEASURES },
  { action: 'switch', horizon: 60, queue: 0, delay: 40, ...MEASURES },
];
const DELAYS = { horizon: 60, delay_extend: 70.125, delay_switch: 40 };

test('delays come from outcomes, columns or metadata, and rows without labels are left out', async () => {
  const unordered = [...OUTCOMES.slice(2), ...OUTCOMES.slice(0, 2)];
  const entries = [
    { id: 1, prompt: 'p', queue_current: 3, outcomes: JSON.stringify(unordered) },
    entry(2, { horizon: '60', delay_extend: '70.125', delay_switch: '40,0', outcomes: 'good' }),
    entry(3, { metadata: DELAYS }),
    entry(4, { queue_extend: null, outcomes: [], failure: 'unlabelled' }),
  ];
  expect(await read(fileWith('a.jsonl', jsonLines(entries)))).toMatchObject([
    { ...DELAYS, queue_extend: 1, queue_switch: 5, rules: 'cycle', outcomes: OUTCOMES },
    { ...DELAYS, metadata: JSON.stringify(DELAYS) },
    DELAYS,
  ]);
});

describe('refuses', () => {
  const lineWith = (changes: object) => jsonLines([entry(1), entry(2, changes)]);
  const nested = (depth: number): object => (depth ? { in: nested(depth - 1) } : {});
  const escapes = range(3000).map((id) => entry(id, { prompt: '"ö"\n😀\u0001' }));
  test.for<[string, string | Buffer, RegExp]>([
    ['title.csv', `Title\n\n${CSV}\n8,p,3,x,5`, /title\.csv, row 6: queue_extend is "x"/],
    [
      'lines.csv',
      `${HEADER}\r\n1,"a\r\nb",3,1,5\r\n\r\n2,p,3,1,`,
      /row 4 \(line 5\): queue_switch is empty/,
    ],
    ['declared.csv', `sep=,\n${HEADER}\n1,p,-1,1,5`, /row 2 \(line 3\): queue_current is "-1"/],
    ['fraction.csv', `${HEADER}\n1,p,"2,5",1,5`, /queue_current is "2,5".*round it/],
    ['thousand.csv', `${HEADER}\n1,p,1.000,1,5`, /may be thousands or a decimal/],
    ['shifted.csv', `${CSV}8,p,3,0,1,5`, /row 3: it has 6 cells, and the header has 5/],
    ['open.csv', `${CSV}\n8,"p,3,1,5\n9,p,3,1,5\n`, /row 4: a quoted cell is not closed/],
    [
      'endless.csv',
      `${CSV}8,"${'p'.repeat(2 ** 21)}`,
      /row 3: the entry does not end within 1 MiB/,
    ],
    ['twins.csv', `${CSV}7,p,3,1,5`, /row 3: id "7" is also that of row 2/],
    [
      'lacking.csv',
      'id,prompt,queue_current\n1,p,3',
      /row 1: queue_extend, queue_switch are missing/,
    ],
    ['double.csv', `${HEADER},ID\n`, /row 1: id is given twice/],
    ['headless.csv', '7,p,3,1,5', /no header row/],
    ['bare.csv', HEADER, /it has no entries/],
    ['binary.csv', `${CSV}\0\u0001`, /line 3: this is not text/],
    [
      'damaged.csv',
      Buffer.concat([Buffer.from('\ufeff'), Buffer.from(CSV, 'latin1')]),
      /line 2: this is not text/,
    ],
    [
      'late.json',
      JSON.stringify([...escapes, entry('x', { prompt: 7 })], null, 1),
      /entry 3001 \(line 21002\): prompt is 7/,
    ],
    ['comma.json', `[\n${JSON.stringify(ENTRY)},\n]`, /line 3: the JSON is not valid/],
    ['nan.json', '[{\n"id": NaN}]', /line 2: .* \(Unexpected "N"\)/],
    ['cut.json', `[${JSON.stringify(ENTRY)}`, /ends too early/],
    ['two.json', JSON.stringify({ train: [entry(1)], test: [entry(2)] }), /a second array/],
    ['scalar.json', '[1]', /entry 1 \(line 1\): this is not a JSON object/],
    ['deep.json', '['.repeat(2 ** 21), /does not end within 1 MiB/],
    ['empty.json', '', /it has no entries/],
    ['broken.jsonl', `${lineWith({})}\n{"id": 3`, /line 4: this is not JSON/],
    [
      'surrogate.jsonl',
      lineWith({ metadata: { '\ud83d': 1 } }),
      /line 2: metadata holds .* surrogate/,
    ],
    ['rounded.jsonl', lineWith({ id: 2 ** 60 }), /id holds a number that cannot be kept exactly/],
    ['flag.jsonl', lineWith({ queue_extend: true }), /queue_extend is true/],
    ['list.jsonl', lineWith({ metadata: [1] }), /metadata is a list/],
    ['nested.jsonl', lineWith({ metadata: nested(32) }), /metadata is nested deeper/],
    ['large.jsonl', lineWith({ prompt: 'ö'.repeat(2 ** 13) }), /line 2: .* limit of 16 KiB/],
    [
      'seeds.jsonl',
      lineWith({ seed: 1, metadata: { seed: 2 } }),
      /seed is 1, but the metadata has 2/,
    ],
    [
      'gap.csv',
      `${HEADER},seed,episode\n1,p,3,1,5,4,a\n2,p,3,1,5,,a`,
      /row 3: episode "a" has no seed here, and one in row 2/,
    ],
    [
      'lacks.jsonl',
      lineWith({ outcomes: OUTCOMES.slice(0, 3) }),
      /outcomes lacks that of switch after 60 s/,
    ],
    ['twice.jsonl', lineWith({ outcomes: [...OUTCOMES, OUTCOMES[0]] }), /outcomes has one twice/],
    [
      'edited.jsonl',
      lineWith({ outcomes: OUTCOMES, queue_extend: 2 }),
      /queue_extend is 2, but the outcomes give 1/,
    ],
    ['python.jsonl', lineWith({ outcomes: "[{'action': 'extend'}]" }), /outcomes is not JSON/],
    ['text.parquet', CSV, /cannot be read as Parquet/],
  ])('%s', async ([name, content, message]) => {
    await expect(read(fileWith(name, content))).rejects.toMatchObject({
      code: 'bad-import',
      message: expect.stringMatching(message),
    });
  });

  test('a Parquet row, by its number', async () => {
    const sql = `SELECT i AS id, nullif(i, 2999)::VARCHAR AS prompt, ${QUEUES} FROM range(3000) t(i)`;
    await expect(read(await parquetOf(sql))).rejects.toThrow(/row 3000: prompt is empty/);
  });

  test('what would not fit in memory', async () => {
    const huge = fileWith('a.csv', CSV);
    truncateSync(huge, MAX_FILE_BYTES + 1);
    await expect(read(huge)).rejects.toThrow(/over the limit of \d+ MiB/);
    const rows = (count: number, length: number) =>
      parquetOf(
        `SELECT i AS id, repeat('p', ${length}) AS prompt, ${QUEUES} FROM range(${count}) t(i)`,
      );
    await expect(read(await rows(MAX_ENTRIES + 1, 1))).rejects.toThrow(/limit of \d+ entries/);
    await expect(read(await rows(1, 2 ** 21))).rejects.toThrow(/a row is over the limit/);
  });
});

test('more than memory holds is read in parts', async () => {
  const sql = `SELECT i AS id, repeat('p', 16000) AS prompt, ${QUEUES} FROM range(4500) t(i)`;
  const parts = await collect(readParts(await parquetOf(sql), undefined, () => undefined));
  // 64 MiB hold 4,187 rows of 16,027 bytes as JSON.
  expect(parts.map(({ rows }) => rows.size)).toEqual([4187, 313]);
});
