import { range } from 'es-toolkit';
import { expect, test } from 'vitest';
import { datasetOf, items, rowsOf } from '../../testing/items.ts';
import { drawnSql, windowOf } from './window.ts';

test('a window has the newest rows, and older ones that change with the version', async () => {
  const version = await (await datasetOf(range(8).map((i) => items(10 * i, 10 * i + 10)))).at();
  expect(windowOf(version, 80)).toBe(version);
  const window = windowOf(version, 40);
  const sql = 'SELECT count(*) AS rows, count(*) FILTER (count >= 60) AS newest FROM items';
  expect(await rowsOf(window, sql)).toEqual([{ rows: 40, newest: 20 }]);
  const later = range(200).map((number) => windowOf({ ...version, version: number }, 40));
  expect(new Set(later.flatMap(({ primary }) => primary.snapshot.files)).size).toBe(8);
});

test('a draw thins out a large file', async () => {
  const version = await (await datasetOf([items(0, 2000)])).at();
  const one = drawnSql(0.1, 1);
  const other = drawnSql(0.1, 2);
  const sql = `SELECT count(*) AS drawn, count(*) FILTER (${other}) AS again FROM items WHERE ${one}`;
  const [counts] = await rowsOf(version, sql);
  expect(Math.abs(Number(counts!.drawn) - 200)).toBeLessThan(40);
  expect(counts!.again).toBeLessThan(40);
});
