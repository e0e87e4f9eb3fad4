import type { StageName } from '../../../schemas/training.ts';
import { type Random, seededRandom } from '../../base/random.ts';
import { NO_MOMENTS, withSamples } from '../../base/statistics.ts';
import { type Device, onDevice } from '../nn/devices/current.ts';
import { Adam } from '../nn/optimizer.ts';
import { scheduledRate } from '../nn/schedule.ts';
import type { Arrays } from '../nn/files/safetensors.ts';
import { type Progress, readCheckpoint, writeCheckpoint } from './checkpoint.ts';
import type { TrainingData } from './data.ts';
import type { StageSettings } from '../settings.ts';
import type { ModelCard } from './model-folder.ts';
import { meanMetrics, type Metrics, validationMetrics, type Grade } from './task.ts';

/** A checkpoint falls on a report, so that a resumed run reports what an unbroken one would. */
const REPORTS_PER_CHECKPOINT = 10;

/** A stage is validated at the first checkpoint of each such part of it but the first, and at its end. */
const VALIDATED_PARTS = 4;

export interface Step<Batch> {
  readonly batch: Batch;
  readonly optimizer: Adam;
  readonly random: Random;
  readonly learningRate: number;
}

export interface StepResult {
  readonly metrics: Metrics;
  readonly tokens: number;
  readonly rewardParts: Readonly<Record<string, readonly number[]>>;
}

export interface Report {
  readonly runId: string;
  readonly stage: StageName;
  readonly step: number;
  /** In seconds since 1970. */
  readonly time: number;
  readonly metrics: Metrics;
}

export interface TrainingObserver {
  progress(stage: StageName, step: number, steps: number, latest: Metrics): void;
  /** Of validating a finished stage, where that takes long. */
  validating?(share: number): void;
  /** Of a finished stage, with a grade for each validation row. */
  validated?(card: ModelCard, data: TrainingData, grades: readonly Grade[]): Promise<void>;
  /** Told once a device is chosen. */
  readonly runsOn?: ((device: string) => void) | undefined;
  /** Told just before the run takes its folder, which may replace a model. It can still throw. */
  starting?(): void;
  /** Awaited before the checkpoint that follows, so that a crash can repeat a report but not lose one. */
  record(reports: readonly Report[]): Promise<void>;
}

export interface Stage<Batch> {
  readonly name: StageName;
  readonly runId: string;
  /** How many there are to train on. */
  readonly rows: number;
  readonly device: Device;
  readonly initial: Arrays;
  readonly settings: StageSettings;
  readonly stepsPerReport: number;
  readonly checkpointPath: string;
  /** One for each step, but for the first `skip`. */
  batches(skip: number): AsyncIterable<Batch> | Iterable<Batch>;
  /** Called on the device. */
  takeStep(step: Step<Batch>): Promise<StepResult>;
  /** Given where it is quick enough to be done before the end too. */
  readonly validate?: ((arrays: Arrays) => Grade[] | Promise<Grade[]>) | undefined;
}

function advanced(
  progress: Progress,
  { updates }: Adam,
  { tokens, rewardParts }: StepResult,
): Progress {
  const parts = { ...progress.rewardParts };
  for (const [name, values] of Object.entries(rewardParts)) {
    parts[name] = withSamples(parts[name] ?? NO_MOMENTS, values);
  }
  const step = progress.step + 1;
  return { ...progress, step, updates, tokens: progress.tokens + tokens, rewardParts: parts };
}

/** Trains to the stage's last step, from its checkpoint if it has one. */
export async function runStage<Batch>(
  stage: Stage<Batch>,
  observer: TrainingObserver,
): Promise<{ arrays: Arrays; progress: Progress }> {
  const { name, runId, device, stepsPerReport, checkpointPath } = stage;
  const { steps, batchSize, seed } = stage.settings;
  const stepsPerCheckpoint = stepsPerReport * REPORTS_PER_CHECKPOINT;
  const partOf = (step: number): number => Math.floor((VALIDATED_PARTS * step) / steps);
  const saved = readCheckpoint(checkpointPath, runId);
  let progress = saved?.progress ?? { runId, step: 0, updates: 0, tokens: 0, rewardParts: {} };
  const optimizer = await onDevice(
    device,
    () => new Adam(saved?.arrays ?? stage.initial, progress.updates),
  );
  const weights = (): Promise<Arrays> => onDevice(device, () => optimizer.arrays());
  const unreported: Metrics[] = [];
  const unrecorded: Report[] = [];
  try {
    for await (const batch of stage.batches(progress.step)) {
      if (progress.step >= steps) break;
      const random = seededRandom(name, seed, progress.step);
      const learningRate = scheduledRate(stage.settings, progress.step);
      await onDevice(device, async () => {
        const startedAt = performance.now();
        const result = await stage.takeStep({ batch, optimizer, random, learningRate });
        progress = advanced(progress, optimizer, result);
        const seconds = (performance.now() - startedAt) / 1000;
        unreported.push({ ...result.metrics, learning_rate: learningRate, step_time: seconds });
      });

      const { step } = progress;
      if (step % stepsPerReport === 0 || step === steps) {
        const totals = { num_tokens: progress.tokens, epoch: (step * batchSize) / stage.rows };
        const metrics = { ...meanMetrics(unreported.splice(0)), ...totals };
        unrecorded.push({ runId, stage: name, step, time: Date.now() / 1000, metrics });
        observer.progress(name, step, steps, metrics);
      }
      if (step % stepsPerCheckpoint === 0 || step === steps) {
        if (stage.validate && step < steps && partOf(step) > partOf(step - stepsPerCheckpoint)) {
          const metrics = validationMetrics(await stage.validate(await weights()));
          unrecorded.push({ runId, stage: name, step, time: Date.now() / 1000, metrics });
        }
        await observer.record(unrecorded.splice(0));
        await writeCheckpoint(
          checkpointPath,
          await onDevice(device, () => optimizer.save()),
          progress,
        );
      }
    }
    return { arrays: await weights(), progress };
  } finally {
    await onDevice(device, () => optimizer.dispose());
  }
}
