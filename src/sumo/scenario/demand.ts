import { parseTime, type XmlElement } from './xml.ts';

/** A stretch of simulated time, in seconds. */
export interface Span {
  readonly begin: number;
  readonly end: number;
}

export const isTrip = ({ name }: XmlElement): boolean => name === 'trip' || name === 'vehicle';

/** A type or a route, or a distribution of either. */
export const isDefinition = ({ name }: XmlElement): boolean => /^(vType|route)/.test(name);

/** The time by which SUMO reads an element of a route file, if it has one. In seconds. */
export function startOf({ attributes }: XmlElement): number | undefined {
  return parseTime(attributes.depart ?? attributes.begin);
}

/** Seconds that a flow needs for its `number` of vehicles, on average. `NaN` if it does not say. */
function timeToEmpty({
  number,
  period,
  vehsPerHour,
  perHour,
  probability,
}: XmlElement['attributes']): number {
  const hourly = vehsPerHour ?? perHour;
  const perSecond =
    hourly === undefined
      ? Number(probability ?? /^exp\((.*)\)$/.exec(period ?? '')?.[1])
      : Number(hourly) / 3600;
  return Number(number) * (parseTime(period) ?? 1 / perSecond);
}

/** A person or container that goes by vehicle calls a taxi, sets a waiting car off, or brings its own. */
function needsVehicle({ name, attributes }: XmlElement): boolean {
  if (name === 'ride' || name === 'transport') return true;
  const { modes = '', vTypes } = attributes;
  return name === 'personTrip' && (vTypes !== undefined || /car|bicycle|taxi/.test(modes));
}

/** The smallest span that holds all of `spans`. */
export function hull(spans: readonly Span[]): Span {
  return spans.reduce(
    (all, span) => ({ begin: Math.min(all.begin, span.begin), end: Math.max(all.end, span.end) }),
    { begin: Infinity, end: -Infinity },
  );
}

/** When each trip, flow or rider below `element` sends vehicles. A flow without an end has `Infinity`. */
export function departures(element: XmlElement, defaults: Span): Span[] {
  const { depart, begin, end } = element.attributes;
  const isRider = element.children.some(needsVehicle);
  if (isTrip(element) || (isRider && depart !== undefined)) {
    const time = depart === 'begin' ? defaults.begin : parseTime(depart);
    return time === undefined ? [] : [{ begin: time, end: time }];
  }
  const span = { begin: parseTime(begin) ?? defaults.begin, end: parseTime(end) ?? defaults.end };
  if (element.name === 'flow' || isRider) {
    const length = timeToEmpty(element.attributes);
    return [
      Number.isNaN(length) ? span : { ...span, end: Math.min(span.end, span.begin + length) },
    ];
  }
  return element.children.flatMap((child) => departures(child, span));
}

export function holds({ begin, end }: Span, time: number): boolean {
  return begin <= time && time <= end;
}
