/** What training can be told. It loads no TensorFlow.js, so that options and help can name these. */
import { clamp } from 'es-toolkit';
import { DEFAULT_SCHEDULE, type Schedule } from './nn/schedule.ts';

export const DEVICE_NAMES = ['wasm', 'native', 'webgpu'] as const;
export type DeviceName = (typeof DEVICE_NAMES)[number];

export const DEVICE_CHOICES = ['auto', ...DEVICE_NAMES] as const;
export type DeviceChoice = (typeof DEVICE_CHOICES)[number];

export const ATTENTION = ['q_proj', 'k_proj', 'v_proj', 'o_proj'] as const;
export const FEED_FORWARD = ['gate_proj', 'up_proj', 'down_proj'] as const;
export const PROJECTIONS = [...ATTENTION, ...FEED_FORWARD] as const;
export type Projection = (typeof PROJECTIONS)[number];

export const REWARD_SCALINGS = ['none', 'group', 'batch'] as const;
export type RewardScaling = (typeof REWARD_SCALINGS)[number];

/** Learn from sampled answers, or from every well-formed one by its probability. */
export const GRADIENTS = ['sampled', 'exact'] as const;
export type Gradient = (typeof GRADIENTS)[number];

export const SCORER_DEFAULTS = { batchSize: 128, learningRate: 0.005 };

/** For an `mlp` that goes on from a trained one. What that has learned has less noise than the new rows. */
export const FINE_TUNING_RATE = 0.001;

export interface StageSettings extends Schedule {
  readonly batchSize: number;
  readonly seed: number;
}

export interface GrpoSettings {
  readonly gradient: Gradient;
  readonly groupSize: number;
  readonly clip: number;
  readonly klWeight: number;
  /** Updates on each sampled batch. Clipping can only act from the second. */
  readonly iterations: number;
  readonly scaleRewards: RewardScaling;
}

export interface TrainingSettings extends GrpoSettings, StageSettings {
  readonly microBatchSize: number;
  readonly weightDecay: number;
  /** The last stage to run. */
  readonly stage: 'sft' | 'grpo';
  readonly sftSteps: number;
  readonly sftLearningRate: number;
  readonly validationRows: number;
}

/** The settings whose best values depend on the kind of model. */
export type ModelDefaults = Omit<TrainingSettings, 'clip' | 'iterations' | 'stage' | 'seed'>;

export const DEFAULT_VALIDATION_ROWS = 4096;

const SHARED = {
  ...DEFAULT_SCHEDULE,
  weightDecay: 0,
  gradient: 'sampled',
  groupSize: 4,
  scaleRewards: 'none',
  klWeight: 0.1,
} as const;

/** By the kind of model, what suits it where SFT teaches only the format and GRPO has to find the task. */
export const DEFAULTS_WITHOUT_TEACHER = {
  tiny: {
    ...SHARED,
    sftSteps: 60,
    sftLearningRate: 1e-2,
    steps: 1200,
    learningRate: 3e-3,
    batchSize: 32,
    microBatchSize: 512,
    validationRows: DEFAULT_VALIDATION_ROWS,
  },
  pretrained: {
    ...SHARED,
    sftSteps: 30,
    sftLearningRate: 1e-3,
    steps: 240,
    learningRate: 4e-4,
    warmupSteps: 10,
    batchSize: 16,
    microBatchSize: 8,
    validationRows: 512,
  },
} satisfies Record<string, ModelDefaults>;

/** After a teacher's SFT, GRPO only has to weigh the decisions by what is at stake. */
export const DEFAULTS_WITH_TEACHER = {
  tiny: {
    ...DEFAULTS_WITHOUT_TEACHER.tiny,
    sftSteps: 3000,
    steps: 100,
    learningRate: 3e-4,
    gradient: 'exact',
    klWeight: 0.5,
  },
  pretrained: {
    ...DEFAULTS_WITHOUT_TEACHER.pretrained,
    sftSteps: 300,
    sftLearningRate: 6e-4,
    steps: 20,
    learningRate: 2e-5,
    microBatchSize: 16,
    gradient: 'exact',
    klWeight: 0.5,
  },
} satisfies Record<string, ModelDefaults>;

/** SFT on a teacher makes no more passes than this, so that a small dataset is quick to try. */
const MOST_SFT_PASSES = { tiny: 8, pretrained: 3 };

export function defaultsWithTeacher(kind: 'tiny' | 'pretrained', rows: number): ModelDefaults {
  const defaults = DEFAULTS_WITH_TEACHER[kind];
  const byRows = Math.round((MOST_SFT_PASSES[kind] * rows) / defaults.batchSize);
  const forFormat = DEFAULTS_WITHOUT_TEACHER[kind].sftSteps;
  return { ...defaults, sftSteps: clamp(byRows, forFormat, defaults.sftSteps) };
}

/** A card names these only where they are not those of `tiny` without a teacher, which keeps the ids of earlier runs. */
const OPTIONAL = [
  'sftLearningRate',
  'warmupSteps',
  'schedule',
  'weightDecay',
  'validationRows',
] as const;

/** What a stage's result depends on. `microBatchSize` is not among it, so a run can resume with less memory. */
export function configurationAfter(
  stage: 'sft' | 'grpo',
  settings: TrainingSettings,
): Record<string, string | number> {
  const names = [
    ...(['batchSize', 'sftSteps'] as const),
    ...OPTIONAL.filter((name) => settings[name] !== DEFAULTS_WITHOUT_TEACHER.tiny[name]),
    ...(stage === 'sft'
      ? []
      : ([
          'steps',
          'learningRate',
          'gradient',
          'groupSize',
          'clip',
          'klWeight',
          'iterations',
          'scaleRewards',
        ] as const)),
  ];
  return Object.fromEntries(names.map((name) => [name, settings[name]]));
}
