/** The data of a time–space diagram, from a playback. */
import { bisectRight } from 'd3-array';
import { clamp } from 'es-toolkit';
import type { Playback, Progression } from '../../../schemas/studies.ts';
import { at } from '../../base/collections.ts';
import type { Span } from '../../sumo/scenario/demand.ts';
import { MARGIN } from './corridors.ts';
import { lightSpans, unpackLights } from './lights.ts';
import { unpackTracks } from './playback.ts';
import { courseOf, inTenths, type StopLine, type Streets } from './streets.ts';

/** Metres by which a trajectory may miss a position that it leaves out. */
const TOLERANCE = 2;

interface TrajectoryPoint {
  readonly time: number;
  readonly lane: number;
  readonly position: number;
}

/** Where one vehicle was during a span, in the order of time. */
export interface Drive {
  readonly isBus: boolean;
  readonly trajectory: TrajectoryPoint[];
}

export async function drivesIn({ pieces, interval }: Playback, span: Span): Promise<Drive[]> {
  const drives = new Map<number, Drive>();
  for (const piece of pieces.filter(({ begin, end }) => begin <= span.end && end >= span.begin))
    for (const { vehicle, isBus, firstFrame, lanes, positions } of await unpackTracks(piece.data)) {
      const drive = drives.get(vehicle) ?? { isBus, trajectory: [] };
      drives.set(vehicle, drive);
      for (const [frame, lane] of lanes.entries()) {
        const time = inTenths(piece.begin + (firstFrame + frame) * interval);
        const isNew = time > (drive.trajectory.at(-1)?.time ?? -Infinity);
        if (isNew && time >= span.begin && time <= span.end)
          drive.trajectory.push({ time, lane, position: at(positions, frame) });
      }
    }
  return [...drives.values()];
}

/** One direction of a corridor. */
export interface Direction {
  /** The first of each signal, in the order of driving. */
  readonly stopLines: readonly StopLine[];
  /** By place in `network.lanes`, the metres along the direction at which a lane of it starts. */
  readonly laneStarts: ReadonlyMap<number, number>;
}

/** `signals` are in the order of driving. */
export function directionOf(
  streets: Streets,
  roads: readonly number[],
  signals: readonly string[],
): Direction | undefined {
  const course = courseOf(streets, roads);
  const stopLines: StopLine[] = [];
  for (const line of course.stopLines)
    if (line.movement.signal === signals[stopLines.length]) stopLines.push(line);
  if (stopLines.length < signals.length) return undefined;

  const laneStarts = new Map<number, number>();
  for (const { index, road, next, start } of streets.lanePlaces.values()) {
    const place = roads.indexOf(road);
    if (place >= 0 && (next === undefined || next === roads[place + 1]))
      laneStarts.set(index, at(course.starts, place) + start);
  }
  return { stopLines, laneStarts };
}

interface Point {
  readonly time: number;
  readonly metres: number;
}

/** Without the points that a straight line between the others passes closely (Douglas and Peucker). */
function simplified(points: readonly Point[]): Point[] {
  if (points.length < 3) return [...points];
  const first = at(points, 0);
  const last = at(points, points.length - 1);
  const speed = (last.metres - first.metres) / (last.time - first.time);
  const misses = points.map(({ time, metres }) =>
    Math.abs(first.metres + speed * (time - first.time) - metres),
  );
  const worst = Math.max(...misses);
  if (worst <= TOLERANCE) return [first, last];
  const split = misses.indexOf(worst);
  return [...simplified(points.slice(0, split + 1)), ...simplified(points.slice(split)).slice(1)];
}

/** The parts of a drive that are along a direction, and near enough to its signals. */
function stretchesOf({ trajectory }: Drive, { stopLines, laneStarts }: Direction): Point[][] {
  const from = at(stopLines, 0).metres - MARGIN;
  const to = at(stopLines, stopLines.length - 1).metres + MARGIN;
  const stretches: Point[][] = [[]];
  for (const { time, lane, position } of trajectory) {
    const metres = (laneStarts.get(lane) ?? NaN) + position;
    const current = at(stretches, stretches.length - 1);
    if (metres >= from && metres <= to) current.push({ time, metres });
    else if (current.length > 0) stretches.push([]);
  }
  return stretches.filter(({ length }) => length > 1);
}

/**
 * `distances` are those of the direction's stop lines in the diagram. The two directions of a street
 * differ in length, and are stretched so that they share one line for each signal.
 */
export function progressionOf(
  direction: Direction,
  distances: readonly number[],
  playback: Playback,
  drives: readonly Drive[],
  span: Span,
): Progression {
  const marks = direction.stopLines.map(({ metres }) => metres);
  const distanceAt = (metres: number): number => {
    const leg = clamp(bisectRight(marks, metres) - 1, 0, marks.length - 2);
    const scale =
      (at(distances, leg + 1) - at(distances, leg)) / (at(marks, leg + 1) - at(marks, leg));
    const within = clamp(metres, at(marks, leg), at(marks, leg + 1));
    const beyond = Math.sign(scale) * (metres - within);
    return Math.round(at(distances, leg) + scale * (within - at(marks, leg)) + beyond);
  };
  const stopLines = direction.stopLines.map(({ movement }, index) => ({
    distance: at(distances, index),
    lights: lightSpans(unpackLights(playback, movement.signal), movement, span),
  }));
  const trajectories = drives.flatMap((drive) =>
    stretchesOf(drive, direction)
      .map(simplified)
      .map((points) => ({
        isBus: drive.isBus,
        times: points.map(({ time }) => time),
        distances: points.map(({ metres }) => distanceAt(metres)),
      })),
  );
  return { stopLines: stopLines.sort((a, b) => a.distance - b.distance), trajectories };
}
