import { setImmediate as nextTurn } from 'node:timers/promises';
import { chunk } from 'es-toolkit';
import { hasCode } from '../src/base/errors.ts';
import { removeFolder, scratchFolder } from '../src/base/scratch.ts';
import type { LogRecord, Offsets } from '../src/log/event-log.ts';
import { UnreadableLines } from '../src/store/data-files.ts';
import type { DatasetVersion } from '../src/store/dataset.ts';
import { despiteRaces } from '../src/store/races.ts';
import type { Feed } from './projection.ts';
import { Reading } from './reading.ts';
import { VersionWriter } from './version-writer.ts';

/** A version is committed once it has this many rows, or this much text. That bounds the memory. */
export const ROWS_PER_VERSION = 20_000;
const BYTES_PER_VERSION = 32 * 2 ** 20;

/** A commit takes about a hundred turns of the event loop, so reading keeps its own turns short. */
const RECORDS_PER_TURN = 64;

/** One pass over the log: what has been read, and what has been written. */
export interface Pass {
  readonly reading: Reading;
  readonly writer: VersionWriter;
}

export async function startPass(feed: Feed, rewritesEvents = false): Promise<Pass> {
  const writer = await VersionWriter.open(feed);
  return {
    writer,
    reading: new Reading(feed.projection, writer.start, writer.keys, rewritesEvents),
  };
}

export type NextAction = 'continue' | 'commit' | 'stop';

export interface PipelineOptions {
  /** The records, from the offsets that `start` gives. */
  read(start: () => Promise<Offsets>): AsyncIterable<LogRecord[]>;
  readonly rowsPerVersion: number;
  /** Called after each batch of records. It may ask for a version now, or for the end. */
  afterBatch(pass: Pass): Promise<NextAction> | NextAction;
  /** Once it has aborted, a failure of the pass is its reason, and is never taken for a race. */
  readonly cancelled: AbortSignal;
}

async function runPass(
  feed: Feed,
  options: PipelineOptions,
  rewritesEvents = false,
): Promise<DatasetVersion | undefined> {
  let pass: Pass | undefined;
  /** One version is written while the next is read, and no more. */
  let writing = Promise.resolve(true);
  const lastWrite = { hasFailed: false };

  const start = async (): Promise<Offsets> => {
    pass = await startPass(feed, rewritesEvents);
    return pass.writer.start.offsets;
  };

  const storeBlobs = async ({ blobs }: Reading): Promise<void> => {
    for (const blob of blobs.splice(0)) await feed.store.putBlob(blob);
  };

  const commit = async ({ reading, writer }: Pass): Promise<void> => {
    await storeBlobs(reading);
    if (reading.waiting.units.length === 0 || lastWrite.hasFailed) return;
    const folder = scratchFolder();
    const earlier = writing;
    const staging = writer.stage(reading.cut(), folder, earlier);
    writing = Promise.allSettled([earlier, staging])
      .then(async () => (await earlier) && writer.write(await staging))
      .finally(() => removeFolder(folder));
    writing.then(
      (isWritten) => (lastWrite.hasFailed = !isWritten),
      () => (lastWrite.hasFailed = true),
    );
    await staging;
  };

  try {
    for await (const records of options.read(start)) {
      if (!pass) continue;
      const { reading } = pass;
      for (const turn of chunk(records, RECORDS_PER_TURN)) {
        reading.absorb(turn);
        await nextTurn();
      }
      await storeBlobs(reading);
      const action = await options.afterBatch(pass);
      const { rows, bytes } = reading.waiting;
      const isFull = rows >= options.rowsPerVersion || bytes >= BYTES_PER_VERSION;
      if (isFull || action !== 'continue') await commit(pass);
      if (action !== 'stop' && !lastWrite.hasFailed) continue;
      // Before the reader gives its partitions to another.
      await writing;
      break;
    }
    if (pass) await commit(pass);
    return (await writing) ? (pass?.writer.version ?? (await feed.dataset.at())) : undefined;
  } catch (error) {
    await Promise.allSettled([writing]);
    options.cancelled.throwIfAborted();
    if (!pass) throw error;
    if (hasCode(error, 'newer-format')) {
      // All that came before an event from a newer schema is sound.
      await commit(pass).finally(() => Promise.allSettled([writing]));
    }
    // DuckDB refuses some JSON that JavaScript takes, such as a repeated key or a line break.
    if (error instanceof UnreadableLines && !rewritesEvents) return runPass(feed, options, true);
    throw error;
  }
}

/** Runs one pass. Returns the newest version, or `undefined` if another writer made the pass useless. */
export function runPipeline(
  feed: Feed,
  options: PipelineOptions,
): Promise<DatasetVersion | undefined> {
  const { dataset } = feed;
  const work = (): Promise<DatasetVersion | undefined> => {
    options.cancelled.throwIfAborted();
    return runPass(feed, options);
  };
  return despiteRaces(dataset, work, () => dataset.latestVersion());
}
