import { readUserText } from '../../src/base/user-input.ts';
import { SCHEDULES } from '../../src/learning/nn/schedule.ts';
import {
  DEFAULTS_WITH_TEACHER,
  GRADIENTS,
  type ModelDefaults,
  PROJECTIONS,
  REWARD_SCALINGS,
} from '../../src/learning/settings.ts';
import { choice, integer, number, positive, someOf, text, toggle } from './kinds.ts';

/** For the help of a setting whose default depends on the model. */
export function defaultsHelp(name: keyof ModelDefaults): string {
  const tiny = DEFAULTS_WITH_TEACHER.tiny[name];
  const pretrained = DEFAULTS_WITH_TEACHER.pretrained[name];
  return `default: ${tiny}${pretrained === tiny ? '' : `; ${pretrained} with LoRA`}`;
}

/** The text of `--template`, whatever its line ends. */
export async function readTemplate(path: string | undefined): Promise<string | undefined> {
  return path && (await readUserText(path)).replace(/\r\n?/g, '\n');
}

/** An mlp has no use for these. */
export const languageOptions = {
  template: text('<file>').optional().describe('a Jinja file that words the prompt'),
  teacher: text('<model>')
    .optional()
    .describe(
      "whose answers SFT or an mlp learns: an mlp's folder, pretrained, or none, which has other defaults (default: an mlp fitted to the rows; for an mlp, only with --view detectors)",
    ),
  reasoning: toggle().describe('teach a short rationale before the answer'),
  stage: choice('sft', 'grpo').default('grpo').describe('the last stage to run'),
  sftSteps: integer(0, 1e7)
    .optional()
    .describe(`SFT steps (${defaultsHelp('sftSteps')}; fewer on few rows)`),
  sftLearningRate: positive(1)
    .optional()
    .describe(`the peak learning rate of SFT (${defaultsHelp('sftLearningRate')})`),
  schedule: choice(...SCHEDULES)
    .optional()
    .describe(`how a learning rate falls (${defaultsHelp('schedule')})`),
  warmupSteps: integer(0, 1e7)
    .optional()
    .describe(`steps over which it first rises (${defaultsHelp('warmupSteps')})`),
  weightDecay: number(0, 10)
    .optional()
    .describe(`AdamW's decay (${defaultsHelp('weightDecay')})`),
  microBatchSize: integer(1, 512)
    .optional()
    .describe(
      `rows run at once; their gradients add up to a step (${defaultsHelp('microBatchSize')})`,
    ),
  validationRows: integer(1, 100_000)
    .optional()
    .describe(`the most held-out rows to judge (${defaultsHelp('validationRows')})`),
  gradient: choice(...GRADIENTS)
    .optional()
    .describe(
      'learn from sampled answers, or from all by their chances (default: exact, unless another flag is for sampling)',
    ),
  groupSize: integer(2, 32)
    .optional()
    .describe(`answers sampled for each prompt (${defaultsHelp('groupSize')})`),
  klWeight: number(0, 100)
    .optional()
    .describe(`the weight of the KL penalty towards the SFT model (${defaultsHelp('klWeight')})`),
  clip: positive(1).default(0.2).describe('how far a probability ratio counts, either side of 1'),
  iterations: integer(1, 16).default(1).describe('updates on each sampled batch'),
  scaleRewards: choice(...REWARD_SCALINGS)
    .optional()
    .describe(`divide advantages by this deviation (${defaultsHelp('scaleRewards')})`),
  formatWeight: number(0, 100).default(1).describe('the weight of the format reward'),
  trafficWeight: number(0, 100).default(1).describe('the weight of the traffic reward'),
};

export const loraOptions = {
  loraRank: integer(1, 512)
    .optional()
    .describe("the rank of a pretrained model's adapter (default: 16)"),
  loraAlpha: positive(4096)
    .optional()
    .describe('its scale times its rank (default: twice the rank)'),
  loraTargets: someOf(...PROJECTIONS)
    .optional()
    .describe(`what it adapts (default: ${PROJECTIONS.join()})`),
};
