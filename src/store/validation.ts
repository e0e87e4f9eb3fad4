import { isNil, omitBy } from 'es-toolkit';
import { duckdbType } from '../../schemas/columns.ts';
import { at } from '../base/collections.ts';
import { messageOf } from '../base/errors.ts';
import { contentId } from '../base/hash.ts';
import type { OnProgress } from '../base/process-pool.ts';
import { withLocalFiles } from '../storage/storage.ts';
import { damaged, damageIn } from './damage.ts';
import { readParquet } from './data-files.ts';
import {
  type BlobReference,
  checkFilesOf,
  type Dataset,
  type DatasetVersion,
  tablesOf,
} from './dataset.ts';
import { NO_TABLE, rowsIn, type Snapshot } from './delta-actions.ts';
import { storedFields } from './delta-schema.ts';
import type { TableVersion } from './delta-table.ts';
import { identifier, withDatabase } from './duckdb.ts';
import { type Progress, withProgress } from './progress.ts';
import { query, streamRows } from './query.ts';
import { openTag } from './references.ts';
import { rowsOfParquet } from './row-counts.ts';
import type { Store } from './store.ts';
import { fingerprintOf, readTags, type Tag } from './tags.ts';

const EXAMPLES = 3;

export interface Finding {
  readonly check: string;
  readonly status: 'ok' | 'failed' | 'skipped';
  readonly problem?: string;
}

type Check = readonly [name: string, run: () => Promise<void>];

/** What a checkpoint must agree on with the commits before it. */
function stateOf({ metaData, files, transactions }: Snapshot): string {
  const described = files.map((file) =>
    JSON.stringify([file.path, file.size, rowsIn([file]), contentId(file.tags ?? {})]),
  );
  return contentId([
    omitBy(metaData ?? {}, isNil),
    described.sort(),
    Object.fromEntries(transactions),
  ]);
}

async function checkCommits({ delta, snapshot }: TableVersion): Promise<void> {
  const first = Math.min(await delta.log.oldest(), snapshot.version);
  const start = first > 0 ? await delta.log.checkpointUpTo(first) : NO_TABLE;
  if (stateOf(await delta.replayed(start, snapshot.version)) !== stateOf(snapshot))
    throw damaged(`A checkpoint of ${delta.folder} disagrees with its commits`);
}

/** Each file must have the rows that its commit counts, and only columns that the table declares. */
async function checkSchema({ delta, snapshot }: TableVersion, signal: AbortSignal): Promise<void> {
  const fields = storedFields(delta.table, snapshot.metaData);
  const declared = fields.map(
    ({ name, type }) => `NULL::${duckdbType(type)} AS ${identifier(name)}`,
  );
  await withDatabase(async ({ connection }) => {
    const shapeOf = async (sql: string): Promise<string> => {
      const result = await connection.run(`FROM (${sql}) LIMIT 0`);
      return JSON.stringify([result.columnNames(), result.columnTypes().map(String)]);
    };
    const none = `SELECT ${declared.join(', ')}`;
    const expected = fields.length > 0 ? await shapeOf(none) : '';
    for (const file of snapshot.files) {
      signal.throwIfAborted();
      const path = delta.pathOf(file);
      const faultIn = async (local: string): Promise<string | undefined> => {
        if ((await shapeOf(`${none} UNION ALL BY NAME ${readParquet([local])}`)) !== expected)
          return "has a column or a type that the table's schema lacks";
        const rows = await rowsOfParquet(local);
        return rows === rowsIn([file]) ? undefined : `has ${rows} rows, not ${rowsIn([file])}`;
      };
      const fault = await withLocalFiles(
        delta.storage.borrow([path], { fresh: false, signal }),
        (paths) =>
          faultIn(at(paths, 0)).catch((error: unknown) => `cannot be read (${messageOf(error)})`),
      );
      if (fault) throw damaged(`The data file ${path} ${fault}`);
    }
  });
}

/** `sql` selects the `id` of each row that is wrong. */
async function checkNoRows(
  version: DatasetVersion,
  sql: string,
  signal: AbortSignal,
): Promise<void> {
  const summary = `SELECT count(*) AS count, min(coalesce(id, 'NULL'), ${EXAMPLES}) AS examples FROM (${sql})`;
  const [found] = (await query(version, summary, signal)).rows as {
    count: number;
    examples: string[];
  }[];
  if (found?.count)
    throw damaged(`Not so for ${found.count}, such as ${found.examples.join(', ')}`);
}

