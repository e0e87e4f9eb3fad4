import { studyEventOf, studyRunId, type StudyTrial } from '../../producers/study-events.ts';
import { materialize } from '../../consumers/materializer.ts';
import { STUDIES_DATASET, type Study, studyRunsTable } from '../../schemas/studies.ts';
import { at } from '../../src/base/collections.ts';
import { sha256 } from '../../src/base/hash.ts';
import { appendEvents } from '../../src/log/event-log.ts';
import type { MeasuredRun } from '../../src/signals/study/run.ts';
import type { DatasetVersion } from '../../src/store/dataset.ts';
import { streamRows } from '../../src/store/query.ts';
import { cachedResults } from '../evaluation/cache.ts';
import { runOnWorkers, type StudyJob } from '../workers/jobs.ts';
import type { Workspace } from '../workspace.ts';

async function* storedBlobs(
  version: DatasetVersion,
  ids: string,
): AsyncGenerator<[string, string]> {
  const sql = `SELECT id, blob FROM ${studyRunsTable.name} WHERE id IN (${ids})`;
  for await (const { id, blob } of streamRows(version, sql)) yield [id as string, blob as string];
}

/** Measures runs in worker processes, unless the store has them. */
export async function measureTrials(
  workspace: Workspace,
  trials: readonly StudyTrial[],
  workers: number,
): Promise<MeasuredRun[]> {
  const jobs: StudyJob[] = [];
  for (const trial of trials) {
    const control = await workspace.policies.control(trial.policy, trial.rules);
    jobs.push({ ...trial, kind: 'study', id: studyRunId(trial, control) });
  }
  const blobOf = await cachedResults(workspace, {
    dataset: STUDIES_DATASET,
    runs: jobs,
    read: storedBlobs,
    async run(missing) {
      const warnings = await runOnWorkers(workspace, 'study', missing, workers);
      for (const [index, { world }] of missing.entries())
        workspace.report.warn(world.scenario.name, at(warnings, index));
    },
  });
  const runs: MeasuredRun[] = [];
  for (const { id } of jobs) {
    const bytes = await workspace.store.readBlob(blobOf(id), "a study's run");
    runs.push(JSON.parse(bytes.toString()) as MeasuredRun);
  }
  return runs;
}

/** Keeps a study for the dashboard, once however often it is made, and gives its id. */
export async function storeStudy(workspace: Workspace, study: Study): Promise<string> {
  const bytes = Buffer.from(JSON.stringify(study));
  const id = sha256(bytes);
  await workspace.store.putBlob(bytes);
  await appendEvents(workspace.ownLog, STUDIES_DATASET, [studyEventOf(study, id)]);
  await materialize(workspace.feed(STUDIES_DATASET));
  return id;
}
