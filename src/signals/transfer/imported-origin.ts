/** Where an entry's decision was made. Its seed, episode and time decide its side of the validation split. */
import { type ImportedRow, importedRow } from '../../../schemas/imports.ts';
import { sha256 } from '../../base/hash.ts';
import { InputError } from '../../base/text-file.ts';
import { METADATA_COLUMNS } from './entry.ts';
import { type RawEntry, readField } from './source.ts';
import { isBlank, jsonIn, readEpisode, readNumber, readSeed } from './values.ts';

type Metadata = Record<string, unknown>;

const ORIGIN_KEYS = [
  'episode',
  'scenario',
  'seed',
  'signal',
  'time',
  'phase',
  'green_elapsed',
  'action',
  'policy',
  'continuation',
  'exact',
  'district',
] as const;
type OriginKey = (typeof ORIGIN_KEYS)[number];

function givenIn(metadata: Metadata, key: OriginKey): unknown {
  return metadata[key] ?? metadata[METADATA_COLUMNS[key]];
}

/** The metadata with the entry's own columns of origin, so that an export has them too. */
export function withOriginColumns(entry: RawEntry, metadata: Metadata): Metadata {
  const { values } = entry;
  const merged = { ...metadata };
  const merge = (
    key: OriginKey,
    column: keyof typeof values,
    reader: (value: unknown) => string | number,
  ): void =>
    readField(entry, column, (value) => {
      if (isBlank(value)) return;
      const outer = reader(value);
      const inner = givenIn(metadata, key);
      if (isBlank(inner)) merged[key] = outer;
      else if (reader(inner) !== outer) {
        const message = `is ${JSON.stringify(outer)}, but the metadata has ${JSON.stringify(inner)}. Remove one, or make them agree.`;
        throw new InputError(message);
      }
    });
  merge('seed', 'seed', readSeed);
  merge('episode', isBlank(values.episode_id) ? 'episode' : 'episode_id', readEpisode);
  if (!isBlank(values.seed)) merge('time', 'sim_time', readNumber);
  return merged;
}

/** A seed that is a name, or too long for the column, must still keep its rows together. */
function seedColumn(seed: string | number): number {
  return typeof seed === 'number' ? seed : parseInt(sha256(seed).slice(0, 12), 16);
}

/** Metadata that says where a decision was made fills those columns, where its type fits. */
export function originColumns(entry: RawEntry, metadata: Metadata): Partial<ImportedRow> {
  const columns: Metadata = {};
  for (const key of ORIGIN_KEYS) {
    const column = METADATA_COLUMNS[key];
    const given = givenIn(metadata, key);
    if (typeof given === 'object' || isBlank(given)) continue;
    const forms =
      key === 'seed'
        ? [seedColumn(readField(entry, 'seed', () => readSeed(given)))]
        : [given, typeof given === 'string' ? jsonIn(given) : JSON.stringify(given)];
    const value = forms.find((form) => importedRow.shape[column].safeParse(form).success);
    if (value !== undefined) columns[column] = value;
  }
  return columns;
}
