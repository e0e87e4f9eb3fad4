import { group } from 'd3-array';
import { partition } from 'es-toolkit';
import { between, pick, seededRandom } from '../../base/random.ts';
import { holds, hull, isTrip, type Span, startOf } from './demand.ts';
import {
  roadShiftsIn,
  sortedByStart,
  staysAsWritten,
  taxiTypesIn,
  type Variation,
  varyDemand,
  withoutTripsAfter,
} from './resampling.ts';
import { mayHoldDemand, type ScenarioFile } from './scenario-file.ts';
import { descendantsOf, parseTime, withAttributes, type XmlElement } from './xml.ts';

export interface DemandSettings {
  readonly seed: number;
  /** Of a stored episode, which must run as it did when it was made. Without it, the newest. */
  readonly generatorVersion?: number | undefined;
  /** Shift and resample the departures within this span. Without it, the demand is as written. */
  readonly varyWithin?: Span;
  /** The shift is one that brings trips into this span. */
  readonly recorded?: Span;
  /** Varied demand leaves out what departs after this time, in seconds. */
  readonly tripsUntil?: number | undefined;
}

export interface ParsedFile {
  readonly file: ScenarioFile;
  /** Without it, the file is copied as it is. */
  readonly root: XmlElement | undefined;
}

interface Varied {
  readonly files: readonly ParsedFile[];
  /** SUMO's options that these files need. */
  readonly options?: Readonly<Record<string, string>>;
}

const isRoutes = ({ file }: ParsedFile): boolean => file.option === 'route-files';
const isAdditional = ({ file }: ParsedFile): boolean => file.option === 'additional-files';

/** SUMO reads through a group such as `<routes>` within a file. */
function ungrouped(element: XmlElement): XmlElement[] {
  const isGroup = element.attributes.id === undefined && element.name !== 'interval';
  return isGroup ? element.children.flatMap(ungrouped) : [element];
}

/** Types and routes go too, if they follow the first departure that is too late. */
function startingBy(elements: readonly XmlElement[], time: number): XmlElement[] {
  const isLate = (element: XmlElement): boolean => (startOf(element) ?? time) > time;
  const last = elements.findLastIndex((element) => (startOf(element) ?? Infinity) <= time);
  const end = elements.findIndex((element, index) => index > last && isLate(element));
  return elements.slice(0, end < 0 ? undefined : end).filter((element) => !isLate(element));
}

/** An id may be used again once its vehicle has arrived, but moved trips can meet. */
function withUniqueIds(trips: readonly XmlElement[], others: readonly XmlElement[]): XmlElement[] {
  const taken = new Set(others.filter(isTrip).map(({ attributes }) => attributes.id));
  return trips.map((trip, index) => {
    const { id = '' } = trip.attributes;
    if (taken.has(id)) return withAttributes(trip, { id: `${id}~again${index}` });
    taken.add(id);
    return trip;
  });
}

/** The vehicles that someone is to ride in, and those whose route has a timetable. */
function pinnedAmong(elements: readonly XmlElement[]): Set<string | undefined> {
  const hasStops = (route: XmlElement): boolean =>
    descendantsOf(route).some(({ name }) => name === 'stop');
  const timetables = new Set(
    elements
      .filter((element) => element.name.startsWith('route') && hasStops(element))
      .flatMap(({ attributes }) => attributes.id ?? []),
  );
  const scheduled = elements.filter(
    (element) =>
      isTrip(element) && (hasStops(element) || timetables.has(element.attributes.route ?? '')),
  );
  return new Set([
    ...scheduled.map(({ attributes }) => attributes.id),
    ...elements.flatMap(({ attributes }) => attributes.lines?.split(' ') ?? []),
  ]);
}

/** The times at which a rerouter closes or opens a road or a lane. */
function closingTimesIn(elements: readonly XmlElement[]): number[] {
  return elements
    .filter(({ children }) => children.some(({ name }) => name.startsWith('closing')))
    .flatMap(({ attributes: { begin, end } }) => [
      parseTime(begin) ?? 0,
      parseTime(end) ?? Infinity,
    ]);
}

/** For each time in which the same roads are open, from its first departure to its last. */
function spansBetween(closingTimes: readonly number[], departs: readonly number[]): Span[] {
  const periods = group(departs, (depart) => closingTimes.filter((time) => time <= depart).length);
  return [...periods.values()].map((times) =>
    hull(times.map((time) => ({ begin: time, end: time }))),
  );
}

