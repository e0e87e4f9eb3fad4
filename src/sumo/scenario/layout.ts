import { group } from 'd3-array';
import { mean } from '../../base/collections.ts';
import type { XmlElement } from './xml.ts';

export interface SignalLink {
  /** Its place in a state. Several links may share one. */
  readonly index: number;
  /** Lane ids. */
  readonly from: string;
  readonly to: string;
  /** The length in metres, if it is a pedestrian crossing. */
  readonly crossing?: number | undefined;
}

/** What a signal controls in the network. */
export interface SignalLayout {
  readonly links: readonly SignalLink[];
  /** The centre of its junctions, in the network's metres. */
  readonly position: { readonly x: number; readonly y: number };
  /** SUMO's type of its first junction, such as `rail_signal`. */
  readonly junctionType: string | undefined;
}

/** The few elements of a network that describe its signals. */
export function concernsSignals({ name, attributes }: XmlElement): boolean {
  if (name === 'junction') return /^(traffic_light|rail_)/.test(attributes.type ?? '');
  if (name === 'edge') return attributes.function === 'crossing';
  return name === 'tlLogic' || (name === 'connection' && attributes.tl !== undefined);
}

/** The lanes for vehicles that an element of a network names. Each is named by one element. */
export function lanesNamedBy({ name, attributes: { type, incLanes, via } }: XmlElement): number {
  if (name === 'connection') return via ? 1 : 0;
  return name === 'junction' && type !== 'internal' && incLanes ? incLanes.split(' ').length : 0;
}

/** Looks up layouts by signal id. */
export function layoutsIn(network: readonly XmlElement[]): (id: string) => SignalLayout {
  const crossings = new Map<string | undefined, number>();
  const junctionAfter = new Map<string, XmlElement['attributes']>();
  for (const { name, attributes, children } of network) {
    if (name === 'edge') crossings.set(attributes.id, Number(children[0]?.attributes.length));
    for (const lane of attributes.incLanes?.split(' ') ?? []) junctionAfter.set(lane, attributes);
  }
  const connections = group(
    network.filter(({ name }) => name === 'connection').map(({ attributes }) => attributes),
    ({ tl }) => tl,
  );
  return (id) => {
    const links = (connections.get(id) ?? [])
      .map(({ linkIndex, from = '', fromLane = '', to = '', toLane = '' }) => ({
        index: Number(linkIndex),
        from: `${from}_${fromLane}`,
        to: `${to}_${toLane}`,
        crossing: crossings.get(to) ?? crossings.get(from),
      }))
      .sort((a, b) => a.index - b.index);
    const junctions = [...new Set(links.map(({ from }) => junctionAfter.get(from)))].filter(
      (j) => j !== undefined,
    );
    const centre = (axis: string): number => mean(junctions.map((j) => Number(j[axis])));
    return {
      // The trains at a level crossing have the index -1.
      links: links.filter(({ index }) => index >= 0),
      position: { x: centre('x'), y: centre('y') },
      junctionType: junctions[0]?.type,
    };
  };
}
