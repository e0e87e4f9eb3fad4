/** A CityFlow road network, checked, with its references resolved and with ids that SUMO takes. */
import { isEqual, isPlainObject, uniqBy } from 'es-toolkit';
import {
  intersectionEntry,
  junctionFields,
  type LightPhaseEntry,
  type Point,
  roadEntry,
  type RoadLinkEntry,
  roadnetFile,
} from './format.ts';
import { Place, quoted } from './json-file.ts';
import { withoutWeaving } from './weaving.ts';

/** SUMO's limit for one junction. */
const MAX_LANE_LINKS = 255;

export interface Road {
  /** Its id in SUMO, and that in the file. */
  readonly id: string;
  readonly name: string;
  readonly from: Intersection;
  readonly to: Intersection;
  /** Along its left side, usually from the centre of one intersection to that of the other. */
  readonly points: readonly Point[];
  /** From the left. */
  readonly lanes: readonly { readonly width: number; readonly maxSpeed: number }[];
  /** The roads that a lane link leads to. */
  readonly next: Set<Road>;
}

export interface LaneLink {
  readonly turn: RoadLinkEntry['type'];
  readonly from: Road;
  readonly to: Road;
  /** From the left. */
  readonly fromLane: number;
  readonly toLane: number;
  readonly points: readonly Point[];
}

export interface Phase {
  readonly seconds: number;
  readonly open: ReadonlySet<LaneLink>;
}

export interface Intersection {
  readonly id: string;
  readonly name: string;
  readonly point: Point;
  /** Roads only begin and end at a virtual one. */
  readonly isVirtual: boolean;
  /** The metres that it takes from the end of each road. */
  width: number;
  readonly roads: Road[];
  links: readonly LaneLink[];
  /** How many more the file has, which are left out. */
  weavingLinks: number;
  phases: readonly Phase[];
}

/** By the ids in the file. */
export interface Roadnet {
  readonly intersections: ReadonlyMap<string, Intersection>;
  readonly roads: ReadonlyMap<string, Road>;
}

/** Whether its light ever stops anyone. CityFlow has no other way to write a junction without one. */
export function isSignal({ links, phases }: Intersection): boolean {
  return phases.some(({ open }) => open.size < links.length);
}

export function lookUp<T>(
  items: ReadonlyMap<string, T>,
  kind: string,
  id: string,
  place: Place,
): T {
  const item = items.get(id);
  if (item) return item;
  throw place.fault(`the road network has no ${kind} ${quoted(id)}. Correct the id.`);
}