/** The shift that takes some trip to the first half of `recorded`, if any can go there. */
function shiftInto(
  recorded: Span,
  roots: readonly XmlElement[],
  variation: Variation,
): number | undefined {
  const candidates = roots.flatMap((root) => {
    const roadShiftOf = roadShiftsIn(root, variation.seed);
    return root.children.flatMap((trip) => {
      const depart = startOf(trip) ?? NaN;
      const span = variation.spans.find((one) => holds(one, depart));
      if (!span || !isTrip(trip) || staysAsWritten(trip, variation)) return [];
      const begin = Math.max(span.begin, recorded.begin);
      const end = Math.min(span.end, recorded.end);
      return begin < end ? [{ trip, depart, begin, end, roadShiftOf }] : [];
    });
  });
  if (candidates.length === 0) return undefined;
  const random = seededRandom('demand anchor', variation.seed);
  const { trip, depart, begin, end, roadShiftOf } = pick(candidates, random);
  return between(begin, (begin + end) / 2, random) - depart - roadShiftOf(trip);
}

/** The route files as one, since a moved trip may need a type or a route from any of them. */
function joinedRoutes(
  files: readonly ParsedFile[],
  stays: (trip: XmlElement) => boolean,
  until: number,
): ParsedFile[] {
  const [first] = files;
  if (!first || files.some(({ root }) => !root)) return [...files];
  const elements = sortedByStart(
    files.map(({ root }) => startingBy(root ? ungrouped(root) : [], until)),
  );
  const [moving, staying] = partition(
    elements,
    (element) => isTrip(element) && startOf(element) !== undefined && !stays(element),
  );
  // Someone who starts in a vehicle keeps their place behind it, whatever trips move in between.
  const children = [...staying, ...withUniqueIds(moving, staying)];
  return [{ file: first.file, root: { name: 'routes', attributes: {}, children } }];
}

function eachVaried(
  files: readonly ParsedFile[],
  variation: Variation,
  until: number,
): ParsedFile[] {
  return files.map((parsed, index) => {
    const { file, root } = parsed;
    if (!root || !mayHoldDemand(file)) return parsed;
    const varied = varyDemand(root, variation, index, { keepsOrder: isAdditional(parsed) });
    return { file, root: isRoutes(parsed) ? withoutTripsAfter(varied, until) : varied };
  });
}

/** A scenario's files with the demand of one run. */
export function variedFiles(files: readonly ParsedFile[], settings: DemandSettings): Varied {
  const { seed, varyWithin: span, recorded, tripsUntil = Infinity } = settings;
  if (!span) return { files };
  const roots = files.flatMap(({ root }) => root ?? []);
  const whole: Variation = {
    seed,
    spans: [span],
    shift: seededRandom('demand shift', seed)() * (span.end - span.begin),
    taxiTypes: roots.flatMap(taxiTypesIn),
  };
  if (settings.generatorVersion === 2) return { files: eachVaried(files, whole, tripsUntil) };

  const elements = roots.flatMap(descendantsOf);
  const closingTimes = closingTimesIn(elements);
  const departs = elements
    .filter(isTrip)
    .map((trip) => startOf(trip) ?? NaN)
    .filter((depart) => holds(span, depart));
  const variation: Variation = {
    ...whole,
    pinned: pinnedAmong(elements),
    ...(closingTimes.length > 0 && { spans: spansBetween(closingTimes, departs) }),
  };
  const [routes, others] = partition(files, isRoutes);
  const stays = (trip: XmlElement): boolean => staysAsWritten(trip, variation);
  const until = Math.max(span.end, tripsUntil);
  const joined = [...others, ...joinedRoutes(routes, stays, until)];
  const joinedRoots = joined.flatMap(({ root }) => root ?? []);
  const shift = (recorded && shiftInto(recorded, joinedRoots, variation)) ?? whole.shift;
  return {
    files: eachVaried(joined, { ...variation, shift }, tripsUntil),
    // A moved trip may have to wait until its first road has closed. SUMO then leaves it out.
    ...(closingTimes.length > 0 && { options: { 'ignore-route-errors': 'true' } }),
  };
}
