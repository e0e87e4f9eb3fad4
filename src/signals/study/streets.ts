/** A network, numbered for following vehicles through it. */
import { group } from 'd3-array';
import { sumBy, uniq } from 'es-toolkit';
import type { StudyLane, StudyNetwork } from '../../../schemas/studies.ts';
import { at } from '../../base/collections.ts';
import { concernsSignals, layoutsIn, type SignalLayout } from '../../sumo/scenario/layout.ts';
import {
  type Connection,
  type Lane,
  type Point,
  ROAD_ELEMENTS,
  type Roads,
  roadsOf,
} from '../../sumo/scenario/roads.ts';
import type { Scenario } from '../../sumo/scenario/scenario.ts';
import { parseScenarioFile } from '../../sumo/scenario/scenario-file.ts';

/** Where a lane lies on the routes that use it. */
export interface LanePlace {
  /** Its place in `network.lanes`. */
  readonly index: number;
  /** The road that it is part of, or that it leads on from across a junction. */
  readonly road: number;
  /** The road that it leads to, if it is within a junction. */
  readonly next: number | undefined;
  /** Metres from the start of `road` to its own. */
  readonly start: number;
  /** Its limit, in metres a second. */
  readonly speed: number;
}

/** A road into a signal. */
export interface Approach {
  readonly signal: string;
  readonly road: number;
}

/** From an approach to one road beyond its stop line. */
export interface Movement {
  /** Its place in `Streets.approaches`. */
  readonly approach: number;
  readonly signal: string;
  /** Their places in the signal's states. */
  readonly links: readonly number[];
}

interface Turn {
  /** Metres across the junction. */
  readonly length: number;
  readonly movement: Movement | undefined;
}

export interface Streets {
  readonly network: StudyNetwork;
  readonly roads: Roads;
  /** By SUMO's ids, places in the network's lists. */
  readonly roadIndex: ReadonlyMap<string, number>;
  readonly laneIndex: ReadonlyMap<string, number>;
  /** Of the lanes that vehicles drive on, by id. */
  readonly lanePlaces: ReadonlyMap<string, LanePlace>;
  /** By road, in metres. */
  readonly lengths: readonly number[];
  /** By road, and then by the road that it leads to. */
  readonly turns: readonly ReadonlyMap<number, Turn>[];
  /** Every signal for road traffic, whoever controls it. */
  readonly signals: ReadonlyMap<string, SignalLayout>;
  readonly approaches: readonly Approach[];
}

export function inTenths(value: number): number {
  return Math.round(10 * value) / 10;
}

const polylineOf = (points: readonly Point[]): number[] => points.flat().map(inTenths);

function useOf({ use, isSidewalk }: Lane): StudyLane['use'] {
  if (use === 'internal') return 'turn';
  if (use === 'crossing') return 'crossing';
  return isSidewalk ? 'sidewalk' : 'road';
}

const isRoad = ({ edge }: Lane): boolean => !edge.startsWith(':');

/** The lanes along which a connection crosses its junction. A turn that waits inside has two. */
function lanesAcross({ leaving }: Roads, { via }: Connection): string[] {
  const lanes: string[] = [];
  for (let lane = via; lane && !lanes.includes(lane); lane = leaving.get(lane)?.[0]?.via)
    lanes.push(lane);
  return lanes;
}

function numbered(roads: Roads): Pick<Streets, 'network' | 'roadIndex' | 'laneIndex' | 'lengths'> {
  const drawn = [...roads.lanes].filter(([, { use }]) => use !== 'walkingarea');
  const edges = [...group([...roads.lanes.values()].filter(isRoad), ({ edge }) => edge)];
  const roadIndex = new Map(edges.map(([id], index) => [id, index]));
  return {
    roadIndex,
    laneIndex: new Map(drawn.map(([id], index) => [id, index])),
    lengths: edges.map(([, lanes]) => at(lanes, 0).length),
    network: {
      roads: edges.map(([id, lanes]) => ({ id, name: at(lanes, 0).street || null })),
      lanes: drawn.map(([, lane]) => ({
        road: roadIndex.get(lane.edge) ?? null,
        use: useOf(lane),
        shape: polylineOf(lane.shape),
        length: lane.length,
        width: lane.width,
      })),
      junctions: roads.junctions.map(polylineOf),
    },
  };
}

