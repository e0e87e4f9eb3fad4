import { sortBy, uniqBy } from 'es-toolkit';
import type { DatasetVersion } from './dataset.ts';
import { literal } from './duckdb.ts';
import { describeCommit, entriesBetween, type HistoryEntry } from './history.ts';
import { catalogueOf } from './query.ts';
import { type Catalogue, mayReadAnyTable } from './sandbox.ts';
import { isExpired, readTags, tableIdOf } from './tags.ts';

export interface VersionEntry {
  readonly version: number;
  /** In ISO 8601. */
  readonly time: string;
  readonly operation: string;
  readonly rowsAdded: number;
  readonly rows: number;
  readonly vacuumed: boolean;
  readonly tags: string[];
}

/**
 * A version and those before it, oldest first. Of the versions whose commits have expired, and of
 * those before the latest `count`, it has only the tagged ones.
 */
export async function versionsUpTo(
  opened: DatasetVersion,
  count = Infinity,
): Promise<VersionEntry[]> {
  const { dataset } = opened;
  const tags = await readTags(dataset);
  const table = tableIdOf(opened);
  const tableTags = tags.tags.filter((tag) => tag.table === table && tag.version <= opened.version);
  const listed = ({ time, operation, ...entry }: Omit<HistoryEntry, 'position'>): VersionEntry => ({
    version: entry.version,
    time: new Date(time).toISOString(),
    operation: operation.toLowerCase(),
    rowsAdded: entry.rowsAdded,
    rows: entry.rows,
    vacuumed: isExpired(tags, table, entry.version),
    tags: tableTags.filter(({ version }) => version === entry.version).map(({ name }) => name),
  });
  const first = Math.max(await dataset.primary.log.oldest(), opened.version + 1 - count);
  const earlier = uniqBy(tableTags, ({ version }) => version).filter(
    ({ version }) => version < first,
  );
  const entries: VersionEntry[] = [];
  for (const { version, rows } of sortBy(earlier, ['version']))
    // Another engine's clean-up knows no tags.
    if ((await dataset.primary.log.stampOf(version)) !== undefined)
      entries.push(listed({ ...(await describeCommit(dataset.primary, version)), rows }));
  for await (const entry of entriesBetween(dataset, first, opened.version))
    entries.push(listed(entry));
  return entries;
}

const ENTRY_TYPES = {
  version: 'BIGINT',
  time: 'VARCHAR',
  operation: 'VARCHAR',
  rows_added: 'BIGINT',
  rows: 'BIGINT',
  vacuumed: 'BOOLEAN',
  tags: ['VARCHAR'],
};

/** Whether a query may read the view `versions`, by name or in a list of the tables. */
export function needsVersions(sql: string): boolean {
  return /\bversions\b/i.test(sql) || mayReadAnyTable(sql);
}

/** What a query sees. Listing the versions reads every commit, so it is done only where need be. */
export async function catalogueFor(
  sql: string,
  version: DatasetVersion,
  list: () => Promise<readonly VersionEntry[]>,
): Promise<Catalogue> {
  const catalogue = catalogueOf(version);
  if (!needsVersions(sql)) return catalogue;
  const rows = (await list()).map((entry) => ({ ...entry, rows_added: entry.rowsAdded }));
  const json = (value: unknown): string => literal(JSON.stringify(value));
  const versions = `SELECT entry.* FROM (SELECT unnest(from_json(${json(rows)}, ${json([ENTRY_TYPES])})) AS entry)`;
  return { ...catalogue, views: { ...catalogue.views, versions } };
}
