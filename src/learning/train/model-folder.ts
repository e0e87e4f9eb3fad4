import { rm } from 'node:fs/promises';
import { join } from 'node:path';
import * as z from 'zod';
import { stageName } from '../../../schemas/training.ts';
import { GreenforkError } from '../../base/errors.ts';
import { replaceFile } from '../../base/files.ts';
import {
  CARD_FILES,
  MODEL_FILES,
  readCardFile,
  runKindIn,
  writeCardFile,
} from '../../base/run-folder.ts';
import { parseStored } from '../../base/text.ts';

export const CARD_FILE = CARD_FILES.model;
export const MODEL_FORMAT = 1;

/** Within a language model's folder, those of its earlier stages. */
export const TEACHER_FOLDER = 'teacher';
export const SFT_FOLDER = 'sft';

const settings = z.record(z.string(), z.union([z.string(), z.number()]));

const results = z.object({
  /** Where its last steps ran. Devices round differently. */
  device: z.string().optional(),
  validation: z.object({
    accuracy: z.number(),
    regret: z.number(),
    regretUnit: z.string(),
    strictFormatRate: z.number(),
    rows: z.int(),
    /** False when no unseen row was held out, so that the rows were also trained on. */
    heldOut: z.boolean(),
  }),
  /** Of a candidate: the regret on the same rows of the model that it started from. */
  startRegret: z.number().optional(),
  /** Over all answers sampled in training. */
  rewardParts: z.record(
    z.string(),
    z.object({ count: z.int(), mean: z.number(), std: z.number() }),
  ),
});

const versionName = z.object({ dataset: z.string(), version: z.int() });

/** A run that held out a quantile of its seeds, and so may have learned from rows that are held out today. */
const quantileRun = z.object({
  datasets: z.array(versionName),
  task: settings,
  /** How many it was judged on. */
  heldOutRows: z.int(),
});
export type QuantileRun = z.infer<typeof quantileRun>;

const modelCard = z.object({
  format: z.int(),
  runId: z.string(),
  stage: stageName,
  dataset: z.string(),
  version: z.int(),
  /** Other datasets that it learned from in the same run. */
  others: z.array(versionName).optional(),
  /** Of the rows and columns that the task uses. */
  fingerprint: z.string(),
  seed: z.int(),
  task: settings,
  configuration: settings,
  /** The rule by which rows were held out. Absent where that was a quantile. */
  split: z.int().optional(),
  /** Those behind the model that it started from, or behind its teacher. */
  inherits: z.array(quantileRun).optional(),
  /** Of a grown model: its round, that round's tag, and the policies that drove the rounds so far. */
  lineage: z.object({ round: z.int(), tag: z.string(), drivers: z.array(z.string()) }).optional(),
  /** Absent until the weights beside the card are complete. */
  results: results.optional(),
});

/** Where a model came from. */
export type ModelCard = z.infer<typeof modelCard>;
export type FinishedCard = ModelCard & { results: z.infer<typeof results> };

/** All such runs that a model has learned from, its own included. */
export function quantileRunsOf(card: ModelCard): QuantileRun[] {
  if (card.split !== undefined) return card.inherits ?? [];
  const { dataset, version, others = [], task, results } = card;
  const heldOutRows = results?.validation.heldOut ? results.validation.rows : 0;
  return [{ datasets: [{ dataset, version }, ...others], task, heldOutRows }];
}

/** A card that was kept as JSON apart from its model. */
export function parseCard(text: string, what: string): ModelCard {
  const source = { what, code: 'bad-model', hint: 'Train the model again.' } as const;
  return parseStored(text, modelCard, MODEL_FORMAT, source);
}

export function readCard(folder: string): Promise<ModelCard | undefined> {
  const hint = 'Copy the model again, or train into another folder.';
  return readCardFile(join(folder, CARD_FILE), modelCard, MODEL_FORMAT, hint);
}

export function writeCard(folder: string, card: ModelCard): Promise<void> {
  return writeCardFile(folder, 'model', card);
}

/** The card goes last, so a model is never taken for finished with half of its files. */
export async function writeModel(
  folder: string,
  files: Readonly<Record<string, Buffer>>,
  card: FinishedCard,
): Promise<void> {
  await writeCard(folder, { ...card, results: undefined });
  // What is left of a model of another kind would be read in place of this one.
  for (const name of MODEL_FILES)
    if (!Object.hasOwn(files, name)) await rm(join(folder, name), { force: true });
  for (const [name, bytes] of Object.entries(files)) await replaceFile(join(folder, name), bytes);
  await writeCard(folder, card);
}

/** The card, if the run has finished. */
export function ifFinished(card: ModelCard | undefined): FinishedCard | undefined {
  return card?.results && { ...card, results: card.results };
}

/** `name` stands for the accepted model of a run that has none. */
export function noneAccepted(name: string): GreenforkError {
  const message = `${name} has no accepted model yet. Wait until \`greenfork train --follow\` accepts one.`;
  return new GreenforkError('bad-model', message);
}

export async function readFinishedCard(folder: string): Promise<FinishedCard> {
  const kind = runKindIn(folder);
  const card = kind && (await readCard(folder));
  if (kind === 'follow' && !card) throw noneAccepted(folder);
  if (card?.results === undefined) {
    throw new GreenforkError(
      'bad-model',
      card
        ? `The training of ${folder} has not finished. Run the same command again to resume it.`
        : `${folder} is not a model: it has no ${CARD_FILE}. Give the --out folder of \`greenfork train\` or \`greenfork grow\`.`,
    );
  }
  return { ...card, results: card.results };
}
