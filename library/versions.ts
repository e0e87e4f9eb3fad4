import { defer, type Observable, repeat } from 'rxjs';
import * as z from 'zod';
import { storedDataset } from '../consumers/projections.ts';
import { GreenforkError } from '../src/base/errors.ts';
import { DEFAULT_STORE } from '../src/base/paths.ts';
import type { DatasetVersion } from '../src/store/dataset.ts';
import { query, streamRows } from '../src/store/query.ts';
import { openReference, parseReference } from '../src/store/references.ts';
import { shuffledPass } from '../src/store/selection.ts';
import { Store } from '../src/store/store.ts';
import type { StoreOptions, Version } from './api.ts';
import { checkedOptions } from './options/check.ts';

const POLL_MS = 250;

const storeOptions = z.strictObject({ store: z.string().default(DEFAULT_STORE) });

const batchOptions = z.strictObject({
  size: z.int().min(1),
  seed: z.union([z.number(), z.string()]).default(0),
  columns: z.array(z.string()).optional(),
  where: z.string().default('true'),
});

function publicVersion(opened: DatasetVersion): Version {
  return {
    dataset: opened.name,
    version: opened.version,
    rows: opened.rows,
    query: async (sql) => (await query(opened, sql)).rows,
    stream: (sql) => streamRows(opened, sql),
    batches(options) {
      const { size, seed, columns, where } = checkedOptions('batches', batchOptions, options);
      const wanted = columns ?? Object.keys(opened.kind.primary.row.shape);
      return shuffledPass({ version: opened, columns: wanted, where }, String(seed), size);
    },
  };
}

/** Opens `NAME` at its latest version, `NAME@VERSION` or `NAME@TAG`. */
export async function openVersion(reference: string, options: StoreOptions = {}): Promise<Version> {
  const { name, ref } = parseReference(reference);
  const { store } = checkedOptions('openVersion', storeOptions, options);
  const dataset = await storedDataset(new Store(store), name);
  if ((await dataset.latestVersion()) >= 0) return publicVersion(await openReference(dataset, ref));
  const message = `There is no version of a dataset named ${name} at ${dataset.folder}. Check the name and the store.`;
  throw new GreenforkError('unknown-dataset', message);
}

/**
 * The latest version of a dataset, if it has one, and then each new one in order, whichever process
 * makes it. It goes on until it is unsubscribed.
 */
export function observeVersions(name: string, options: StoreOptions = {}): Observable<Version> {
  return defer(() => {
    const store = new Store(checkedOptions('observeVersions', storeOptions, options).store);
    let next: number | undefined;
    async function* news(): AsyncGenerator<Version> {
      const dataset = await storedDataset(store, name);
      const latest = await dataset.latestVersion();
      // A dataset that was deleted, or damaged and rebuilt, counts from 0 again.
      if (next === undefined || next > latest + 1) next = Math.max(0, latest);
      while (next <= latest) yield publicVersion(await dataset.at(next++));
    }
    return defer(news).pipe(repeat({ delay: POLL_MS }));
  });
}
