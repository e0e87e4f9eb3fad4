/** What a policy may have learned from among the rows that are held out today. */
import { existsSync } from 'node:fs';
import { basename, dirname } from 'node:path';
import { RULE_NAMES, type RulesName } from '../../schemas/signals.ts';
import { type ErrorCode, hasCode } from '../../src/base/errors.ts';
import { runKindIn } from '../../src/base/run-folder.ts';
import {
  type ModelCard,
  parseCard,
  type QuantileRun,
  quantileRunsOf,
  readCard,
} from '../../src/learning/train/model-folder.ts';
import { seenSql } from '../../src/signals/models/seen-rows.ts';
import { bundledModel } from '../../src/signals/models/signal-model.ts';
import type { DatasetVersion } from '../../src/store/dataset.ts';
import { readTags } from '../../src/store/tags.ts';
import { readCard as readSearchCard, RESULTS } from '../../src/workflows/search-folder.ts';
import { workflowNamed } from '../../src/workflows/signals/policy.ts';
import { acceptanceOf } from '../accepted-models.ts';
import { modelFolderOf } from '../policy-names.ts';
import type { Workspace } from '../workspace.ts';

/** How the rows were split that a policy learned from. */
interface Learning {
  readonly runs: readonly QuantileRun[];
  /** Whether it also learned from rows on the training side of today's split. */
  readonly hasTodaysSplit: boolean;
}

const NO_LEARNING: Learning = { runs: [], hasTodaysSplit: false };

/** The bundled models learned on generated networks of their own, and so did a copy, such as `grow` may keep. */
async function learningOfCard(card: ModelCard): Promise<Learning> {
  const bundled = await Promise.all(RULE_NAMES.map((rules) => readCard(bundledModel(rules))));
  if (bundled.some((other) => other?.runId === card.runId)) return NO_LEARNING;
  return { runs: quantileRunsOf(card), hasTodaysSplit: card.split !== undefined };
}

/** Of the model in a folder. */
export async function learningIn(folder: string): Promise<Learning> {
  if (!existsSync(folder)) return NO_LEARNING;
  const card = await readCard(folder);
  return card ? learningOfCard(card) : NO_LEARNING;
}

/** Of the search that left a workflow in its folder. */
async function searchFor(path: string): Promise<Learning> {
  const parent = dirname(path);
  const folder = basename(parent) === RESULTS.leaders ? dirname(parent) : parent;
  if (runKindIn(folder) !== 'search') return NO_LEARNING;
  const { dataset, version, split } = (await readSearchCard(folder))?.settings ?? {};
  if (typeof dataset !== 'string' || typeof version !== 'number') return NO_LEARNING;
  if (split !== undefined) return { runs: [], hasTodaysSplit: true };
  // A search reads the rows that an mlp does.
  const task = { rules: 'cycle', features: 'any' };
  const run = { datasets: [{ dataset, version }], task, heldOutRows: 0 };
  return { runs: [run], hasTodaysSplit: false };
}

/** Of the policy that a name stands for. */
export async function learningOf(
  workspace: Workspace,
  name: string,
  rules: RulesName,
): Promise<Learning> {
  const accepted = await acceptanceOf(name, () => Promise.resolve(workspace));
  if (accepted.state === 'stored')
    return learningOfCard(parseCard(accepted.card, `The card of ${name}`));
  const folder = modelFolderOf(name, rules);
  if (folder !== undefined) return learningIn(folder);
  const workflow = workflowNamed(name);
  if (!workflow || !existsSync(workflow.path)) return NO_LEARNING;
  const { path, consults } = workflow;
  const search = await searchFor(path);
  const consulted =
    consults === undefined ? NO_LEARNING : await learningOf(workspace, consults, rules);
  return {
    runs: [...search.runs, ...consulted.runs],
    hasTodaysSplit: search.hasTodaysSplit || consulted.hasTodaysSplit,
  };
}

/** A rebuild numbers versions anew, so a number may have stood for several. Their tags still find them. */
async function versionsOnceNumbered(
  workspace: Workspace,
  { dataset, version }: QuantileRun['datasets'][number],
): Promise<DatasetVersion[]> {
  const { tags } = await readTags((await workspace.versioned(dataset)).dataset);
  const isPin = new RegExp(`^trained-${version}(-\\d+)?$`);
  const pins = tags.map(({ name }) => name).filter((name) => isPin.test(name));
  const refs = pins.length > 0 ? pins : [version];
  return Promise.all(refs.map((ref) => workspace.openDecisions(`${dataset}@${ref}`)));
}

async function seenInRun(workspace: Workspace, run: QuantileRun): Promise<string[]> {
  let combinations: DatasetVersion[][] = [[]];
  for (const named of run.datasets) {
    const versions = await versionsOnceNumbered(workspace, named);
    combinations = combinations.flatMap((before) => versions.map((one) => [...before, one]));
  }
  const conditions = await Promise.all(combinations.map((versions) => seenSql(run, versions)));
  return conditions.filter((condition) => condition !== undefined);
}

/** Errors that say that this store has no such version, or none with the rows that a card describes. */
const ABSENT: readonly ErrorCode[] = [
  'unknown-dataset',
  'unknown-version',
  'empty-dataset',
  'bad-option',
  'bad-sql',
];

export interface Seen {
  /** A SQL condition for the rows that some runs learned from, as far as that is known. */
  readonly where: string;
  /** The versions that this store lacks, if any, in words. */
  readonly unknown: string | undefined;
}

export async function seenIn(workspace: Workspace, runs: readonly QuantileRun[]): Promise<Seen> {
  const conditions = ['false'];
  const unknown: string[] = [];
  for (const run of runs) {
    const seenThere = await seenInRun(workspace, run).catch((error: unknown) => {
      if (hasCode(error, ...ABSENT)) return [];
      throw error;
    });
    conditions.push(...seenThere);
    if (seenThere.length === 0)
      unknown.push(...run.datasets.map(({ dataset, version }) => `${dataset}@${version}`));
  }
  return { where: `(${conditions.join(' OR ')})`, unknown: unknown.join(' + ') || undefined };
}
