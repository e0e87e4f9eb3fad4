import { GreenforkError } from '../../base/errors.ts';
import { InputError } from '../../base/text-file.ts';
import { FIELDS } from './entry.ts';

/** The columns that an import reads: those of an entry, and those that the format `hf` or a query adds. */
const COLUMNS = [
  ...FIELDS,
  'seed',
  'episode',
  'episode_id',
  'sim_time',
  'horizon',
  'delay_extend',
  'delay_switch',
  'outcomes',
  'failure',
  'stored_prompt',
] as const;
export type Field = (typeof COLUMNS)[number];

/** An entry as a file has it, before its values are checked. */
export interface RawEntry {
  /** As the user's editor or spreadsheet numbers it, such as "row 7". */
  readonly place: string;
  readonly values: Readonly<Partial<Record<Field, unknown>>>;
  /** How much of the file has been read, from 0 to 1. */
  readonly share: number;
}

/** The reader's `InputError` finishes a sentence about the field. */
export function readField<Value>(
  { place, values }: RawEntry,
  field: Field,
  reader: (value: unknown) => Value,
): Value {
  try {
    return reader(values[field]);
  } catch (error) {
    throw error instanceof InputError ? new InputError(`${field} ${error.message}`, place) : error;
  }
}

export function importError(path: string, fault: InputError): GreenforkError {
  return new GreenforkError('bad-import', `${fault.in(path)} Nothing was imported.`);
}

const REQUIRED: readonly Field[] = [
  'id',
  'prompt',
  'queue_current',
  'queue_extend',
  'queue_switch',
];

export const FIELDS_NEEDED = `An entry needs ${REQUIRED.join(', ')}.`;

const bare = (name: string): string => name.toLowerCase().replace(/[\s"'_-]/g, '');
const FIELD_BY_NAME = new Map(COLUMNS.map((field) => [bare(field), field]));

/** "Queue Current" and "queueCurrent" are both `queue_current`. */
export function fieldNamed(name: string): Field | undefined {
  return FIELD_BY_NAME.get(bare(name));
}

/** By field, its index among a header's or an object's names. Other names are ignored. */
export function locateFields(names: readonly string[], place?: string): Map<Field, number> {
  const found = new Map<Field, number>();
  names.forEach((name, index) => {
    const field = fieldNamed(name);
    if (field === undefined) return;
    if (found.has(field))
      throw new InputError(`${field} is given twice. Remove or rename one.`, place);
    found.set(field, index);
  });
  const isInOutcomes = (field: Field): boolean =>
    found.has('outcomes') && (field === 'queue_extend' || field === 'queue_switch');
  const missing = REQUIRED.filter((field) => !found.has(field) && !isInOutcomes(field));
  if (missing.length === 0) return found;
  const verb = missing.length > 1 ? 'are' : 'is';
  throw new InputError(`${missing.join(', ')} ${verb} missing. ${FIELDS_NEEDED}`, place);
}

export function valuesAt(
  fields: ReadonlyMap<Field, number>,
  values: readonly unknown[],
): RawEntry['values'] {
  const picked: Partial<Record<Field, unknown>> = {};
  for (const [field, index] of fields) picked[field] = values[index];
  return picked;
}
