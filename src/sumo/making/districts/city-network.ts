import { group } from 'd3-array';
import { uniq } from 'es-toolkit';
import { at } from '../../../base/collections.ts';
import { edgeOfLane } from '../../scenario/roads.ts';
import { parseScenarioFile, type ScenarioFile } from '../../scenario/scenario-file.ts';
import type { XmlElement } from '../../scenario/xml.ts';

/** An edge between two junctions. */
export interface Road {
  readonly id: string;
  readonly from: string;
  readonly to: string;
  /** In metres, and metres a second. */
  readonly length: number;
  readonly speed: number;
  /** Those that are no sidewalk. */
  readonly lanes: number;
  readonly element: XmlElement;
}

/** A network, indexed so that cutting a district costs no more in a large city than in a small one. */
export interface CityNetwork {
  /** The root, with those of its children that belong to no junction. */
  readonly root: XmlElement;
  readonly roads: ReadonlyMap<string, Road>;
  /** By junction: the roads that meet there. */
  readonly roadsAt: ReadonlyMap<string, readonly Road[]>;
  /** By junction: its own element, and its internal edges, internal junctions and connections. */
  readonly partsOf: ReadonlyMap<string, readonly XmlElement[]>;
  /** By junction: the id of the signal that controls it. */
  readonly signalAt: ReadonlyMap<string, string>;
}

/** A standing car and the gap before it, in metres. */
export const VEHICLE_SPACE = 7.5;

export function lanesOf({ children }: XmlElement): XmlElement[] {
  return children.filter(({ name }) => name === 'lane');
}

function roadOf(element: XmlElement): Road {
  const { id = '', from = '', to = '' } = element.attributes;
  const lanes = lanesOf(element).map(({ attributes }) => attributes);
  return {
    id,
    from,
    to,
    length: Number(lanes[0]?.length),
    speed: Math.max(...lanes.map(({ speed }) => Number(speed))),
    lanes: Math.max(1, lanes.filter(({ allow }) => allow !== 'pedestrian').length),
    element,
  };
}

/** SUMO names an internal edge `:JUNCTION_N`, and its lanes and their waiting places `:JUNCTION_N_M`. */
function junctionOfInternal(edge: string): string {
  return edge.slice(1, edge.lastIndexOf('_'));
}

export function readCityNetwork(file: ScenarioFile): CityNetwork {
  const root = parseScenarioFile(file);
  const roads = new Map(
    root.children
      .filter(({ name, attributes }) => name === 'edge' && !attributes.id?.startsWith(':'))
      .map(roadOf)
      .map((road) => [road.id, road]),
  );
  const junctionOf = ({ name, attributes }: XmlElement): string | undefined => {
    const { id = '', from = '', type } = attributes;
    if (name === 'connection') return roads.get(from)?.to ?? junctionOfInternal(from);
    if (name === 'junction') return type === 'internal' ? junctionOfInternal(edgeOfLane(id)) : id;
    return name === 'edge' && !roads.has(id) ? junctionOfInternal(id) : undefined;
  };

  const partsOf = group(
    root.children.filter((child) => junctionOf(child) !== undefined),
    (child) => junctionOf(child) ?? '',
  );
  const signalAt = new Map<string, string>();
  for (const [junction, parts] of partsOf) {
    const signal = parts.find(({ attributes }) => attributes.tl !== undefined)?.attributes.tl;
    if (signal !== undefined) signalAt.set(junction, signal);
  }
  const roadsAt = new Map<string, Road[]>();
  for (const road of roads.values())
    for (const junction of [road.from, road.to])
      roadsAt.set(junction, [...(roadsAt.get(junction) ?? []), road]);

  const general = root.children.filter(({ name }) => /^(location|type|roundabout)$/.test(name));
  return { root: { ...root, children: general }, roads, roadsAt, partsOf, signalAt };
}

function isOpenTo(vehicleClass: string, road: Road, index: string | undefined): boolean {
  const { allow = 'all', disallow = '' } = at(lanesOf(road.element), Number(index)).attributes;
  const names = (list: string): boolean =>
    list.split(' ').some((name) => name === 'all' || name === vehicleClass);
  return vehicleClass === 'ignoring' || (names(allow) && !names(disallow));
}

/**
 * The indices of the lanes of a way's first road from which it can be driven with the fewest changes
 * of lane. Drivers make for those early, so a queue may fill one lane of a wide road.
 */
export function lanesFor(
  { partsOf }: CityNetwork,
  way: readonly Road[],
  vehicleClass: string,
): number[] {
  let onward: number[] = [];
  for (let index = way.length - 2; index >= 0; index--) {
    const road = at(way, index);
    const next = at(way, index + 1);
    const links = (partsOf.get(road.to) ?? [])
      .map(({ attributes }) => attributes)
      .filter(({ from, to }) => from === road.id && to === next.id)
      .filter(({ fromLane }) => isOpenTo(vehicleClass, road, fromLane))
      .filter(({ toLane }) => isOpenTo(vehicleClass, next, toLane));
    const direct = links.filter(({ toLane }) => onward.includes(Number(toLane)));
    onward = uniq((direct.length > 0 ? direct : links).map(({ fromLane }) => Number(fromLane)));
  }
  return onward.sort((a, b) => a - b);
}
