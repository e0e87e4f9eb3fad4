/** Packs and unpacks a study's playback. A browser imports this, so it uses nothing of Node's. */
import type { Playback, StudyLane } from '../../../schemas/studies.ts';

/** Positions along a lane are kept in these steps, in metres. */
const RESOLUTION = 0.5;

/** Where one vehicle was in consecutive frames of a piece. */
export interface Track {
  /** The same in every piece of one playback. */
  readonly vehicle: number;
  readonly isBus: boolean;
  /** Frame n of a piece is at `piece.begin + n * interval`. Its last frame is the next piece's first. */
  readonly firstFrame: number;
  /** Places in `network.lanes`, and the metres from the lane's start to the vehicle's front. */
  readonly lanes: number[];
  readonly positions: number[];
}

export interface Place {
  readonly x: number;
  readonly y: number;
  /** Radians, anticlockwise from the east. */
  readonly heading: number;
}

export interface PlacedVehicle extends Place, Pick<Track, 'vehicle' | 'isBus'> {
  /** Metres a second, between the frames before and after. */
  readonly speed: number;
}

type Piece = Playback['pieces'][number];

async function through(
  bytes: Uint8Array<ArrayBuffer>,
  stream: CompressionStream | DecompressionStream,
): Promise<Uint8Array> {
  const output = new Blob([bytes]).stream().pipeThrough(stream);
  return new Uint8Array(await new Response(output).arrayBuffer());
}

/** Seven bits a byte, the lowest first, with the sign in the lowest bit. */
function writeInteger(bytes: number[], value: number): void {
  let rest = value < 0 ? -2 * value - 1 : 2 * value;
  for (; rest >= 128; rest >>>= 7) bytes.push((rest & 127) | 128);
  bytes.push(rest);
}

function integerReader(bytes: Uint8Array): () => number {
  let offset = 0;
  return () => {
    let value = 0;
    for (let shift = 0; ; shift += 7) {
      const byte = bytes[offset++] ?? 0;
      value |= (byte & 127) << shift;
      if (byte < 128) return value & 1 ? -(value + 1) / 2 : value / 2;
    }
  };
}

/**
 * Gives a piece's `data`. Like numbers stand together, which gzip packs best: the tracks' headers, then
 * the changes of lane, then the moves. A move is from the last position, or from the start of a new lane.
 */
export async function packTracks(tracks: readonly Track[]): Promise<string> {
  const bytes: number[] = [];
  writeInteger(bytes, tracks.length);
  for (const { vehicle, isBus, firstFrame, lanes } of tracks)
    for (const value of [vehicle, Number(isBus), firstFrame, lanes.length])
      writeInteger(bytes, value);
  for (const { lanes } of tracks)
    lanes.forEach((lane, frame) => writeInteger(bytes, lane - (lanes[frame - 1] ?? 0)));
  for (const { lanes, positions } of tracks) {
    let last = 0;
    positions.forEach((position, frame) => {
      const steps = Math.round(position / RESOLUTION);
      writeInteger(bytes, lanes[frame] === lanes[frame - 1] ? steps - last : steps);
      last = steps;
    });
  }
  const zipped = await through(Uint8Array.from(bytes), new CompressionStream('gzip'));
  return btoa(Array.from(zipped, (byte) => String.fromCharCode(byte)).join(''));
}

export async function unpackTracks(data: string): Promise<Track[]> {
  const zipped = Uint8Array.from(atob(data), (character) => character.charCodeAt(0));
  const next = integerReader(await through(zipped, new DecompressionStream('gzip')));
  const headers = Array.from({ length: next() }, () => ({
    vehicle: next(),
    isBus: next() === 1,
    firstFrame: next(),
    length: next(),
  }));
  const withLanes = headers.map(({ length, ...header }) => {
    let lane = 0;
    return { ...header, lanes: Array.from({ length }, () => (lane += next())) };
  });
  return withLanes.map((track) => {
    let steps = 0;
    const positions = track.lanes.map((lane, frame) => {
      steps = next() + (lane === track.lanes[frame - 1] ? steps : 0);
      return steps * RESOLUTION;
    });
    return { ...track, positions };
  });
}

/** The place that is so many metres along a lane. */
export function placeOn({ shape, length }: StudyLane, position: number): Place {
  const coordinate = (index: number): number => shape[index] ?? 0;
  const stepAt = (index: number): number => coordinate(index + 2) - coordinate(index);
  const lengthAt = (index: number): number => Math.hypot(stepAt(index), stepAt(index + 1));
  let drawn = 0;
  for (let index = 0; index + 3 < shape.length; index += 2) drawn += lengthAt(index);

  let left = drawn * Math.min(1, position / (length || 1));
  let index = 0;
  for (; index + 5 < shape.length && left > lengthAt(index); index += 2) left -= lengthAt(index);
  const share = left / (lengthAt(index) || 1);
  return {
    x: coordinate(index) + share * stepAt(index),
    y: coordinate(index + 1) + share * stepAt(index + 1),
    heading: Math.atan2(stepAt(index + 1), stepAt(index)),
  };
}

/** The piece that holds a time. There is none outside the playback. */
export function pieceAt({ pieces }: Playback, time: number): Piece | undefined {
  return pieces.find(({ begin, end }) => begin <= time && time <= end);
}

/** The vehicles at `frame`, which is `(time - piece.begin) / interval` and need not be whole. */
export function vehiclesAt(
  tracks: readonly Track[],
  lanes: readonly StudyLane[],
  frame: number,
  interval: number,
): PlacedVehicle[] {
  const vehicles: PlacedVehicle[] = [];
  for (const track of tracks) {
    const trackFrame = frame - track.firstFrame;
    const last = track.lanes.length - 1;
    if (trackFrame < 0 || trackFrame > last) continue;
    const before = Math.max(0, Math.min(Math.floor(trackFrame), last - 1));
    const after = Math.min(before + 1, last);
    const fromLane = lanes[track.lanes[before] ?? -1];
    const toLane = lanes[track.lanes[after] ?? -1];
    if (!fromLane || !toLane) continue;
    const from = track.positions[before] ?? 0;
    const to = track.positions[after] ?? 0;
    const { place, metres } =
      fromLane === toLane
        ? {
            place: placeOn(fromLane, from + (trackFrame - before) * (to - from)),
            metres: to - from,
          }
        : between(placeOn(fromLane, from), placeOn(toLane, to), trackFrame - before);
    vehicles.push({
      ...place,
      vehicle: track.vehicle,
      isBus: track.isBus,
      speed: metres / interval,
    });
  }
  return vehicles;
}

/** Along the straight line between places on two lanes. */
function between(from: Place, to: Place, share: number): { place: Place; metres: number } {
  const turn = Math.atan2(Math.sin(to.heading - from.heading), Math.cos(to.heading - from.heading));
  const place = {
    x: from.x + share * (to.x - from.x),
    y: from.y + share * (to.y - from.y),
    heading: from.heading + share * turn,
  };
  return { place, metres: Math.hypot(to.x - from.x, to.y - from.y) };
}

/** A signal's lights at a time, in SUMO's letters. */
export function stateAt(
  { states, times, shown }: Playback['lights'][number],
  time: number,
): string {
  const change = times.findLastIndex((since) => since <= time);
  return states[shown[Math.max(0, change)] ?? 0] ?? '';
}
