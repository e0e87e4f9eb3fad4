import { range, uniq } from 'es-toolkit';
import { InputError } from '../../../../base/text-file.ts';
import { DAY, wordsOf } from './cells.ts';

/** A date within a text: `2024-03-05`, `5.3.24`, `05-Mar-2024`, `March 5th, 2024`. */
export const DATE =
  /(?<![\d:.])(?:\d{4}([-/.])\d\d?\1\d\d?|\d\d?([-/.])\d\d?\2(?:\d{4}|\d\d)|\d\d?(?:st|nd|rd|th|\.)?[ -]?\p{L}{3,}\.?,?[ -]?(?:\d{4}|\d\d)|\p{L}{3,}\.? \d\d?(?:st|nd|rd|th)?,? \d{4})(?![\d:])/gu;

export const WEEKDAY = /\b(mon|tue|wed|thu|fri|sat|sun)([a-z]*day|s|rs?)?\b\.?/gi;

const MONTHS = range(12).map((month) =>
  ['en', 'de', 'fr', 'es', 'it', 'nl'].map((locale) =>
    wordsOf(new Date(2000, month, 15).toLocaleString(locale, { month: 'long' })),
  ),
);

/** A spreadsheet's number for 1970-01-01. */
const SERIAL_OF_EPOCH = 25_569;

function partsOf(text: string, isDayFirst: boolean): number[] {
  const numbers = (/^(\d{4})(\d\d)(\d\d)$/.exec(text)?.slice(1) ?? text.match(/\d+/g) ?? []).map(
    Number,
  );
  const [first = NaN, second = NaN, third = NaN] = numbers;
  const name = /\p{L}{3,}/u.exec(text)?.[0];
  if (name) {
    const month =
      MONTHS.findIndex((names) => names.some((full) => full.startsWith(wordsOf(name)))) + 1;
    return [second, month, first];
  }
  if (first > 31) return [first, second, third];
  return isDayFirst || text.includes('.') ? [third, second, first] : [third, first, second];
}

/** Days since 1970, or NaN. */
function dayOf(text: string, isDayFirst: boolean): number {
  if (/^[3-6]\d{4}$/.test(text)) return Number(text) - SERIAL_OF_EPOCH;
  const [year = NaN, month = NaN, day = NaN] = partsOf(text, isDayFirst);
  const date = new Date(Date.UTC(year < 100 ? 2000 + year : year, month - 1, day));
  const exists = date.getUTCMonth() === month - 1 && date.getUTCDate() === day;
  return exists ? date.getTime() / 1000 / DAY : NaN;
}

export function dateName(day: number): string {
  return new Date(day * DAY * 1000).toISOString().slice(0, 10);
}

/**
 * Reads the dates of one file, as days since 1970. Whether the day or the month comes first is
 * settled for all: by which gives real dates, and else by which puts them closer together.
 */
export function dateReader(texts: readonly string[], notes: Set<string>): (text: string) => number {
  const dates = uniq(texts);
  const costOf = (isDayFirst: boolean): { faults: number; spread: number } => {
    const days = dates.map((text) => dayOf(text, isDayFirst));
    return { faults: days.filter(isNaN).length, spread: Math.max(...days) - Math.min(...days) };
  };
  const dayFirst = costOf(true);
  const monthFirst = costOf(false);
  const isOpen = dayFirst.faults === monthFirst.faults;
  const isDayFirst = isOpen
    ? !(monthFirst.spread < dayFirst.spread)
    : dayFirst.faults < monthFirst.faults;
  const doubtful = dates.find((text) => Math.abs(dayOf(text, true) - dayOf(text, false)) > 0);
  if (isOpen && doubtful)
    notes.add(
      `The date ${doubtful} is ambiguous, and was read with the ${isDayFirst ? 'day' : 'month'} first. To be sure, write the year first.`,
    );
  return (text) => {
    const day = dayOf(text, isDayFirst);
    if (!isNaN(day)) return day;
    throw new InputError(
      `"${text}" is not a date, or not in the order of the others. Write dates as 2024-03-05.`,
    );
  };
}
