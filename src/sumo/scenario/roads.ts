import { group } from 'd3-array';
import { parseXml, type XmlElement } from './xml.ts';

/** SUMO's, where a lane states none. In metres. */
const DEFAULT_WIDTH = 3.2;

export type Point = readonly [x: number, y: number];

export interface Lane {
  readonly edge: string;
  /** Its centre line, in the direction of travel. */
  readonly shape: readonly Point[];
  /** In metres. SUMO drives this length, which need not be that of the shape. */
  readonly length: number;
  readonly width: number;
  /** Its limit, in metres a second. */
  readonly speed: number;
  readonly isSidewalk: boolean;
  readonly street: string | undefined;
  /** SUMO's `function` of its edge, such as `internal` or `crossing`. Roads have none. */
  readonly use: string | undefined;
}

/** From one lane to another, perhaps by way of one within a junction. */
export interface Connection {
  readonly from: string;
  readonly to: string;
  readonly via: string | undefined;
  readonly isStraight: boolean;
  readonly isUTurn: boolean;
  readonly signal: string | undefined;
  readonly link: number;
}

/** What it takes to draw a network, or to walk along it. Lanes and connections go by lane ids. */
export interface Roads {
  readonly lanes: ReadonlyMap<string, Lane>;
  readonly junctions: readonly (readonly Point[])[];
  readonly leaving: ReadonlyMap<string, readonly Connection[]>;
  readonly entering: ReadonlyMap<string, readonly Connection[]>;
  readonly bySignal: ReadonlyMap<string | undefined, readonly Connection[]>;
}

/** SUMO names a lane `EDGE_INDEX`. */
export function edgeOfLane(lane: string): string {
  return lane.replace(/_\d+$/, '');
}

function shapeOf(text = ''): Point[] {
  return text
    .split(' ')
    .filter(Boolean)
    .map((point) => {
      const [x = 0, y = 0] = point.split(',').map(Number);
      return [x, y];
    });
}

export const ROAD_ELEMENTS = ['edge', 'junction', 'connection'];

export function readRoads(network: Uint8Array): Roads {
  return roadsOf(parseXml(network, ROAD_ELEMENTS).children);
}

export function roadsOf(network: readonly XmlElement[]): Roads {
  const lanes = new Map<string, Lane>();
  const junctions: Point[][] = [];
  const connections: Connection[] = [];
  for (const { name, attributes, children: parts } of network) {
    const { id = '', from = '', fromLane = '', to = '', toLane = '', via, dir, tl } = attributes;
    if (name === 'junction') junctions.push(shapeOf(attributes.shape));
    if (name === 'connection')
      connections.push({
        from: `${from}_${fromLane}`,
        to: `${to}_${toLane}`,
        via,
        isStraight: dir === 's',
        isUTurn: dir === 't',
        signal: tl,
        link: Number(attributes.linkIndex),
      });
    for (const { attributes: lane } of parts.filter((part) => part.name === 'lane'))
      lanes.set(lane.id ?? '', {
        edge: id,
        shape: shapeOf(lane.shape),
        use: attributes.function,
        length: Number(lane.length),
        width: Number(lane.width ?? DEFAULT_WIDTH),
        speed: Number(lane.speed),
        isSidewalk: lane.allow === 'pedestrian',
        street: attributes.name,
      });
  }
  return {
    lanes,
    junctions: junctions.filter((shape) => shape.length > 2),
    leaving: group(connections, ({ from }) => from),
    entering: group(connections, ({ to }) => to),
    bySignal: group(connections, ({ signal }) => signal),
  };
}
