import { readFile } from 'node:fs/promises';
import { join } from 'node:path';
import { z } from 'zod';
import { checkFormat, GreenforkError } from '../base/errors.ts';
import { replaceFile, unlessMissing } from '../base/files.ts';
import { decodeText, parseJson } from '../base/text.ts';
import {
  decodeModel,
  encodeModel,
  type ModelFiles,
  readModelFiles,
  type StoredModel,
} from '../nn/language-model.ts';

export const CARD_FILE = 'greenfork.json';
export const MODEL_FORMAT = 1;

const settings = z.record(z.string(), z.union([z.string(), z.number()]));

const results = z.object({
  validation: z.object({
    accuracy: z.number(),
    regret: z.number(),
    /** Absent in the cards of earlier releases. */
    regretUnit: z.string().optional(),
    strictFormatRate: z.number(),
    rows: z.int(),
    /** False when the dataset had a single group, so that the rows were also trained on. */
    heldOut: z.boolean(),
  }),
  /** Over all answers sampled in training. */
  rewardParts: z.record(
    z.string(),
    z.object({ count: z.int(), mean: z.number(), std: z.number() }),
  ),
});

const modelCard = z.object({
  format: z.int(),
  runId: z.string(),
  stage: z.enum(['sft', 'grpo']),
  dataset: z.string(),
  version: z.int(),
  /** Of the rows and columns that the task uses. */
  fingerprint: z.string(),
  seed: z.int(),
  task: settings,
  configuration: settings,
  /** Absent until the weights beside the card are complete. */
  results: results.optional(),
});

/** Where a model came from. */
export type ModelCard = z.infer<typeof modelCard>;
export type FinishedCard = ModelCard & { results: z.infer<typeof results> };

export async function readCard(folder: string): Promise<ModelCard | undefined> {
  const path = join(folder, CARD_FILE);
  const bytes = await unlessMissing(readFile(path));
  if (bytes === undefined) return undefined;
  const source = {
    what: path,
    code: 'bad-model',
    cure: 'Copy the model again, or train into another folder.',
  } as const;
  const text = decodeText(bytes);
  checkFormat(
    `The model ${folder}`,
    parseJson(text, modelCard.pick({ format: true }), source).format,
    MODEL_FORMAT,
  );
  return parseJson(text, modelCard, source);
}

export async function writeCard(folder: string, card: ModelCard): Promise<void> {
  await replaceFile(join(folder, CARD_FILE), `${JSON.stringify(card, null, 2)}\n`);
}

/** The card goes last, so a model is never taken for finished with half of its files. */
export async function writeModel(
  folder: string,
  model: StoredModel,
  card: FinishedCard,
): Promise<void> {
  await writeCard(folder, { ...card, results: undefined });
  for (const [name, bytes] of Object.entries(encodeModel(model)))
    await replaceFile(join(folder, name), bytes);
  await writeCard(folder, card);
}

export interface TrainedModel {
  readonly card: FinishedCard;
  readonly model: StoredModel;
  readonly files: ModelFiles;
}

export async function readModel(folder: string): Promise<TrainedModel> {
  const card = await readCard(folder);
  if (card?.results === undefined) {
    throw new GreenforkError(
      'bad-model',
      card
        ? `The training of ${folder} has not finished. Run the same \`greenfork train\` command again to resume it.`
        : `${folder} is not a model: it has no ${CARD_FILE}. Give the --out folder of \`greenfork train\`.`,
    );
  }
  const files = await readModelFiles(folder);
  return { card: { ...card, results: card.results }, model: decodeModel(files, folder), files };
}