/** Gives each id a different one without the characters that SUMO refuses. A good id stays. */
function sumoIds(ids: readonly unknown[]): (id: string) => string {
  const taken = new Set(ids);
  return (id) => {
    const cleaned = id
      .replace(/^:|[\s\p{C}|\\'";,<>&*!?]/gu, '_')
      // netconvert loses track of ids that are not ASCII, and older SUMOs cut routes at them.
      .replace(/[^!-~]/g, (unit) => `u${unit.charCodeAt(0).toString(16).padStart(4, '0')}`);
    if (cleaned === id) return id;
    let free = cleaned;
    for (let copy = 2; taken.has(free); copy++) free = `${cleaned}.${copy}`;
    taken.add(free);
    return free;
  };
}

function idOf(entry: unknown): unknown {
  return isPlainObject(entry) ? entry.id : undefined;
}

function placeOf(list: string, index: number, entry: unknown): Place {
  return new Place([list, index]).named(idOf(entry));
}

function checkIsNew(items: ReadonlyMap<string, unknown>, id: string, place: Place): void {
  if (items.has(id)) throw place.at('id').fault('this id is used twice. Rename one of the two.');
}

function readIntersections(entries: readonly unknown[]): Map<string, Intersection> {
  const sumoId = sumoIds(entries.map(idOf));
  const intersections = new Map<string, Intersection>();
  for (const [index, entry] of entries.entries()) {
    const place = placeOf('intersections', index, entry);
    const { id, point, virtual } = place.checked(entry, intersectionEntry);
    checkIsNew(intersections, id, place);
    intersections.set(id, {
      id: sumoId(id),
      name: id,
      point,
      isVirtual: virtual,
      width: 0,
      roads: [],
      links: [],
      weavingLinks: 0,
      phases: [],
    });
  }
  return intersections;
}

function readRoads(
  entries: readonly unknown[],
  intersections: Roadnet['intersections'],
): Map<string, Road> {
  const sumoId = sumoIds(entries.map(idOf));
  const roads = new Map<string, Road>();
  for (const [index, entry] of entries.entries()) {
    const place = placeOf('roads', index, entry);
    const fields = place.checked(entry, roadEntry);
    const { id, lanes } = fields;
    checkIsNew(roads, id, place);
    const end = (key: 'startIntersection' | 'endIntersection'): Intersection =>
      lookUp(intersections, 'intersection', fields[key], place.at(key));
    const from = end('startIntersection');
    const to = end('endIntersection');
    if (from === to)
      throw place.fault('SUMO has no road that ends where it starts. Split it in two.');
    const points = fields.points.filter((point, turn) => !isEqual(point, fields.points[turn - 1]));
    if (points.length < 2)
      throw place.at('points').fault('these are all one point. Give the road a length.');
    const road: Road = { id: sumoId(id), name: id, from, to, points, lanes, next: new Set() };
    roads.set(id, road);
    from.roads.push(road);
    to.roads.push(road);
  }
  return roads;
}

function laneLinksOf(
  entry: RoadLinkEntry,
  intersection: Intersection,
  roads: Roadnet['roads'],
  place: Place,
): LaneLink[] {
  const from = lookUp(roads, 'road', entry.startRoad, place.at('startRoad'));
  const to = lookUp(roads, 'road', entry.endRoad, place.at('endRoad'));
  if (from.to !== intersection)
    throw place.at('startRoad').fault(`${quoted(from.name)} does not end here. Correct the id.`);
  if (to.from !== intersection)
    throw place.at('endRoad').fault(`${quoted(to.name)} does not start here. Correct the id.`);
  return entry.laneLinks.map((link, index) => {
    const laneOf = ({ name, lanes }: Road, key: 'startLaneIndex' | 'endLaneIndex'): number => {
      if (link[key] < lanes.length) return link[key];
      const message = `${quoted(name)} has no lane ${link[key]}. Give one from 0 to ${lanes.length - 1}.`;
      throw place.at('laneLinks', index, key).fault(message);
    };
    const fromLane = laneOf(from, 'startLaneIndex');
    const toLane = laneOf(to, 'endLaneIndex');
    return { turn: entry.type, from, to, fromLane, toLane, points: link.points };
  });
}

/** Tells lane links apart within their intersection. */
function lanesJoinedBy({ from, fromLane, to, toLane }: LaneLink): string {
  return [from.id, fromLane, to.id, toLane].join(' ');
}

/** The phases that CityFlow shows. It passes over those of no time. */
function phasesOf(
  entries: readonly LightPhaseEntry[],
  byRoadLink: readonly (readonly LaneLink[])[],
  links: readonly LaneLink[],
  place: Place,
): Phase[] {
  const phases = entries.map(({ time, availableRoadLinks }, phase): Phase => {
    const available = availableRoadLinks.flatMap((roadLink, index) => {
      const laneLinks = byRoadLink[roadLink];
      if (laneLinks) return laneLinks;
      const message = `there is no road link ${roadLink}. The intersection has ${byRoadLink.length}, numbered from 0.`;
      throw place.at(phase, 'availableRoadLinks', index).fault(message);
    });
    const joined = new Set(available.map(lanesJoinedBy));
    const open = new Set(links.filter((link) => joined.has(lanesJoinedBy(link))));
    return { seconds: time, open };
  });
  const shown = phases.filter(({ seconds }) => seconds > 0);
  if (shown.length === 0 && links.length > 0)
    throw place.fault('no phase has a time above 0. Add one that lists the open road links.');
  return shown;
}

function connect(
  intersection: Intersection,
  entry: unknown,
  roads: Roadnet['roads'],
  place: Place,
): void {
  const { width, roadLinks, trafficLight } = place.checked(entry, junctionFields);
  const byRoadLink = roadLinks.map((roadLink, index) =>
    laneLinksOf(roadLink, intersection, roads, place.at('roadLinks', index)),
  );
  // CityFlow's converter from SUMO writes many lane links twice.
  const written = uniqBy(byRoadLink.flat(), lanesJoinedBy);
  const links = withoutWeaving(written);
  if (links.length > MAX_LANE_LINKS) {
    const message = `these have ${links.length} lane links, and SUMO takes ${MAX_LANE_LINKS}. Leave some out.`;
    throw place.at('roadLinks').fault(message);
  }
  const lightPlace = place.at('trafficLight', 'lightphases');
  intersection.width = width;
  intersection.links = links;
  intersection.weavingLinks = written.length - links.length;
  intersection.phases = phasesOf(trafficLight.lightphases, byRoadLink, links, lightPlace);
  for (const { from, to } of links) from.next.add(to);
}

export function readRoadnet(json: unknown): Roadnet {
  const root = new Place();
  if (Array.isArray(json))
    throw root.fault('this is a list, like a flow file. Name the road network first.');
  const file = root.checked(json, roadnetFile);
  const intersections = readIntersections(file.intersections);
  const roads = readRoads(file.roads, intersections);
  for (const [index, intersection] of [...intersections.values()].entries()) {
    const entry = file.intersections[index];
    if (!intersection.isVirtual)
      connect(intersection, entry, roads, placeOf('intersections', index, entry));
  }
  return { intersections, roads };
}
