/** New traffic from one file's trips and flows. `variation.ts` applies it to a whole scenario. */
import { range } from 'es-toolkit';
import { between, type Random, seededRandom } from '../../base/random.ts';
import { holds, isDefinition, isTrip, type Span, startOf } from './demand.ts';
import { parseTime, withAttributes, type XmlElement } from './xml.ts';

/**
 * Real vehicles come in platoons, from signals beyond the network, and a controller has to learn
 * that. So the trips of one road move together, by up to `ROAD_SHIFT` seconds against the other roads,
 * and each by only `JITTER` more.
 */
const ROAD_SHIFT = 150;
const JITTER = 2;

/** This share of the trips is left out, and as many others are doubled. */
const TURNOVER = 0.05;

/** An evenly spaced flow runs at up to this share above or below its rate. */
const RATE_SPREAD = 0.15;

/** Public transport keeps its timetable, and others may refer to its vehicles by id. */
function isScheduled({ attributes, children }: XmlElement): boolean {
  return attributes.line !== undefined || children.some(({ name }) => name === 'stop');
}

function isTaxi({ children }: XmlElement): boolean {
  return children.some(({ attributes }) => attributes.key === 'has.taxi.device');
}

/** The ids of the vehicle types below `element` that are taxis. */
export function taxiTypesIn(element: XmlElement): string[] {
  if (element.name !== 'vType') return element.children.flatMap(taxiTypesIn);
  return isTaxi(element) ? [element.attributes.id ?? ''] : [];
}

/** The edge that a trip starts on, or else whatever says most about where that is. */
function originOf(
  { attributes, children }: XmlElement,
  routes: ReadonlyMap<unknown, string>,
): string {
  const { from, fromTaz, fromJunction, route = '' } = attributes;
  const edges =
    children.find(({ name }) => name === 'route')?.attributes.edges ?? routes.get(route);
  return from ?? edges?.trim().split(/\s/, 1)[0] ?? fromJunction ?? fromTaz ?? route;
}

function resampleTrip(
  trip: XmlElement,
  shift: number,
  spans: readonly Span[],
  random: Random,
): XmlElement[] {
  const depart = startOf(trip) ?? NaN;
  const span = spans.find((one) => holds(one, depart));
  if (!span) return [trip];
  const length = span.end - span.begin;
  const drawn = random();
  return range(Number(drawn >= TURNOVER) + Number(drawn >= 1 - TURNOVER)).map((copy) => {
    const moved = depart - span.begin + shift + (2 * random() - 1) * JITTER;
    const offset = length === 0 ? 0 : ((moved % length) + length) % length;
    return withAttributes(trip, {
      id: copy === 0 ? trip.attributes.id : `${trip.attributes.id ?? ''}~${copy}`,
      depart: (span.begin + offset).toFixed(2),
    });
  });
}

/** Random flows already differ with SUMO's seed. Evenly spaced ones get another rate. */
function rescaleFlow(flow: XmlElement, random: Random): XmlElement {
  const factor = 1 + (2 * random() - 1) * RATE_SPREAD;
  const period = parseTime(flow.attributes.period);
  if (period !== undefined) return withAttributes(flow, { period: (period / factor).toFixed(3) });
  const name = ['vehsPerHour', 'perHour', 'probability', 'number'].find(
    (attribute) => flow.attributes[attribute] !== undefined,
  );
  if (name === undefined || name === 'probability') return flow;
  const scaled = Number(flow.attributes[name]) * factor;
  return withAttributes(flow, { [name]: scaled.toFixed(name === 'number' ? 0 : 3) });
}

/** How a scenario's demand is varied. All of its files share one. */
export interface Variation {
  readonly seed: number;
  /** A trip is rotated within the one that holds it. Any other stays as it is. */
  readonly spans: readonly Span[];
  /** The seconds by which they are rotated. */
  readonly shift: number;
  readonly taxiTypes?: readonly string[];
  /** The ids of further vehicles that stay as they are. */
  readonly pinned?: ReadonlySet<string | undefined>;
}

export function staysAsWritten(
  element: XmlElement,
  { taxiTypes, pinned }: Pick<Variation, 'taxiTypes' | 'pinned'>,
): boolean {
  const { id, type = '' } = element.attributes;
  return [
    isScheduled(element),
    isTaxi(element),
    taxiTypes?.includes(type),
    pinned?.has(id),
  ].includes(true);
}

/** For each trip of a file, the seconds by which its road moves against the others. */
export function roadShiftsIn(routes: XmlElement, seed: number): (trip: XmlElement) => number {
  const named = routes.children.filter(({ name }) => name === 'route').map((r) => r.attributes);
  const edgesOf = new Map(named.map(({ id, edges = '' }) => [id, edges]));
  return (trip) =>
    between(-ROAD_SHIFT, ROAD_SHIFT, seededRandom('road shift', seed, originOf(trip, edgesOf)));
}

/**
 * The elements of some route files, as those of one. SUMO drops what is out of order, and needs types
 * and routes before their first use.
 */
export function sortedByStart(files: readonly (readonly XmlElement[])[]): XmlElement[] {
  const timed = files.flatMap((elements) => {
    let latest = -1;
    return elements.map((element) => {
      const { depart } = element.attributes;
      const time = startOf(element);
      latest = time ?? latest;
      const awaitsRider = isTrip(element) && /triggered$/i.test(depart ?? '');
      const untimed = depart === undefined || awaitsRider ? -1 : latest;
      return { element, time: isDefinition(element) ? -2 : (time ?? untimed) };
    });
  });
  return timed.sort((a, b) => a.time - b.time).map(({ element }) => element);
}

/**
 * New traffic with the statistics of the old. The trips are rotated in time, so that short episodes
 * cover all of them, then moved road by road, and resampled. A fleet of taxis stays.
 * An additional file `keepsOrder`: SUMO takes its vehicles in any, and the rest of it only in that.
 */
export function varyDemand(
  routes: XmlElement,
  variation: Variation,
  file: number,
  { keepsOrder = false } = {},
): XmlElement {
  const { seed, spans, shift } = variation;
  const random = seededRandom('demand', seed, file);
  const roadShiftOf = roadShiftsIn(routes, seed);
  const vary = (element: XmlElement): XmlElement[] => {
    if (staysAsWritten(element, variation)) return [element];
    if (isTrip(element)) return resampleTrip(element, shift + roadShiftOf(element), spans, random);
    if (element.name === 'flow') return [rescaleFlow(element, random)];
    if (element.name !== 'interval') return [element];
    return [{ ...element, children: element.children.flatMap(vary) }];
  };
  const varied = routes.children.flatMap(vary);
  return { ...routes, children: keepsOrder ? varied : sortedByStart([varied]) };
}

/** Routes without the plain trips that depart after `time`. */
export function withoutTripsAfter(routes: XmlElement, time: number): XmlElement {
  const isLate = (element: XmlElement): boolean =>
    isTrip(element) &&
    !isScheduled(element) &&
    (parseTime(element.attributes.depart) ?? time) > time;
  return { ...routes, children: routes.children.filter((child) => !isLate(child)) };
}
