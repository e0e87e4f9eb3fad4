import { rm } from 'node:fs/promises';
import { join } from 'node:path';
import { mapValues } from 'es-toolkit';
import { GreenforkError } from '../../base/errors.ts';
import { contentId } from '../../base/hash.ts';
import { CHECKPOINT_FILE, type Claim, claimFolder } from '../../base/run-folder.ts';
import { deviation } from '../../base/statistics.ts';
import type { DeviceChoice, DeviceName } from '../settings.ts';
import { NotFinite } from '../nn/files/model-files.ts';
import type { Progress } from './checkpoint.ts';
import type { TrainingData, TrainingSource } from './data.ts';
import {
  type FinishedCard,
  MODEL_FORMAT,
  type ModelCard,
  readCard,
  writeModel,
} from './model-folder.ts';
import { SPLIT_RULE } from './split.ts';
import type { TrainingObserver } from './stage.ts';
import { type Objective, validationMetrics, validationOf, type Grade } from './task.ts';

export interface TrainingJob<
  Wanted extends Objective,
  Settings extends { seed: number },
> extends TrainingSource {
  readonly task: Wanted;
  readonly settings: Settings;
  readonly folder: string;
  /** Replace whatever model the folder holds. */
  readonly overwrite: boolean;
  /** The folders of the models that it reads, which it must not replace. */
  readonly startsFrom?: readonly (string | undefined)[];
  readonly device: DeviceChoice;
  readonly lineage?: ModelCard['lineage'];
  readonly inherits?: ModelCard['inherits'];
}

export function cardFor(
  {
    version,
    others = [],
    settings,
    lineage,
    inherits = [],
  }: TrainingJob<Objective, { seed: number }>,
  { fingerprint }: TrainingData,
  { stage, task, configuration }: Pick<ModelCard, 'stage' | 'task' | 'configuration'>,
): ModelCard {
  const identity = {
    stage,
    dataset: version.name,
    version: version.version,
    ...(others.length > 0 && {
      others: others.map((other) => ({ dataset: other.name, version: other.version })),
    }),
    fingerprint,
    seed: settings.seed,
    task,
    configuration,
  };
  return {
    format: MODEL_FORMAT,
    runId: contentId(identity),
    ...identity,
    split: SPLIT_RULE,
    ...(inherits.length > 0 && { inherits }),
    ...(lineage && { lineage }),
  };
}

/**
 * Claims a job's folder for the run of `card`, which may go on from that of `earlierStage`. If it is
 * unfinished it resumes even with `overwrite`, so that repeating a command goes on.
 */
export function claimModelFolder(
  {
    folder,
    overwrite,
    startsFrom,
  }: Pick<TrainingJob<Objective, { seed: number }>, 'folder' | 'overwrite' | 'startsFrom'>,
  card: ModelCard,
  earlierStage?: ModelCard,
): Promise<Claim<ModelCard>> {
  return claimFolder(folder, {
    kind: 'model',
    overwrite,
    startsFrom,
    readCard,
    difference: ({ runId, dataset, version }) =>
      runId === card.runId || runId === earlierStage?.runId
        ? undefined
        : `another run (on ${dataset}@${version}, or with other settings)`,
    resumesAnyway: ({ runId, results }) => runId === card.runId && !results,
  });
}

export function checkpointIn(folder: string): string {
  return join(folder, CHECKPOINT_FILE);
}

/** For numbers that overflowed in a stage, an error that names its flag. Any other stays as it is. */
export function explained(error: unknown, stage: ModelCard['stage']): unknown {
  if (!(error instanceof NotFinite)) return error;
  const rate = stage === 'sft' ? '--sft-learning-rate' : '--learning-rate';
  const message = `Training diverged: ${error.fault}. Nothing of that was saved. Lower ${rate}, and pass --overwrite.`;
  return new GreenforkError('diverged', message);
}

interface TrainedModel {
  readonly card: ModelCard;
  readonly data: TrainingData;
  readonly device: DeviceName;
  readonly progress: Progress;
  /** One for each validation row. */
  readonly grades: readonly Grade[];
  /** Of a candidate, those of the model that it started from. */
  readonly startGrades?: readonly Grade[] | undefined;
  readonly files: Readonly<Record<string, Buffer>>;
}

/** Reports a stage's validation, and puts its model in the place of its checkpoint. */
export async function saveModel(
  folder: string,
  { card, data, device, progress, grades, startGrades, files }: TrainedModel,
  observer: TrainingObserver,
): Promise<FinishedCard> {
  const { runId, stage } = card;
  const metrics = validationMetrics(grades);
  await observer.record([{ runId, stage, step: progress.step, time: Date.now() / 1000, metrics }]);
  await observer.validated?.(card, data, grades);
  const { regretUnit, heldOut } = data;
  const results = {
    device,
    validation: { ...validationOf(grades), regretUnit, rows: grades.length, heldOut },
    ...(startGrades && { startRegret: validationOf(startGrades).regret }),
    rewardParts: mapValues(progress.rewardParts, (part) => ({
      count: part.count,
      mean: part.mean,
      std: deviation(part),
    })),
  };
  await writeModel(folder, files, { ...card, results });
  await rm(checkpointIn(folder), { force: true });
  return { ...card, results };
}
