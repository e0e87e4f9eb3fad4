import { sum } from 'es-toolkit';
import { at } from '../../../base/collections.ts';
import { parseXml, type XmlElement } from '../../scenario/xml.ts';
import { SATURATION_FLOW } from '../traffic.ts';

export interface Edge {
  readonly id: string;
  readonly from: string;
  readonly to: string;
  /** OpenStreetMap's class, such as `primary`, and the ways that it was made from. */
  readonly highway: string;
  readonly ways: readonly string[];
  readonly lanes: number;
  readonly length: number;
  /** At the speed limit. */
  readonly seconds: number;
  /** From its start to its end, in degrees clockwise from north. */
  readonly heading: number;
  readonly previous: Set<Edge>;
  /** With the `dir` of the connection to each, such as `l` for left. */
  readonly next: Map<Edge, string>;
}

/** A lane at the end of an edge. */
export interface StopLine {
  readonly isSignalled: boolean;
  /** By turn, the share of the lane's capacity that one vehicle an hour takes. */
  readonly costs: Map<string, number>;
}

export interface RoadNetwork {
  readonly edges: ReadonlyMap<string, Edge>;
  readonly stopLines: readonly StopLine[];
  readonly signals: number;
}

/** Of the saturation flow, for traffic that must give way. */
const GIVING_WAY = 0.25;

/** An edge's id names the passing of that edge, and this the turn from one into the next. */
export const turnKey = (from: string, to: string): string => `${from} ${to}`;

/** Every edge and turn along a route. */
export function keysOf(route: readonly string[]): string[] {
  return route.flatMap((id, index) =>
    index === 0 ? [id] : [turnKey(at(route, index - 1), id), id],
  );
}

function takesCars({ name, attributes: { allow, disallow = '' } }: XmlElement): boolean {
  return (
    name === 'lane' &&
    (allow === undefined ? !disallow.includes('passenger') : allow.includes('passenger'))
  );
}

function edgeOf({ attributes, children }: XmlElement): Edge {
  const { id = '', from = '', to = '', type = '' } = attributes;
  const lanes = children.filter(takesCars);
  const { length, speed, shape = '' } = at(lanes, 0).attributes;
  const points = shape.split(' ').map((point) => point.split(',').map(Number));
  const span = (axis: number): number =>
    at(at(points, points.length - 1), axis) - at(at(points, 0), axis);
  const origins = at(lanes, 0).children.find(({ attributes }) => attributes.key === 'origId');
  return {
    id,
    from,
    to,
    lanes: lanes.length,
    previous: new Set(),
    next: new Map(),
    highway: /highway\.([a-z]+)/.exec(type)?.[1] ?? '',
    ways: (origins?.attributes.value ?? id).split(' ').map((way) => /\d+/.exec(way)?.[0] ?? ''),
    length: Number(length),
    seconds: Number(length) / Number(speed),
    heading: (Math.atan2(span(0), span(1)) * 180) / Math.PI,
  };
}

/** The share of the saturation flow that a connection can pass. */
function opennessOf(
  { attributes: { state, linkIndex } }: XmlElement,
  program?: XmlElement,
): number {
  if (program === undefined) return state === 'M' ? 1 : GIVING_WAY;
  const phases = program.children
    .filter(({ name }) => name === 'phase')
    .map(({ attributes }) => attributes);
  const open = phases.map(({ duration, state }) => {
    const light = state?.[Number(linkIndex)];
    return Number(duration) * (light === 'G' ? 1 : light === 'g' ? GIVING_WAY : 0);
  });
  return Math.max(0.01, sum(open) / sum(phases.map(({ duration }) => Number(duration))));
}

export function parseNetwork(xml: string): RoadNetwork {
  const { children } = parseXml(Buffer.from(xml), ['edge', 'connection', 'tlLogic']);
  const named = (wanted: string): XmlElement[] => children.filter(({ name }) => name === wanted);
  const roads = named('edge').filter(
    (edge) => !edge.attributes.function && edge.children.some(takesCars),
  );
  const edges = new Map(roads.map(edgeOf).map((edge) => [edge.id, edge]));
  const programs = new Map(named('tlLogic').map((program) => [program.attributes.id, program]));
  const links = named('connection').flatMap((link) => {
    const from = edges.get(link.attributes.from ?? '');
    const to = edges.get(link.attributes.to ?? '');
    return from && to ? [{ link, from, to, turn: turnKey(from.id, to.id) }] : [];
  });
  const widths = new Map<string, number>();
  for (const { turn } of links) widths.set(turn, (widths.get(turn) ?? 0) + 1);
  const stopLines = new Map<string, StopLine>();
  for (const { link, from, to, turn } of links) {
    from.next.set(to, link.attributes.dir ?? '');
    to.previous.add(from);
    const program = programs.get(link.attributes.tl);
    const lane = `${from.id} ${link.attributes.fromLane ?? ''}`;
    const line = stopLines.get(lane) ?? {
      isSignalled: program !== undefined,
      costs: new Map<string, number>(),
    };
    const cost = 1 / (SATURATION_FLOW * opennessOf(link, program) * (widths.get(turn) ?? 1));
    stopLines.set(lane, line);
    line.costs.set(turn, (line.costs.get(turn) ?? 0) + cost);
  }
  return { edges, stopLines: [...stopLines.values()], signals: programs.size };
}
