import { isNil, isPlainObject, omitBy, sum } from 'es-toolkit';
import * as z from 'zod';

/** Other engines may write null for a value, or for the whole map. */
const strings = z.preprocess(
  (map) => (isPlainObject(map) ? omitBy(map, isNil) : (map ?? {})),
  z.record(z.string(), z.string()),
);

const protocol = z.object({
  minReaderVersion: z.int(),
  minWriterVersion: z.int(),
  readerFeatures: z.array(z.string()).nullish(),
  writerFeatures: z.array(z.string()).nullish(),
});

const metaData = z.object({
  id: z.string(),
  name: z.string().nullish(),
  description: z.string().nullish(),
  format: z.object({ provider: z.string(), options: strings }),
  schemaString: z.string(),
  partitionColumns: z.array(z.string()),
  configuration: strings,
  createdTime: z.number().nullish(),
});
export type MetaData = z.infer<typeof metaData>;

const add = z.object({
  path: z.string(),
  partitionValues: strings,
  size: z.int(),
  modificationTime: z.number(),
  dataChange: z.boolean(),
  stats: z.string().nullish(),
  tags: strings.nullish(),
});
export type DataFile = z.infer<typeof add>;

const remove = z.object({
  path: z.string(),
  dataChange: z.boolean(),
  deletionTimestamp: z.number().nullish(),
});
type Tombstone = z.infer<typeof remove>;

/** One line of a Delta commit. Unknown actions and fields are ignored, as the protocol asks. */
export const deltaAction = z.object({
  protocol: protocol.nullish(),
  metaData: metaData.nullish(),
  add: add.nullish(),
  remove: remove.nullish(),
  txn: z.object({ appId: z.string(), version: z.int() }).nullish(),
  commitInfo: z
    .object({
      timestamp: z.number().nullish(),
      operation: z.string().nullish(),
      engineInfo: z.string().nullish(),
    })
    .nullish(),
});
export type DeltaAction = z.infer<typeof deltaAction>;

export const PROTOCOL = { minReaderVersion: 1, minWriterVersion: 2 };

/** Delta's default for how long other engines want to know of a removed file. */
const TOMBSTONE_LIFE_MS = 7 * 24 * 3600 * 1000;

/** Only another engine's VACUUM reads tombstones, and a week of compaction would slow every commit. */
const MAX_TOMBSTONES = 200;

/** A table as of one version. */
export interface Snapshot {
  readonly version: number;
  readonly protocol: z.infer<typeof protocol> | undefined;
  readonly metaData: MetaData | undefined;
  readonly files: readonly DataFile[];
  readonly tombstones: readonly Tombstone[];
  /** By application id, the latest `txn` version. */
  readonly transactions: ReadonlyMap<string, number>;
}

export const NO_TABLE: Snapshot = {
  version: -1,
  protocol: undefined,
  metaData: undefined,
  files: [],
  tombstones: [],
  transactions: new Map(),
};

const byPath = <Entry extends { path: string }>(entries: readonly Entry[]): Map<string, Entry> =>
  new Map(entries.map((entry) => [entry.path, entry]));

/** The snapshot that `actions`, which are all that happened since `base`, make of `version`. */
export function replay(base: Snapshot, actions: readonly DeltaAction[], version: number): Snapshot {
  let { protocol, metaData } = base;
  const files = byPath(base.files);
  const tombstones = byPath(base.tombstones);
  const transactions = new Map(base.transactions);
  for (const action of actions) {
    protocol = action.protocol ?? protocol;
    metaData = action.metaData ?? metaData;
    if (action.add) {
      files.set(action.add.path, action.add);
      tombstones.delete(action.add.path);
    }
    if (action.remove) {
      files.delete(action.remove.path);
      tombstones.set(action.remove.path, action.remove);
    }
    if (action.txn) transactions.set(action.txn.appId, action.txn.version);
  }
  return {
    version,
    protocol,
    metaData,
    files: [...files.values()],
    tombstones: [...tombstones.values()].slice(-MAX_TOMBSTONES),
    transactions,
  };
}

/** The fewest actions that give `snapshot`, which is what a checkpoint holds. */
export function actionsOf(snapshot: Snapshot, now: number): DeltaAction[] {
  return [
    { protocol: snapshot.protocol },
    { metaData: snapshot.metaData },
    ...[...snapshot.transactions].map(([appId, version]) => ({ txn: { appId, version } })),
    ...snapshot.files.map((file) => ({ add: { ...file, dataChange: false } })),
    ...snapshot.tombstones
      .filter(({ deletionTimestamp }) => now - (deletionTimestamp ?? 0) < TOMBSTONE_LIFE_MS)
      .map((tombstone) => ({ remove: { ...tombstone, dataChange: false } })),
  ];
}

/** Those of `files` that are not among `others`. */
export function without(files: readonly DataFile[], others: readonly DataFile[]): DataFile[] {
  const paths = new Set(others.map(({ path }) => path));
  return files.filter(({ path }) => !paths.has(path));
}

/** Without `dataChange`, readers that follow the table skip the commit: it only moves rows. */
export function fileActions(
  { added, removed }: Record<'added' | 'removed', readonly DataFile[]>,
  dataChange: boolean,
  now: number,
): DeltaAction[] {
  return [
    ...removed.map(({ path }) => ({ remove: { path, dataChange, deletionTimestamp: now } })),
    ...added.map((file) => ({ add: { ...file, dataChange } })),
  ];
}

const ROW_COUNT = /"numRecords":\s*(\d+)/;

export function hasRowCount({ stats }: DataFile): boolean {
  return ROW_COUNT.test(stats ?? '');
}

export function rowsIn(files: readonly DataFile[]): number {
  return sum(files.map(({ stats }) => Number(ROW_COUNT.exec(stats ?? '')?.[1] ?? 0)));
}

export function bytesIn(files: readonly Pick<DataFile, 'size'>[]): number {
  return sum(files.map(({ size }) => size));
}
