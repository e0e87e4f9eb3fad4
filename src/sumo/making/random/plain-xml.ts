import { clamp, range } from 'es-toolkit';
import { at } from '../../../base/collections.ts';
import { element, type XmlElement, xmlFile } from '../../scenario/xml.ts';
import { type ToolRun, type Tools, withFixedTimes } from '../tools.ts';
import type { Design } from './design.ts';
import type { Rng } from './rng.ts';
import { type Approach, lanesFor } from './lanes.ts';
import { crossedArms, phasesOf } from './program.ts';
import { LEFT, type Node, STRAIGHT, type Street, streetAfter, TURNS } from './streets.ts';
import type { Timing } from './timing.ts';

const NODE_TYPES = { signal: 'traffic_light', side: 'priority', fringe: 'dead_end' };

const pocketOf = ({ id }: Street): string => `${id}.pocket`;

/** A street's edges. It has a second from where its pockets begin. */
export function edgesOf(street: Street, { pocketLength }: Approach): string[] {
  return pocketLength > 0 ? [street.id, pocketOf(street)] : [street.id];
}

function lastEdgeOf(street: Street, { approachOf }: Design): string {
  return approachOf(street).pocketLength > 0 ? pocketOf(street) : street.id;
}

/** The edges into and out of a node that a crossing over one of its arms joins. */
export function kerbsOf(node: Node, arm: number, design: Design): [string, string] {
  return [
    lastEdgeOf(at(node.incoming, arm) as Street, design),
    (at(node.outgoing, arm) as Street).id,
  ];
}

function edgeElements(street: Street, { approachOf, hasPavements }: Design): XmlElement[] {
  const { id, from, to, road } = street;
  const { lanes, pocketLength } = approachOf(street);
  const edge = (name: string, start: string, end: string, count: number): XmlElement => {
    const numLanes = count + Number(hasPavements);
    // Right of way runs straight along a road, and never round a corner.
    const priority = road.weight < 0.1 ? 1 : street.arm % 2 === 0 ? 3 : 2;
    const attributes = {
      id: name,
      from: start,
      to: end,
      numLanes,
      speed: road.speed / 3.6,
      priority,
    };
    const pavement = element('lane', { index: 0, allow: 'pedestrian', width: 2 });
    return element(
      'edge',
      { ...attributes, disallow: 'pedestrian' },
      hasPavements ? [pavement] : [],
    );
  };
  if (pocketLength === 0) return [edge(id, from.id, to.id, lanes.length)];
  const pocket = pocketOf(street);
  return [edge(id, from.id, pocket, road.lanes), edge(pocket, pocket, to.id, lanes.length)];
}

function pocketNode(street: Street, { pocketLength }: Approach): XmlElement {
  const { from, to, length } = street;
  const back = pocketLength / length;
  return element('node', {
    id: pocketOf(street),
    x: to.x + (from.x - to.x) * back,
    y: to.y + (from.y - to.y) * back,
  });
}

/** Pairs of lanes by which a road's own lanes feed all of those at its stop line. */
function fanOut({ road }: Street, { lanes, addedRight }: Approach): [number, number][] {
  return range(lanes.length).map((lane) => [clamp(lane - addedRight, 0, road.lanes - 1), lane]);
}

/** Pairs of lanes for a turn. */
function lanePairs(
  street: Street,
  turn: number,
  next: Street,
  { approachOf }: Design,
): [number, number][] {
  const lanes = lanesFor(approachOf(street), turn);
  if (next.from.kind === 'side' && next.to.kind === 'signal') {
    // The approach is too short for a change of lanes.
    const pairs = fanOut(next, approachOf(next));
    return turn === STRAIGHT ? pairs : pairs.map(([, lane]) => [0, lane]);
  }
  const first = turn === LEFT ? next.road.lanes - lanes.length : 0;
  return lanes.map((lane, index) => [lane, first + index]);
}

/** A design as netconvert's input. */
function plainXml(design: Design, timings: readonly Timing[], rng: Rng): ToolRun['inputs'] {
  const { nodes, streets, signals, approachOf } = design;
  const kerb = Number(design.hasPavements);
  type Link = Record<string, string | number>;
  const join = (from: string, to: string, pairs: [number, number][]): Link[] =>
    pairs.map(([fromLane, toLane]) => ({
      from,
      to,
      fromLane: fromLane + kerb,
      toLane: toLane + kerb,
    }));
  const linksOf = (street: Street, turn: number): Link[] => {
    const next = streetAfter(street, turn);
    return next
      ? join(lastEdgeOf(street, design), next.id, lanePairs(street, turn, next, design))
      : [];
  };
  const pocketed = streets.filter((street) => approachOf(street).pocketLength > 0);
  const connections = [
    ...streets.flatMap((street) => TURNS.flatMap((turn) => linksOf(street, turn))),
    ...pocketed.flatMap((street) =>
      join(street.id, pocketOf(street), fanOut(street, approachOf(street))),
    ),
  ].map((link) => element('connection', link));
  const controls = signals.flatMap((signal, index) => {
    const { id } = signal.node;
    const links = signal.movements.flatMap(({ street, turn }, movement) =>
      linksOf(street, turn).map((link) => ({ link, movement })),
    );
    for (const [place, arm] of crossedArms(signal).entries()) {
      const edges = kerbsOf(signal.node, arm, design).join(' ');
      connections.push(element('crossing', { node: id, edges, linkIndex: links.length + place }));
    }
    const offset = rng.pick(0, Math.floor(rng.between(0, signal.cycle)));
    const phases = phasesOf(
      signal,
      at(timings, index),
      links.map(({ movement }) => movement),
    );
    return [
      element('tlLogic', { id, type: 'actuated', programID: '0', offset }, phases),
      ...links.map(({ link }, linkIndex) => element('connection', { ...link, tl: id, linkIndex })),
    ];
  });
  return {
    'node-files': xmlFile('nodes', [
      ...nodes.map(({ id, x, y, kind }) =>
        element('node', {
          id,
          x,
          y,
          type: NODE_TYPES[kind],
          radius: kind === 'signal' ? rng.between(6, 10) : undefined,
        }),
      ),
      ...pocketed.map((street) => pocketNode(street, approachOf(street))),
    ]),
    'edge-files': xmlFile(
      'edges',
      streets.flatMap((street) => edgeElements(street, design)),
    ),
    'connection-files': xmlFile('connections', connections),
    'tllogic-files': xmlFile('tlLogics', controls),
  };
}

export async function buildNetwork(
  tools: Tools,
  design: Design,
  timings: readonly Timing[],
  rng: Rng,
): Promise<string> {
  const inputs = plainXml(design, timings, rng);
  const network = await tools({ tool: 'netconvert', inputs, options: ['--no-turnarounds'] });
  return withFixedTimes(network);
}
