import { EVENT_VERSION } from '../../schemas/envelope.ts';
import { TRAINING_DATASET, type TrainingEvent } from '../../schemas/training.ts';
import { at } from '../../src/base/collections.ts';
import { messageOf } from '../../src/base/errors.ts';
import { contentId } from '../../src/base/hash.ts';
import { pathEnd } from '../../src/base/paths.ts';
import type { Report } from '../../src/learning/train/stage.ts';
import { EventFiles } from '../../src/learning/train/tensorboard.ts';
import type { TrainingHost } from '../../src/signals/models/signal-training.ts';
import type { DatasetVersion } from '../../src/store/dataset.ts';
import { pinForTraining } from '../../src/store/tags.ts';
import { labelOf } from '../../src/store/union.ts';
import { Recorder } from '../recorder.ts';
import type { Workspace } from '../workspace.ts';

interface HostRequest {
  readonly out: string;
  readonly tensorboard?: string | undefined;
  /** The stage `fit` is then its teacher's, which must not pass for the model. */
  readonly isLanguageModel?: boolean;
  /** A round of `train --follow`, which pins its own versions. */
  readonly isCandidate?: boolean | undefined;
  /** What the records call the model. By default, the end of its folder's path. */
  readonly title?: string | undefined;
}

function eventOf(
  { runId, stage, step, time, metrics }: Report,
  versions: readonly DatasetVersion[],
  { out, isLanguageModel, title = pathEnd(out) }: HostRequest,
): TrainingEvent {
  const isTeacher = isLanguageModel && stage === 'fit';
  const model = isTeacher ? `${title} (teacher)` : title;
  const version = at(versions, 0);
  const others = versions.slice(1).map((version) => labelOf([version]));
  return {
    type: 'training-metrics',
    schema_version: EVENT_VERSION,
    // A resumed run repeats some reports, under the same ids.
    id: contentId([runId, step, Object.hasOwn(metrics, 'loss')]),
    key: runId,
    report: {
      run_id: runId,
      dataset: version.name,
      dataset_version: version.version,
      stage,
      step,
      others,
      model,
      time: new Date(time * 1000).toISOString(),
    },
    metrics,
  };
}

/** Gives a training run what it needs of a call: progress, pinned versions, and a place for metrics. */
export async function withTrainingHost<Result>(
  workspace: Workspace,
  versions: readonly DatasetVersion[],
  request: HostRequest,
  train: (host: TrainingHost) => Promise<Result>,
): Promise<Result> {
  const { report } = workspace;
  const { watch, runsOn } = workspace.policies.runtime;
  const recorder = new Recorder(workspace, TRAINING_DATASET);
  await recorder.checkWritable();
  const tensorboard =
    request.tensorboard === undefined ? undefined : new EventFiles(request.tensorboard);
  const result = await train({
    watch,
    async begin(notes) {
      await tensorboard?.prepare();
      for (const version of request.isCandidate ? [] : versions)
        await pinForTraining(version.dataset, version);
      for (const note of notes) report.notify(note);
    },
    starting: () => report.signal.throwIfAborted(),
    runsOn: (device) => runsOn('Training', device),
    progress(stage, step, steps, { loss = 0, reward }) {
      const latest =
        reward === undefined ? `loss ${loss.toFixed(3)}` : `reward ${reward.toFixed(3)}`;
      report.progress(stage, step / steps, `step ${step}/${steps}  ${latest}`);
    },
    validating: (share) => report.progress('validate', share),
    async record(reports) {
      await recorder.record(reports.map((one) => eventOf(one, versions, request)));
      await tensorboard?.append(reports);
    },
  });
  await recorder.flush().catch((error: unknown) => {
    report.notify(`The model is saved, but its metrics are only in the log: ${messageOf(error)}`);
  });
  return result;
}
