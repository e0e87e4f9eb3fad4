/**
 * The kinds of value that options take. Each is a zod schema that also reads the value as text, so
 * that one schema serves a program, the command line and a configuration file.
 */
import { isEqual, range, uniq } from 'es-toolkit';
import * as z from 'zod';
import { refuse } from '../../src/base/errors.ts';
import { SEED_LIMIT } from '../../src/base/random.ts';

const MAX_LIST_ITEMS = 1000;

interface KindInfo {
  /** Shown after a flag's name in the help. A flag without one is a switch. */
  readonly placeholder?: string;
  /** Finishes the sentence "It must be …". */
  readonly expects: string;
  /** Set if a program may give policies as objects, in place of their names. */
  readonly takesPolicies?: true;
}

const kinds = z.registry<KindInfo>();

/** `Input` is the type that programs see, which leaves out the value as text. */
export function kind<Output, Input = Output>(
  schema: z.ZodType<Output>,
  info: KindInfo,
): z.ZodType<Output, Input> {
  kinds.add(schema, info);
  return schema as z.ZodType<Output, Input>;
}

export interface OptionInfo extends KindInfo {
  /** The schema of a value that is given. */
  readonly kind: z.ZodType;
  readonly help: string;
  readonly defaultValue: string | number | boolean | readonly (string | number)[] | undefined;
  readonly isRequired: boolean;
}

function kindOf(option: z.ZodType): z.ZodType {
  const isOptional = option instanceof z.ZodDefault || option instanceof z.ZodOptional;
  return isOptional ? (option.unwrap() as z.ZodType) : option;
}

export function takesPolicies(option: z.ZodType): boolean {
  return kinds.get(kindOf(option))?.takesPolicies === true;
}

/** Marks a kind of names as those of policies. */
export function withPolicies<Output, Input>(names: z.ZodType<Output>): z.ZodType<Output, Input> {
  const { placeholder, expects } = optionInfo(names);
  return kind(names, { placeholder, expects, takesPolicies: true });
}

export function optionInfo(option: z.ZodType): OptionInfo {
  const inner = kindOf(option);
  const info = kinds.get(inner);
  if (!info) throw new Error(`The option "${option.description ?? ''}" is of no known kind`);
  return {
    ...info,
    kind: inner,
    help: option.description ?? inner.description ?? '',
    defaultValue:
      option instanceof z.ZodDefault
        ? (option.def.defaultValue as OptionInfo['defaultValue'])
        : undefined,
    isRequired: inner === option,
  };
}

/** The values of some options, with their defaults filled in. */
export type ValuesOf<Shape extends z.ZodRawShape> = z.output<z.ZodObject<Shape>>;

/** The names of those options that have another value than their default. */
export function givenAmong<Name extends string>(
  shape: Readonly<Record<Name, z.ZodType>>,
  values: Partial<Record<NoInfer<Name>, unknown>>,
): Name[] {
  const names = Object.keys(shape) as Name[];
  return names.filter((name) => !isEqual(values[name], optionInfo(shape[name]).defaultValue));
}

export function flagName(option: string): string {
  return `--${option.replace(/[A-Z]/g, (letter) => `-${letter.toLowerCase()}`)}`;
}

function numeric(
  schema: z.ZodNumber,
  placeholder: string,
  expects: string,
): z.ZodType<number, number> {
  const fromText = (value: unknown): unknown =>
    typeof value === 'string' && value.trim() ? Number(value) : value;
  return kind(z.preprocess(fromText, schema), { placeholder, expects });
}

export function integer(min: number, max: number, placeholder = '<n>'): z.ZodType<number, number> {
  return numeric(z.int().min(min).max(max), placeholder, `a whole number from ${min} to ${max}`);
}

export function number(min: number, max: number, placeholder = '<x>'): z.ZodType<number, number> {
  return numeric(z.number().min(min).max(max), placeholder, `a number from ${min} to ${max}`);
}

export function positive(max: number, placeholder = '<x>'): z.ZodType<number, number> {
  return numeric(z.number().gt(0).max(max), placeholder, `a number above 0 and at most ${max}`);
}

export function text(placeholder: string): z.ZodType<string, string> {
  return kind(z.string().min(1), { placeholder, expects: 'some text' });
}

/** Node would take the address of a bucket for a folder named `s3:`. */
export const localPath = z.string().refine((path) => {
  if (!/^([a-z][a-z\d+.-]*:\/\/|s3:\/)/i.test(path)) return true;
  return refuse(
    'Only a store can be in a bucket. Write to a local path and upload the result, or share a dataset with `greenfork dataset copy`.',
  );
});

/** A file or folder that is to be written. */
export function outputPath(placeholder: string): z.ZodType<string, string> {
  return kind(localPath.min(1), { placeholder, expects: 'some text' });
}

export function toggle(): z.ZodDefault<z.ZodType<boolean, boolean>> {
  return kind(z.boolean(), { expects: 'true or false' }).default(false);
}

export function choice<const Name extends string>(...names: Name[]): z.ZodType<Name, Name> {
  const placeholder = `<${names.join('|')}>`;
  return kind<Name>(z.enum(names), { placeholder, expects: names.join(' or ') });
}

/** `101-110` as its whole numbers. A longer range than a list may be is cut just past that. */
function expanded(item: string): unknown[] {
  const [from, to] = (/^\s*(\d+)[-–](\d+)\s*$/.exec(item) ?? []).slice(1).map(Number);
  if (from === undefined || to === undefined || to < from) return [item];
  return range(from, Math.min(to, from + MAX_LIST_ITEMS) + 1);
}

/** Numbers without repeats. As text, they are items and ranges separated by commas. */
export function list(item: z.ZodType<number>): z.ZodType<number[], readonly number[]> {
  const split = (value: unknown): unknown =>
    typeof value === 'string' ? value.split(',').flatMap(expanded) : [value].flat();
  const schema = z.preprocess(split, z.array(item).min(1).max(MAX_LIST_ITEMS)).transform(uniq);
  const expects = `a list with commas, each item ${optionInfo(item).expects}`;
  return kind(schema, { placeholder: '<list>', expects });
}

/** Some of a few names. As text, they are separated by commas. */
export function someOf<const Name extends string>(
  ...names: Name[]
): z.ZodType<Name[], readonly Name[]> {
  const split = (value: unknown): unknown =>
    typeof value === 'string' ? value.split(',').map((name) => name.trim()) : value;
  return kind<Name[], readonly Name[]>(z.preprocess(split, z.array(z.enum(names)).min(1)), {
    placeholder: '<list>',
    expects: `some of ${names.join(', ')}, with commas`,
  });
}

/** A list, or its only item. */
export type Names = string | readonly string[];

function listed(value: unknown): unknown {
  return typeof value === 'string' ? [value] : value;
}

/** One or more words after a flag, which may also be repeated. */
export function several(name: string): z.ZodType<string[], Names> {
  return kind(z.preprocess(listed, z.array(z.string().min(1)).min(1)), {
    placeholder: `<${name}...>`,
    expects: 'one or more names',
  });
}

/** The scenarios or datasets that a command takes as its arguments. */
export function names(max = Infinity): z.ZodType<[string, ...string[]], Names> {
  const schema = z.preprocess(
    listed,
    z.array(z.string(), 'expected a name, or a list of names').min(1).max(max),
  );
  return schema as unknown as z.ZodType<[string, ...string[]], Names>;
}

export const SEED = integer(0, SEED_LIMIT - 1);
