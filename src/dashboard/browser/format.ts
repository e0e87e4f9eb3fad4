import type { Json } from '../../base/json.ts';
import { percent } from '../../base/format.ts';

/** Numbers that name something, and so get no commas. */
const IS_NAME = /^(version|seed|phase|link|lane|offset|partition)$/;
const IS_TIME = /^\d{4}-\d\d-\d\dT[\d:.]+Z$/;

const ROUNDING_ERROR = 1e-6;

export function figure(value: number): string {
  const digits =
    Math.abs(value) >= 1 ? { maximumFractionDigits: 1 } : { maximumSignificantDigits: 3 };
  return value.toLocaleString('en', digits);
}

/** The decimals that suit all of a column, so that its figures line up. */
export function decimalsFor(values: readonly (Json | undefined)[]): number {
  const numbers = values.filter((value) => typeof value === 'number');
  if (numbers.every(Number.isInteger)) return 0;
  return Math.max(...numbers.map(Math.abs)) >= 2 ? 1 : 3;
}

/** A value as it is, for the console. */
export function exactText(value: Json | undefined): string {
  return typeof value === 'string'
    ? value
    : JSON.stringify(value ?? null).replace(/^null$/, 'NULL');
}

/** A value rounded for reading. */
export function readable(
  value: Json | undefined,
  column: string,
  isShare: boolean,
  decimals = decimalsFor([value]),
): string {
  if (value === null || value === undefined) return '–';
  if (typeof value === 'boolean') return value ? 'yes' : 'no';
  if (typeof value === 'string' && column === 'time' && IS_TIME.test(value))
    return `${value.slice(0, 19).replace('T', ' ')} UTC`;
  if (typeof value !== 'number' || IS_NAME.test(column)) return exactText(value);
  // Beside large figures a small one would pass for 0.
  const isSmall = Math.abs(value) > ROUNDING_ERROR && Math.abs(value) < 10 ** -decimals / 2;
  const digits = isSmall
    ? { maximumSignificantDigits: 1 }
    : { minimumFractionDigits: decimals, maximumFractionDigits: decimals };
  return isShare ? percent(value) : value.toLocaleString('en', digits);
}

/** A tick of an axis in UTC: the time, as exact as the ticks are, and below it the day where that changes. */
export function timeTick(tick: Date, index: number, ticks: readonly Date[] = [tick]): string {
  const dayOf = (time: Date | undefined): string | undefined => time?.toISOString().slice(0, 10);
  const areEvery = (ms: number): boolean => ticks.every((tick) => tick.getTime() % ms === 0);
  if (areEvery(86_400_000)) return dayOf(tick) ?? '';
  const time = tick.toISOString().slice(11, areEvery(60_000) ? 16 : areEvery(1000) ? 19 : 23);
  return dayOf(tick) === dayOf(ticks[index - 1]) ? time : `${time}\n${dayOf(tick) ?? ''}`;
}

/** Keeps the end of a long name, which tends to be what tells it from others. */
export function shortened(name: string, characters: number): string {
  return name.length > characters ? `…${name.slice(1 - characters)}` : name;
}
