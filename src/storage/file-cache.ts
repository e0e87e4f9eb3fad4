import { linkSync, statSync, utimesSync } from 'node:fs';
import { mkdir, rename, rm, stat } from 'node:fs/promises';
import { join, resolve } from 'node:path';
import { sortBy, sumBy } from 'es-toolkit';
import { mapConcurrently } from '../base/concurrency.ts';
import { refuse, systemCode } from '../base/errors.ts';
import { namesIn, unlessMissing } from '../base/files.ts';
import { sha256 } from '../base/hash.ts';
import { cachePath } from '../base/paths.ts';
import { removeFolder, scratchFolder } from '../base/scratch.ts';
import type { LocalFiles } from './storage.ts';

const DEFAULT_MEBIBYTES = 10_240;

/** A smaller file counts as this much, which bounds the number of files too. */
const LEAST_BYTES = 250_000;

/** The cache is measured again once this share of its limit has been added. */
const SWEEP_SHARE = 0.05;

const FETCHES_AT_ONCE = 8;

function limitInBytes(): number {
  const { GREENFORK_S3_CACHE_MIB: given } = process.env;
  const mebibytes = given ? Number(given) : DEFAULT_MEBIBYTES;
  if (mebibytes >= 0) return mebibytes * 2 ** 20;
  return refuse(
    `GREENFORK_S3_CACHE_MIB must be a number of mebibytes, not ${JSON.stringify(given)}.`,
  );
}

/**
 * Local copies of files that never change, shared by all processes of a user. A borrower gets hard
 * links of its own, so no other process can take a file from under a query. The files that were
 * borrowed longest ago go first.
 */
export class FileCache {
  private readonly files: string;
  private readonly loans: string;
  private readonly limit = limitInBytes();
  /** Unknown until this process has measured the cache. */
  private addedSinceSweep: number | undefined;

  constructor(folder = process.env.GREENFORK_S3_CACHE || cachePath('s3')) {
    this.files = resolve(folder, 'files');
    this.loans = resolve(folder, 'loans');
  }

  /** `fetch` writes a file to a local path, or nothing if it does not exist. */
  async borrow(
    addresses: readonly string[],
    fresh: boolean,
    fetch: (address: string, local: string) => Promise<void>,
  ): Promise<LocalFiles> {
    if (addresses.length === 0) return { paths: [], release: () => Promise.resolve() };
    // The data is as private as its bucket.
    for (const folder of [this.files, this.loans])
      await mkdir(folder, { recursive: true, mode: 0o700 });
    const loan = scratchFolder(this.loans);
    const wanted = addresses.map((address, index) => ({
      address,
      local: join(loan, `${index}.parquet`),
    }));
    let addedBytes = 0;
    const release = async (): Promise<void> => {
      removeFolder(loan);
      if (addedBytes > 0) await this.sweepIfDue(addedBytes);
    };
    try {
      const lacking = wanted.filter(({ address, local }) => fresh || !this.lend(address, local));
      await mapConcurrently(lacking, FETCHES_AT_ONCE, async ({ address, local }) => {
        await fetch(address, local);
        const bytes = await this.keep(address, local);
        addedBytes += bytes;
      });
    } catch (error) {
      await release();
      throw error;
    }
    return { paths: wanted.map(({ local }) => local), release };
  }

  async forget(address: string): Promise<void> {
    await rm(this.pathOf(address), { force: true });
  }

  private pathOf(address: string): string {
    return join(this.files, sha256(address));
  }

  /** False if the cache lacks the file. */
  private lend(address: string, local: string): boolean {
    try {
      linkSync(this.pathOf(address), local);
    } catch (error) {
      if (systemCode(error) === 'ENOENT') return false;
      throw error;
    }
    // Most disks do not note each read by themselves.
    utimesSync(local, new Date(), statSync(local).mtime);
    return true;
  }

  /** Returns the bytes that it counts for. */
  private async keep(address: string, local: string): Promise<number> {
    const found = await unlessMissing(stat(local));
    if (!found) return 0;
    const draft = `${local}.kept`;
    linkSync(local, draft);
    await rename(draft, this.pathOf(address));
    return Math.max(found.size, LEAST_BYTES);
  }

  private async sweepIfDue(addedBytes: number): Promise<void> {
    this.addedSinceSweep = (this.addedSinceSweep ?? Infinity) + addedBytes;
    if (this.addedSinceSweep < SWEEP_SHARE * this.limit) return;
    this.addedSinceSweep = 0;
    const files = (await namesIn(this.files)).flatMap((name) => {
      const path = join(this.files, name);
      const found = statSync(path, { throwIfNoEntry: false });
      return found ? { path, bytes: Math.max(found.size, LEAST_BYTES), usedAt: found.atimeMs } : [];
    });
    // Room is left for what may be added before the next sweep.
    let excess = sumBy(files, ({ bytes }) => bytes) - (1 - SWEEP_SHARE) * this.limit;
    for (const { path, bytes } of sortBy(files, ['usedAt'])) {
      if (excess <= 0) break;
      await rm(path, { force: true });
      excess -= bytes;
    }
  }
}
