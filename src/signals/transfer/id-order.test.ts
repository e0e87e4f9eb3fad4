import { range } from 'es-toolkit';
import { expect, test } from 'vitest';
import { materialize } from '../../../consumers/materializer.ts';
import { entry, jsonLines } from '../../../testing/entries.ts';
import { feedIn } from '../../../testing/episodes.ts';
import { collect, fileWith, temporaryFolder } from '../../../testing/fixtures.ts';
import { select } from '../../store/selection.ts';
import { idRanges, rowsById } from './id-order.ts';
import { sendImport } from './import.ts';

test('long rows are sorted in ranges, which give each row once and in order', async () => {
  const feed = feedIn(temporaryFolder());
  const ids = range(40).map((index) => `it's ${index}`);
  const entries = ids.map((id, index) => entry(id, { prompt: 'p'.repeat(index % 2 ? 2000 : 900) }));
  const path = fileWith('a.jsonl', jsonLines(entries));
  const latest = () => materialize(feed);
  await sendImport({ path, format: 'jsonl', log: feed.log, latest }, () => undefined);
  const all = await select({ version: await latest(), columns: [], where: 'true' });
  expect(await idRanges(all, 11_000)).toHaveLength(4);
  expect(await collect(rowsById(all, 'id', 11_000))).toEqual(ids.sort().map((id) => ({ id })));
});
