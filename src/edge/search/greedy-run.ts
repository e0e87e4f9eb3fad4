import type { CalibratedSite } from '../engine.ts';
import { Episodes } from '../episodes.ts';
import { planIn, play } from '../playing.ts';
import { GREEDY } from '../policies.ts';
import { loopEngine } from '../reference/loops.ts';
import type { Slot } from '../slots.ts';
import type { Plan } from './draft.ts';

/** Where a search starts, and how many tasks it must admit. */
export interface GreedySlot {
  readonly slot: Slot;
  readonly plan: Plan;
  readonly admitted: number;
}

/** Plays `greedy` beside a search, on the same tasks and with queues of its own. Each call gives the next slot. */
export function greedyRun(site: CalibratedSite, seed: number): () => Promise<GreedySlot> {
  const episodes = new Episodes(site, [seed], loopEngine(site), 1);
  const slots = play(episodes, { policy: GREEDY });
  return async () => {
    const next = await slots.next();
    if (next.done) throw new Error('The episode is over');
    const { index, staged, actions, outcome } = next.value;
    await episodes.release(index + 1);
    const tasks = staged.slot.tasks.megabits.filter((megabits) => megabits > 0).length;
    return {
      slot: staged.slot,
      plan: planIn(actions, site.sizes, 0),
      admitted: Math.round((outcome.admitted[0] ?? 0) * tasks),
    };
  };
}
