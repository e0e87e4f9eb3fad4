import { sortBy, uniqBy } from 'es-toolkit';
import { GreenforkError, refuse } from '../../base/errors.ts';
import type { DatasetVersion } from '../dataset.ts';
import { openTag } from '../references.ts';
import { isExpired, readTags, tableIdOf, type Tag, type Tags } from '../tags.ts';
import { haveSameRows, unitsOnlyIn } from './comparison.ts';
import { unfinishedCopy } from './state.ts';

/** A version of the source, and where it is to be in the destination. */
export interface Step {
  readonly source: DatasetVersion;
  /** Those of its tags that the destination lacks. */
  readonly tags: readonly Tag[];
  /** The source's own number, unless the destination has used that for other rows. */
  readonly number: number;
  /** The destination's version, if it has one with these rows. */
  readonly present?: DatasetVersion;
}

function checkSameDataset(wanted: DatasetVersion, base: DatasetVersion): void {
  if (base.version < 0 || tableIdOf(base) === tableIdOf(wanted)) return;
  refuse(
    `${base.dataset.folder} is another dataset that is also named ${base.name}, and is left as it is. Copy to another store or prefix.`,
  );
}

async function checkNotDiverged(
  wanted: DatasetVersion,
  base: DatasetVersion,
  keysSql: string,
): Promise<void> {
  const count = await unitsOnlyIn(base, wanted, keysSql);
  if (count === 0) return;
  refuse(
    `${base.dataset.folder} has diverged: ${wanted.name}@${wanted.version} lacks ${count} of its episodes, imports or other entries. It is left as it is. Copy a later version, or copy to another store or prefix.`,
  );
}

function checkTagIsFree(tag: Tag, theirs: Tags, { dataset, name }: DatasetVersion): void {
  const taken = theirs.tags.find((theirTag) => theirTag.name === tag.name);
  if (!taken || taken.fingerprint === tag.fingerprint) return;
  refuse(
    `${dataset.folder} has the tag ${tag.name} on other rows, and is left as it is. Delete the tag there or in the source: \`greenfork dataset tag ${name} ${tag.name} --delete --store STORE\`.`,
  );
}

/** The destination's version of some number, if it can still be opened. */
async function keptVersion(
  base: DatasetVersion,
  tags: Tags,
  number: number,
): Promise<DatasetVersion | undefined> {
  if (number === base.version) return base;
  if (number > base.version || isExpired(tags, tableIdOf(base), number)) return undefined;
  const isResumed = (await unfinishedCopy(base)) !== undefined;
  return (isResumed ? base.dataset.recorded(number) : base.dataset.at(number)).catch(
    (error: unknown) => {
      if (error instanceof GreenforkError && error.code !== 'system') return undefined;
      throw error;
    },
  );
}

/**
 * What a copy of `wanted` consists of: its tagged versions in their order, and then itself. `base` is
 * the destination's latest version. It fails if the destination would lose anything.
 */
export async function planCopy(
  wanted: DatasetVersion,
  base: DatasetVersion,
  keysSql: string,
): Promise<Step[]> {
  checkSameDataset(wanted, base);
  const theirs = await readTags(base.dataset);
  const tags = (await readTags(wanted.dataset)).tags.filter(
    ({ table, version }) => table === tableIdOf(wanted) && version <= wanted.version,
  );
  for (const tag of tags) checkTagIsFree(tag, theirs, base);
  const isThere = (tag: Tag): boolean =>
    theirs.tags.some(({ name, version }) => name === tag.name && version <= base.version);
  const earlier = tags.filter(({ version }) => version < wanted.version);
  const sources: DatasetVersion[] = [];
  for (const tag of sortBy(
    uniqBy(earlier, ({ version }) => version),
    ['version'],
  ))
    sources.push({ ...(await openTag(wanted.dataset, tag)), signal: wanted.signal });

  const { log } = base.primary.delta;
  const first = await log.first();
  const promised = (await unfinishedCopy(base)) ?? -1;
  let last = base.version;
  const placeOf = async (source: DatasetVersion): Promise<Pick<Step, 'number' | 'present'>> => {
    const { version } = source;
    const isWanted = source === wanted;
    // Whatever is added after the destination's latest version, the wanted one must end up on top.
    if (!isWanted || Math.max(last, promised) === base.version) {
      const kept = await keptVersion(base, theirs, version);
      if (kept && (await haveSameRows(source, kept, keysSql)))
        return { number: version, present: kept };
      const isFree = version < first && !kept && (await log.stampOf(version)) === undefined;
      const isTagged = tags.some((tag) => tag.version === version);
      if (isFree && isTagged) return { number: version };
      if (version < base.version && (await haveSameRows(source, base, keysSql)))
        return { number: base.version, present: base };
      if (isFree) return { number: version };
    }
    last = Math.max(version, last + 1, isWanted ? promised : 0);
    return { number: last };
  };

  const steps: Step[] = [];
  for (const source of [...sources, wanted]) {
    const lacking = tags.filter((tag) => tag.version === source.version && !isThere(tag));
    const isSettled = source !== wanted && lacking.length === 0;
    const kept = isSettled ? await keptVersion(base, theirs, source.version) : undefined;
    // A tagged version that was copied before is only looked at for files that need mending.
    if (kept) steps.push({ source, tags: [], number: kept.version, present: kept });
    else if (!isSettled) steps.push({ source, tags: lacking, ...(await placeOf(source)) });
  }
  if (last > base.version) await checkNotDiverged(wanted, base, keysSql);
  return steps;
}
