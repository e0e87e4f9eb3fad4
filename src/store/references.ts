import { GreenforkError } from '../base/errors.ts';
import type { Dataset, DatasetVersion } from './dataset.ts';
import { checkKept, findTag, isTagOf, readTags, type Tag } from './tags.ts';

/** Splits `NAME@REF`. A bare name means the latest version. */
export function parseReference(text: string): { name: string; ref: string } {
  const [name = '', ...rest] = text.split('@');
  return { name, ref: rest.length === 0 ? 'latest' : rest.join('@') };
}

export async function openTag(dataset: Dataset, tag: Tag): Promise<DatasetVersion> {
  const found =
    tag.version <= (await dataset.latestVersion()) ? await dataset.at(tag.version) : undefined;
  if (found && isTagOf(tag, found)) return found;
  const message = `The version that ${dataset.name}@${tag.name} names has been deleted. \`greenfork dataset rebuild ${dataset.name}\` makes it again from the log.`;
  throw new GreenforkError('corrupt', message);
}

/** The version that `ref` names: `latest`, a number or a tag. */
export async function openReference(dataset: Dataset, ref: string): Promise<DatasetVersion> {
  if (ref === 'latest') return dataset.at();
  const tags = await readTags(dataset);
  if (!/^\d+$/.test(ref)) return openTag(dataset, findTag(dataset, tags, ref));
  if (tags.expired.length > 0) checkKept(tags, await dataset.at(), Number(ref));
  return dataset.at(Number(ref));
}
