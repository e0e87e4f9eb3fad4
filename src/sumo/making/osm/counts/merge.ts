// From a file's entries to one count for each place and interval.
import { group } from 'd3-array';
import { groupBy, sumBy } from 'es-toolkit';
import { at, mean } from '../../../../base/collections.ts';
import { InputError } from '../../../../base/text-file.ts';
import type { Span } from '../../../scenario/demand.ts';
import { classOf, HOUR, isTotal } from './cells.ts';
import type { Place } from './places.ts';
import type { TimedEntry } from './spans.ts';

export interface Count extends Span {
  /** Where the file has it, such as "row 7". */
  readonly row: string;
  readonly places: readonly Place[];
  readonly vehicles: number;
}

export type PlacedEntry = TimedEntry & { readonly places: readonly Place[] };

/** In vehicles, as parts may have been rounded apart from their total. */
const ROUNDING = 1;

function groups<T>(items: readonly T[], keyOf: (item: T) => unknown): T[][] {
  return [...group(items, (item) => String(keyOf(item))).values()];
}

function countedTwice(earlier: Count | PlacedEntry, later: Count | PlacedEntry): InputError {
  const differing =
    'unused' in earlier && 'unused' in later
      ? Object.keys(later.unused).filter((title) => later.unused[title] !== earlier.unused[title])
      : [];
  const cure =
    differing.length > 0
      ? `They differ in ${differing.map((title) => `"${title}"`).join(' and ')}, which is not used. Keep one row, or title that column class or lane to add them up, or date or day for their mean.`
      : 'Remove one, or tell them apart by direction, to, date, or begin and end.';
  return new InputError(
    `${earlier.row} counts the same place (${String(later.places[0])}) at the same time. ${cure}`,
    later.row,
  );
}

function vehiclesOf({ row, value, per, begin, end }: PlacedEntry): number {
  if (per === undefined) return value;
  // Entries without times begin at 0, and stand for a mean hour.
  if (per > HOUR && end - begin < per && begin > 0)
    throw new InputError(
      `a count for ${per / HOUR} hours, such as an AADT, does not tell the traffic at a time of day. Give the vehicles in this interval, or remove the times.`,
      row,
    );
  return (value * (end - begin)) / per;
}

/** The motor vehicles among entries for one place, time and lane. */
function overClasses(entries: readonly PlacedEntry[], notes: Set<string>): number {
  const nameOf = ({ cells }: PlacedEntry): string => cells.class ?? '';
  const kindOf = (entry: PlacedEntry): string | undefined => classOf(nameOf(entry));
  const keyOf = (entry: PlacedEntry): unknown => kindOf(entry) === 'total' || nameOf(entry);
  for (const [first, second] of groups(entries, keyOf))
    if (first && second) throw countedTwice(first, second);
  const unknown = entries.find((entry) => !kindOf(entry));
  if (unknown)
    throw new InputError(
      `"${nameOf(unknown)}" is not a known class of vehicles. Give car, van, truck, bus, motorcycle, other, bicycle or pedestrian.`,
      unknown.row,
    );
  const { motor = [], other = [], total: [total] = [] } = groupBy(entries, (e) => kindOf(e) ?? '');
  const parts = sumBy(motor, vehiclesOf);
  for (const entry of other) notes.add(`Left out, as only cars are simulated: ${nameOf(entry)}.`);
  if (motor.length > 0)
    notes.add('Classes of motor vehicles are added up unless a total is given, and run as cars.');
  if (!total) return parts;
  const whole = vehiclesOf(total);
  if (whole < parts - ROUNDING)
    throw new InputError(
      `the total ${whole} is less than its classes (${motor.map(nameOf).join(', ')}), which make ${parts}. Correct or remove it.`,
      total.row,
    );
  const includesOthers = motor.length > 0 && whole === parts + sumBy(other, vehiclesOf);
  return includesOthers ? parts : whole;
}

/** The vehicles among entries for one place and time. */
function overLanes(entries: readonly PlacedEntry[], notes: Set<string>): number {
  const totals = entries.filter(({ cells: { lane } }) => !lane || isTotal(lane));
  if (totals.length > 0) return overClasses(totals, notes);
  notes.add('The lanes of a road are added up.');
  const lanes = groups(entries, ({ cells }) => cells.lane);
  return sumBy(lanes, (lane) => overClasses(lane, notes));
}

/** Of one place's counts, those that are not the sum of shorter ones, such as hourly totals. */
function withoutSubtotals(counts: readonly Count[], notes: Set<string>): Count[] {
  const kept: Count[] = [];
  for (const count of counts.toSorted((a, b) => a.end - a.begin - (b.end - b.begin))) {
    const within = kept.filter(({ begin, end }) => begin < count.end && count.begin < end);
    const isSum =
      within.every(({ begin, end }) => count.begin <= begin && end <= count.end) &&
      within.length > 1 &&
      Math.abs(sumBy(within, ({ vehicles }) => vehicles) - count.vehicles) <= ROUNDING;
    if (within.length === 0) kept.push(count);
    else if (isSum) notes.add('Counts that only add up shorter intervals are left out.');
    else throw countedTwice(at(within, 0), count);
  }
  const isKept = new Set(kept);
  return counts.filter((count) => isKept.has(count));
}

/** Classes and lanes are added up, and days give their mean. */
export function mergeEntries(entries: readonly PlacedEntry[], notes: Set<string>): Count[] {
  const merged = (same: readonly PlacedEntry[]): Count[] => {
    const { row, places, begin, end } = at(same, 0);
    const days = groups(same, ({ day }) => day).map((day) => overLanes(day, notes));
    if (days.length > 1) notes.add('What was counted on several days is taken as their mean.');
    // A place where only bicycles were counted is not known to be free of cars.
    if (same.every(({ cells }) => classOf(cells.class ?? '') === 'other')) return [];
    return [{ row, places, begin, end, vehicles: mean(days) }];
  };
  return groups(entries, ({ places }) => places.join(' ')).flatMap((here) =>
    withoutSubtotals(groups(here, ({ begin, end }) => [begin, end]).flatMap(merged), notes),
  );
}
