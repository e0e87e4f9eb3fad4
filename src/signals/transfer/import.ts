import { createHash } from 'node:crypto';
import { basename, resolve } from 'node:path';
import { isDeepStrictEqual } from 'node:util';
import { chunk, isNil, omitBy, once } from 'es-toolkit';
import { EVENT_VERSION } from '../../../schemas/envelope.ts';
import { IMPORT_KEY_PREFIX, type ImportedRow, type ImportEvent } from '../../../schemas/imports.ts';
import { GreenforkError } from '../../base/errors.ts';
import type { OnProgress } from '../../base/process-pool.ts';
import { InputError } from '../../base/text-file.ts';
import { appendEvents, type EventLog } from '../../log/event-log.ts';
import type { DatasetVersion } from '../../store/dataset.ts';
import { query, streamRows } from '../../store/query.ts';
import { idIn } from '../../store/selection.ts';
import { ENTRY_SQL, entryOf, FIELDS, type FlatEntry } from './entry.ts';
import type { ExportFormat } from './formats.ts';
import { importedDoubles } from './import-doubles.ts';
import { ImportTally, type NewPart } from './import-notes.ts';
import { bytesOf, type Part, readParts } from './read-file.ts';
import { importError } from './source.ts';

const IDS_PER_QUERY = 50_000;
const BYTES_PER_APPEND = 2 ** 20;
const EVENTS_PER_APPEND = 2048;
/** An imported row has these only if its file did. */
const LABELS = ['horizon', 'outcomes'] as const;

type StoredEntry = FlatEntry & { horizon: number | null; outcomes: string | null };

/** A measure that an older release lacks is null in a table, and absent from a file. */
function withoutNulls(outcomes: readonly object[]): object[] {
  return outcomes.map((outcome) => omitBy(outcome, isNil));
}

/** The first field that a row has otherwise than its stored one. */
function differenceOf(row: ImportedRow, stored: StoredEntry): string | undefined {
  const given = entryOf(row);
  const known = entryOf(stored);
  const field = FIELDS.find((name) => !isDeepStrictEqual(given[name], known[name]));
  if (field || !row.outcomes || stored.outcomes === null) return field;
  const outcomes = JSON.parse(stored.outcomes) as object[];
  const areSame = isDeepStrictEqual(withoutNulls(row.outcomes), withoutNulls(outcomes));
  return areSame ? undefined : 'list of outcomes';
}

/**
 * Takes out the rows that the version has, which must have the same values there, and those whose
 * decisions it has under other ids. Returns how many of the first have labels that the stored ones lack.
 */
async function dropKnown({ rows }: Part, version: DatasetVersion): Promise<number> {
  let richer = 0;
  for (const ids of chunk([...rows.keys()], IDS_PER_QUERY)) {
    const sql = `SELECT ${ENTRY_SQL}, horizon, to_json(outcomes)::VARCHAR AS outcomes
      FROM decisions WHERE ${idIn(ids)}`;
    for await (const found of streamRows(version, sql)) {
      const stored = found as StoredEntry;
      const given = rows.get(stored.id);
      if (given === undefined) continue;
      const field = differenceOf(given.row, stored);
      if (field) {
        const message = `${version.name} already has id ${JSON.stringify(stored.id)}, with another ${field}. Stored rows never change, so give the entry another id, or import into another dataset.`;
        throw importError(given.path, new InputError(message, given.place));
      }
      if (LABELS.some((name) => given.row[name] !== undefined && stored[name] === null)) richer++;
      rows.delete(stored.id);
    }
  }
  return richer;
}

function keyOf(rows: readonly ImportedRow[]): string {
  const hash = createHash('sha256');
  for (const row of rows) hash.update(JSON.stringify(row));
  return IMPORT_KEY_PREFIX + hash.digest('hex').slice(0, 24);
}

function* eventBatches(
  key: string,
  source: string,
  rows: readonly ImportedRow[],
): Generator<ImportEvent[]> {
  // Equal keys mean equal events, so a repeat completes an interrupted attempt and is not held beside it.
  const common = { schema_version: EVENT_VERSION, key, attempt: key } as const;
  let batch: ImportEvent[] = [{ type: 'import-started', id: `${key}/started`, ...common, source }];
  let bytes = 0;
  for (const [index, row] of rows.entries()) {
    batch.push({ type: 'import-entry', id: `${key}/${index}`, ...common, index, row });
    bytes += bytesOf(row);
    if (bytes < BYTES_PER_APPEND && batch.length < EVENTS_PER_APPEND) continue;
    yield batch;
    batch = [];
    bytes = 0;
  }
  yield [
    ...batch,
    { type: 'import-finished', id: `${key}/finished`, ...common, entries: rows.length },
  ];
}

export interface ImportRequest {
  /** A file, or the folder of an `hf` export. */
  readonly path: string;
  readonly format: ExportFormat | undefined;
  readonly log: EventLog;
  /** The version to compare with. It is asked for once the first part has passed its checks. */
  readonly latest: () => Promise<DatasetVersion>;
}

export interface SentImport {
  /** One for each part that was sent. There is none where every entry was skipped. */
  readonly keys: readonly string[];
  readonly imported: number;
  readonly skipped: number;
  /** What the user should know of the entries. */
  readonly notes: readonly string[];
}

/**
 * Checks all the entries, and then sends those that the dataset lacks to its topic. If they are more
 * than one part, they are read a second time for that.
 */
export async function sendImport(
  { path, format, log, latest }: ImportRequest,
  onProgress: OnProgress,
): Promise<SentImport> {
  const compared = once(latest);
  async function* newParts(onRead: OnProgress): AsyncGenerator<NewPart> {
    for await (const part of readParts(path, format, onRead)) {
      const version = await compared();
      const entries = part.rows.size;
      const richer = version.rows > 0 ? await dropKnown(part, version) : 0;
      const unknown = Array.from(part.rows.values(), ({ row }) => row);
      const doubles = await importedDoubles(unknown, version);
      const rows = unknown.filter(({ id }) => !doubles.has(id));
      yield { rows, skipped: entries - rows.length, richer, unlabelled: part.unlabelled };
    }
  }

  const tally = new ImportTally();
  let parts = 0;
  let only: NewPart | undefined;
  for await (const part of newParts((share) => onProgress(share / 2))) {
    tally.add(part);
    only = ++parts === 1 ? part : undefined;
  }

  const { name } = await compared();
  const { imported, skipped } = tally;
  const keys: string[] = [];
  let sent = 0;
  const reportSent = (): void => onProgress((1 + Math.min(1, sent / (imported || 1))) / 2);
  for await (const { rows } of only ? [only] : newParts(reportSent)) {
    if (rows.length === 0) continue;
    const key = keyOf(rows);
    keys.push(key);
    for (const batch of eventBatches(key, basename(resolve(path)), rows)) {
      await appendEvents(log, name, batch);
      sent += batch.length;
      reportSent();
    }
  }
  return { keys, imported, skipped, notes: tally.notes(name) };
}

/** The materialiser refuses a whole part if another import has brought one of its ids meanwhile. */
export async function checkArrived(
  version: DatasetVersion,
  keys: readonly string[],
): Promise<void> {
  const { rows } = await query(version, `SELECT id FROM imports WHERE ${idIn(keys)}`);
  if (rows.length === keys.length) return;
  const result = rows.length === 0 ? 'Nothing was' : 'Only some were';
  const message = `The entries are in the log, but ${version.name} did not take them: its table "rejected" has the reason. ${result} imported. Run the same command again.`;
  throw new GreenforkError('bad-import', message);
}
