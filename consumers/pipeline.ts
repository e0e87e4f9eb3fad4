import { setImmediate as nextTurn } from 'node:timers/promises';
import { concatMap, defer, lastValueFrom, repeat, takeWhile } from 'rxjs';
import { GreenforkError } from '../src/base/errors.ts';
import { removeFolder, scratchFolder } from '../src/base/scratch.ts';
import type { LogRecord, Offsets } from '../src/log/event-log.ts';
import type { DatasetVersion } from '../src/store/dataset.ts';
import type { Feed } from './projection.ts';
import { Reading } from './reading.ts';
import { VersionWriter } from './version-writer.ts';

/** A version is committed once it has this many rows, or this much text. That bounds the memory. */
export const ROWS_PER_VERSION = 20_000;
const BYTES_PER_VERSION = 64 * 2 ** 20;

/** A commit takes about a hundred turns of the event loop, so reading keeps its own turns short. */
const RECORDS_PER_TURN = 64;

/** One pass over the log: what has been read, and what has been written. */
export interface Pass {
  readonly reading: Reading;
  readonly writer: VersionWriter;
}

export async function startPass(feed: Feed): Promise<Pass> {
  const writer = await VersionWriter.open(feed);
  return { writer, reading: new Reading(feed.projection, writer.start, writer.keys) };
}

export interface PipelineOptions {
  /** The records, from the offsets that `start` gives. */
  read(start: () => Promise<Offsets>): AsyncIterable<LogRecord[]>;
  readonly rowsPerVersion: number;
  /** Called after each batch of records. It may ask for a version now, or for the end. */
  steer(pass: Pass): Promise<'go on' | 'commit' | 'stop'> | 'go on';
}

/** Runs one pass. Returns the newest version, or `undefined` if another writer made the pass useless. */
export async function runPipeline(
  feed: Feed,
  options: PipelineOptions,
): Promise<DatasetVersion | undefined> {
  let pass: Pass | undefined;
  const source = options.read(async () => (pass = await startPass(feed)).writer.start.offsets);
  const batches = source[Symbol.asyncIterator]();
  /** One version is written while the next is read, and no more. */
  let writing = Promise.resolve(true);
  let hasFailed = false;

  const commit = async ({ reading, writer }: Pass): Promise<void> => {
    for (const blob of reading.blobs.splice(0)) await feed.store.putBlob(blob);
    if (reading.waiting.units.length === 0 || hasFailed) return;
    const folder = scratchFolder();
    const staging = writer.stage(reading.cut(), folder, writing);
    writing = Promise.all([writing, staging])
      .then(([isWritten, staged]) => isWritten && writer.write(staged))
      .finally(() => removeFolder(folder));
    writing.then(
      (isWritten) => (hasFailed = !isWritten),
      () => (hasFailed = true),
    );
    await staging;
  };

  const absorb = async (records: readonly LogRecord[]): Promise<boolean> => {
    if (!pass) return true;
    const { reading } = pass;
    for (let start = 0; start < records.length; start += RECORDS_PER_TURN) {
      reading.absorb(records.slice(start, start + RECORDS_PER_TURN));
      await nextTurn();
    }
    for (const blob of reading.blobs.splice(0)) await feed.store.putBlob(blob);
    const wish = await options.steer(pass);
    const { rows, bytes } = reading.waiting;
    const isFull = rows >= options.rowsPerVersion || bytes >= BYTES_PER_VERSION;
    if (isFull || wish === 'commit') await commit(pass);
    return wish !== 'stop' && !hasFailed;
  };

  // `repeat` pulls the next batch only when the last has passed the sink. That is the back-pressure:
  // `from(batches)` would read the whole log ahead of a slow commit.
  const pipeline = defer(() => batches.next()).pipe(
    concatMap(async (next) => !next.done && absorb(next.value)),
    repeat(),
    takeWhile((goesOn) => goesOn, true),
  );
  try {
    await lastValueFrom(pipeline);
    if (pass) await commit(pass);
    return (await writing) ? (pass?.writer.version ?? (await feed.dataset.at())) : undefined;
  } catch (error) {
    // All that came before an event from a newer schema is sound.
    if (pass && error instanceof GreenforkError && error.code === 'newer-format')
      await commit(pass);
    await Promise.allSettled([writing]);
    if (pass && (await feed.dataset.wasOvertaken(pass.writer.version, error))) return undefined;
    throw error;
  } finally {
    await batches.return?.();
  }
}
