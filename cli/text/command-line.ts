import { isString } from 'es-toolkit';
import { flagName } from '../../library/options/kinds.ts';
import { shellWord } from '../../src/base/format.ts';

/** The command that does what a verb does with some options, ready to be pasted. */
export function commandLine(
  words: readonly string[],
  options: Readonly<
    Record<string, string | number | true | readonly string[] | readonly number[] | undefined>
  > = {},
): string {
  const flags = Object.entries(options).flatMap(([name, value]) => {
    if (value === undefined) return [];
    if (value === true) return [flagName(name)];
    // A list of names is several words, and a list of numbers is one.
    const items = [value].flat();
    return [flagName(name), ...(items.every(isString) ? items : [items.join(',')])];
  });
  return ['npx', 'greenfork', ...words, ...flags].map(shellWord).join(' ');
}
