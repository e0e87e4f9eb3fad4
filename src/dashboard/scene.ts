import { group } from 'd3-array';
import { clamp, sum } from 'es-toolkit';
import { at, mean } from '../base/collections.ts';
import { hasGreen, isProtected } from '../signals/control/lights.ts';
import type { Connection, Roads } from '../sumo/scenario/roads.ts';
import { HALTING_SPEED } from '../sumo/simulator/simulator.ts';
import type { Point, Scene } from './page.ts';

/** In metres. Rows say nothing of a vehicle's length. */
const CAR = 4.3;

/** The metres of road to show before the junction. With more, its lights get too small. */
const LEAST_APPROACH = 35;
const MOST_APPROACH = 65;

/** A link of a signal at a decision. Lanes are numbered as in the observation. */
export interface LinkState {
  readonly link: number;
  /** SUMO's letter. */
  readonly light: string | null;
  readonly lane: number;
  readonly halted: number;
  readonly vehicles: readonly { distance: number; speed: number; lane: number }[];
}

const distanceOf = ([x, y]: Point, [u, v]: Point): number => Math.hypot(u - x, v - y);

/** The point some metres along a line and some to its right. The last piece goes on past the end. */
function pointAlong(line: readonly Point[], metres: number, aside = 0): Point {
  const points = line.filter((p, index) => index === 0 || distanceOf(at(line, index - 1), p) > 0);
  let left = metres;
  for (let index = 1; index < points.length; index++) {
    const from = at(points, index - 1);
    const to = at(points, index);
    const length = distanceOf(from, to);
    const dx = (to[0] - from[0]) / length;
    const dy = (to[1] - from[1]) / length;
    if (left <= length || index === points.length - 1)
      return [from[0] + dx * left + dy * aside, from[1] + dy * left - dx * aside];
    left -= length;
  }
  return points[0] ?? [0, 0];
}

function shapeOfLane({ lanes }: Roads, id: string): readonly Point[] {
  return lanes.get(id)?.shape ?? [];
}

/** From the end of the lane that a connection leaves to the start of the one that it enters. */
function pathOf(roads: Roads, { from, to, via }: Connection): Point[] {
  const crossing = [from, to].find((lane) => roads.lanes.get(lane)?.use === 'crossing');
  if (crossing !== undefined) return [...shapeOfLane(roads, crossing)];
  const inner = new Set<string>();
  for (let lane = via; lane && !inner.has(lane); lane = roads.leaving.get(lane)?.[0]?.via)
    inner.add(lane);
  return [
    ...shapeOfLane(roads, from).slice(-1),
    ...[...inner].flatMap((lane) => shapeOfLane(roads, lane)),
    ...shapeOfLane(roads, to).slice(0, 1),
  ];
}

function lengthOf(line: readonly Point[]): number {
  return sum(line.slice(1).map((point, index) => distanceOf(at(line, index), point)));
}

/**
 * From a lane's stop line backwards. Rows do not say by which road a vehicle comes, so this is the
 * straightest way that is `metres` long, or else the longest.
 */
function approachTo(roads: Roads, lane: string, metres = 0): Point[] {
  const passed = new Set<string>();
  const follow = (id: string, before: readonly Point[]): Point[] => {
    const line = [...before, ...shapeOfLane(roads, id).toReversed()];
    passed.add(id);
    const feeders = (roads.entering.get(id) ?? [])
      .filter(({ from }) => roads.lanes.get(from)?.use === undefined)
      .toSorted((a, b) => Number(b.isStraight) - Number(a.isStraight));
    let longest = line;
    for (const { from } of feeders) {
      if (lengthOf(longest) >= metres) break;
      const further = passed.has(from) ? line : follow(from, line);
      if (lengthOf(further) > lengthOf(longest)) longest = further;
    }
    return longest;
  };
  return follow(lane, []);
}

function lightOf(state: LinkState): Scene['links'][number]['light'] {
  const light = state.light ?? 'r';
  if (isProtected(light, 0)) return 'green';
  return hasGreen(light, 0) ? 'yielding' : 'red';
}

