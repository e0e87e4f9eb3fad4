import { at } from '../src/base/collections.ts';
import { checkOffset, hasId, replacedTopic } from '../src/log/event-log.ts';
import type { LogPosition } from '../src/store/position.ts';
import type { Feed } from './projection.ts';

/** Fails unless the log is the one that a position is in, and still reaches as far. Returns its id. */
export async function checkLog(
  { log, dataset: { name } }: Feed,
  position: LogPosition | undefined,
): Promise<string | undefined> {
  const topic = await log.describe(name);
  if (!position) return topic?.id;
  if (!hasId(topic, position.logId)) throw replacedTopic(name);
  const extents = await log.extents(name);
  for (const [partition, seen] of position.seen) {
    if (partition >= extents.length) throw replacedTopic(name);
    checkOffset(name, partition, seen, { first: 0, end: at(extents, partition).end });
  }
  return topic?.id;
}
