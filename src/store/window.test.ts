import { range } from 'es-toolkit';
import { expect, test } from 'vitest';
import { datasetOf, items, rowsOf } from '../../testing/items.ts';
import { windowOf } from './window.ts';

test('a window has the newest rows, and older ones that change with the version', async () => {
  const version = await (await datasetOf(range(8).map((i) => items(10 * i, 10 * i + 10)))).at();
  expect(windowOf(version, 80)).toBe(version);
  const window = windowOf(version, 40);
  const sql = 'SELECT count(*) AS rows, count(*) FILTER (count >= 60) AS newest FROM items';
  expect(await rowsOf(window, sql)).toEqual([{ rows: 40, newest: 20 }]);
  const later = range(200).map((number) => windowOf({ ...version, version: number }, 40));
  expect(new Set(later.flatMap(({ primary }) => primary.snapshot.files)).size).toBe(8);
});
