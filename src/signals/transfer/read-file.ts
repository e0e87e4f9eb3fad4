import { stat } from 'node:fs/promises';
import { join } from 'node:path';
import type { ImportedRow } from '../../../schemas/imports.ts';
import { namesIn, unlessMissing } from '../../base/files.ts';
import type { OnProgress } from '../../base/process-pool.ts';
import { InputError, readTextFile } from '../../base/text-file.ts';
import { type ExportFormat, type FileFormat, formatToRead } from './formats.ts';
import { DATA_FOLDER } from './hf-card.ts';
import { importedRowOf } from './imported-row.ts';
import {
  checkEntryBytes,
  checkEntryCount,
  checkFileBytes,
  OUTCOME_BYTES,
  PART_BYTES,
  PART_ENTRIES,
} from './limits.ts';
import { readCsv } from './read-csv.ts';
import { readJson, readJsonLines } from './read-json.ts';
import { readParquet } from './read-parquet.ts';
import { FIELDS_NEEDED, importError, type RawEntry } from './source.ts';

const ENTRIES_PER_REPORT = 4096;
const TEXT_READERS = { json: readJson, jsonl: readJsonLines, csv: readCsv };

interface Place {
  readonly path: string;
  readonly place: string;
}

/** As many of an import's entries as are held in memory at once. */
export interface Part {
  /** By id, in the order of the files. */
  readonly rows: Map<string, Place & { readonly row: ImportedRow }>;
  /** Entries that say that they have no labels, and are not among the rows. */
  unlabelled: number;
}

/** With the escapes, since the log and the materialiser hold the values as JSON. */
export function bytesOf({ id, prompt, state_file, metadata, outcomes }: ImportedRow): number {
  return Buffer.byteLength(JSON.stringify([id, prompt, state_file, metadata, outcomes]));
}

/** The shards of an `hf` export, given its folder or the one that they are in. */
async function shardsIn(folder: string): Promise<string[]> {
  const data = join(folder, DATA_FOLDER);
  const home = (await unlessMissing(stat(data)))?.isDirectory() ? data : folder;
  const names = (await namesIn(home)).filter((name) => /^[^.].*\.parquet$/i.test(name));
  if (names.length > 0) return names.map((name) => join(home, name));
  const message = `it is a folder without the Parquet files of an hf export. Name a file, or the folder that the export wrote.`;
  throw importError(folder, new InputError(message));
}

async function filesOf(
  path: string,
  format: ExportFormat | undefined,
): Promise<{ paths: string[]; format: FileFormat }> {
  const isFolder = (await unlessMissing(stat(path)))?.isDirectory();
  if (isFolder && (format ?? 'hf') === 'hf')
    return { paths: await shardsIn(path), format: 'parquet' };
  return { paths: [path], format: format === 'hf' ? 'parquet' : (format ?? formatToRead(path)) };
}

async function rawEntriesIn(path: string, format: FileFormat): Promise<AsyncIterable<RawEntry>> {
  const found = await unlessMissing(stat(path));
  if (!found?.isFile()) {
    throw new InputError(
      `${found ? 'it is not a plain file' : 'there is no such file'}. Check the path.`,
    );
  }
  if (format === 'parquet') return readParquet(path);
  checkFileBytes(found.size);
  return TEXT_READERS[format](await readTextFile(path));
}

/** What must hold among all the entries of an import. */
class CheckedRows {
  private readonly ids = new Map<string, Place>();
  private readonly episodes = new Map<string, Place & { readonly hasSeed: boolean }>();

  get size(): number {
    return this.ids.size;
  }

  add({ id, episode_id, seed }: ImportedRow, here: Place): void {
    const named = ({ path, place }: Place): string =>
      path === here.path ? place : `${place} of ${path}`;
    const twin = this.ids.get(id);
    if (twin) {
      const message = `id ${JSON.stringify(id)} is also that of ${named(twin)}. Give each entry its own id.`;
      throw new InputError(message, here.place);
    }
    this.ids.set(id, here);
    checkEntryCount(this.ids.size);

    if (episode_id === undefined) return;
    const hasSeed = seed !== undefined;
    const first = this.episodes.get(episode_id);
    if (!first) this.episodes.set(episode_id, { ...here, hasSeed });
    else if (first.hasSeed !== hasSeed) {
      const message = `episode ${JSON.stringify(episode_id)} has ${hasSeed ? 'a seed here, and none' : 'no seed here, and one'} in ${named(first)}, so it could fall on both sides of the validation split. Give all of its entries the seed.`;
      throw new InputError(message, here.place);
    }
  }
}

/** Reads and checks a file or an `hf` export. Without a format, the path tells it. */
export async function* readParts(
  source: string,
  stated: ExportFormat | undefined,
  onProgress: OnProgress,
): AsyncGenerator<Part> {
  const { paths, format } = await filesOf(source, stated);
  const checked = new CheckedRows();
  let part: Part = { rows: new Map(), unlabelled: 0 };
  let bytes = 0;
  for (const [index, path] of paths.entries()) {
    try {
      for await (const entry of await rawEntriesIn(path, format)) {
        const { place, share } = entry;
        const row = importedRowOf(entry);
        if (!row) {
          part.unlabelled++;
          continue;
        }
        checked.add(row, { path, place });
        const textBytes = bytesOf({ ...row, outcomes: undefined });
        checkEntryBytes(textBytes, place);
        const size = textBytes + OUTCOME_BYTES * (row.outcomes?.length ?? 0);
        if (part.rows.size === PART_ENTRIES || bytes + size > PART_BYTES) {
          yield part;
          part = { rows: new Map(), unlabelled: 0 };
          bytes = 0;
        }
        part.rows.set(row.id, { row, path, place });
        bytes += size;
        if (checked.size % ENTRIES_PER_REPORT === 0) onProgress((index + share) / paths.length);
      }
    } catch (error) {
      throw error instanceof InputError ? importError(path, error) : error;
    }
  }
  if (checked.size === 0) {
    const fault = part.unlabelled > 0 ? 'none of its entries has labels' : 'it has no entries';
    throw importError(source, new InputError(`${fault}. ${FIELDS_NEEDED}`));
  }
  yield part;
}
