import { timingTrialId } from '../../producers/timing-events.ts';
import { RETIMINGS_DATASET, type TimingOutcome } from '../../schemas/retimings.ts';
import type { OnProgress } from '../../src/base/process-pool.ts';
import type { TimingTrial } from '../../src/signals/timing/trial.ts';
import type { DatasetVersion } from '../../src/store/dataset.ts';
import { streamRows } from '../../src/store/query.ts';
import { cachedResults } from '../evaluation/cache.ts';
import { runOnWorkers, type TimingJob } from '../workers/jobs.ts';
import type { Workspace } from '../workspace.ts';

async function* storedOutcomes(
  version: DatasetVersion,
  ids: string,
): AsyncGenerator<[string, TimingOutcome]> {
  const sql = `SELECT id, lost, signals FROM runs WHERE id IN (${ids})`;
  for await (const { id, ...outcome } of streamRows(version, sql))
    yield [id as string, outcome as TimingOutcome];
}

/** Does the runs of one step of a search on workers, unless the store has their outcomes. */
export async function runTimingTrials(
  workspace: Workspace,
  trials: readonly TimingTrial[],
  workers: number,
  onProgress: OnProgress,
): Promise<TimingOutcome[]> {
  const runs = trials.map((trial) => ({ ...trial, id: timingTrialId(trial) }));
  const outcomeOf = await cachedResults(workspace, {
    dataset: RETIMINGS_DATASET,
    runs,
    isStep: true,
    read: storedOutcomes,
    run(missing) {
      const jobs = missing.map((trial): TimingJob => ({ kind: 'timing', ...trial }));
      return runOnWorkers(workspace, onProgress, jobs, workers);
    },
  });
  return runs.map(({ id }) => outcomeOf(id));
}
