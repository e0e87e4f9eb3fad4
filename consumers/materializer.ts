import { sum } from 'es-toolkit';
import type { OnProgress } from '../src/base/process-pool.ts';
import type { Extent, Offsets } from '../src/log/event-log.ts';
import type { DatasetVersion } from '../src/store/dataset.ts';
import { withProgress } from '../src/store/progress.ts';
import { despiteRaces } from '../src/store/races.ts';
import {
  type NextAction,
  type Pass,
  ROWS_PER_VERSION,
  runPipeline,
  startPass,
} from './pipeline.ts';
import type { Feed } from './projection.ts';

export interface MaterializeOptions {
  readonly rowsPerVersion?: number;
  /** Read only these partitions, and only below these offsets. */
  readonly until?: Offsets;
  readonly onProgress?: OnProgress | undefined;
}

/** How many records lie beyond the furthest of some offsets. */
export function recordsAfter(
  extents: readonly Extent[],
  ...offsets: (Offsets | undefined)[]
): number {
  const reached = (partition: number): number =>
    Math.max(...offsets.map((byPartition) => byPartition?.get(partition) ?? 0));
  return sum(extents.map(({ end }, partition) => Math.max(0, end - reached(partition))));
}

/** Turns all that is finished in the log into versions, exactly once, and returns the newest. */
export function materialize(feed: Feed, options: MaterializeOptions = {}): Promise<DatasetVersion> {
  const { rowsPerVersion = ROWS_PER_VERSION, until, onProgress } = options;
  const { log, dataset } = feed;
  async function* read(start: () => Promise<Offsets>): ReturnType<typeof log.read> {
    yield* log.read(dataset.name, await start(), until);
  }
  return withProgress(onProgress, async ({ report, signal }) => {
    const extents = onProgress ? await log.extents(dataset.name) : [];
    let total: number | undefined;
    const afterBatch = ({ reading, writer }: Pass): NextAction => {
      total ??= recordsAfter(extents, writer.start.offsets);
      report(1 - recordsAfter(extents, writer.start.offsets, reading.next) / Math.max(1, total));
      return 'continue';
    };
    for (;;) {
      const version = await runPipeline(feed, {
        read,
        rowsPerVersion,
        afterBatch,
        cancelled: signal,
      });
      if (!version) continue;
      // It may be that of another writer, who failed before it was durable.
      await dataset.primary.log.sync();
      return version;
    }
  });
}

async function readKeys(feed: Feed): Promise<ReadonlySet<string>> {
  const { reading, writer } = await startPass(feed);
  for await (const records of feed.log.read(feed.dataset.name, writer.start.offsets)) {
    reading.absorb(records);
    reading.cut();
    reading.blobs.length = 0;
  }
  return new Set([...writer.keys, ...reading.keys]);
}

/** The keys of all finished units, whether they are in the dataset or only in the log so far. */
export function finishedKeys(feed: Feed): Promise<ReadonlySet<string>> {
  const { dataset } = feed;
  return despiteRaces(
    dataset,
    () => readKeys(feed),
    () => dataset.latestVersion(),
  );
}
