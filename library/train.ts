import { join } from 'node:path';
import { omit, pick } from 'es-toolkit';
import { RULE_NAMES, type RulesName } from '../schemas/signals.ts';
import { refuse } from '../src/base/errors.ts';
import {
  type FinishedCard,
  readCard,
  SFT_FOLDER,
  TEACHER_FOLDER,
} from '../src/learning/train/model-folder.ts';
import { SCORER_DEFAULTS } from '../src/learning/settings.ts';
import { VIEW_CHOICES } from '../src/signals/control/prompt.ts';
import { conditionOf, rulesAmong } from '../src/signals/models/row-choice.ts';
import { readSignalModel } from '../src/signals/models/signal-model.ts';
import type { TrainingRequest } from '../src/signals/models/signal-training.ts';
import type { DatasetVersion } from '../src/store/dataset.ts';
import { labelOf, unionOf } from '../src/store/union.ts';
import {
  choice,
  flagName,
  givenAmong,
  integer,
  names,
  positive,
  SEED,
  text,
  toggle,
  type ValuesOf,
} from './options/kinds.ts';
import { defaultsHelp, languageOptions, loraOptions, readTemplate } from './options/language.ts';
import {
  checkOneReward,
  DEFAULT_REWARD_HELP,
  peopleIn,
  peopleOptions,
  REWARD,
  REWARD_HELP,
  rewardSqlOption,
  tensorboardOption,
  trainingDeviceOption,
  VIEW_HELP,
  whereOption,
} from './options/shared.ts';
import { modelFolderOf } from './policies.ts';
import { trainController } from './training/signal-model.ts';
import { teacherNamed } from './training/teachers.ts';
import type { GivenOptions } from './verb.ts';
import { storeVerb, type Workspace } from './workspace.ts';

export const trainOptions = {
  datasets: names(),
  out: text('<dir>').describe('the folder for the model'),
  overwrite: toggle().describe('replace any model in that folder'),
  model: text('<model>')
    .default('tiny')
    .describe('tiny (a language model), mlp, or a folder or Hugging Face id to start from'),
  rules: choice(...RULE_NAMES)
    .optional()
    .describe('the rows to learn from, where a dataset has both sets'),
  where: whereOption,
  weight: text('<sql>').optional().describe('how much a row counts, as SQL'),
  view: choice(...VIEW_CHOICES)
    .optional()
    .describe(`${VIEW_HELP} (default: full; brief with LoRA)`),
  reward: REWARD.optional().describe(`${REWARD_HELP} (${DEFAULT_REWARD_HELP})`),
  rewardSql: rewardSqlOption,
  ...peopleOptions,
  rewardScale: positive(1000)
    .optional()
    .describe('reward for a unit of gain (default: 0.1 for queue-delta, else by the rows)'),
  seed: SEED.default(0).describe('the seed for weights, batches and sampling'),
  steps: integer(1, 1e8)
    .optional()
    .describe(
      `steps of GRPO (${defaultsHelp('steps')}), or of an mlp (default: 25 passes, at least 1000)`,
    ),
  batchSize: integer(1, 512)
    .optional()
    .describe(
      `rows in a step (${defaultsHelp('batchSize')}; ${SCORER_DEFAULTS.batchSize} for an mlp)`,
    ),
  learningRate: positive(1)
    .optional()
    .describe(
      `the peak learning rate of those steps (${defaultsHelp('learningRate')}; ${SCORER_DEFAULTS.learningRate} for an mlp)`,
    ),
  device: trainingDeviceOption,
  tensorboard: tensorboardOption,
  ...languageOptions,
  ...loraOptions,
};

export type TrainOptions = GivenOptions<typeof trainOptions>;

export type TrainResult = Pick<FinishedCard, 'dataset' | 'version' | 'others' | 'stage' | 'runId'> &
  FinishedCard['results'] & {
    readonly out: string;
    /** The stages before the last, judged on the same rows. */
    readonly earlier: readonly EarlierStage[];
  };