/** The picture of a decision, or nothing if the network has no such signal. */
export function sceneOf(
  roads: Roads,
  signal: string,
  states: readonly LinkState[],
): Scene | undefined {
  const links = (roads.bySignal.get(signal) ?? []).flatMap((connection) => {
    const state = states.find(({ link }) => link === connection.link);
    return state ? [{ connection, state, path: pathOf(roads, connection) }] : [];
  });
  const corners = links.flatMap(({ path }) => path);
  if (corners.length === 0) return undefined;
  const x = mean(corners.map(([u]) => u));
  const y = mean(corners.map(([, v]) => v));
  const moved = ([u, v]: Point): Point => [
    Math.round(10 * (u - x)) / 10,
    Math.round(10 * (v - y)) / 10,
  ];
  const extentOf = ([u, v]: Point): number => Math.max(Math.abs(u - x), Math.abs(v - y));

  const ofVehicles = links.filter(({ connection }) => !roads.lanes.get(connection.from)?.use);
  const byLane = group(ofVehicles, ({ connection }) => connection.from);
  // Several connections may share a link, whose vehicles must count once.
  const counted = [...group(ofVehicles, ({ state }) => state).values()].map((sharing) =>
    at(sharing, 0),
  );
  const seen = counted.flatMap((link) =>
    link.state.vehicles.map((vehicle) => ({ ...vehicle, link })),
  );
  const vehicles = [...group(seen, ({ lane }) => lane)].flatMap(([lane, inLane]) => {
    const { connection } = counted.find(({ state }) => state.lane === lane) ?? at(inLane, 0).link;
    const line = approachTo(roads, connection.from, Math.max(...inLane.map((v) => v.distance)));
    return inLane.map(({ distance, speed }) => ({
      front: pointAlong(line, distance),
      back: pointAlong(line, distance + CAR),
      isHalted: speed < HALTING_SPEED,
    }));
  });
  const halted = vehicles.filter(({ isHalted }) => isHalted).map(({ back }) => back);
  const inner = Math.max(...corners.map(extentOf));
  const queued = Math.max(0, ...halted.map(extentOf)) - inner;
  const reach = inner + clamp(queued + 10, LEAST_APPROACH, MOST_APPROACH);
  const isInView = (shape: readonly Point[]): boolean =>
    ([0, 1] as const).every((axis) => {
      const offsets = shape.map((point) => point[axis] - (axis === 0 ? x : y));
      return Math.min(...offsets) < 2 * reach && Math.max(...offsets) > -2 * reach;
    });

  const stopLines = [...byLane]
    .filter(([, laneLinks]) => laneLinks.every(({ state }) => lightOf(state) === 'red'))
    .map(([lane]) => {
      const line = approachTo(roads, lane);
      const width = roads.lanes.get(lane)?.width ?? 0;
      return [pointAlong(line, 0, -width / 2), pointAlong(line, 0, width / 2)].map(moved);
    });
  const byRoad = group(counted, ({ connection }) => roads.lanes.get(connection.from)?.edge);
  const queues = [...byRoad.values()].map((roadLinks) => {
    // Lane 0 is at the kerb.
    const kerb = at(roadLinks.map(({ connection }) => connection.from).sort(), 0);
    const position = moved(pointAlong(approachTo(roads, kerb), 0.16 * reach, -(2 + 0.08 * reach)));
    return { position, halted: sum(roadLinks.map(({ state }) => state.halted)) };
  });
  return {
    reach,
    stopLines,
    queues,
    lanes: [...roads.lanes.values()]
      .filter(({ use, shape }) => (use === undefined || use === 'crossing') && isInView(shape))
      .map(({ shape, width }) => ({ shape: shape.map(moved), width })),
    junctions: roads.junctions.filter(isInView).map((shape) => shape.map(moved)),
    links: links.map(({ path, state }) => ({ shape: path.map(moved), light: lightOf(state) })),
    vehicles: vehicles.map((vehicle) => ({
      ...vehicle,
      front: moved(vehicle.front),
      back: moved(vehicle.back),
    })),
  };
}
