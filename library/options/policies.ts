/**
 * Options that take policies. A program may give an object for a name. Each object gets a name before
 * the options are checked, so that a verb, its results and its workers deal in names alone.
 */
import { existsSync } from 'node:fs';
import { mapValues } from 'es-toolkit';
import type * as z from 'zod';
import { refuse } from '../../src/base/errors.ts';
import type { GivenPolicy, PolicyObject } from '../../src/signals/own/api.ts';
import { several, takesPolicies, text, withPolicies } from './kinds.ts';

export function onePolicy(): z.ZodType<string, GivenPolicy> {
  return withPolicies(text('<policy>'));
}

export function somePolicies(): z.ZodType<string[], GivenPolicy | readonly GivenPolicy[]> {
  return withPolicies(several('policy'));
}

export const TRUST_HELP =
  "own code that may run where an episode names it: a policy's file, the id of a stored copy, or all";

export const trustOption = somePolicies().optional().describe(TRUST_HELP);

/** What an object without a name is called. */
const UNNAMED = 'own';

function objectOf(given: object, option: string): PolicyObject<unknown> {
  const object = (
    typeof given === 'function' ? Object.assign({ name: given.name, decide: given }, given) : given
  ) as Partial<Record<keyof PolicyObject, unknown>>;
  if (typeof object.decide === 'function') return object as PolicyObject<unknown>;
  return refuse(`${option} takes a name, a function, or an object with a function decide.`);
}

export interface NamedOptions {
  readonly options: unknown;
  readonly objects: ReadonlyMap<string, PolicyObject<unknown>>;
}

/** `reserved` are the names that mean other policies. */
export function withObjectsNamed(
  shape: z.ZodRawShape,
  given: unknown,
  reserved: readonly string[],
): NamedOptions {
  const objects = new Map<string, PolicyObject<unknown>>();
  if (typeof given !== 'object' || given === null) return { options: given, objects };
  const options = given as Record<string, unknown>;
  const keys = Object.keys(shape).filter((key) => takesPolicies(shape[key] as z.ZodType));
  const taken = new Set<unknown>([...reserved, ...keys.flatMap((key) => options[key])]);
  const names = new Map<unknown, string>();

  const nameOf = (value: unknown, option: string): unknown => {
    const isObject = typeof value === 'function' || (typeof value === 'object' && value !== null);
    if (!isObject || names.has(value)) return names.get(value) ?? value;
    const object = objectOf(value, option);
    // A function that is written in the options is named after the option.
    const isNamed = typeof object.name === 'string' && !['', option].includes(object.name);
    const wanted = isNamed ? object.name : UNNAMED;
    let name = wanted;
    for (let count = 2; taken.has(name) || existsSync(name); count++) name = `${wanted}-${count}`;
    taken.add(name);
    names.set(value, name);
    objects.set(name, object);
    return name;
  };
  const named = mapValues(options, (value, key) => {
    if (!keys.includes(key)) return value;
    return Array.isArray(value) ? value.map((each) => nameOf(each, key)) : nameOf(value, key);
  });
  return { options: named, objects };
}
