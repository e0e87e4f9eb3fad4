import type { Cluster } from 'kafkajs';
import { checkOffset, type LogRecord, type Offsets, replacedTopic } from '../event-log.ts';
import { newCluster } from './cluster.ts';
import { errorCodeOf } from './errors.ts';
import { fetchCompressed } from './internals.ts';
import {
  decodeBatch,
  type PartitionFetch,
  type RecordBatch,
  splitBatches,
} from './record-batches.ts';
import { splitByBytes } from './split.ts';
import type { KafkaTopic } from './topics.ts';

/** Compressed bytes: for each broker, and for each partition. A larger batch still comes, alone. */
const FETCH_BYTES = 2 ** 22;
const PARTITION_BYTES = 2 ** 20;

/** About how much is inflated at a time. */
const RUN_BYTES = 2 ** 20;

/** How long a broker may hold a fetch while there is nothing new. */
const IDLE_WAIT_MS = 400;

/** How soon a new leader is noticed. */
const METADATA_MAX_AGE_MS = 2000;

/** A topic as it was when reading began. */
export interface Source {
  readonly topic: KafkaTopic;
  readonly id: string;
  /** Its name in messages. */
  readonly label: string;
}

/** One try. Fails if the topic has been deleted or replaced. */
export async function checkId({ topic, id, label }: Source): Promise<void> {
  if ((await topic.id()) === id) return;
  // One broker may hear of a new topic a moment after the others.
  await topic.client.pause(IDLE_WAIT_MS);
  if ((await topic.id()) !== id) throw replacedTopic(label);
}

/**
 * One try. The id is checked after the fetch, so the records cannot be a successor's. kafkajs's own
 * consumer would not do: it must join a group, and skips expired offsets without an error.
 */
async function fetchOnce(
  cluster: Cluster,
  source: Source,
  from: Offsets,
  maxWaitTime: number,
): Promise<PartitionFetch[]> {
  const topic = source.topic.name;
  try {
    await cluster.connect();
    await cluster.addTargetTopic(topic);
    await cluster.refreshMetadataIfNecessary();
    const byLeader = cluster.findLeaderForPartitions(topic, [...from.keys()]);
    const responses = Object.entries(byLeader).map(async ([nodeId, led]) => {
      const partitions = led.map((partition) => ({
        partition,
        fetchOffset: String(from.get(partition)),
        maxBytes: PARTITION_BYTES,
      }));
      const topics = [{ topic, partitions }];
      const broker = await cluster.findBroker({ nodeId });
      return fetchCompressed(broker, { maxWaitTime, minBytes: 1, maxBytes: FETCH_BYTES, topics });
    });
    return (await Promise.all(responses)).flat();
  } catch (error) {
    if (errorCodeOf(error) !== 'OFFSET_OUT_OF_RANGE') throw error;
    for (const [partition, extent] of (await source.topic.extents()).entries())
      checkOffset(source.label, partition, from.get(partition) ?? extent.first, extent);
    return [];
  } finally {
    // Its error replaces any other, since a replaced topic explains them all.
    await checkId(source);
  }
}

/** Marks work that was started ahead, whose failure counts only if it is awaited. */
function ahead<T>(work: Promise<T>): Promise<T> {
  work.catch(() => undefined);
  return work;
}

async function* decodeRuns(
  topic: string,
  runs: readonly RecordBatch[][],
  from: Offsets,
  until: Offsets | undefined,
): AsyncGenerator<LogRecord[]> {
  const decode = async (run: readonly RecordBatch[] = []): Promise<LogRecord[]> => {
    const decoded = await Promise.all(run.map((batch) => decodeBatch(topic, batch)));
    const partition = run[0]?.partition ?? 0;
    const first = from.get(partition) ?? 0;
    const end = until?.get(partition) ?? Infinity;
    return decoded.flat().filter(({ offset }) => offset >= first && offset < end);
  };
  let upcoming = ahead(decode(runs[0]));
  for (let index = 1; index <= runs.length; index++) {
    const records = await upcoming;
    upcoming = ahead(decode(runs[index]));
    if (records.length > 0) yield records;
  }
}

/**
 * Reads the partitions named in `from`, up to `until`. Without `until` it goes on for ever, and gives
 * an empty batch whenever a fetch brought nothing. It runs one fetch ahead of its consumer, on
 * the connections of `client`, which it closes at the end.
 */
export async function* readPartitions(
  source: Source,
  from: Offsets,
  until?: Offsets,
  client = source.topic.client.child(),
): AsyncGenerator<LogRecord[]> {
  const cluster = newCluster(client.kafka(), METADATA_MAX_AGE_MS);
  const unfinished = (offsets: Offsets): [number, number][] =>
    [...offsets].filter(([partition, offset]) => offset < (until?.get(partition) ?? Infinity));
  const fetch = async (offsets: Offsets, waitMs: number): Promise<PartitionFetch[]> => {
    if (offsets.size === 0 && until) return [];
    if (offsets.size === 0) await client.pause(IDLE_WAIT_MS);
    return client.withRetries(() => fetchOnce(cluster, source, offsets, waitMs));
  };
  let position: Offsets = new Map(unfinished(from));
  let upcoming = ahead(fetch(position, 0));
  try {
    while (position.size > 0 || !until) {
      const reached = new Map(position);
      const runs: RecordBatch[][] = [];
      let isIdle = true;
      for (const fetched of await upcoming) {
        const { batches, next } = splitBatches(fetched);
        if (next === undefined) continue;
        isIdle = false;
        runs.push(...splitByBytes(batches, RUN_BYTES, (batch) => batch.inflatedBytes));
        // A broker fills its answer in the order asked, so a partition that was served goes last.
        reached.delete(fetched.partition);
        reached.set(fetched.partition, next);
      }
      const before = position;
      position = new Map(unfinished(reached));
      upcoming = ahead(fetch(position, isIdle ? IDLE_WAIT_MS : 0));
      yield* decodeRuns(source.topic.name, runs, before, until);
      if (runs.length === 0 && !until) yield [];
    }
  } finally {
    await client.close();
  }
}
