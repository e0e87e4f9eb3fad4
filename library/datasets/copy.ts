import { storedProjection } from '../../consumers/projections.ts';
import { refuse } from '../../src/base/errors.ts';
import { openStorage } from '../../src/storage/open.ts';
import { copyVersion } from '../../src/store/copy/copy.ts';
import { parseReference } from '../../src/store/references.ts';
import { Store } from '../../src/store/store.ts';
import { names, text } from '../options/kinds.ts';
import { storeVerb } from '../workspace.ts';
import type { VersionSummary } from './summary.ts';

export interface CopyResult extends VersionSummary {
  /** In the destination. It is `sourceVersion`, unless the destination had used that number. */
  readonly version: number;
  readonly sourceVersion: number;
  /** The destination's store. */
  readonly to: string;
  /** The destination's latest version. */
  readonly latest: number;
  /** The tags that the destination has gained. */
  readonly tags: readonly string[];
  readonly filesSent: number;
  readonly blobsSent: number;
  readonly bytesSent: number;
}

/** Copies a version to another store, with its scenarios, policies and tags. It sends only what is new. */
export const copyDataset = storeVerb(
  'copyDataset',
  {
    datasets: names(1),
    to: text('<store>').describe('the store to copy to: a folder, or s3://BUCKET/PREFIX'),
  },
  async ({ datasets: [reference], to: address }, workspace): Promise<CopyResult> => {
    const { store: from, report } = workspace;
    const to = new Store(address, (root) => openStorage(root, report.signal));
    const { name } = parseReference(reference);
    const { projection } = await workspace.versioned(name);
    const theirs = (await storedProjection(to, name)) ?? projection;
    if (theirs !== projection)
      refuse(
        `${to.folderOf(name)} is another dataset that is also named ${name}, and is left as it is. Copy to another store or prefix.`,
      );
    const { source, version, tags, sent } = await copyVersion({
      from,
      to,
      open: () => workspace.open(reference),
      keysSql: projection.keysSql,
      onProgress: report.stage('copy'),
    });
    return {
      dataset: name,
      version,
      rows: source.rows,
      sourceVersion: source.version,
      to: to.root,
      latest: await to.dataset(name, projection.kind).latestVersion(),
      tags,
      filesSent: sent.files,
      blobsSent: sent.blobs,
      bytesSent: sent.bytes,
    };
  },
);
