import * as z from 'zod';
import { InputError } from '../../base/text-file.ts';
import { MAX_NESTING } from './limits.ts';

// Each reader takes a value as any format gives it. Its `InputError` finishes a sentence about the field.

const MAX_ID_LENGTH = 200;
const MAX_QUEUE = 1_000_000;
const NUMBER = /^[+-]?(\d+[.,]?\d*|[.,]\d+)(e[+-]?\d+)?$/i;
/** A thousand or one, depending on where it was typed. */
const AMBIGUOUS = /^\+?[1-9]\d{0,2}[.,]\d{3}$/;

export function isObject(value: unknown): value is Record<string, unknown> {
  return typeof value === 'object' && value !== null && !Array.isArray(value);
}

/** `undefined` where the text is not JSON. */
export function jsonIn(text: string): unknown {
  try {
    return JSON.parse(text);
  } catch {
    return undefined;
  }
}

export function isBlank(value: unknown): boolean {
  return value === undefined || value === null || (typeof value === 'string' && !value.trim());
}

function mismatch(value: unknown, expected: string): InputError {
  if (isBlank(value)) return new InputError(`is empty. It must be ${expected}.`);
  if (typeof value === 'object') {
    return new InputError(
      `is ${Array.isArray(value) ? 'a list' : 'an object'}. It must be ${expected}.`,
    );
  }
  const shown = typeof value === 'number' ? String(value) : JSON.stringify(value);
  return new InputError(
    `is ${shown.length > 40 ? `${shown.slice(0, 40)}…` : shown}. It must be ${expected}.`,
  );
}

/** Refuses what could not be stored as it is. */
function storable<Value>(value: Value, depth = 0): Value {
  if (typeof value === 'string' && /[\0\p{Surrogate}]/u.test(value)) {
    throw new InputError('holds a NUL or half of a surrogate pair, which is not text. Remove it.');
  }
  if (typeof value === 'number' && !(Math.abs(value) <= Number.MAX_SAFE_INTEGER)) {
    throw new InputError('holds a number that cannot be kept exactly. Give it as text, in quotes.');
  }
  if (typeof value !== 'object' || value === null) return value;
  if (depth >= MAX_NESTING) {
    throw new InputError(`is nested deeper than the limit of ${MAX_NESTING} levels. Flatten it.`);
  }
  for (const [key, item] of Object.entries(value)) {
    storable(key);
    storable(item, depth + 1);
  }
  return value;
}

export function readId(value: unknown): string {
  const id =
    typeof value === 'string' || typeof value === 'number' ? String(storable(value)).trim() : '';
  if (id !== '' && id.length <= MAX_ID_LENGTH && !/\p{Cc}/u.test(id)) return id;
  throw mismatch(value, `a number, or one line of up to ${MAX_ID_LENGTH} characters`);
}

const message = (role: string): z.ZodType<{ content: string }> =>
  z.object({ role: z.literal(role), content: z.string() });
const chat = z.union([z.tuple([message('user')]), z.tuple([message('system'), message('user')])]);

export function readPromptText(value: unknown): string {
  const given = Array.isArray(value)
    ? (chat.safeParse(value).data?.at(-1)?.content ?? value)
    : value;
  if (isObject(given)) return JSON.stringify(storable(given));
  if (typeof given === 'string' && !isBlank(given)) return storable(given);
  throw mismatch(given, 'text, a JSON object, or chat messages with one from the user');
}

export function readStateFile(value: unknown): string | null {
  if (isBlank(value)) return null;
  if (typeof value === 'string') return storable(value).trim();
  throw mismatch(value, 'text, or left out');
}

/** A number that is written as text, with a decimal point or comma. Any other value stays as it is. */
function numberIn(value: unknown, cure = 'Write it without the separator.'): unknown {
  const text = typeof value === 'string' ? value.trim() : '';
  if (AMBIGUOUS.test(text)) {
    throw new InputError(`is "${text}", which may be thousands or a decimal. ${cure}`);
  }
  return NUMBER.test(text) ? Number(text.replace(',', '.')) : value;
}

/** For seconds, which often have three decimals. So here a point never separates thousands. */
export function readNumber(value: unknown): number {
  const hasPoint = typeof value === 'string' && value.includes('.') && NUMBER.test(value.trim());
  const number = hasPoint
    ? Number(value)
    : numberIn(value, 'Write it with a decimal point, and no separator of thousands.');
  if (typeof number === 'number') return storable(number);
  throw mismatch(value, 'a number');
}

/** A whole number however it is written, or else a name. */
export function readSeed(value: unknown): number | string {
  const number = numberIn(value);
  if (typeof number === 'number' && Number.isSafeInteger(number)) return number;
  return readId(typeof value === 'boolean' ? String(value) : value);
}

/** pandas writes episode 3 as 3.0 once its column has a gap, and both must be one group. */
export function readEpisode(value: unknown): string {
  return readId(value).replace(/^(\d+)[.,]0{1,2}$/, '$1');
}

export function readQueue(value: unknown): number {
  const count = numberIn(value);
  if (typeof count !== 'number' || !(count >= 0 && count <= MAX_QUEUE)) {
    throw mismatch(value, `a whole number of vehicles from 0 to ${MAX_QUEUE}`);
  }
  if (Number.isInteger(count)) return count;
  throw mismatch(value, 'a whole number of vehicles, so round it first');
}

export function readMetadata(value: unknown): Record<string, unknown> {
  if (isBlank(value)) return {};
  const metadata = typeof value === 'string' ? jsonIn(value) : value;
  if (metadata === null) return {};
  if (isObject(metadata)) return storable(metadata);
  throw mismatch(value, 'a JSON object, such as {"scenario": "north"}, or left out');
}