interface EarlierStage {
  readonly stage: 'teacher' | 'sft';
  readonly validation: FinishedCard['results']['validation'];
}

/** Teaches a language model (by SFT on a teacher's answers, then GRPO) or a compact network to control signals. */
export const train = storeVerb(
  'train',
  trainOptions,
  async (options, workspace): Promise<TrainResult> => {
    const versions = await openDistinct(workspace, options.datasets);
    const rows = { source: unionOf(versions), label: labelOf(versions) };
    const rules = await rulesAmong(rows, await conditionOf(rows, options.where), options.rules);
    const model = await modelNamed(options.model, rules);
    checkOptions(options, model);
    const template = await readTemplate(options.template);

    const card = await trainController(workspace, versions, {
      ...options,
      model,
      template,
      people: peopleIn(options),
      teacher: options.teacher === 'none' ? 'none' : await teacherNamed(options.teacher, rules),
      gradient: options.gradient ?? (samplingOption(options) ? 'sampled' : undefined),
    });
    const { dataset, version, others, runId, stage, results } = card;
    if (!results.validation.heldOut)
      workspace.report.notify(
        `${rows.label} has no held-out rows${card.inherits ? ' that the model has not already learned from' : ''}, so the validation figures come from training rows. Add episodes of other seeds.`,
      );
    return {
      dataset,
      version,
      ...(others && { others }),
      ...results,
      out: options.out,
      stage,
      runId,
      earlier: await earlierStages(options.out, card),
    };
  },
);

async function earlierStages(out: string, last: FinishedCard): Promise<EarlierStage[]> {
  const stages: EarlierStage[] = [];
  for (const stage of [TEACHER_FOLDER, SFT_FOLDER] as const) {
    const card = await readCard(join(out, stage));
    if (card?.results && card.runId !== last.runId)
      stages.push({ stage, validation: card.results.validation });
  }
  return stages;
}

async function openDistinct(
  workspace: Workspace,
  references: readonly string[],
): Promise<DatasetVersion[]> {
  const versions: DatasetVersion[] = [];
  for (const reference of references) {
    const version = await workspace.openDecisions(reference);
    if (versions.some(({ name }) => name === version.name))
      refuse(
        `${version.name} is named twice, and a version holds all the rows of those before it. Name it once.`,
      );
    versions.push(version);
  }
  return versions;
}

async function modelNamed(name: string, rules: RulesName): Promise<TrainingRequest['model']> {
  if (name === 'tiny' || name === 'mlp') return name;
  const folder = modelFolderOf(name, rules);
  const model = folder && (await readSignalModel(folder));
  return model && model.task.features !== undefined ? model : { language: name };
}

/** The first of the given options that is only for sampled answers. */
function samplingOption(options: ValuesOf<typeof trainOptions>): string | undefined {
  return givenAmong(pick(languageOptions, ['groupSize', 'scaleRewards']), options)[0];
}

function checkOptions(
  options: ValuesOf<typeof trainOptions>,
  model: TrainingRequest['model'],
): void {
  const forLanguage = givenAmong(omit(languageOptions, ['teacher']), options);
  const [forLora] = givenAmong(loraOptions, options);
  const forSampling = samplingOption(options);
  const isPretrained = typeof model === 'object' && 'language' in model;
  if (forLanguage[0] && model !== 'tiny' && !isPretrained)
    refuse(`${flagName(forLanguage[0])} is for a language model. Leave it out, or --model.`);
  if (forLora && !isPretrained)
    refuse(
      `${flagName(forLora)} is for a pretrained language model. Leave it out, or give one with --model.`,
    );
  if (forSampling && options.gradient === 'exact')
    refuse(`${flagName(forSampling)} is for sampled answers. Leave it out, or --gradient exact.`);
  checkOneReward(options);
}
