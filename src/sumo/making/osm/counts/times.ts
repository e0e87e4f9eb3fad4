// Times of day and lengths of time, in seconds.
import { uniq } from 'es-toolkit';
import { at } from '../../../../base/collections.ts';
import { InputError } from '../../../../base/text-file.ts';
import { DAY, HOUR, secondsIn } from './cells.ts';
import { DATE, WEEKDAY } from './dates.ts';

export const NOON = DAY / 2;

/** A time zone, after a date-time. Times are taken as they are written. */
const ZONE =
  /(?<=\d) ?(Z|UTC|GMT|BST|CES?T|\+\d\d(:?\d\d)?)(?=$|\s|\/)|(?<=(T\d\d:\d\d|:\d\d:\d\d)(\.\d+)?)-\d\d:?\d\d(?=$|\s|\/)/g;

/** The dates and the times in a cell, which may hold a range: `5 Mar 2024 7:00 - 7:15`. */
export function splitTimes(cell: string): { dates: string[]; clocks: string[] } {
  const text = cell.replace(WEEKDAY, '').replace(ZONE, '');
  const clocks = text
    .replace(DATE, '')
    .split(/[-–—−~/]|\b(?:to|bis)\b|à/i)
    .map((part) => part.replace(/^[\s,T]+/, '').trim());
  // A leading minus is a sign, and parts no range.
  if (/^-\d/.test(text)) return { dates: [], clocks: [text] };
  return { dates: text.match(DATE) ?? [], clocks: clocks.filter(Boolean) };
}

export function isBareNumber(text: string): boolean {
  return /^\d+([.,]\d+)?$/.test(text);
}

/** A time of day that is more than a number. Unlike in SUMO's files, `7:30` is half past seven. */
function clockOf(text: string): number | undefined {
  if (/^(12 )?(noon|midday)$/i.test(text)) return NOON;
  if (/^(12 )?midnight$/i.test(text)) return 0;
  const clock =
    /^(\d\d?)(?: ?[:.h]? ?([0-5]\d)(?:[:.]([0-5]\d)(?:\.\d+)?)?)?\s*(?:([ap])\.? ?m?\.?|h|hrs?|uhr)?$/i.exec(
      text,
    );
  if (!clock || isBareNumber(text)) return undefined;
  const [, hour, minute = 0, second = 0, half] = clock;
  const hours = half ? (Number(hour) % 12) + (/p/i.test(half) ? 12 : 0) : Number(hour);
  return HOUR * hours + 60 * Number(minute) + Number(second);
}

export function holdsClock(cell: string): boolean {
  const { clocks } = splitTimes(cell);
  const isRange = clocks.length === 2 && clocks.every((text) => /^\d\d?\.?[0-5][05]$/.test(text));
  return isRange || clocks.some((text) => clockOf(text) !== undefined);
}

const fromDigits = (hhmm: number): number =>
  hhmm % 100 < 60 && hhmm <= 2400 ? HOUR * Math.floor(hhmm / 100) + 60 * (hhmm % 100) : NaN;

/** What a time that is only a number may be. */
const NOTATIONS = {
  seconds: (value: number) => value,
  hours: (value: number) => 60 * Math.round(60 * value),
  'hours and minutes': (value: number) => fromDigits(value),
  'hours, a point and minutes': (value: number) => fromDigits(Math.round(100 * value)),
  'shares of a day': (value: number) => 60 * Math.round(1440 * value),
};
type Notation = keyof typeof NOTATIONS;

const valueOf = (text: string): number => Number(text.replace(',', '.'));

/** The notations that suit all the bare numbers of a file. */
function notationsOf(texts: readonly string[]): Notation[] {
  const values = uniq(texts.map(valueOf)).sort((a, b) => a - b);
  const last = values.at(-1) ?? 0;
  if (!values.every(Number.isInteger)) {
    const isRound = (seconds: number): boolean => seconds % 300 === 0 && seconds <= DAY;
    return (['hours, a point and minutes', 'hours', 'shares of a day'] as const).filter((name) =>
      values.map(NOTATIONS[name]).every(isRound),
    );
  }
  if (texts.some((text) => /^0\d{5}$/.test(text))) return [];
  if (values.map(fromDigits).some(isNaN)) return ['seconds'];
  if (texts.some((text) => /^0\d{3}$/.test(text))) return ['hours and minutes'];
  // 0 to 15 may well be minutes.
  if (last <= 24) return texts.includes('0') && last % 5 === 0 && last > 0 ? [] : ['hours'];
  if (values.length > 1 && values.every((value) => value % 60 === 0)) return ['seconds'];
  // Nobody counts for 15 or 100 seconds, but 700, 715 and 800 are what is left of 0700 and so on.
  const step = Math.min(...values.slice(1).map((value, index) => value - at(values, index)));
  if (values[0] === 0 && step >= 60 && values.length < 24) return ['seconds'];
  return step <= 100 || values.length === 1 ? ['hours and minutes'] : [];
}

/** Reads the times of one file. `unit` is the seconds in a bare 1, if a column's title gives it. */
export function timeReader(
  texts: readonly string[],
  unit: number | undefined,
  notes: Set<string>,
): (text: string) => number {
  const numbers = uniq(texts).filter(isBareNumber);
  const [notation, rival] = notationsOf(numbers);
  // Under the title `hour`, people also write 0700 and 7.15.
  const isStated = unit !== undefined && (unit !== HOUR || !notation || rival !== undefined);
  if (numbers.length > 0 && notation && !isStated)
    notes.add(`Times such as ${at(numbers, numbers.length - 1)} were read as ${notation}.`);
  return (text) => {
    const clock = clockOf(text);
    if (clock !== undefined) return clock;
    if (!isBareNumber(text))
      throw new InputError(`"${text}" is not a time. Give times as 07:30, or in seconds.`);
    if (isStated) return Math.round(valueOf(text) * unit);
    if (notation && !rival) return NOTATIONS[notation](valueOf(text));
    throw new InputError(
      `the times ${numbers.slice(0, 2).join(' and ')} can be read in several ways. Write them as 07:30, or put their unit in the title, as in "begin (s)".`,
    );
  };
}

/** `15 min`, `0:15`, `PT15M`, or a number of `unit` seconds. */
export function parseLength(cell: string, unit?: number): number {
  const [, hours, minutes, seconds = 0] = /^(\d\d?)[:h]([0-5]\d)(?::([0-5]\d))?$/.exec(cell) ?? [];
  // `15:00` is more likely minutes and seconds than 15 hours.
  if (hours && Number(hours) < 5)
    return HOUR * Number(hours) + 60 * Number(minutes) + Number(seconds);
  const [, number = '', word] = /^(?:PT)?(\d+(?:[.,]\d+)?)[ -]?([a-z]+)?\.?$/i.exec(cell) ?? [];
  const value = valueOf(number);
  const usual = value >= 300 ? 1 : [5, 10, 15, 20, 30, 60].includes(value) ? 60 : undefined;
  const factor = word ? secondsIn(word.toLowerCase()) : (unit ?? usual);
  if (number && factor) return Math.round(value * factor);
  throw new InputError(`"${cell}" is not a clear length of time. Write it as 15 min or 900 s.`);
}
