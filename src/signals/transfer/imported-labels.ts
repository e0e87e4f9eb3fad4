/** What each action of an entry led to: its queues, and its delays and outcomes where it has them. */
import { range, sortBy, uniq } from 'es-toolkit';
import type { ImportedRow } from '../../../schemas/imports.ts';
import {
  CYCLE_ACTIONS,
  decisionRow,
  MAX_HORIZON,
  type Outcome,
  PHASE_ACTIONS,
  QUEUE_HORIZON,
  type RulesName,
} from '../../../schemas/signals.ts';
import { faultsOf } from '../../base/text.ts';
import { InputError } from '../../base/text-file.ts';
import { cycleLabelsIn } from '../control/labels.ts';
import { type RawEntry, readField } from './source.ts';
import { isBlank, jsonIn, readNumber, readQueue } from './values.ts';

export const DELAY_KEYS = ['horizon', 'delay_extend', 'delay_switch'] as const;

export type ImportedLabels = Pick<
  ImportedRow,
  'queue_extend' | 'queue_switch' | 'rules' | 'outcomes' | (typeof DELAY_KEYS)[number]
>;

const OTHERWISE = 'Export it again, or rename the column if it holds something else.';

/** `undefined` unless it is a list: another program's column of this name is ignored. */
function listIn(value: unknown): unknown[] | undefined {
  if (typeof value !== 'string') return Array.isArray(value) ? value : undefined;
  if (!value.trimStart().startsWith('[')) return undefined;
  const list = jsonIn(value.replace(/\s/g, ' '));
  if (Array.isArray(list)) return list as unknown[];
  throw new InputError(
    `is not JSON. Save nested columns as JSON text, or import the Parquet file.`,
  );
}

/** By action, and then as they were given. */
function readOutcomes(value: unknown): Outcome[] | undefined {
  const list = listIn(value);
  if (list === undefined) return undefined;
  const { data, error } = decisionRow.shape.outcomes.safeParse(list);
  if (error) throw new InputError(`is not a list of outcomes (${faultsOf(error)}). ${OTHERWISE}`);
  for (const { queue } of data) readQueue(queue);
  const order: readonly string[] = [...CYCLE_ACTIONS, ...PHASE_ACTIONS];
  return sortBy(data, [({ action }) => order.indexOf(action)]);
}

/** Rewards need every action at every horizon, once. */
function rulesOf(outcomes: readonly Outcome[]): RulesName {
  const found = uniq(outcomes.map(({ action }) => action));
  const isCycle = CYCLE_ACTIONS.some((action) => found.includes(action));
  const actions = isCycle ? CYCLE_ACTIONS : range(found.length).map((at) => PHASE_ACTIONS[at]);
  const horizons = uniq([QUEUE_HORIZON, ...outcomes.map(({ horizon }) => horizon)]);
  const given = new Set(outcomes.map(({ action, horizon }) => `${action} after ${horizon} s`));
  for (const horizon of horizons) {
    readHorizon(horizon);
    const lacking = actions
      .map((action) => `${String(action)} after ${horizon} s`)
      .find((name) => !given.has(name));
    if (lacking) throw new InputError(`lacks that of ${lacking}. ${OTHERWISE}`);
  }
  if (outcomes.length === actions.length * horizons.length) return isCycle ? 'cycle' : 'free';
  throw new InputError(`has one twice, or the actions of both rule sets. ${OTHERWISE}`);
}

function readHorizon(value: unknown): number {
  const seconds = readNumber(value);
  if (seconds > 0 && seconds <= MAX_HORIZON) return seconds;
  throw new InputError(`has ${seconds} s. A horizon must be above 0, and at most ${MAX_HORIZON}.`);
}

function labelsOfOutcomes(entry: RawEntry, outcomes: Outcome[]): ImportedLabels {
  const rules = readField(entry, 'outcomes', () => rulesOf(outcomes));
  const horizon = Math.max(...outcomes.map((outcome) => outcome.horizon));
  const labels = { ...cycleLabelsIn(outcomes, horizon), horizon };
  // Somebody who has edited one of the two would otherwise train on the other without knowing.
  for (const field of ['queue_extend', 'queue_switch', ...DELAY_KEYS] as const) {
    readField(entry, field, (value) => {
      const derived = labels[field];
      if (isBlank(value) || Math.abs(readNumber(value) - (derived ?? Infinity)) < 1e-6) return;
      const message = `is ${readNumber(value)}, but the outcomes give ${derived ?? 'none'}. Make them agree, or remove the column outcomes.`;
      throw new InputError(message);
    });
  }
  return { ...labels, rules, outcomes };
}

/** Delays count only with their horizon. They are columns, or else keys of the metadata, as in an export. */
function delaysOf(entry: RawEntry, metadata: Record<string, unknown>): Partial<ImportedLabels> {
  if (DELAY_KEYS.every((key) => !isBlank(entry.values[key]))) {
    return {
      horizon: readField(entry, 'horizon', readHorizon),
      delay_extend: readField(entry, 'delay_extend', readNumber),
      delay_switch: readField(entry, 'delay_switch', readNumber),
    };
  }
  const { horizon, delay_extend, delay_switch } = metadata;
  const areNumbers =
    typeof horizon === 'number' &&
    typeof delay_extend === 'number' &&
    typeof delay_switch === 'number';
  return areNumbers && horizon > 0 ? { horizon, delay_extend, delay_switch } : {};
}

/** `undefined` for a row of `decisions` that has no labels, as `greenfork sql` may have written it. */
export function importedLabelsOf(
  entry: RawEntry,
  metadata: Record<string, unknown>,
): ImportedLabels | undefined {
  const outcomes = readField(entry, 'outcomes', readOutcomes);
  const hasTeleport = outcomes?.some(({ teleports }) => teleports > 0);
  if (outcomes && (hasTeleport || !isBlank(entry.values.failure))) return undefined;
  if (outcomes?.length) return labelsOfOutcomes(entry, outcomes);
  return {
    queue_extend: readField(entry, 'queue_extend', readQueue),
    queue_switch: readField(entry, 'queue_switch', readQueue),
    ...delaysOf(entry, metadata),
  };
}
