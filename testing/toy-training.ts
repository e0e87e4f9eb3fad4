import {
  DEFAULTS_WITHOUT_TEACHER,
  type DeviceChoice,
  type TrainingSettings,
} from '../src/learning/settings.ts';
import type { Pretrained } from '../src/learning/train/trainable-model.ts';
import type { Report } from '../src/learning/train/stage.ts';
import type { Example, Task } from '../src/learning/train/task.ts';
import type { Teacher } from '../src/learning/train/teacher.ts';
import { createScorer } from '../src/learning/nn/scorer.ts';
import { train } from '../src/learning/train/trainer.ts';
import { versionWith } from './tables.ts';

const ANSWERS = ['{"big": "yes"}', '{"big": "no"}'];
const isRight = (example: Example, text: string) => text === ANSWERS[Number(example.x) > 8 ? 0 : 1];

/** Nothing to do with traffic: say whether x is above 8, whatever y is. */
const task: Task = {
  promptSettings: {},
  rewardSettings: {},
  columns: ['x', 'y'],
  length: 'x',
  usable: 'true',
  group: { key: 'batch' },
  regretUnit: 'mistakes',
  chat: (example) => [{ role: 'user', content: JSON.stringify(example) }],
  answers: () => ANSWERS,
  reward(example, text) {
    const total = ANSWERS.includes(text) ? Number(isRight(example, text)) : -10;
    return { total, parts: { right: total } };
  },
  grade: (example, text) => ({
    isStrict: ANSWERS.includes(text),
    isValid: ANSWERS.includes(text),
    regret: Number(!isRight(example, text)),
  }),
};

export const teacher: Teacher = {
  task: {
    ...task,
    featureCount: 2,
    features: ({ x }) => Float32Array.of(1, Number(x) - 8.5, 0, 0),
    rewards: (example) => ANSWERS.map((text) => Number(isRight(example, text))),
    grade: (example, [yes, no]) => task.grade(example, ANSWERS[yes! > no! ? 0 : 1]!),
  },
  scorer: createScorer([2, 64, 32], 0),
  answerable: 'true',
  needsFit: true,
  replies: (_, scores) =>
    ANSWERS.map((text, index) => ({
      text,
      probability: 1 / (1 + Math.exp(scores[1 - index]! - scores[index]!)),
    })),
};

const version = await versionWith(1000, 10);
const SETTINGS: TrainingSettings = {
  ...DEFAULTS_WITHOUT_TEACHER.tiny,
  stage: 'grpo',
  seed: 0,
  batchSize: 16,
  sftSteps: 60,
  steps: 160,
  learningRate: 0.003,
  gradient: 'sampled',
  groupSize: 4,
  clip: 0.2,
  klWeight: 0.1,
  iterations: 1,
  scaleRewards: 'none',
};

export async function run(
  folder: string,
  changes: Partial<TrainingSettings> = {},
  {
    crashAt = -1,
    overwrite = false,
    on = version,
    pretrained = undefined as Pretrained | undefined,
    teacher = undefined as Teacher | undefined,
    device = 'auto' as DeviceChoice,
    onReport = () => {},
    onRecord = async () => {},
  } = {},
) {
  const reports: Report[] = [];
  const card = await train(
    {
      version: on,
      task,
      settings: { ...SETTINGS, ...changes },
      folder,
      overwrite,
      pretrained,
      teacher,
      device,
    },
    {
      progress(stage, step) {
        onReport();
        if (stage === 'grpo' && step === crashAt) throw new Error('crash');
      },
      async record(batch) {
        reports.push(...batch);
        await onRecord();
      },
    },
  );
  return {
    card,
    reports,
    grpo: reports.filter(({ stage, metrics }) => stage === 'grpo' && 'loss' in metrics),
  };
}
