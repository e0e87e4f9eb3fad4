// When each entry of a file was counted, on one clock for the whole file.
import { groupBy, mapValues, maxBy, uniq } from 'es-toolkit';
import { at } from '../../../../base/collections.ts';
import { clockName } from '../../../../base/format.ts';
import { InputError } from '../../../../base/text-file.ts';
import type { Span } from '../../../scenario/demand.ts';
import { DAY, HOUR, splitUnit } from './cells.ts';
import { dateName, dateReader } from './dates.ts';
import { type Entry, inRow, type Table } from './table.ts';
import { NOON, parseLength, splitTimes, timeReader } from './times.ts';

export interface TimedEntry extends Entry, Span {
  /** Its date, or another name for its day. Empty if the file has none. */
  readonly day: string;
}

/** A time of day or a date may be missing at either end. */
interface Ends<T> {
  readonly begin: T | undefined;
  readonly end: T | undefined;
}

function textsOf({ cells }: Entry): { clocks: Ends<string>; dates: Ends<string> } {
  const dateIn = (cell?: string): string | undefined =>
    cell ? (splitTimes(cell).dates[0] ?? cell) : undefined;
  const begin = splitTimes(cells.begin ?? '');
  const end = splitTimes(cells.end ?? '');
  if (begin.clocks.length > 2 || end.clocks.length > 1)
    throw new InputError(
      `"${begin.clocks.length > 2 ? cells.begin : cells.end}" is not a time. Give times as 07:30.`,
    );
  const endDate = end.dates[0] ?? begin.dates[1] ?? dateIn(cells.endDate);
  return {
    clocks: { begin: begin.clocks[0], end: end.clocks[0] ?? begin.clocks[1] },
    dates: { begin: dateIn(cells.date) ?? begin.dates[0], end: endDate },
  };
}

/** The seconds in the unit of a title such as `begin (min)`, but not `time (15 min)` or `time (h:m)`. */
function unitIn(title = ''): number | undefined {
  return /\d|:|day/i.test(title) ? undefined : splitUnit(title).per;
}

/** The length of the intervals that times of day imply, if they are regular. */
function stepOf(times: readonly number[]): number | undefined {
  const sorted = uniq(times.map((time) => time % DAY)).sort((a, b) => a - b);
  const gaps = sorted.map((time, index) => (sorted[index + 1] ?? at(sorted, 0) + DAY) - time);
  const step = Math.min(...gaps);
  // Two times that are hours apart are two peaks, and not two long intervals.
  const isRegular = step <= HOUR || gaps.filter((gap) => gap === step).length > 1;
  return isRegular && gaps.every((gap) => gap % step === 0) ? step : undefined;
}

/** The times with the afternoon added, where only the end or another column says PM. */
function inAfternoon({ begin, end }: Ends<number>, texts: Ends<string>, half = ''): Ends<number> {
  const isOpen = (text = ''): boolean => /^\d\d?([:.]\d\d)*$/.test(text);
  if (begin === undefined || !isOpen(texts.begin)) return { begin, end };
  const isPm = /^p/i.test(half) || (/p/i.test(texts.end ?? '') && begin + NOON < (end ?? 0));
  if (!isPm) return { begin, end };
  const start = begin < NOON ? begin + NOON : begin;
  return { begin: start, end: end && end <= NOON && end < start ? end + NOON : end };
}

/** The seconds from one time of day to another, `days` later if the file says so. */
function lengthBetween(begin: number, end: number, days: number): number {
  const length = end + days * DAY - begin;
  const isOvernight = length <= 0 && (end === 0 || length + DAY <= NOON);
  const whole = isOvernight ? length + DAY : length;
  // 07:00 to 07:14, and to 07:14:59, include their last minute or second.
  return whole % 60 === 59 ? whole + 1 : whole % 900 === 840 ? whole + 60 : whole;
}

/** Counts that run over midnight start in the evening, and go on past 24:00. */
function overMidnight(entries: readonly TimedEntry[]): readonly TimedEntry[] {
  const sorted = entries.toSorted((a, b) => a.begin - b.begin);
  const lastEnd = maxBy(sorted, ({ end }) => end)?.end ?? 0;
  let reached = lastEnd - DAY;
  const pauses = sorted.map(({ begin, end }) => {
    const pause = { begin, length: begin - reached };
    reached = Math.max(reached, end);
    return pause;
  });
  const start = maxBy(pauses, ({ length }) => length)?.begin ?? 0;
  // Without dates, only the order of the rows tells one night from the two ends of a day.
  const dates = uniq(entries.map(({ day }) => day)).filter((day) => /^\d{4}-/.test(day));
  const [firstDate] = dates.sort();
  const first = dates.length > 1 ? sorted.find(({ day }) => day === firstDate) : entries[0];
  const isOneNight = (first?.begin ?? 0) >= start && (dates.length > 1 || lastEnd >= DAY);
  return entries.map((entry) =>
    isOneNight && entry.begin < start
      ? { ...entry, begin: entry.begin + DAY, end: entry.end + DAY }
      : entry,
  );
}

