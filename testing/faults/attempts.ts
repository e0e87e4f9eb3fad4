import { range } from 'es-toolkit';
import { pick, type Random } from '../../src/base/random.ts';
import { partitionOf } from '../../src/log/partitioner.ts';
import { madeUpEpisode } from '../episodes.ts';
import { DECISIONS } from './model.ts';

/** In two partitions only, so that the episodes hold back each other's offsets. */
export const KEYS = range(99)
  .map((i) => `e${i}`)
  .filter((key) => partitionOf(key, 8) < 2)
  .slice(0, 6);

/** Two attempts at each episode, with the events that they have yet to send. */
export class Attempts {
  private readonly all = ['a', 'b'].flatMap((name) =>
    KEYS.map((key) => ({
      key,
      name,
      unsent: madeUpEpisode(key, name, DECISIONS),
      isSending: false,
      wasDrawn: false,
    })),
  );

  /** One that can send. Those that have begun are twice as likely. */
  draw(random: Random) {
    const open = this.all.filter(({ unsent, isSending }) => unsent.length > 0 && !isSending);
    if (open.length === 0) return undefined;
    const begun = open.filter(({ unsent }) => unsent[0]?.type !== 'episode-started');
    const drawn = pick([...open, ...begun], random);
    if (drawn.wasDrawn) return drawn;
    // Of those that differ only by name, the first is taken, so that more schedules write the same files.
    const isNew = (key: string) =>
      !this.all.some((attempt) => attempt.key === key && attempt.wasDrawn);
    const isAlike = (key: string) =>
      key === drawn.key ||
      (isNew(key) && isNew(drawn.key) && partitionOf(key, 8) === partitionOf(drawn.key, 8));
    const first = open.find(({ key, wasDrawn }) => !wasDrawn && isAlike(key))!;
    first.wasDrawn = true;
    return first;
  }
}
