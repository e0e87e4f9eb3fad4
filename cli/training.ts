import { materialize } from '../consumers/materializer.ts';
import { TRAINING_DATASET } from '../consumers/projections.ts';
import { EVENT_VERSION } from '../schemas/envelope.ts';
import type { TrainingEvent } from '../schemas/training.ts';
import { at } from '../src/base/collections.ts';
import { messageOf } from '../src/base/errors.ts';
import { contentId } from '../src/base/hash.ts';
import { appendEvents } from '../src/log/event-log.ts';
import {
  type TrainingHost,
  type TrainingRequest,
  trainSignalModel,
  type Tuning,
} from '../src/policies/signal-training.ts';
import type { DatasetVersion } from '../src/store/dataset.ts';
import { pinForTraining } from '../src/store/tags.ts';
import type { FinishedCard } from '../src/train/model-folder.ts';
import type { Report } from '../src/train/stage.ts';
import { EventFiles } from '../src/train/tensorboard.ts';
import { hosting } from './devices.ts';
import { notify, type Progress, startProgress } from './progress.ts';
import type { Workspace } from './workspace.ts';

function eventOf({ runId, stage, step, metrics }: Report, version: DatasetVersion): TrainingEvent {
  return {
    type: 'training-metrics',
    schema_version: EVENT_VERSION,
    // A resumed run repeats some reports, under the same ids.
    id: contentId([runId, step, Object.hasOwn(metrics, 'loss')]),
    key: runId,
    report: { run_id: runId, dataset: version.name, dataset_version: version.version, stage, step },
    metrics,
  };
}

/** Trains a model with its progress on show, its versions pinned, and its metrics in the store. */
export async function trainInStore(
  workspace: Workspace,
  versions: readonly DatasetVersion[],
  request: TrainingRequest & Tuning & { readonly tensorboard?: string | undefined },
): Promise<FinishedCard> {
  let shown: { label: string; bar: Progress } | undefined;
  const barFor = (label: string): Progress => {
    if (shown?.label !== label) {
      shown?.bar.stop();
      shown = { label, bar: startProgress(label) };
    }
    return shown.bar;
  };
  const board = request.tensorboard === undefined ? undefined : new EventFiles(request.tensorboard);
  const host: TrainingHost = {
    watch: hosting().watch,
    async begin(notes) {
      await board?.prepare();
      for (const version of versions)
        await pinForTraining(workspace.feed(version.name).dataset, version);
      for (const note of notes) notify(note);
    },
    runsOn: (device) => hosting().runsOn?.('Training', device),
    progress(stage, step, steps, { loss = 0, reward }) {
      const latest =
        reward === undefined ? `loss ${loss.toFixed(3)}` : `reward ${reward.toFixed(3)}`;
      barFor(stage).update(step / steps, `step ${step}/${steps}  ${latest}`);
    },
    validating: (share) => barFor('validate').update(share),
    async record(reports) {
      const events = reports.map((report) => eventOf(report, at(versions, 0)));
      await appendEvents(workspace.log, TRAINING_DATASET, events);
      await board?.append(reports);
    },
  };
  const card = await trainSignalModel(versions, request, host).finally(() => shown?.bar.stop());
  await materialize(workspace.feed(TRAINING_DATASET)).catch((error: unknown) => {
    notify(`The model is saved, but its metrics are only in the log: ${messageOf(error)}`);
  });
  return card;
}
