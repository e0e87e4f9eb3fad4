import { expect, test } from 'vitest';
import { entry } from '../../../testing/entries.ts';
import { collect, temporaryFolder } from '../../../testing/fixtures.ts';
import { runPython } from '../../../testing/python.ts';
import { readParts } from './read-file.ts';

async function read(path: string) {
  const parts = await collect(readParts(path, undefined, () => undefined));
  return parts.flatMap(({ rows }) => [...rows.values()].map(({ row }) => row));
}

test("reads other writers' Parquet", async () => {
  const [pyarrow, polars] = await runPython('write_entries.py', [temporaryFolder()]);
  expect(await read(pyarrow)).toMatchObject([
    { ...entry('1', { prompt: '{"cars":3}' }), state_file: 'a.xml', scenario: 'Köln' },
    { id: '1152921504606846977', queue_current: 0, state_file: null, metadata: null },
  ]);
  expect(await read(polars)).toEqual(await read(pyarrow));
});
