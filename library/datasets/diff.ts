import { at } from '../../src/base/collections.ts';
import { refuse } from '../../src/base/errors.ts';
import { diff, type TableDifference } from '../../src/store/diff.ts';
import { parseReference } from '../../src/store/references.ts';
import { readTags } from '../../src/store/tags.ts';
import { names } from '../options/kinds.ts';
import { storeVerb, type Workspace } from '../workspace.ts';
import { summarise, type VersionSummary } from './summary.ts';

/** The counts are those of the primary table. */
export interface DiffResult extends Pick<TableDifference, 'added' | 'removed' | 'changed'> {
  readonly from: VersionSummary;
  readonly to: VersionSummary;
  readonly tables: readonly TableDifference[];
}

/** The two versions that `NAME@A NAME@B`, `NAME A B` or `NAME@A` alone stands for. */
function sidesOf(words: readonly string[], datasets: readonly string[]): [string, string] {
  const [first = '', second] = words;
  const { name } = parseReference(first);
  // A word that is no dataset is a version or a tag of the first. In NAME A B, both always are.
  const isRef = (word: string): boolean =>
    !word.includes('@') && (words.length === 3 || (word !== first && !datasets.includes(word)));
  const isNameAlone = words.length === 3 || (first === name && isRef(second ?? name));
  const [from = name, to = name] = words
    .slice(isNameAlone ? 1 : 0)
    .map((word) => (isRef(word) ? `${name}@${word}` : word));
  return [from, to];
}

/** Refuses words that could mean two comparisons, or of which one would go unread. */
async function checkUnambiguous(
  words: readonly string[],
  datasets: readonly string[],
  workspace: Workspace,
): Promise<void> {
  const [first = '', second = ''] = words;
  const { name } = parseReference(first);
  if (words.length === 3 && first !== name)
    refuse(`${words.join(' ')} names three versions. Give NAME A B, or NAME@A NAME@B.`);
  if (words.length !== 2 || !datasets.includes(second)) return;
  const { tags } = await readTags((await workspace.versioned(name)).dataset);
  const isTag = tags.some((tag) => tag.name === second);
  if (!isTag && !/^(\d+|latest)$/.test(second)) return;
  const kind = isTag ? 'tag' : 'version';
  const asRef = first === name ? `${name}@${second}` : `${first} ${name}@${second}`;
  refuse(
    `${second} is both a dataset and a ${kind} of ${name}. Compare \`${asRef}\` for the ${kind}, or \`${first} ${second}@latest\` for the dataset.`,
  );
}

/** Counts the rows that differ between two versions, or between one and its dataset's latest. */
export const diffDatasets = storeVerb(
  'diffDatasets',
  { datasets: names(3) },
  async ({ datasets }, workspace): Promise<DiffResult> => {
    const known = await workspace.names();
    await checkUnambiguous(datasets, known, workspace);
    const sides = sidesOf(datasets, known);
    const from = await workspace.open(sides[0]);
    const to = await workspace.open(sides[1]);
    if (from.kind !== to.kind)
      refuse(
        `${from.name} and ${to.name} have different tables. Compare two datasets of one kind.`,
      );
    const tables = await diff(from, to);
    const { added, removed, changed } = at(tables, 0);
    return { from: summarise(from), to: summarise(to), added, removed, changed, tables };
  },
);