/** Entries without times hold from 0 for `duration` seconds. */
export function withSpans(
  { entries, titles }: Table,
  duration: number | undefined,
  notes: Set<string>,
): readonly TimedEntry[] {
  const texts = entries.map((entry) => inRow(entry.row, () => textsOf(entry)));
  const every = (kind: 'clocks' | 'dates'): string[] =>
    texts.flatMap(({ [kind]: { begin, end } }) => [begin ?? [], end ?? []].flat());
  const timeTitle = titles.begin ?? titles.end ?? '';

  const readTime = timeReader(every('clocks'), unitIn(timeTitle), notes);
  const readDate = dateReader(every('dates'), notes);
  const isTimed = timeTitle !== '' || every('clocks').length > 0;
  const times = entries.map(({ row, cells }, index) =>
    inRow(row, () => {
      const { clocks } = at(texts, index);
      const read = mapValues(clocks, (text) => (text === undefined ? text : readTime(text)));
      return inAfternoon(read, clocks, cells.halfOfDay);
    }),
  );
  const roadOf = ({ cells }: Entry): string => `${cells.edge} ${cells.way}`;
  const marks = entries.map((entry, index) => {
    const { begin, end } = at(times, index);
    return { road: roadOf(entry), time: begin ?? end ?? 0 };
  });
  const stepAmong = (some: typeof marks): number | undefined =>
    stepOf(some.map(({ time }) => time));
  const steps = mapValues(
    groupBy(marks, ({ road }) => road),
    stepAmong,
  );
  const isHourly = /^(hour|hr)/i.test(timeTitle) && marks.every(({ time }) => time % HOUR === 0);
  const commonStep = stepAmong(marks);

  const impliedLength = (entry: Entry): number => {
    // `veh/15min` names the interval, but `veh/h` is used for intervals of any length.
    const { per = 0 } = entry;
    const named = per > 60 && per < HOUR ? per : undefined;
    const length = isHourly ? HOUR : (named ?? steps[roadOf(entry)] ?? commonStep);
    if (length === undefined || titles[titles.begin ? 'end' : 'begin'])
      throw new InputError(
        'nothing tells how long this count lasted. Give both begin and end, or a column duration.',
      );
    notes.add(`Each time ${titles.end ? 'ends' : 'starts'} an interval of ${length / 60} min.`);
    return length;
  };

  const timed = (entry: Entry, index: number): TimedEntry => {
    const { cells } = entry;
    const { begin, end } = at(times, index);
    const dates = mapValues(at(texts, index).dates, (text) => (text ? readDate(text) : undefined));
    const date = dates.begin ?? dates.end;
    const dayAfter = (days: number): string =>
      date === undefined ? (cells.day ?? '') : dateName(date + days);
    const stated = cells.duration
      ? parseLength(cells.duration, unitIn(titles.duration))
      : undefined;
    if (duration !== undefined && (isTimed || stated))
      throw new InputError('its times set the duration. Leave out --duration.');
    if (!isTimed && stated === undefined) {
      if (!entry.per) notes.add('Counts without times or a unit are vehicles an hour.');
      return {
        ...entry,
        per: entry.per ?? HOUR,
        day: dayAfter(0),
        begin: 0,
        end: duration ?? HOUR,
      };
    }
    if (isTimed && begin === undefined && end === undefined)
      throw new InputError('it has no time of day. Give both begin and end, or remove the row.');
    const length =
      begin !== undefined && end !== undefined
        ? lengthBetween(begin, end, (dates.end ?? date ?? 0) - (date ?? 0))
        : (stated ?? impliedLength(entry));
    const start = begin ?? (end ?? length) - length;
    if (length < 60 || length > DAY || start >= 2 * DAY) {
      const span = [cells.begin, cells.end ?? cells.duration].filter(Boolean).join(' to ');
      throw new InputError(
        `${span} is not a minute or more within one day. Give times as 07:30 and 16:30, or in seconds.`,
      );
    }
    if (stated !== undefined && stated !== length)
      throw new InputError(
        `"${titles.duration}" says ${stated / 60} min, but ${clockName(start)} to ${clockName(start + length)} is ${length / 60} min. Correct one, or remove that column.`,
      );
    const days = Math.floor(start / DAY);
    const time = start - days * DAY;
    return { ...entry, day: dayAfter(days), begin: time, end: time + length };
  };
  return overMidnight(entries.map((entry, index) => inRow(entry.row, () => timed(entry, index))));
}
