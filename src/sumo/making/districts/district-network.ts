import { difference, sortBy } from 'es-toolkit';
import { element, withAttributes, type XmlElement } from '../../scenario/xml.ts';
import { type CityNetwork, lanesOf, type Road } from './city-network.ts';

/** SUMO reads a network in this order. */
const ORDER = ['location', 'type', 'edge', 'tlLogic', 'junction', 'connection', 'roundabout'];

/** The roads that meet any of the junctions. */
export function roadsAround(network: CityNetwork, junctions: ReadonlySet<string>): Set<Road> {
  return new Set([...junctions].flatMap((junction) => network.roadsAt.get(junction) ?? []));
}

/** A junction at the district's rim, where roads only end and begin. */
function deadEnd(network: CityNetwork, id: string, roads: ReadonlySet<Road>): XmlElement {
  const original = network.partsOf.get(id)?.find(({ attributes }) => attributes.id === id);
  const { x, y } = original?.attributes ?? {};
  const incLanes = (network.roadsAt.get(id) ?? [])
    .filter((road) => road.to === id && roads.has(road))
    .flatMap((road) => lanesOf(road.element).map(({ attributes }) => attributes.id))
    .join(' ');
  return element('junction', { id, type: 'dead_end', x, y, incLanes, intLanes: '' });
}

function roundaboutPart(roundabout: XmlElement, roads: ReadonlySet<Road>): XmlElement[] {
  const all = roundabout.attributes.edges?.split(' ') ?? [];
  const kept = [...roads].filter(({ id }) => all.includes(id));
  const edges = kept.map(({ id }) => id).join(' ');
  const nodes = kept.map(({ to }) => to).join(' ');
  return kept.length > 0 ? [withAttributes(roundabout, { edges, nodes })] : [];
}

/**
 * The network around some junctions, with `additions`. The junctions are copied and not built again,
 * so their shapes, right of way and link indices are exactly the city's.
 */
export function districtNetwork(
  network: CityNetwork,
  junctions: ReadonlySet<string>,
  additions: readonly XmlElement[],
): XmlElement {
  const roads = roadsAround(network, junctions);
  const ends = new Set([...roads].flatMap(({ from, to }) => [from, to]));
  const children = [
    ...network.root.children.flatMap((child) =>
      child.name === 'roundabout' ? roundaboutPart(child, roads) : [child],
    ),
    ...[...junctions].flatMap((junction) => network.partsOf.get(junction) ?? []),
    ...[...roads].map((road) => road.element),
    ...difference([...ends], [...junctions]).map((id) => deadEnd(network, id, roads)),
    ...additions,
  ];
  const ranks = [
    ({ name }: XmlElement): number => ORDER.indexOf(name),
    // Internal junctions come after the others, and so do the connections of internal edges.
    ({ attributes: { type, from } }: XmlElement): number =>
      Number(type === 'internal' || from?.startsWith(':') === true),
  ];
  return { ...network.root, children: sortBy(children, ranks) };
}
