import { range } from 'es-toolkit';
import * as z from 'zod';
import { seededRandom } from '../src/base/random.ts';
import { writeDataFile } from '../src/store/data-files.ts';
import { linesOf, stageLines } from '../src/store/lines.ts';
import { Store } from '../src/store/store.ts';
import { temporaryFolder } from './fixtures.ts';

/** The first version of a new dataset, whose one table `t` has these rows. */
export async function versionOf(row: z.ZodObject, table: readonly object[], name = 'd') {
  const dataset = new Store(temporaryFolder()).dataset(name, {
    primary: { name: 't', row, key: ['id'] },
    others: [],
    views: {},
    fingerprinted: ['id'],
    invariants: {},
  });
  const base = await dataset.at();
  const file = await writeDataFile(
    base.primary,
    await stageLines(temporaryFolder(), [linesOf(table.map((row) => JSON.stringify(row)))]),
  );
  return (await dataset.commit(
    base,
    { operation: 'WRITE', added: new Map([['t', [file]]]) },
    () => true,
  ))!;
}

/** Rows that have nothing to do with traffic: random whole numbers `x` and `y` below 18, in batches. */
export function versionWith(rows: number, batches: number) {
  const row = z.object({ id: z.string(), batch: z.string(), x: z.int(), y: z.int() });
  const random = seededRandom('rows');
  const draw = () => Math.floor(random() * 18);
  const table = range(rows).map((i) => ({
    id: `r${i}`,
    batch: `b${i % batches}`,
    x: draw(),
    y: draw(),
  }));
  return versionOf(row, table);
}
