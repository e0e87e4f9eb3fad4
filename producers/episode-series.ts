/** How runs of `generate --forever` on one dataset keep out of each other's way, through the log alone. */
import { randomUUID } from 'node:crypto';
import { EVENT_VERSION } from '../schemas/envelope.ts';
import { type EpisodeSettings, type SeriesClaimed, signalEvent } from '../schemas/signals.ts';
import { at } from '../src/base/collections.ts';
import { seededRandom, seedFrom } from '../src/base/random.ts';
import { readJson } from '../src/base/text.ts';
import { appendEvents, type EventLog, replacedTopic } from '../src/log/event-log.ts';
import { partitionOf } from '../src/log/partitioner.ts';
import type { DatasetVersion } from '../src/store/dataset.ts';
import { finishedEpisodes } from './stored-episode.ts';

const CLAIM_KEY = 'series';

/** Above the values of `--seed` that people choose. */
const FIRST_DRAWN_SERIES = 2 ** 20;

/**
 * A value in place of `--seed` that no other run on this dataset has or had, so that none needs to
 * know how far another got. Claims go to one partition, where each has an offset of its own. The
 * first run on a new dataset keeps `seed`, and so begins with the episodes that `--episodes` gives.
 */
export async function claimSeries(
  log: EventLog,
  { name, rows }: DatasetVersion,
  seed: number,
): Promise<number> {
  await log.append(name, []);
  const extents = await log.extents(name);
  const partition = partitionOf(CLAIM_KEY, extents.length);
  const id = randomUUID();
  const claim: SeriesClaimed = {
    type: 'series-claimed',
    schema_version: EVENT_VERSION,
    id,
    key: CLAIM_KEY,
  };
  await appendEvents(log, name, [claim]);
  const only = (offset: number): Map<number, number> => new Map([[partition, offset]]);
  for await (const records of log.read(name, only(at(extents, partition).end), only(Infinity))) {
    const record = records.find(({ value }) => value.includes(id));
    if (!record) continue;
    const isNew = rows === 0 && extents.every(({ end }) => end === 0);
    if (isNew && record.offset === 0) return seed;
    // A copy of a dataset has a new log, whose offsets start again. Its rows tell it from the original.
    return seedFrom(FIRST_DRAWN_SERIES, seededRandom('series', seed, record.offset, rows)());
  }
  throw replacedTopic(name);
}

/**
 * The settings of the episodes that were begun, and that a version lacks. Until each is finished or
 * expires, every reader has to go back to its start in the log.
 */
export async function begunEpisodes(
  log: EventLog,
  version: DatasetVersion,
): Promise<EpisodeSettings[]> {
  const begun = new Map<string, EpisodeSettings>();
  for await (const records of log.read(version.name, version.position?.offsets ?? new Map())) {
    for (const { value } of records.filter((record) => record.value.includes('episode-started'))) {
      const event = readJson(value.toString(), signalEvent);
      if (event?.type === 'episode-started') begun.set(event.key, event.episode);
    }
  }
  for (const id of await finishedEpisodes(version, [...begun.keys()])) begun.delete(id);
  return [...begun.values()];
}
