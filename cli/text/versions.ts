import type { VersionSummary } from '../../library/datasets/summary.ts';
import { formatTable } from './table.ts';

export function labelOfVersion({
  dataset,
  version,
}: Pick<VersionSummary, 'dataset' | 'version'>): string {
  return version === null ? dataset : `${dataset}@${version}`;
}

export function versionTable(summaries: readonly VersionSummary[]): string {
  const lines = summaries.map(({ dataset, version, rows }) => [dataset, version ?? '-', rows]);
  return formatTable(['dataset', 'version', 'rows'], lines);
}
