import { z } from 'zod';

const protocol = z.object({ minReaderVersion: z.int(), minWriterVersion: z.int() });

const metaData = z.object({
  id: z.string(),
  format: z.object({ provider: z.string(), options: z.record(z.string(), z.string()) }),
  schemaString: z.string(),
  partitionColumns: z.array(z.string()),
  configuration: z.record(z.string(), z.string()),
  createdTime: z.number().nullish(),
});

const add = z.object({
  path: z.string(),
  partitionValues: z.record(z.string(), z.string()),
  size: z.int(),
  modificationTime: z.number(),
  dataChange: z.boolean(),
  stats: z.string(),
});
export type DataFile = z.infer<typeof add>;

/** One line of a Delta commit. Unknown actions and fields are ignored, as the protocol asks. */
export const deltaAction = z.object({
  protocol: protocol.optional(),
  metaData: metaData.optional(),
  add: add.optional(),
  remove: z
    .object({ path: z.string(), dataChange: z.boolean(), deletionTimestamp: z.number().nullish() })
    .optional(),
  txn: z.object({ appId: z.string(), version: z.int() }).optional(),
  commitInfo: z
    .object({ timestamp: z.number(), operation: z.string(), engineInfo: z.string() })
    .partial()
    .optional(),
});
export type DeltaAction = z.infer<typeof deltaAction>;

export const PROTOCOL = { minReaderVersion: 1, minWriterVersion: 2 };

/** A table as of one version. */
export interface Snapshot {
  readonly version: number;
  readonly protocol: z.infer<typeof protocol> | undefined;
  readonly metaData: z.infer<typeof metaData> | undefined;
  readonly files: readonly DataFile[];
  /** By application id, the latest `txn` version. */
  readonly transactions: ReadonlyMap<string, number>;
}

export const NO_TABLE: Snapshot = {
  version: -1,
  protocol: undefined,
  metaData: undefined,
  files: [],
  transactions: new Map(),
};

/** The snapshot after `commits`, which directly follow `base`. */
export function replay(base: Snapshot, commits: readonly (readonly DeltaAction[])[]): Snapshot {
  let { protocol, metaData } = base;
  const files = new Map(base.files.map((file) => [file.path, file]));
  const transactions = new Map(base.transactions);
  for (const action of commits.flat()) {
    protocol = action.protocol ?? protocol;
    metaData = action.metaData ?? metaData;
    if (action.add) files.set(action.add.path, action.add);
    if (action.remove) files.delete(action.remove.path);
    if (action.txn) transactions.set(action.txn.appId, action.txn.version);
  }
  const version = base.version + commits.length;
  return { version, protocol, metaData, files: [...files.values()], transactions };
}

/** The adds and removes that turn the files of `snapshot` into `wanted`. */
export function changesTo(
  snapshot: Snapshot,
  wanted: readonly DataFile[],
  now: number,
): DeltaAction[] {
  const present = new Set(snapshot.files.map(({ path }) => path));
  const kept = new Set(wanted.map(({ path }) => path));
  return [
    ...[...present]
      .filter((path) => !kept.has(path))
      .map((path) => ({ remove: { path, dataChange: true, deletionTimestamp: now } })),
    ...wanted.filter(({ path }) => !present.has(path)).map((file) => ({ add: file })),
  ];
}

export function rowsIn(files: readonly DataFile[]): number {
  return files.reduce(
    (rows, { stats }) => rows + (JSON.parse(stats) as { numRecords: number }).numRecords,
    0,
  );
}
