import { LRUCache } from 'lru-cache';
import { storedProjection } from '../../consumers/projections.ts';
import { signalProjection } from '../../consumers/signal-projection.ts';
import type { SignalPlan } from '../../schemas/signals.ts';
import { GreenforkError } from '../../src/base/errors.ts';
import type { FindPlan } from '../../src/signals/models/given-state.ts';
import { literal } from '../../src/store/duckdb.ts';
import { query } from '../../src/store/query.ts';
import { Store } from '../../src/store/store.ts';

const REMEMBERED_EPISODES = 100;

/** An episode's id is a hash of all that determines it, so any dataset that has it will do. */
async function plansIn(store: Store, episodeId: string): Promise<SignalPlan[] | undefined> {
  const sql = `SELECT signals FROM episodes WHERE id = ${literal(episodeId)}`;
  for (const name of await store.datasetNames()) {
    if ((await storedProjection(store, name)) !== signalProjection) continue;
    const dataset = store.dataset(name, signalProjection.kind);
    if ((await dataset.latestVersion()) < 0) continue;
    const [episode] = (await query(await dataset.at(), sql)).rows;
    if (episode) return episode.signals as SignalPlan[];
  }
  return undefined;
}

/** Finds the plans that rows of `decisions` lack, in the episodes of a store. It holds nothing open. */
export function storedPlans(store: string): FindPlan {
  const episodes = new LRUCache<string, SignalPlan[]>({
    max: REMEMBERED_EPISODES,
    fetchMethod: (id) => plansIn(new Store(store), id),
    // Calls may overlap, and each needs its answer even if that is not kept.
    ignoreFetchAbort: true,
  });
  return async (episodeId, signalId) => {
    const plan = (await episodes.fetch(episodeId))?.find(({ id }) => id === signalId);
    if (plan) return plan;
    const quoted = (id: string): string => JSON.stringify(id.slice(0, 100));
    throw new GreenforkError(
      'bad-state',
      `The state is a row of the signal ${quoted(signalId)} in the episode ${quoted(episodeId)}, which the store does not have. Give its --store, or add the signal's entry in episodes.signals to the row as "plan".`,
    );
  };
}
