/** A CityFlow road network as netconvert's input. */
import { at } from '../../../base/collections.ts';
import { element, type XmlElement, xmlFile } from '../../scenario/xml.ts';
import { type ToolRun, type Tools, withFixedTimes } from '../tools.ts';
import type { Point } from './format.ts';
import { joinsItsLanes, lengthOf, outlineOf } from './geometry.ts';
import { programOf } from './program.ts';
import { type MustYield, rightOfWayIn, sumoLane } from './right-of-way.ts';
import { type Intersection, isSignal, type LaneLink, type Road, type Roadnet } from './roadnet.ts';

/** CityFlow's limit in every turn, in metres a second. */
const TURN_SPEED = 8.33;

const OPTIONS = ['--no-turnarounds', '--offset.disable-normalization'];

function shapeOf(points: readonly Point[]): string {
  return points.map(({ x, y }) => `${x.toFixed(2)},${y.toFixed(2)}`).join(' ');
}

function nodeOf(intersection: Intersection, hasLight: boolean): XmlElement {
  const { id, point, links } = intersection;
  const type = hasLight ? 'traffic_light' : links.length > 0 ? 'priority' : 'dead_end';
  const outline = outlineOf(intersection);
  return element('node', { id, ...point, type, shape: outline && shapeOf(outline) });
}

function edgeOf(road: Road): XmlElement {
  const { id, from, to, lanes, points } = road;
  const attributes = {
    id,
    from: from.id,
    to: to.id,
    numLanes: lanes.length,
    speed: Math.max(...lanes.map(({ maxSpeed }) => maxSpeed)),
    length: lengthOf(road),
    shape: shapeOf(points),
  };
  const laneElements = lanes
    .toReversed()
    .map(({ width, maxSpeed }, index) => element('lane', { index, width, speed: maxSpeed }));
  return element('edge', attributes, laneElements);
}

function lanesOf({ from, fromLane, to, toLane }: LaneLink): Record<string, string | number> {
  return {
    from: from.id,
    to: to.id,
    fromLane: sumoLane(from, fromLane),
    toLane: sumoLane(to, toLane),
  };
}

function connectionsOf(intersection: Intersection): XmlElement[] {
  const hasOutline = outlineOf(intersection) !== undefined;
  return intersection.links.map((link) => {
    const { maxSpeed } = at(link.from.lanes, link.fromLane);
    return element('connection', {
      ...lanesOf(link),
      speed: link.turn === 'go_straight' ? maxSpeed : Math.min(maxSpeed, TURN_SPEED),
      shape: hasOutline && joinsItsLanes(link) ? shapeOf(link.points) : undefined,
    });
  });
}

function lightOf(signal: Intersection, mustYield: MustYield): XmlElement[] {
  const { id, links } = signal;
  const { phases, offset } = programOf(signal, mustYield);
  const children = phases.map((phase) => element('phase', phase));
  return [
    element('tlLogic', { id, type: 'actuated', programID: '0', offset }, children),
    ...links.map((link, linkIndex) =>
      element('connection', { ...lanesOf(link), tl: id, linkIndex }),
    ),
  ];
}

function plainXml(roadnet: Roadnet, hasLights: boolean): ToolRun['inputs'] {
  const intersections = [...roadnet.intersections.values()];
  const roads = [...roadnet.roads.values()];
  // netconvert guesses the turns of a road unless it is told that there are none.
  const deadEnds = roads
    .filter(({ next }) => next.size === 0)
    .map(({ id }) => element('connection', { from: id }));
  const nodes = intersections.map((one) => nodeOf(one, hasLights && isSignal(one)));
  const connections = [...intersections.flatMap(connectionsOf), ...deadEnds];
  return {
    'node-files': xmlFile('nodes', nodes),
    'edge-files': xmlFile('edges', roads.map(edgeOf)),
    'connection-files': xmlFile('connections', connections),
  };
}

/** Builds the network twice: without lights, to learn which links conflict, and then with them. */
export async function buildNetwork(
  tools: Tools,
  roadnet: Roadnet,
  run: Pick<ToolRun, 'refusal' | 'watch'>,
): Promise<string> {
  const build = (inputs: ToolRun['inputs']): Promise<string> =>
    tools({ ...run, tool: 'netconvert', inputs, options: OPTIONS });
  const mustYield = rightOfWayIn(await build(plainXml(roadnet, false)));
  const signals = [...roadnet.intersections.values()].filter(isSignal);
  const lights = signals.flatMap((signal) => lightOf(signal, mustYield));
  const inputs = { ...plainXml(roadnet, true), 'tllogic-files': xmlFile('tlLogics', lights) };
  return withFixedTimes(await build(inputs));
}
