import type { EpisodeJob } from '../../producers/signal-jobs.ts';
import { finishedCities } from '../../producers/stored-episode.ts';
import { GreenforkError, refuse } from '../../src/base/errors.ts';
import type { Policy } from '../../src/signals/control/policy.ts';
import { type CutJob, runOnWorkers } from '../workers/jobs.ts';
import type { Workspace } from '../workspace.ts';
import type { EpisodePlan } from './plan.ts';

/** Districts are held in memory until they are labelled, so only so many runs of a city are cut ahead. */
const CITIES_AT_A_TIME = 16;

export function checkCuttable(policies: readonly Pick<Policy, 'checkFit'>[]): void {
  if (policies.some((policy) => policy.checkFit !== undefined))
    refuse(
      'A multi-agent model needs all of its signals, so it cannot drive a district. Leave out --districts.',
    );
}

export function noDistricts({ world }: EpisodeJob): GreenforkError {
  const message = `No vehicle came to a signal of ${world.scenario.name}, so it has no districts. Give a longer --duration, or check its routes.`;
  return new GreenforkError('no-traffic', message);
}

/**
 * A plan's episodes, a batch at a time, with districts in place of the cities that are to be cut.
 * There is always a batch, though it may be empty.
 */
export async function* episodeBatches(
  workspace: Workspace,
  { feed, episodes, names, policies }: EpisodePlan,
  workers: number,
): AsyncGenerator<EpisodeJob[]> {
  const cities = episodes.filter(({ byDistricts }) => byDistricts);
  if (cities.length > 0) checkCuttable(policies);
  const done = cities.length > 0 ? await finishedCities(await feed.dataset.at()) : new Set();
  const left = cities.filter(({ id }) => !done.has(id));
  if (left.length < cities.length)
    workspace.report.notify(
      `The districts of ${cities.length - left.length} of ${cities.length} episodes are already done.`,
    );

  let whole = episodes.filter(({ byDistricts }) => !byDistricts);
  do {
    const jobs = left
      .splice(0, Math.max(CITIES_AT_A_TIME, workers))
      .map((episode): CutJob => ({ kind: 'cut', episode, ...names }));
    const cuts = await runOnWorkers(workspace, 'cut districts', jobs, workers);
    const empty = jobs.find((_, index) => cuts[index]?.length === 0);
    if (empty) throw noDistricts(empty.episode);
    // The largest go first, so that no worker is left alone with one at the end.
    const districts = cuts.flat().sort((a, b) => b.world.lanes - a.world.lanes);
    yield [...whole, ...districts];
    whole = [];
  } while (left.length > 0);
}