function repeatedKeys({ delta: { table } }: TableVersion): string {
  const key = table.key.map(identifier);
  return `SELECT concat_ws('/', ${key.join(', ')}) AS id FROM ${identifier(table.name)}
    GROUP BY ${key.join(', ')} HAVING count(*) > 1 OR ${key.map((c) => `${c} IS NULL`).join(' OR ')}`;
}

/** The blobs that a version's rows refer to, which must be whole. Each joins `seen`, and those in it are left out. */
export async function* blobsOf(
  store: Store,
  version: DatasetVersion,
  seen = new Set<string>(),
): AsyncGenerator<{ hash: string; bytes: Buffer }> {
  const { blobsSql, blobsNamedIn } = version.kind;
  if (blobsSql === undefined) return;
  async function* from({ hash, is_index }: BlobReference): ReturnType<typeof blobsOf> {
    if (seen.has(hash)) return;
    const bytes = await store.wholeBlob(hash);
    if (!bytes) throw damaged(`The blob ${hash} is missing or damaged`);
    yield { hash, bytes };
    seen.add(hash);
    for (const named of (is_index && blobsNamedIn?.(bytes)) || []) yield* from(named);
  }
  for await (const { hash, is_index } of streamRows(version, blobsSql))
    yield* from({ hash: hash as string, is_index: is_index === true });
}

export async function checkBlobs(
  store: Store,
  version: DatasetVersion,
  signal?: AbortSignal,
): Promise<void> {
  const blobs = blobsOf(store, { ...version, signal: signal ?? version.signal });
  try {
    while (!(await blobs.next()).done) signal?.throwIfAborted();
  } finally {
    await blobs.return(undefined);
  }
}

/** Fails unless a tag's version is whole, and has the content that was tagged. */
export async function checkTag(dataset: Dataset, tag: Tag, signal?: AbortSignal): Promise<void> {
  const version = await openTag(dataset, tag);
  await checkFilesOf(version, 'every byte', signal);
  if ((await fingerprintOf(version, signal)) !== tag.fingerprint)
    throw damaged(`${dataset.name}@${tag.name} no longer has the rows that were tagged`);
}

async function runChecks(
  store: Store,
  dataset: Dataset,
  version: DatasetVersion,
  { report, signal }: Progress,
): Promise<Finding[]> {
  const eachTable = (check: (table: TableVersion) => Promise<void>) => async (): Promise<void> => {
    for (const table of tablesOf(version)) await check(table);
  };
  const { invariants } = version.kind;
  const ofFiles: Check[] = [
    ['commits and checkpoints agree', eachTable(checkCommits)],
    ['files match their checksums', () => checkFilesOf(version, 'every byte', signal)],
    ['files match the schema', eachTable((table) => checkSchema(table, signal))],
  ];
  const ofRows: Check[] = [
    ['ids are unique', eachTable((table) => checkNoRows(version, repeatedKeys(table), signal))],
    ...Object.entries(invariants).map(([name, sql]): Check => [
      name,
      () => checkNoRows(version, sql, signal),
    ]),
    ['blobs match their hashes', () => checkBlobs(store, version, signal)],
  ];
  const ofTags = (await readTags(dataset)).tags.map((tag): Check => [
    `tag ${tag.name} has its rows`,
    () => checkTag(dataset, tag, signal),
  ]);
  const checks = [...ofFiles, ...ofRows, ...ofTags];
  const findings: Finding[] = [];
  for (const entry of checks) {
    const [check, run] = entry;
    const areFilesSound = findings.slice(0, ofFiles.length).every(({ status }) => status === 'ok');
    if (ofRows.includes(entry) && !areFilesSound) findings.push({ check, status: 'skipped' });
    else {
      const problem = await damageIn(run);
      findings.push(problem ? { check, status: 'failed', problem } : { check, status: 'ok' });
    }
    report(findings.length / checks.length);
  }
  return findings;
}

/** Reads all of a version, and of each tagged one. */
export function validate(
  store: Store,
  dataset: Dataset,
  version: DatasetVersion,
  onProgress?: OnProgress,
): Promise<Finding[]> {
  return withProgress(onProgress, (progress) => runChecks(store, dataset, version, progress));
}
