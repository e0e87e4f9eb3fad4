import { join } from 'node:path';
import { chunk, medianBy, range } from 'es-toolkit';
import { materialize } from '../../consumers/materializer.ts';
import { episodesTable, type SignalEvent } from '../../schemas/signals.ts';
import { mapConcurrently } from '../../src/base/concurrency.ts';
import { tableIn, tableKey } from '../../src/store/dataset.ts';
import type { Snapshot } from '../../src/store/delta-actions.ts';
import type { TableVersion } from '../../src/store/delta-table.ts';
import { ENGINE } from '../../src/store/seal.ts';
import { feedAt, fill, followUpTo, replicas } from './events.ts';
import { type Measurement, probe, report } from './harness.ts';

const FEW = 1000;
const REAL_COMMITS = 200;
const CHECKPOINT_INTERVAL = 10;
const PADDED_AT_ONCE = 16;
const ROUNDS = 5;
const EPISODES_FOLLOWED = 40;

/** "The same memory", within what two runs of one probe differ by. */
const MEMORY_LIMIT = 1.15;

function firstDecisionOf(events: SignalEvent[]): SignalEvent[] {
  return events
    .filter((event) => !('index' in event) || event.index === 0)
    .map((event) => (event.type === 'episode-finished' ? { ...event, decisions: 1 } : event));
}

/** Adds commits that change nothing, up to a version. Those among the last thousand get their checkpoints. */
async function pad({ delta, snapshot }: TableVersion, version: number): Promise<Snapshot> {
  const commitInfo = { timestamp: Date.now(), operation: 'WRITE', engineInfo: ENGINE };
  for (const some of chunk(range(snapshot.version + 1, version + 1), 1000))
    await mapConcurrently(some, PADDED_AT_ONCE, (padded) =>
      delta.log.create(padded, [{ commitInfo }]),
    );
  for (const checkpoint of range(version - (FEW - REAL_COMMITS), version + 1, CHECKPOINT_INTERVAL))
    if (checkpoint > 0) await delta.checkpoint({ ...snapshot, version: checkpoint });
  return delta.snapshot();
}

/**
 * A dataset of as many episodes as commits, none of which has expired. A follower commits the last
 * ones one by one. The episodes before them enter in bulk, and empty commits make up their number.
 */
async function makeStore(store: string, episodes: SignalEvent[][], commits: number): Promise<void> {
  const feed = feedAt(store);
  const bulk = commits - REAL_COMMITS;
  await fill([feed.log], replicas(episodes, bulk));
  const version = await materialize(feed);
  await pad(tableIn(version, episodesTable), bulk);
  const txn = { appId: tableKey(episodesTable), version: bulk };
  await version.primary.delta.commit(await pad(version.primary, bulk), 'WRITE', [{ txn }]);
  await fill([feed.log], replicas(episodes, REAL_COMMITS, bulk));
  await followUpTo(feed, commits);
}

function compare(name: string, few: Measurement[], many: Measurement[]): void {
  const ratioOf = (key: 'seconds' | 'megabytes', digits: number): [string, number] => {
    const before = medianBy(few, (sample) => sample[key]);
    const after = medianBy(many, (sample) => sample[key]);
    return [`${after.toFixed(digits)} against ${before.toFixed(digits)}`, after / before];
  };
  const [times, slower] = ratioOf('seconds', 3);
  const [sizes, larger] = ratioOf('megabytes', 0);
  const figures = `${times} s, ratio ${slower.toFixed(2)} (at most 2); ${sizes} MiB, ratio ${larger.toFixed(2)} (at most ${MEMORY_LIMIT})`;
  report(name, figures, slower <= 2 && larger <= MEMORY_LIMIT);
}

/** A dataset of many commits against one of a thousand. Each task runs in a new process. */
export async function afterManyCommits(
  whole: SignalEvent[][],
  folder: string,
  commits: number,
): Promise<void> {
  const episodes = whole.map(firstDecisionOf);
  const stores = [FEW, commits].map((count, index) => ({ path: join(folder, `${index}`), count }));
  for (const { path, count } of stores) {
    console.error(`Making ${count} commits`);
    await makeStore(path, episodes, count);
  }
  console.error('Measuring');
  const measure = async (name: string, task: string, newEpisodes = 0): Promise<void> => {
    const results = stores.map((): Measurement[] => []);
    for (let round = 0; round < ROUNDS; round++)
      for (const [index, store] of stores.entries()) {
        await fill([feedAt(store.path).log], replicas(episodes, newEpisodes, store.count));
        store.count += newEpisodes;
        results[index]?.push(await probe(task, store.path, String(store.count)));
      }
    compare(name, results[0] ?? [], results[1] ?? []);
  };
  await measure('open', 'open');
  await measure('dashboard, first page', 'dashboard');
  await measure('commit, of a follower', 'follow', EPISODES_FOLLOWED);
  await measure('commit, of a new process', 'commit', 1);
}
