import { once } from 'node:events';
import { type Command, Option } from 'commander';
import { GreenforkError } from '../src/base/errors.ts';
import { commonFlags, type Flag, type Flags, type ValuesOf } from './options.ts';

/** What a command has to say: `json` under --json and `text` otherwise, or a `stream` for both. */
export type Output =
  | { readonly json: unknown; readonly text: string; readonly failed?: boolean }
  | { readonly stream: AsyncIterable<string> };

export type CommonValues = ValuesOf<typeof commonFlags>;

export interface CommandSpec<F extends Flags = Flags> {
  /** Its arguments, in commander's notation. */
  readonly takes?: string;
  readonly example: string;
  readonly flags: F;
  /** Loads what it needs with `import()`, so that no command pays for another's libraries. */
  run(args: string[], options: ValuesOf<F> & CommonValues): Promise<Output>;
}

export interface NamedCommand extends CommandSpec {
  /** Such as `dataset list`. */
  readonly name: string;
}

export function command<F extends Flags>(spec: CommandSpec<F>): CommandSpec<F> {
  return spec;
}

export function flagName(key: string): string {
  return `--${key.replace(/[A-Z]/g, (letter) => `-${letter.toLowerCase()}`)}`;
}

function optionFor(key: string, { placeholder, help, fallback, required }: Flag): Option {
  const shown =
    placeholder && fallback !== undefined ? JSON.stringify(fallback).replace(/["[\]]/g, '') : '';
  const note = required ? ' (required)' : shown && ` (default: ${shown})`;
  return new Option(`${flagName(key)} ${placeholder ?? ''}`.trim(), help + note);
}

function valueOf(key: string, flag: Flag, given: unknown, source: string): unknown {
  if (given === undefined && flag.required) {
    throw new GreenforkError('bad-option', `${flagName(key)} is required: ${flag.help}.`);
  }
  if (given === undefined) return flag.fallback;
  const parsed = flag.schema.safeParse(given);
  if (parsed.success) return parsed.data;
  throw new GreenforkError(
    'bad-option',
    `${source} must be ${flag.expects}, not ${JSON.stringify(given)}.`,
  );
}

/** Gives `child` its arguments, flags and action. `all` is needed to check the whole of a configuration file. */
export function define(
  child: Command,
  spec: NamedCommand,
  all: () => Promise<NamedCommand[]>,
): void {
  const flags: Flags = { ...spec.flags, ...commonFlags };
  if (spec.takes) child.arguments(spec.takes);
  child.addHelpText('after', `\nExample:\n  greenfork ${spec.example}`);
  const options = Object.entries(flags).map(([key, flag]) => ({
    key,
    flag,
    option: optionFor(key, flag),
  }));
  for (const { option } of options) child.addOption(option);

  child.action(async () => {
    const file = child.getOptionValue('config') as string | undefined;
    const configured =
      file === undefined
        ? {}
        : await (await import('./configuration.ts')).readConfiguration(file, spec, await all());
    const values = options.map(({ key, flag, option }) => {
      const name = option.attributeName();
      // Commander reads --no-thing as thing = false. Here it is a switch like any other.
      const typed: unknown = option.negate || child.getOptionValue(name);
      return child.getOptionValueSource(name) === 'cli'
        ? [key, valueOf(key, flag, typed, flagName(key))]
        : [key, valueOf(key, flag, configured[key], `"${key}" in ${file ?? ''}`)];
    });
    const resolved = Object.fromEntries(values) as CommonValues;
    const output = await spec.run(child.args, resolved);
    if ('stream' in output) {
      for await (const piece of output.stream)
        if (!process.stdout.write(piece)) await once(process.stdout, 'drain');
      return;
    }
    process.stdout.write(`${resolved.json ? JSON.stringify(output.json) : output.text}\n`);
    if (output.failed) process.exitCode = 1;
  });
}
