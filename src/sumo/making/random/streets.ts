import { range } from 'es-toolkit';
import { at } from '../../../base/collections.ts';
import type { Rng } from './rng.ts';

/** Arms are numbered anticlockwise from the east. Add a turn to the arm of arrival to leave. */
export const RIGHT = 1;
export const STRAIGHT = 2;
export const LEFT = 3;
export const TURNS = [RIGHT, STRAIGHT, LEFT];
const COMPASS = ['e', 'n', 'w', 's'];

export interface Road {
  /** In each direction. */
  readonly lanes: number;
  /** In km/h. */
  readonly speed: number;
  /** How much traffic it draws, against other roads. */
  readonly weight: number;
}

export interface Node {
  readonly id: string;
  /** A `side` node joins a side street, right in and right out, just before a stop line. */
  readonly kind: 'signal' | 'side' | 'fringe';
  readonly x: number;
  readonly y: number;
  /** By arm. */
  readonly incoming: (Street | undefined)[];
  readonly outgoing: (Street | undefined)[];
}

/** One direction of a road, from a node to the next. */
export interface Street {
  readonly id: string;
  readonly from: Node;
  readonly to: Node;
  /** The arm by which it arrives. */
  readonly arm: number;
  readonly road: Road;
  /** Between the centres of its nodes, in metres. */
  readonly length: number;
}

export interface Size {
  readonly rows: number;
  readonly columns: number;
}

const SIDE_STREET: Road = { lanes: 1, speed: 30, weight: 0.06 };

export function streetAfter({ to, arm }: Street, turn: number): Street | undefined {
  const next = to.outgoing[(arm + turn) % 4];
  const isAllowed = to.kind !== 'side' || turn !== LEFT;
  return isAllowed ? next : undefined;
}

export function approachesOf(node: Node): Street[] {
  return node.incoming.filter((street) => street !== undefined);
}

/** The plain choices for major and minor roads agree, so that a uniform grid's arms are alike. */
function drawRoad(isMajor: boolean, rng: Rng): Road {
  const lanes = isMajor ? rng.pick(2, 1, 1, 2, 2, 3) : rng.pick(2, 1, 1, 1, 1, 2);
  const speed = isMajor ? rng.pick(50, 50, 50, 60, 70) : rng.pick(50, 50, 50, 30, 40);
  const weight = lanes * (isMajor ? 1 : rng.pick(1, 0.2, 0.3, 0.45, 0.6, 0.8));
  return {
    lanes: speed <= 30 ? 1 : lanes,
    speed: lanes === 1 ? Math.min(speed, 60) : speed,
    weight,
  };
}

/** The lattice's streets to leave out, by signal and arm, to make three-arm junctions. */
function drawGaps(
  { rows, columns }: Size,
  canEnd: (column: number) => boolean,
  rng: Rng,
): Set<string> {
  const gaps = new Set<string>();
  const isWhole = (row: number, column: number): boolean =>
    !gaps.has(`${row} ${column} 1`) && !gaps.has(`${row} ${column} 3`);
  for (const row of range(rows)) {
    for (const column of range(columns).filter(canEnd)) {
      const arm = row === 0 && rng.bernoulli(0.5) ? 3 : 1;
      const isInner = arm === 1 && row + 1 < rows;
      // The first column keeps the rows joined.
      if (!isWhole(row, column) || (isInner && column === 0)) continue;
      if (!rng.bernoulli(isInner ? 0.15 : 0.4)) continue;
      gaps.add(`${row} ${column} ${arm}`);
      if (isInner) gaps.add(`${row + 1} ${column} 3`);
    }
  }
  return gaps;
}

/** Signals on an uneven lattice, with the roads between them and out to the fringe. */
export function drawStreets(size: Size, rng: Rng): Node[] {
  const nodes: Node[] = [];
  const add = (id: string, kind: Node['kind'], x: number, y: number): Node => {
    const node = { id, kind, x, y, incoming: [], outgoing: [] };
    nodes.push(node);
    return node;
  };
  const addFrom = (
    origin: Node,
    id: string,
    kind: Node['kind'],
    angle: number,
    length: number,
  ): Node =>
    add(id, kind, origin.x + length * Math.cos(angle), origin.y + length * Math.sin(angle));
  const link = (from: Node, arm: number, to: Node, road: Road): void => {
    const length = Math.hypot(to.x - from.x, to.y - from.y);
    const direct = (a: Node, b: Node, leaving: number): void => {
      const street = {
        id: `${a.id}-${b.id}`,
        from: a,
        to: b,
        arm: (leaving + 2) % 4,
        road,
        length,
      };
      a.outgoing[leaving] = street;
      b.incoming[street.arm] = street;
    };
    direct(from, to, arm);
    direct(to, from, (arm + 2) % 4);
  };
  const leadOut = (signal: Node, arm: number, road: Road, skew: number): void => {
    const id = `${signal.id}${at(COMPASS, arm)}`;
    const angle = (arm * Math.PI) / 2 + skew;
    let last = signal;
    if (!approachesOf(signal).some(({ from }) => from.kind === 'side') && rng.bernoulli(0.15)) {
      const room = 24 + rng.between(0, 12) + 25 * Math.abs(skew);
      last = addFrom(signal, `${id}.side`, 'side', angle, room);
      link(signal, arm, last, road);
      const end = addFrom(last, `${id}.end`, 'fringe', angle + Math.PI / 2 - 0.35, 40);
      link(last, (arm + RIGHT) % 4, end, SIDE_STREET);
    }
    link(last, arm, addFrom(last, id, 'fringe', angle, rng.between(100, 340)), road);
  };

  const places = (count: number): number[] => {
    let place = 0;
    return range(count).map(() => (place += rng.between(130, 370)));
  };
  const xs = places(size.columns);
  const ys = places(size.rows);
  const rowRoads = ys.map((_, row) => drawRoad(row === 0 || rng.bernoulli(0.4), rng));
  const columnRoads = xs.map(() => drawRoad(rng.bernoulli(0.25), rng));
  const gaps = drawGaps(size, (column) => at(columnRoads, column).lanes <= 2, rng);
  const signals = ys.map((y, row) =>
    xs.map((x, column) =>
      add(`r${row}c${column}`, 'signal', x + rng.between(-20, 20), y + rng.between(-20, 20)),
    ),
  );
  // Arms of neighbours would cross if they leant as far as those of a lone junction.
  const [tilt, lean] = size.rows * size.columns === 1 ? [0.4, 0.17] : [0.15, 0.06];
  const skews = [rng.between(-lean, lean), rng.between(-tilt, tilt)];
  for (const [row, line] of signals.entries()) {
    for (const [column, signal] of line.entries()) {
      const neighbours = [
        line[column + 1],
        signals[row + 1]?.[column],
        line[column - 1],
        signals[row - 1]?.[column],
      ];
      for (const [arm, neighbour] of neighbours.entries()) {
        if (gaps.has(`${row} ${column} ${arm}`)) continue;
        const road = arm % 2 === 0 ? at(rowRoads, row) : at(columnRoads, column);
        if (!neighbour) leadOut(signal, arm, road, at(skews, arm % 2) + rng.between(-lean, lean));
        else if (arm < 2) link(signal, arm, neighbour, road);
      }
    }
  }
  return nodes;
}
