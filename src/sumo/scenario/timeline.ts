import { sum } from 'es-toolkit';
import { hull, type Span, startOf } from './demand.ts';
import { descendantsOf, parseTime, type XmlElement } from './xml.ts';

const HOUR = 3600;
const DAY = 24 * HOUR;

/** Any time further from the begin than this, such as `1e9`, stands for never. In seconds. */
const LONGEST = 7 * DAY;

/** How long a flow without an end runs, in a scenario that names none. */
const OPEN_ENDED_LENGTH = HOUR;

/** Time for the last trips to arrive. */
const RUN_OUT = 600;

const SHORTEST_COUNT = 300;

/** When things happen in a scenario. All in seconds. */
export interface Timeline {
  /** The time that episodes cover. It has the scenario's end, unless that is long after its traffic. */
  readonly window: Span;
  /** From the first departure within the window to the last, if there is one. */
  readonly demand: Span | undefined;
  /** The same up to the scenario's end, however late. Generator 2 varies the demand within it. */
  readonly writtenDemand: Span;
  /** The times, in order, at which an episode can have departures. Single trips move among themselves. */
  readonly traffic: readonly Span[];
  /** A run with someone left stops at its end. From its begin on, it also stops if nothing moves. */
  readonly ending: Span;
  /** Whether the window ends only because neither the scenario nor one of its flows does. */
  readonly isEndless: boolean;
}

interface Stated {
  readonly begin: number;
  /** Negative where there is none. */
  readonly end: number;
  /** The most that SUMO puts a departure off by at random. */
  readonly departOffset: number;
  readonly lastPlan: number;
}

/** When the last person sets out and the last planned stop is over, without the time to get there. */
export function lastPlanIn(roots: readonly XmlElement[], begin: number): number {
  const timeOf = (stop: XmlElement, name: string): number => parseTime(stop.attributes[name]) ?? 0;
  const plansOf = (owner: XmlElement): number[] => {
    const stops = owner.children.filter(({ name }) => name === 'stop');
    if (stops.length === 0 && !/^(person|container)/.test(owner.name)) return [];
    const start = parseTime(owner.attributes.end) ?? startOf(owner) ?? begin;
    const byDuration = start + sum(stops.map((stop) => timeOf(stop, 'duration')));
    return [byDuration, ...stops.map((stop) => timeOf(stop, 'until'))];
  };
  return roots
    .flatMap(descendantsOf)
    .flatMap(plansOf)
    .filter((time) => time <= begin + LONGEST)
    .reduce((latest, time) => Math.max(latest, time), begin);
}

function impliedEnd(departures: readonly Span[], begin: number): number {
  return departures.reduce(
    (latest, span) =>
      Math.max(
        latest,
        Number.isFinite(span.end)
          ? span.end + RUN_OUT
          : Math.max(begin, span.begin) + OPEN_ENDED_LENGTH,
      ),
    begin + RUN_OUT,
  );
}

function within(departures: readonly Span[], { begin, end }: Span): Span[] {
  return departures
    .filter((span) => span.end >= begin && span.begin < end)
    .map((span) => ({ begin: Math.max(span.begin, begin), end: Math.min(span.end, end) }));
}

/** In order, with those that touch made one. */
function joined(spans: readonly Span[]): Span[] {
  const all: Span[] = [];
  for (const span of spans.toSorted((a, b) => a.begin - b.begin)) {
    const last = all.at(-1);
    if (last && span.begin <= last.end) all.splice(-1, 1, hull([last, span]));
    else all.push(span);
  }
  return all;
}

/** `departures` has one span for each trip, flow or rider. A flow without an end has `Infinity`. */
export function timelineOf(departures: readonly Span[], stated: Stated): Timeline {
  const { begin } = stated;
  const never = begin + LONGEST;
  const hasEnd = stated.end >= 0 && stated.end <= never;
  const limit = hasEnd ? stated.end : never;
  const due = within(departures, { begin, end: limit }).map((span) =>
    !hasEnd && span.end === never ? { ...span, end: Infinity } : span,
  );
  const implied = impliedEnd(due, begin);
  const window = { begin, end: hasEnd && limit <= implied + HOUR ? limit : implied };
  const spans = within(due, window);
  const trips = spans.filter((span) => span.begin === span.end);
  const overAt = Math.max(implied, stated.lastPlan + RUN_OUT) + stated.departOffset;
  const isEndless = due.some(({ end }) => end === Infinity);
  const fixedEnd = hasEnd ? limit : implied;
  const writtenEnd = stated.end < 0 ? impliedEnd(departures, begin) : stated.end;
  return {
    window,
    demand: spans.length === 0 ? undefined : hull(spans),
    writtenDemand: hull(within(departures, { begin, end: writtenEnd })),
    traffic: joined(trips.length === 0 ? spans : [...spans, hull(trips)]),
    isEndless,
    ending:
      hasEnd || isEndless
        ? { begin: fixedEnd, end: fixedEnd }
        : { begin: overAt, end: overAt + DAY },
  };
}

/**
 * The seconds that hourly volumes refer to: the whole minutes in which vehicles depart, so without
 * the time for the last to arrive. Traffic that all departs within moments still takes some to pass.
 */
export function secondsOfDemand({ begin, end }: Span): number {
  return Math.max(SHORTEST_COUNT, 60 * Math.ceil((end - begin) / 60));
}
