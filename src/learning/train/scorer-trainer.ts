import { sha256 } from '../../base/hash.ts';
import { chooseDevice, describeDevice } from '../nn/devices/choice.ts';
import type { Arrays } from '../nn/files/safetensors.ts';
import { DEFAULT_SCHEDULE } from '../nn/schedule.ts';
import { createScorer, encodeScorer, type Scorer, scoring } from '../nn/scorer.ts';
import { prepareData, type TrainingData } from './data.ts';
import { fitStep, weightedBatches } from './fit.ts';
import type { StageSettings } from '../settings.ts';
import { type FinishedCard, ifFinished, type ModelCard } from './model-folder.ts';
import { runStage, type TrainingObserver } from './stage.ts';
import type { Example, ScoringTask, Grade } from './task.ts';
import {
  cardFor,
  checkpointIn,
  claimModelFolder,
  explained,
  saveModel,
  type TrainingJob,
} from './training-run.ts';

const HIDDEN_WIDTHS = [64, 32];
const STEPS_PER_REPORT = 100;

/** Unless told otherwise, a run makes this many passes over its rows, in no fewer steps than this. */
const PASSES = 25;
const LEAST_STEPS = 1000;

/** Weight decay makes the network forget over about this many passes, so fewer rows get more of it. */
const MEMORY_PASSES = 3;
const MOST_DECAY_A_STEP = 0.02;

export interface ScorerSettings extends Pick<StageSettings, 'batchSize' | 'learningRate' | 'seed'> {
  readonly steps?: number | undefined;
  readonly validationRows?: number | undefined;
  /** A trained network to go on from, and to decay towards. Without it the weights start at random. */
  readonly start?: Scorer | undefined;
}

function grade(scorer: Scorer, task: ScoringTask, examples: readonly Example[]): Grade[] {
  const score = scoring(scorer);
  return examples.map((example) => ({
    isStrict: true,
    isValid: true,
    ...task.grade(example, score(task.features(example))),
  }));
}

export type ScorerJob = TrainingJob<ScoringTask, ScorerSettings>;

export interface ScorerPlan {
  readonly job: ScorerJob;
  readonly data: TrainingData;
  readonly steps: number;
  readonly weightDecay: number;
  readonly card: ModelCard;
}

/** Names the run that a job is, without touching its folder. */
export async function planScorer(
  job: ScorerJob,
  teacher?: { readonly id: string; readonly answerable: string },
): Promise<ScorerPlan> {
  const { task } = job;
  const { batchSize, learningRate, start, validationRows } = job.settings;
  const prepared = await prepareData(job, task, validationRows, teacher?.answerable);
  const data = { ...prepared, training: prepared.demonstrated };
  const stepsAPass = data.training.rows / batchSize;
  const steps = job.settings.steps ?? Math.max(LEAST_STEPS, Math.round(PASSES * stepsAPass));
  const weightDecay = Math.min(MOST_DECAY_A_STEP, 1 / (MEMORY_PASSES * stepsAPass)) / learningRate;
  const card = cardFor(job, data, {
    stage: 'fit',
    task: { ...task.promptSettings, ...task.rewardSettings },
    configuration: {
      model: 'mlp',
      steps,
      batchSize,
      learningRate,
      weightDecay,
      ...(start && { start: scorerId(start) }),
      ...(teacher && { teacher: teacher.id }),
    },
  });
  return { job, data, steps, weightDecay, card };
}

export function scorerId(scorer: Scorer): string {
  return sha256(encodeScorer(scorer)['model.safetensors']);
}

export async function trainScorer(
  job: ScorerJob,
  observer: TrainingObserver,
): Promise<FinishedCard> {
  return fitScorer(await planScorer(job), observer);
}

/**
 * Fits a scorer into its folder. A finished run is kept, and an unfinished one resumes.
 * `prepareRewards` gives other rewards to learn than the task's own, once the folder is the run's.
 */
export async function fitScorer(
  { job, data, steps, weightDecay, card }: ScorerPlan,
  observer: TrainingObserver,
  prepareRewards?: () => Promise<ScoringTask['rewards']>,
): Promise<FinishedCard> {
  const { task, folder } = job;
  const { start } = job.settings;
  const settings = { ...job.settings, ...DEFAULT_SCHEDULE, steps };
  const claim = await claimModelFolder(job, card);
  const done = ifFinished(claim.resumed);
  if (done) return done;
  const device = await chooseDevice(job.device, { label: 'mlp', isSmall: true });
  observer.runsOn?.(describeDevice(device));
  const { config, arrays: initial } =
    start ?? createScorer([task.featureCount, ...HIDDEN_WIDTHS], settings.seed);
  const decay = { rate: weightDecay, towards: start?.arrays };
  const validate = (arrays: Arrays): Grade[] => grade({ config, arrays }, task, data.validation);
  observer.starting?.();
  await claim.start(card);
  const learned = prepareRewards ? { ...task, rewards: await prepareRewards() } : task;
  const { arrays, progress } = await runStage(
    {
      name: card.stage,
      runId: card.runId,
      rows: data.training.rows,
      device,
      initial,
      settings,
      stepsPerReport: STEPS_PER_REPORT,
      checkpointPath: checkpointIn(folder),
      batches: (skip) => weightedBatches(data.training, learned, settings, skip),
      takeStep: (step) => fitStep(step, config, decay),
      validate,
    },
    observer,
  ).catch((error: unknown) => {
    throw explained(error, card.stage);
  });
  const grades = validate(arrays);
  const startGrades = job.isCandidate ? start && validate(start.arrays) : undefined;
  const files = encodeScorer({ config, arrays });
  return saveModel(
    folder,
    { card, data, device: device.name, progress, grades, startGrades, files },
    observer,
  );
}
