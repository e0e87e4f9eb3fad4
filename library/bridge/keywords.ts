import { snakeCase } from 'es-toolkit';
import type * as z from 'zod';
import { refuse } from '../../src/base/errors.ts';

/** As `checkedOptions`, with each fault under the name that its option has in Python. */
export function checkedKeywords<T>(schema: z.ZodType<T>, given: unknown): T {
  const { data, error } = schema.safeParse(given);
  if (!error) return data;
  const faults = error.issues
    .slice(0, 3)
    .map(({ path: [name = ''], message }) => `${snakeCase(String(name))}: ${message}`);
  return refuse(`The options are not valid (${faults.join('; ')}).`);
}
