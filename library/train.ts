import { join } from 'node:path';
import { omit, pick } from 'es-toolkit';
import { RULE_NAMES, type RulesName } from '../schemas/signals.ts';
import { refuse } from '../src/base/errors.ts';
import { contentId } from '../src/base/hash.ts';
import {
  type FinishedCard,
  readCard,
  SFT_FOLDER,
  TEACHER_FOLDER,
} from '../src/learning/train/model-folder.ts';
import { SCORER_DEFAULTS } from '../src/learning/settings.ts';
import { VIEW_CHOICES } from '../src/signals/control/prompt.ts';
import { conditionOf, rulesAmong } from '../src/signals/models/row-choice.ts';
import { readSignalModel, taskOfCard } from '../src/signals/models/signal-model.ts';
import type { TrainingRequest } from '../src/signals/models/signal-training.ts';
import type { DatasetVersion } from '../src/store/dataset.ts';
import { labelOf, unionOf } from '../src/store/union.ts';
import { candidateRequest, followedNames, isController } from './following/candidate.ts';
import { type FollowResult, followTraining } from './following/run.ts';
import {
  choice,
  flagName,
  givenAmong,
  integer,
  names,
  outputPath,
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
import { modelFolderOf } from './policy-names.ts';
import { type ControllerRequest, trainController } from './training/signal-model.ts';
import { teacherNamed } from './training/teachers.ts';
import type { GivenOptions, Verb } from './verb.ts';
import { storeVerb, type Workspace } from './workspace.ts';

const ROUND_ROWS = 50_000;

export const trainOptions = {
  datasets: names(),
  out: outputPath('<dir>').describe('the folder for the model'),
  overwrite: toggle().describe('replace any model in that folder'),
  follow: toggle().describe(
    'learn from each new version until Ctrl-C, and keep in --out the model that validates best',
  ),
  roundRows: integer(1, 1e9)
    .optional()
    .describe(`with --follow, about the most rows that a round reads (default: ${ROUND_ROWS})`),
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

type TrainValues = ValuesOf<typeof trainOptions>;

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

interface Train {
  (options: TrainOptions & { readonly follow: true }): Promise<FollowResult>;
  (options: TrainOptions & { readonly follow?: false | undefined }): Promise<TrainResult>;
}

/** Teaches a language model (by SFT on a teacher's answers, then GRPO) or a compact network to control signals. */
export const train = storeVerb(
  'train',
  trainOptions,
  (options, workspace): Promise<TrainResult | FollowResult> =>
    options.follow ? trainFollowing(options, workspace) : trainOnce(options, workspace),
) as Train & Verb<typeof trainOptions, TrainResult | FollowResult>;

async function rulesFor(
  versions: readonly DatasetVersion[],
  options: TrainValues,
): Promise<RulesName> {
  const rows = { source: unionOf(versions), label: labelOf(versions) };
  return rulesAmong(rows, await conditionOf(rows, options.where), options.rules);
}

async function requestOf(options: TrainValues, rules: RulesName): Promise<ControllerRequest> {
  const model = await modelNamed(options.model, rules);
  checkOptions(options, model);
  return {
    ...options,
    model,
    template: await readTemplate(options.template),
    people: peopleIn(options),
    teacher: options.teacher === 'none' ? 'none' : await teacherNamed(options.teacher, rules),
    gradient: options.gradient ?? (samplingOption(options) ? 'sampled' : undefined),
  };
}

async function trainOnce(options: TrainValues, workspace: Workspace): Promise<TrainResult> {
  if (options.roundRows !== undefined)
    refuse('--round-rows is for --follow. Add that, or leave it out.');
  const versions = await openDistinct(workspace, options.datasets);
  const request = await requestOf(options, await rulesFor(versions, options));
  const card = await trainController(workspace, versions, request);
  const { dataset, version, others, runId, stage, results } = card;
  if (!results.validation.heldOut)
    workspace.report.notify(
      `${labelOf(versions)} has no held-out rows${card.inherits ? ' that the model has not already learned from' : ''}, so the validation figures come from training rows. Add episodes of other seeds.`,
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
}

async function trainFollowing(options: TrainValues, workspace: Workspace): Promise<FollowResult> {
  const { out, overwrite, roundRows = ROUND_ROWS } = options;
  const datasets = followedNames(options.datasets);
  // The first rows may be long in coming, and a wrong flag is refused now.
  const first = await requestOf(options, options.rules ?? 'cycle');
  const lasting = pick(options, ['model', 'rules', 'view', 'reasoning']);
  const adapter = pick(options, ['loraRank', 'loraAlpha', 'loraTargets']);
  return followTraining(workspace, {
    datasets,
    out,
    overwrite,
    roundRows,
    settingsId: contentId({ datasets, ...lasting, ...adapter, template: first.template }),
    startsFrom: [options.model, options.teacher],
    startsTrained: await isController(first.model),
    async trainCandidate(candidate) {
      const { versions, accepted } = candidate;
      const rules =
        accepted === undefined
          ? await rulesFor(versions, options)
          : (await taskOfCard(accepted)).rules;
      const request = { ...(await requestOf(options, rules)), rules };
      return trainController(workspace, versions, await candidateRequest(request, candidate));
    },
  });
}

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
function samplingOption(options: TrainValues): string | undefined {
  return givenAmong(pick(languageOptions, ['groupSize', 'scaleRewards']), options)[0];
}

function checkOptions(options: TrainValues, model: TrainingRequest['model']): void {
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