/** A connection between two roads. */
interface Joint extends Connection {
  readonly road: number;
  readonly next: number;
}

function jointsOf(roads: Roads, roadIndex: Streets['roadIndex']): Joint[] {
  const roadOf = (id: string): number | undefined => {
    const lane = roads.lanes.get(id);
    return lane && !lane.isSidewalk ? roadIndex.get(lane.edge) : undefined;
  };
  return [...roads.leaving.values()].flat().flatMap((connection) => {
    const road = roadOf(connection.from);
    const next = roadOf(connection.to);
    return road === undefined || next === undefined ? [] : [{ ...connection, road, next }];
  });
}

function lanePlacesOf(
  roads: Roads,
  joints: readonly Joint[],
  { roadIndex, laneIndex, lengths }: Pick<Streets, 'roadIndex' | 'laneIndex' | 'lengths'>,
): Map<string, LanePlace> {
  const places = new Map<string, LanePlace>();
  const add = (id: string, place: Pick<LanePlace, 'road' | 'next' | 'start'>): void => {
    const index = laneIndex.get(id);
    const speed = roads.lanes.get(id)?.speed;
    if (index !== undefined && speed !== undefined) places.set(id, { ...place, index, speed });
  };
  for (const [id, { edge }] of roads.lanes) {
    const road = roadIndex.get(edge);
    if (road !== undefined) add(id, { road, next: undefined, start: 0 });
  }
  for (const joint of joints) {
    let start = at(lengths, joint.road);
    for (const id of lanesAcross(roads, joint)) {
      add(id, { road: joint.road, next: joint.next, start });
      start += roads.lanes.get(id)?.length ?? 0;
    }
  }
  return places;
}

export function streetsOf({ files }: Scenario): Streets {
  const elements = files
    .filter(({ option }) => option === 'net-file')
    .flatMap((file) => parseScenarioFile(file, ROAD_ELEMENTS).children);
  const roads = roadsOf(elements);
  const numbers = numbered(roads);
  const joints = jointsOf(roads, numbers.roadIndex);

  const layoutOf = layoutsIn(elements.filter(concernsSignals));
  const signals = new Map(
    uniq(joints.flatMap(({ signal }) => signal ?? []))
      .map((id) => [id, layoutOf(id)] as const)
      .filter(([, { junctionType }]) => !junctionType?.startsWith('rail_')),
  );

  const approaches: Approach[] = [];
  const movementOf = (same: readonly Joint[]): Movement | undefined => {
    const signalled = same.filter(({ signal = '', link }) => signals.has(signal) && link >= 0);
    const { signal, road } = signalled[0] ?? {};
    if (signal === undefined || road === undefined) return undefined;
    const last = approaches.at(-1);
    if (last?.road !== road || last.signal !== signal) approaches.push({ signal, road });
    return { approach: approaches.length - 1, signal, links: signalled.map(({ link }) => link) };
  };
  const turns = numbers.lengths.map(() => new Map<number, Turn>());
  for (const [road, leaving] of group(joints, (joint) => joint.road))
    for (const [next, same] of group(leaving, (joint) => joint.next)) {
      const across = lanesAcross(roads, at(same, 0));
      const length = sumBy(across, (id) => roads.lanes.get(id)?.length ?? 0);
      at(turns, road).set(next, { length, movement: movementOf(same) });
    }

  const lanePlaces = lanePlacesOf(roads, joints, numbers);
  return { ...numbers, roads, lanePlaces, turns, signals, approaches };
}

export interface StopLine {
  readonly movement: Movement;
  /** It is at the end of the course's `roads[place]`, and so many metres from the course's start. */
  readonly place: number;
  readonly metres: number;
}

/** A route, measured. */
export interface Course {
  readonly roads: readonly number[];
  /** Metres from the start of the first road to that of each. */
  readonly starts: readonly number[];
  readonly stopLines: readonly StopLine[];
}

export function courseOf({ lengths, turns }: Streets, roads: readonly number[]): Course {
  const starts: number[] = [];
  const stopLines: StopLine[] = [];
  let metres = 0;
  for (const [place, road] of roads.entries()) {
    starts.push(metres);
    metres += at(lengths, road);
    const turn = at(turns, road).get(roads[place + 1] ?? -1);
    if (turn?.movement) stopLines.push({ movement: turn.movement, place, metres });
    metres += turn?.length ?? 0;
  }
  return { roads, starts, stopLines };
}
