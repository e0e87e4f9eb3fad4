/** Small road networks and flows in CityFlow's format. */
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { range } from 'es-toolkit';
import { parseXml } from '../src/sumo/scenario/xml.ts';
import { temporaryFolder } from './fixtures.ts';

const TURNS = { l: 'turn_left', s: 'go_straight', r: 'turn_right' } as const;

export const CAR = {
  length: 5,
  width: 2,
  maxPosAcc: 2,
  maxNegAcc: 4.5,
  usualPosAcc: 2,
  usualNegAcc: 4.5,
  minGap: 2.5,
  maxSpeed: 11.111,
  headwayTime: 2,
};

export interface Sketch {
  /** By a name of one letter. Those that one street reaches are virtual. */
  places: Record<string, [number, number]>;
  /** `AB` makes the roads `AB` and `BA`. */
  streets: string[];
  /** From the left, the turns that each lane allows. */
  lanes?: string[];
  width?: number;
  /**
   * Each phase is its seconds and what it opens: `Ws` for straight on from `W`, `W` for all from
   * there, `r` for all right turns, and `*` for everything. Other intersections open everything.
   */
  phases: Record<string, string[]>;
}

export const CROSSROADS: Sketch = {
  places: { C: [0, 0], W: [-200, 0], E: [200, 0], N: [0, 200], S: [0, -200] },
  streets: ['WC', 'EC', 'NC', 'SC'],
  phases: { C: ['5 r', '30 Ws Es r', '25 Ns Ss r', '20 Wl El r', '15 Nl Sl r'] },
};

export function roadnetOf({
  places,
  streets,
  lanes = ['l', 's', 'r'],
  width = 15,
  phases,
}: Sketch) {
  const pointOf = (name: string) => ({ x: places[name]![0], y: places[name]![1] });
  const roads = streets
    .flatMap((street) => [street, street[1]! + street[0]!])
    .map((id) => ({
      id,
      startIntersection: id[0]!,
      endIntersection: id[1]!,
      points: [pointOf(id[0]!), pointOf(id[1]!)],
      lanes: lanes.map(() => ({ width: 3, maxSpeed: 11.111 })),
    }));
  type Road = (typeof roads)[number];
  const heading = ({ points: [a, b] }: Road) => Math.atan2(b!.y - a!.y, b!.x - a!.x);
  const roadLink = (from: Road, to: Road) => {
    const leftwards = Math.sin(heading(to) - heading(from));
    const isStraight = Math.cos(heading(to) - heading(from)) > 0.8;
    const turn = isStraight ? 's' : leftwards > 0 ? 'l' : 'r';
    const laneLinks = range(lanes.length)
      .filter((lane) => lanes[lane]!.includes(turn))
      .flatMap((startLaneIndex) =>
        lanes.map((_, endLaneIndex) => ({ startLaneIndex, endLaneIndex, points: [] as unknown[] })),
      );
    return { type: TURNS[turn] as string, startRoad: from.id, endRoad: to.id, laneLinks };
  };
  const intersections = Object.keys(places).map((id) => {
    const incoming = roads.filter(({ endIntersection }) => endIntersection === id);
    const outgoing = roads.filter(({ startIntersection }) => startIntersection === id);
    const roadLinks = incoming.flatMap((from) =>
      outgoing
        .filter((to) => to.endIntersection !== from.startIntersection)
        .map((to) => roadLink(from, to)),
    );
    const lightphases = (phases[id] ?? ['30 *']).map((phase) => {
      const [time, ...words] = phase.split(' ');
      const availableRoadLinks = range(roadLinks.length).filter((index) => {
        const { type, startRoad } = roadLinks[index]!;
        const turn = type.split('_')[1]![0]!;
        return ['*', turn, startRoad[0]!, startRoad[0]! + turn].some((one) => words.includes(one));
      });
      return { time: Number(time), availableRoadLinks };
    });
    const virtual = incoming.length === 1;
    return {
      id,
      point: pointOf(id),
      width: virtual ? 0 : width,
      roads: [...incoming, ...outgoing].map((road) => road.id),
      roadLinks,
      trafficLight: { roadLinkIndices: range(roadLinks.length), lightphases },
      virtual,
    };
  });
  return { intersections, roads };
}

export function flowOf(route: string, startTime = 0, endTime = startTime, interval = 1) {
  return { vehicle: { ...CAR }, route: route.split(' '), interval, startTime, endTime };
}

/** The paths of `roadnet.json` and `flow.json` in a new folder. Text and bytes are written as they are. */
export function cityFlowFiles(roadnet: unknown, flows: unknown) {
  const folder = temporaryFolder();
  return Object.entries({ 'roadnet.json': roadnet, 'flow.json': flows }).map(([name, content]) => {
    const isWritten = typeof content === 'string' || content instanceof Uint8Array;
    writeFileSync(join(folder, name), isWritten ? content : JSON.stringify(content, null, 2));
    return join(folder, name);
  }) as [string, string];
}

/** The pairs of SUMO's lanes that a road network's lane links should join, sorted. */
export function laneLinksIn({ intersections, roads }: ReturnType<typeof roadnetOf>) {
  const lane = (road: string, fromLeft: number) =>
    `${road}_${roads.find(({ id }) => id === road)!.lanes.length - 1 - fromLeft}`;
  const pairs = intersections
    .flatMap(({ virtual, roadLinks }) => (virtual ? [] : roadLinks))
    .flatMap(({ startRoad, endRoad, laneLinks }) =>
      laneLinks.map(
        (link) => `${lane(startRoad, link.startLaneIndex)} ${lane(endRoad, link.endLaneIndex)}`,
      ),
    );
  return [...new Set(pairs)].sort();
}

/** The pairs of lanes that a SUMO network joins, sorted. */
export function connectionsIn(network: Uint8Array) {
  return parseXml(network, ['connection'])
    .children.map(({ attributes }) => attributes)
    .filter(({ from }) => !from!.startsWith(':'))
    .map(({ from, fromLane, to, toLane }) => `${from}_${fromLane} ${to}_${toLane}`)
    .sort();
}
