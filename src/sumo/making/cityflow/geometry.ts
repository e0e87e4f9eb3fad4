/** Where CityFlow's lanes begin and end. All in metres. */
import { pairs } from 'd3-array';
import { clamp, sortBy, sum, sumBy } from 'es-toolkit';
import { at } from '../../../base/collections.ts';
import type { Point } from './format.ts';
import type { Intersection, LaneLink, Road } from './roadnet.ts';

/** Points that are nearer than this count as one. */
const NEAR = 1;

/** In radians. The two directions of a street share a corner, give or take rounding. */
const ANGLE_TOLERANCE = 0.02;

function distance(a: Point, b: Point): number {
  return Math.hypot(b.x - a.x, b.y - a.y);
}

/** Between the two intersections, each of which takes its width. */
export function lengthOf({ points, from, to }: Road): number {
  const whole = sumBy(pairs(points), ([a, b]) => distance(a, b));
  return Math.max(NEAR, whole - from.width - to.width);
}

/** The point on the line where a road meets an intersection, so many lanes from its left side. */
function pointAcross(road: Road, intersection: Intersection, lanes: number): Point {
  const isLeaving = road.from === intersection;
  const points = isLeaving ? road.points : road.points.toReversed();
  const end = at(points, 0);
  const next = at(points, 1);
  const outX = (next.x - end.x) / distance(end, next);
  const outY = (next.y - end.y) / distance(end, next);
  const across = sum(road.lanes.map(({ width }, lane) => width * clamp(lanes - lane, 0, 1)));
  const toRight = isLeaving ? across : -across;
  return {
    x: end.x + outX * intersection.width + outY * toRight,
    y: end.y + outY * intersection.width - outX * toRight,
  };
}

/**
 * The polygon through the ends of an intersection's roads. There is none if they overlap: CityFlow
 * lets them, as with a width of 0, but SUMO needs room to tell which paths cross.
 */
export function outlineOf(intersection: Intersection): Point[] | undefined {
  const { point, roads, width } = intersection;
  const takesWholeRoad = roads.some((road) => lengthOf(road) <= NEAR);
  if (width < NEAR || roads.length < 3 || takesWholeRoad) return undefined;
  const angleOf = ({ x, y }: Point): number => Math.atan2(y - point.y, x - point.x);
  const ends = roads.map((road) => {
    const left = pointAcross(road, intersection, 0);
    const right = pointAcross(road, intersection, road.lanes.length);
    // Anticlockwise round the intersection.
    const [first, last] = road.from === intersection ? [right, left] : [left, right];
    return { first, last };
  });
  const corners = sortBy(ends, [({ first }) => angleOf(first)]).flatMap(({ first, last }) => [
    first,
    last,
  ]);
  const turns = pairs([...corners, at(corners, 0)], (a, b) => {
    const turn = angleOf(b) - angleOf(a);
    return ((turn + ANGLE_TOLERANCE + 2 * Math.PI) % (2 * Math.PI)) - ANGLE_TOLERANCE;
  });
  const goesRoundOnce = sum(turns) < 3 * Math.PI;
  return goesRoundOnce ? corners : undefined;
}

/** Whether the points of a lane link lead from the end of its one lane to the start of the other. */
export function joinsItsLanes({ from, fromLane, to, toLane, points }: LaneLink): boolean {
  if (points.length < 2) return false;
  const start = pointAcross(from, from.to, fromLane + 0.5);
  const end = pointAcross(to, to.from, toLane + 0.5);
  return (
    distance(start, at(points, 0)) < NEAR && distance(end, at(points, points.length - 1)) < NEAR
  );
}
