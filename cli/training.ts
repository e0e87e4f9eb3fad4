import { materialize } from '../consumers/materializer.ts';
import { TRAINING_DATASET } from '../consumers/projections.ts';
import { EVENT_VERSION } from '../schemas/envelope.ts';
import type { StageName, TrainingEvent } from '../schemas/training.ts';
import { at } from '../src/base/collections.ts';
import { messageOf } from '../src/base/errors.ts';
import { contentId } from '../src/base/hash.ts';
import { appendEvents } from '../src/log/event-log.ts';
import {
  type TrainingHost,
  type TrainingRequest,
  trainSignalModel,
} from '../src/policies/signal-training.ts';
import type { DatasetVersion } from '../src/store/dataset.ts';
import { pinForTraining } from '../src/store/tags.ts';
import type { FinishedCard } from '../src/train/model-folder.ts';
import type { Report } from '../src/train/stage.ts';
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
  request: TrainingRequest,
): Promise<FinishedCard> {
  let shown: { stage: StageName; bar: Progress } | undefined;
  const host: TrainingHost = {
    async begin(notes) {
      for (const version of versions)
        await pinForTraining(workspace.feed(version.name).dataset, version);
      for (const note of notes) notify(note);
    },
    progress(stage, step, steps, { loss = 0, reward }) {
      if (shown?.stage !== stage) {
        shown?.bar.stop();
        shown = { stage, bar: startProgress(stage) };
      }
      const latest =
        reward === undefined ? `loss ${loss.toFixed(3)}` : `reward ${reward.toFixed(3)}`;
      shown.bar.update(step / steps, `step ${step}/${steps}  ${latest}`);
    },
    record: (reports) =>
      appendEvents(
        workspace.log,
        TRAINING_DATASET,
        reports.map((report) => eventOf(report, at(versions, 0))),
      ),
  };
  const card = await trainSignalModel(versions, request, host).finally(() => shown?.bar.stop());
  await materialize(workspace.feed(TRAINING_DATASET)).catch((error: unknown) => {
    notify(`The model is saved, but its metrics are only in the log: ${messageOf(error)}`);
  });
  return card;
}
