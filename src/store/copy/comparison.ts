import { addedSince, type DatasetVersion, tablesOf } from '../dataset.ts';
import { streamRows } from '../query.ts';
import { hashOfPaths } from '../seal.ts';
import { fingerprintOf } from '../tags.ts';
import { inParts, partOf } from './parts.ts';

async function* keysIn(version: DatasetVersion, keysSql: string): AsyncGenerator<string> {
  for (const { delta, snapshot } of tablesOf(version))
    for (const files of inParts(snapshot.files))
      for await (const { key } of streamRows(partOf(version, delta, files), keysSql))
        yield key as string;
}

/**
 * How many episodes, imports and other units `one` has and `other` lacks. `keysSql` selects their
 * keys. A copy keeps the files' names, so only the files that the two do not share are read.
 */
export async function unitsOnlyIn(
  one: DatasetVersion,
  other: DatasetVersion,
  keysSql: string,
): Promise<number> {
  const keys = new Set<string>();
  for await (const key of keysIn(addedSince(one, other), keysSql)) keys.add(key);
  if (keys.size === 0) return 0;
  for await (const key of keysIn(addedSince(other, one), keysSql)) keys.delete(key);
  return keys.size;
}

export async function haveSameRows(
  one: DatasetVersion,
  other: DatasetVersion,
  keysSql: string,
): Promise<boolean> {
  if (one.rows !== other.rows) return false;
  if ((await unitsOnlyIn(one, other, keysSql)) + (await unitsOnlyIn(other, one, keysSql)) > 0)
    return false;
  return (
    hashOfPaths(one.primary.snapshot.files) === hashOfPaths(other.primary.snapshot.files) ||
    (await fingerprintOf(one)) === (await fingerprintOf(other))
  );
}
