import * as z from 'zod';
import { parseJson } from '../src/base/text.ts';
import { readUserText } from './input.ts';
import { commonFlags, type Flags } from './options.ts';

interface Section {
  readonly name: string;
  readonly flags: Flags;
}

const keysOf = (flags: Flags): Record<string, z.ZodType> =>
  Object.fromEntries(Object.keys(flags).map((key) => [key, z.unknown().optional()]));

/**
 * The flag values that a file gives one command. Flags that every command takes stand at the top,
 * and the others under their command's name: `{"store": "s", "train": {"klWeight": 0.2}}`.
 */
export async function readConfiguration(
  path: string,
  own: Section,
  all: readonly Section[],
): Promise<Record<string, unknown>> {
  const { store, log, json } = commonFlags;
  const sections = all.map(
    ({ name, flags }) => [name, z.strictObject(keysOf(flags)).optional()] as const,
  );
  const schema = z.strictObject({
    ...keysOf({ store, log, json }),
    ...Object.fromEntries(sections),
  });
  const file: Record<string, unknown> = parseJson(await readUserText(path), schema, {
    what: path,
    code: 'bad-option',
    cure: 'Write flags in camelCase under their command, as in {"store": "s", "train": {"klWeight": 0.2}}.',
  });
  return {
    store: file.store,
    log: file.log,
    json: file.json,
    ...(file[own.name] as object | undefined),
  };
}
