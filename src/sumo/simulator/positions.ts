/** Reads where vehicles were and went, from the files that `RunSettings.tracking` asks for. */
import { createReadStream } from 'node:fs';
import { readFile } from 'node:fs/promises';
import { pipeline } from 'node:stream';
import { createGunzip } from 'node:zlib';
import { rollup } from 'd3-array';
import { noop } from 'es-toolkit';
import type { Span } from '../scenario/demand.ts';
import { parseTime, parseXml, timeOrNever } from '../scenario/xml.ts';

export interface Position {
  readonly vehicle: string;
  readonly lane: string;
  /** Metres from the lane's start to the vehicle's front, and metres a second. */
  readonly position: number;
  readonly speed: number;
}

/** The vehicles on the road after the step that began at `time`. */
export interface Frame {
  readonly time: number;
  readonly positions: Position[];
}

/** A city's hour has millions of these, which an XML parser takes many times as long to read. */
const RECORD =
  /<timestep time="([^"]*)"|<vehicle id="([^"]*)" speed="([^"]*)" pos="([^"]*)" lane="([^"]*)"/g;

const CHUNK_BYTES = 2 ** 18;

export async function* readFrames(path: string): AsyncGenerator<Frame> {
  // An error of either stream comes out of the loop.
  const texts = pipeline(createReadStream(path), createGunzip({ chunkSize: CHUNK_BYTES }), noop);
  let frame: Frame | undefined;
  let rest = '';
  for await (const chunk of texts.setEncoding('utf8')) {
    const text = rest + (chunk as string);
    const end = text.lastIndexOf('\n') + 1;
    rest = text.slice(end);
    for (const record of text.slice(0, end).matchAll(RECORD)) {
      if (record[1] === undefined) {
        frame?.positions.push({
          vehicle: record[2] ?? '',
          speed: Number(record[3]),
          position: Number(record[4]),
          lane: record[5] ?? '',
        });
        continue;
      }
      if (frame) yield frame;
      frame = { time: parseTime(record[1]) ?? NaN, positions: [] };
    }
  }
  if (frame) yield frame;
}

/** An id may be used again once its vehicle has arrived, so a trip also goes by when it set out. */
export function tripKey(vehicle: string, depart: number): string {
  return `${vehicle} ${depart}`;
}

/** By `tripKey`, the edges of each vehicle that has entered. */
export async function readRoutes(path: string): Promise<Map<string, string[]>> {
  const { children } = parseXml(await readFile(path), ['vehicle']);
  return new Map(
    children.map(({ attributes: { id = '', depart }, children: parts }) => [
      tripKey(id, parseTime(depart) ?? NaN),
      parts.find(({ name }) => name === 'route')?.attributes.edges?.split(' ') ?? [],
    ]),
  );
}

/** By vehicle, when it was at stops of its own, such as bus stops. */
export async function readStops(path: string): Promise<Map<string, Span[]>> {
  return rollup(
    parseXml(await readFile(path), ['stopinfo']).children,
    (stops) =>
      stops.map(({ attributes: { started, ended } }) => ({
        begin: parseTime(started) ?? 0,
        end: timeOrNever(ended),
      })),
    ({ attributes }) => attributes.id ?? '',
  );
}
