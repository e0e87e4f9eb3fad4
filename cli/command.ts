import { omit } from 'es-toolkit';
import type * as z from 'zod';
import { flagName, optionInfo, text, toggle, type ValuesOf } from '../library/options/kinds.ts';
import { storeOptions, type StoreValues } from '../library/options/store.ts';

type Values<Shape extends z.ZodRawShape> = ValuesOf<Shape> & StoreValues;

interface Invocation<Shape extends z.ZodRawShape, Result> {
  readonly verb: { (options: never): Promise<Result>; readonly options: Shape };
  /** By the option that they fill, its arguments in commander's notation. The other options are flags. */
  readonly takes?: { readonly [Name in keyof NoInfer<Shape>]?: string };
  readonly example: string;
  /** For work that must wind up after Ctrl-C: what the user is told, and how long it is waited for. */
  readonly stopping?: { readonly message: string; readonly seconds: number };
  /** Whether a result is bad news, so that the exit status is 1. */
  failed?(result: Result, options: Values<Shape>): boolean;
}

type Printing<Shape extends z.ZodRawShape, Result> =
  | {
      /** What is printed without `--json`. With it, the result is. */
      text(result: Result, options: Values<Shape>): string | Promise<string>;
    }
  | {
      stream(
        result: Result,
        options: Values<Shape> & { readonly json: boolean },
      ): AsyncIterable<string>;
    };

/** A command parses its arguments, calls one verb, and prints the result. */
export type CommandSpec<Shape extends z.ZodRawShape = z.ZodRawShape, Result = unknown> = Invocation<
  Shape,
  Result
> &
  Printing<Shape, Result>;

export type NamedCommand = CommandSpec & {
  /** Such as `dataset list`. */
  readonly name: string;
  readonly summary: string;
};

export function command<Shape extends z.ZodRawShape, Result>(
  spec: CommandSpec<Shape, Result>,
): CommandSpec<Shape, Result> {
  return spec;
}

export type Flags = Readonly<Record<string, z.ZodType>>;

/** Every command takes these. */
export const commonFlags = {
  ...storeOptions,
  config: text('<file>')
    .optional()
    .describe('a JSON file of flag values; the command line overrides it'),
  json: toggle().describe('print one JSON value on stdout'),
};

export function flagsOf({ verb, takes = {} }: CommandSpec): Flags {
  return omit(verb.options, Object.keys(takes)) as Flags;
}

/** Its arguments, as in `<name> <file>`. */
export function usageOf({ takes = {} }: CommandSpec): string {
  return Object.values(takes).join(' ');
}

/** A flag with its placeholder, and what it means with its default. */
export function describeFlag(name: string, flag: z.ZodType): { usage: string; help: string } {
  const { placeholder, help, defaultValue, isRequired } = optionInfo(flag);
  if (placeholder === undefined) return { usage: flagName(name), help };
  const usage = `${flagName(name)} ${placeholder}`;
  if (isRequired) return { usage, help: `${help} (required)` };
  if (defaultValue === undefined) return { usage, help };
  return { usage, help: `${help} (default: ${[defaultValue].flat().join(',')})` };
}

/** The output of a command that prints a line, and then serves until it is stopped. */
export async function* untilStopped(line: string): AsyncGenerator<string> {
  yield `${line}\n`;
  await new Promise(() => undefined);
}
