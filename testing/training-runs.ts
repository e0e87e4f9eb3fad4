import { Recorder } from '../library/recorder.ts';
import { Workspace } from '../library/workspace.ts';
import { TRAINING_DATASET, type TrainingEvent } from '../schemas/training.ts';

/** Records made-up runs on `d@0`, each with one loss. Run N is called `mN`, and began on day N. */
export async function recordRuns(store: string, numbers: number[]) {
  const recorder = new Recorder(new Workspace({ store, log: 'file' }), TRAINING_DATASET);
  const events = numbers.map((number): TrainingEvent => {
    const id = `run-${number}`;
    const report = {
      run_id: id,
      dataset: 'd',
      dataset_version: 0,
      others: [],
      stage: 'fit' as const,
      step: 1500,
      model: `m${number}`,
      time: new Date(Date.UTC(2026, 0, number)).toISOString(),
    };
    const metrics = { loss: number / 3 };
    return { type: 'training-metrics', schema_version: 1, id, key: id, report, metrics };
  });
  await recorder.record(events);
  await recorder.flush();
}
