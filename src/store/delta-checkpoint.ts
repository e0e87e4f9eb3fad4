import { readFile } from 'node:fs/promises';
import { join } from 'node:path';
import { clamp, groupBy } from 'es-toolkit';
import { GreenforkError, messageOf } from '../base/errors.ts';
import { writeFile } from '../base/write.ts';
import { actionsOf, type DeltaAction, deltaAction, type Snapshot } from './delta-actions.ts';
import { literal, pathPattern, withDatabase } from './duckdb.ts';

const STRINGS = 'MAP(VARCHAR, VARCHAR)';
const COLUMNS = {
  protocol: `minReaderVersion INTEGER, minWriterVersion INTEGER,
    readerFeatures VARCHAR[], writerFeatures VARCHAR[]`,
  metaData: `id VARCHAR, name VARCHAR, description VARCHAR,
    format STRUCT(provider VARCHAR, options ${STRINGS}), schemaString VARCHAR,
    partitionColumns VARCHAR[], configuration ${STRINGS}, createdTime BIGINT`,
  txn: 'appId VARCHAR, version BIGINT, lastUpdated BIGINT',
  add: `path VARCHAR, partitionValues ${STRINGS}, size BIGINT, modificationTime BIGINT,
    dataChange BOOLEAN, stats VARCHAR, tags ${STRINGS}`,
  remove: 'path VARCHAR, deletionTimestamp BIGINT, dataChange BOOLEAN',
};

/** A checkpoint lists every file, so a table of many files gets them less often. */
export function isCheckpointDue({ version, files }: Snapshot, lastCheckpoint: number): boolean {
  return version - lastCheckpoint >= clamp(files.length / 10, 10, 100);
}

/** `size` counts its actions. */
export async function encodeCheckpoint(
  snapshot: Snapshot,
): Promise<{ bytes: Buffer; size: number }> {
  const actions = actionsOf(snapshot, Date.now());
  const columns = Object.entries(COLUMNS).map(([name, fields]) => `'${name}': 'STRUCT(${fields})'`);
  const bytes = await withDatabase(async ({ connection, scratch }) => {
    const lines = join(scratch, 'actions.jsonl');
    const parquet = join(scratch, 'checkpoint.parquet');
    await writeFile(lines, actions.map((action) => JSON.stringify(action)).join('\n'));
    await connection.run(`
      COPY (FROM read_json(${literal(pathPattern(lines))}, format = 'newline_delimited',
                           columns = {${columns.join(', ')}}, hive_partitioning = false))
      TO ${literal(parquet)} (FORMAT parquet, COMPRESSION snappy)`);
    return readFile(parquet);
  });
  return { bytes, size: actions.length };
}

/** The actions of a checkpoint, or of one of its parts. */
export function decodeCheckpoint(
  bytes: Buffer,
  { path, cure }: { readonly path: string; readonly cure: string },
): Promise<DeltaAction[]> {
  return withDatabase(async ({ connection, scratch }) => {
    const parquet = join(scratch, 'checkpoint.parquet');
    await writeFile(parquet, bytes);
    try {
      const result = await connection.runAndReadAll(
        `SELECT to_json(line) FROM read_parquet(${literal(pathPattern(parquet))}, hive_partitioning = false) AS line`,
      );
      return result.getRows().map(([line]) => deltaAction.parse(JSON.parse(String(line))));
    } catch (error) {
      const message = `The checkpoint ${path} is damaged (${messageOf(error).split('\n')[0] ?? ''}). ${cure}`;
      throw new GreenforkError('corrupt', message);
    }
  });
}

const CHECKPOINT_NAME = /^(\d{20})\.checkpoint\.(?:\d{10}\.(\d{10})\.)?parquet$/;

/** By version, the files of each complete checkpoint among sorted names. Spark writes large ones in parts. */
export function checkpointsAmong(names: readonly string[]): Map<number, string[]> {
  const complete = new Map<number, string[]>();
  const sets = groupBy(names, (name) => CHECKPOINT_NAME.exec(name)?.slice(1).join('/') ?? '');
  for (const [key, files] of Object.entries(sets)) {
    const [version, parts] = key.split('/');
    if (key !== '' && files.length === Number(parts || 1)) complete.set(Number(version), files);
  }
  return complete;
}
