import { sum } from 'es-toolkit';
import type { PooledEntry } from '../../schemas/workflows.ts';
import { GreenforkError } from '../base/errors.ts';
import { seededRandom } from '../base/random.ts';
import { readWorkflow } from './language/checker.ts';
import { figuresOf, playEpoch } from './search/epoch.ts';
import { type Experience, Pool } from './search/pool.ts';
import type { Writer } from './search/writer.ts';
import type { EpochReport, SearchFolder } from './search-folder.ts';
import type { SearchSettings } from './settings.ts';
import type { Task } from './task.ts';
import type { Generator } from './writers/generator.ts';

/** After this many without an evaluation, a search that counts only evaluations would never end. */
const MAX_FAILED_EPOCHS = 3;

/** Where a search keeps its entries. */
export interface Journal {
  /** An entry that is recorded twice counts once. */
  record(entries: readonly PooledEntry[]): Promise<void>;
  /** All of them, in order. */
  recall(): AsyncIterable<Experience>;
}

export interface Search {
  readonly task: Task;
  readonly writer: Writer;
  /** The writer again, if it is a model that is saved. It learns unless it is frozen. */
  readonly generator?: Pick<Generator, 'learn' | 'save' | 'updates'> | undefined;
  /** Adds the states that the leaders reach to the task's cases, and gives the ids of their episodes. */
  readonly grow?: (() => Promise<string[]>) | undefined;
  readonly isFrozen: boolean;
  readonly folder: SearchFolder;
  readonly journal: Journal;
  readonly onProgress: (epochs: number, last: EpochReport | undefined) => void;
}

async function send({ folder, journal }: Search): Promise<void> {
  if (folder.card.unsent.length === 0) return;
  await journal.record(folder.card.unsent);
  await folder.commit({ unsent: [] });
}

async function restoredPool(
  { folder, journal }: Search,
  { poolSize, eviction }: SearchSettings,
): Promise<Pool> {
  const pool = new Pool(poolSize, eviction);
  let count = 0;
  if (folder.card.entries > 0)
    for await (const experience of journal.recall()) {
      pool.absorb(experience);
      count++;
    }
  if (count === folder.card.entries) return pool;
  const message = `The search in ${folder.path} has made ${folder.card.entries} entries, and the store has ${count} of them. Give the same --store as before, or start again with --overwrite.`;
  throw new GreenforkError('bad-option', message);
}

function rescore(pool: Pool, task: Task): Promise<void> {
  return pool.rescore(
    async (code) => (await task.score(readWorkflow(code, task.vocabulary))).score,
  );
}

/** It goes by evaluations, so that writers which fail more or less often grow alike. */
async function growIfDue(search: Search, pool: Pool, { growEvery }: SearchSettings): Promise<void> {
  const { folder, grow, task } = search;
  const { epochs, growths } = folder.card;
  const evaluations = sum(epochs.map((report) => report.evaluations));
  const isDue = evaluations >= growEvery * (growths.length + 1);
  if (!grow || !isDue || growths.at(-1)?.epoch === epochs.length) return;
  await folder.commit({ growths: [...growths, { epoch: epochs.length, episodes: await grow() }] });
  await rescore(pool, task);
}

/** Plays and learns, epoch by epoch, from where the folder's search stands. */
export async function runSearch(search: Search, settings: SearchSettings): Promise<void> {
  const { task, writer, generator, isFrozen, folder } = search;
  const { seed } = settings;
  await send(search);
  const pool = await restoredPool(search, settings);
  if (folder.card.growths.length > 0) await rescore(pool, task);
  for (let epoch = folder.card.epochs.length + 1; epoch <= settings.epochs; epoch++) {
    const { epochs, entries: first } = folder.card;
    const evaluations = settings.evaluations - sum(epochs.map((report) => report.evaluations));
    if (evaluations <= 0) break;
    const latest = epochs.slice(-MAX_FAILED_EPOCHS).filter((report) => report.evaluations === 0);
    if (settings.epochs === Infinity && latest.length === MAX_FAILED_EPOCHS) {
      const message = `${writer.name} has written no valid workflow in ${MAX_FAILED_EPOCHS} epochs; the table attempts of _workflows says why. Choose another writer, or go on up to a number of --epochs.`;
      throw new GreenforkError('bad-option', message);
    }
    await growIfDue(search, pool, settings);
    const mode = epoch <= settings.flatEpochs ? 'flat' : 'tree';
    const onProgress = (share: number): void => search.onProgress(epoch - 1 + share, epochs.at(-1));
    const played = await playEpoch(
      { task, mode, seed, epoch },
      { writer, pool, onProgress },
      { ...settings, evaluations },
    );

    // The empty workflow has no tokens, so only what was really written is learned from.
    const samples = played.flatMap(({ entry: { reward }, completion }) =>
      completion ? [{ ...completion, reward }] : [],
    );
    const learns = generator && !isFrozen && samples.length > 0;
    const ppo = learns
      ? await generator.learn(samples, seededRandom('ppo', seed, epoch))
      : undefined;

    const time = new Date().toISOString();
    const unsent = played.map(({ entry }, index) => ({
      ...entry,
      position: first + index,
      evicts: pool.absorb(entry),
      time,
    }));
    const report = { epoch, mode, ...figuresOf(unsent), ppo } as const;
    const saved = generator && { arrays: await generator.save(), updates: generator.updates };
    await folder.commit(
      { epochs: [...epochs, report], entries: first + unsent.length, unsent },
      saved,
    );
    await send(search);
    search.onProgress(epoch, report);
  }
}
