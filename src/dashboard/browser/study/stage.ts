// Paints a playback's roads, lights and vehicles on a canvas.
import { groupBy, zipObject } from 'es-toolkit';
import type { StudyLane } from '../../../../schemas/studies.ts';
import { at } from '../../../base/collections.ts';
import { type PlacedVehicle, placeOn } from '../../../signals/study/playback.ts';
import type { Stage } from '../../study/figures.ts';
import { colour, FONT } from '../theme.ts';
import { pixelOf, type Projection, scaleBar, type Size } from './viewport.ts';

/** Slower than this, in metres a second, a vehicle has moved less than a playback can tell. */
export const HALTED_SPEED = 0.2;

/** In metres. A playback does not keep a vehicle's own size. */
const CAR = { length: 4.3, width: 1.8 };
const BUS = { length: 12, width: 2.5 };

/** In pixels a metre. Below it, lights and lane markings would only be clutter. */
const LEAST_SCALE_FOR_DETAIL = 0.7;

const COLOURS = ['map', 'road', 'line', 'text', 'series-1', 'green', 'yellow', 'red'] as const;

type Context = CanvasRenderingContext2D;

/** A link's share of its lane's stop line, and its way across the junction. */
interface LinkMarks {
  readonly index: number;
  readonly stopLine: Path2D | null;
  readonly way: Path2D | null;
  readonly isCrossing: boolean;
}

function pathOf(shapes: readonly (readonly number[])[]): Path2D {
  const path = new Path2D();
  for (const shape of shapes)
    for (let index = 0; index + 1 < shape.length; index += 2)
      path[index === 0 ? 'moveTo' : 'lineTo'](at(shape, index), at(shape, index + 1));
  return path;
}

/** The links of a lane share its width from right to left, which is the order of their letters. */
function linkMarksOf(
  lanes: readonly StudyLane[],
  { links }: Stage['signals'][number],
): LinkMarks[] {
  return links.map((link) => {
    const lane = lanes[link.lane ?? -1];
    const via = lanes[link.via ?? -1];
    const isCrossing = via?.use === 'crossing';
    const marks = { index: link.index, way: via ? pathOf([via.shape]) : null, isCrossing };
    if (!lane || isCrossing) return { ...marks, stopLine: null };
    const sharing = links.filter((other) => other.lane === link.lane);
    const { x, y, heading } = placeOn(lane, lane.length);
    const ends = [0, 1].flatMap((side) => {
      const left = lane.width * ((sharing.indexOf(link) + side) / sharing.length - 0.5);
      return [x - left * Math.sin(heading), y + left * Math.cos(heading)];
    });
    return { ...marks, stopLine: pathOf([ends]) };
  });
}

export class Painter {
  private readonly colours = zipObject(COLOURS, COLOURS.map(colour));
  private readonly junctions: Path2D;
  private readonly roads: { width: number; isSidewalk: boolean; path: Path2D }[];
  private readonly links: LinkMarks[][];
  /** The roads as last projected, which stay the same from frame to frame and on both sides. */
  private readonly backdrop = document.createElement('canvas');
  private backdropKey = '';

  constructor(private readonly stage: Stage) {
    const { lanes, junctions, signals } = stage;
    const paved = lanes.filter(({ use }) => use === 'road' || use === 'sidewalk');
    this.junctions = pathOf(junctions);
    this.roads = Object.values(groupBy(paved, ({ use, width }) => `${use} ${width}`)).map(
      (alike) => ({
        width: at(alike, 0).width,
        isSidewalk: at(alike, 0).use === 'sidewalk',
        path: pathOf(alike.map(({ shape }) => shape)),
      }),
    );
    this.links = signals.map((signal) => linkMarksOf(lanes, signal));
  }

  /** `states` are the signals' lights, in the stage's order. */
  paint(
    canvas: HTMLCanvasElement,
    size: Size,
    projection: Projection,
    states: readonly string[],
    vehicles: readonly PlacedVehicle[],
  ): void {
    const context = contextOf(canvas, size);
    this.renewBackdrop(size, projection);
    context.drawImage(this.backdrop, 0, 0, size.width, size.height);
    context.save();
    project(context, projection);
    if (projection.scale >= LEAST_SCALE_FOR_DETAIL) this.paintLights(context, projection, states);
    this.paintVehicles(context, projection, vehicles);
    context.restore();
    this.paintLabels(context, size, projection);
  }

  private renewBackdrop(size: Size, projection: Projection): void {
    const key = JSON.stringify([size, projection, devicePixelRatio]);
    if (key === this.backdropKey) return;
    this.backdropKey = key;
    const { colours } = this;
    const { scale } = projection;
    const context = contextOf(this.backdrop, size);
    context.fillStyle = colours.map;
    context.fillRect(0, 0, size.width, size.height);
    project(context, projection);
    context.fillStyle = colours.road;
    context.fill(this.junctions);
    context.lineJoin = 'round';
    const marking = scale >= LEAST_SCALE_FOR_DETAIL ? 0.6 : 0;
    for (const { width, isSidewalk, path } of this.roads) {
      context.strokeStyle = isSidewalk ? colours.line : colours.road;
      context.lineWidth = Math.max(1 / scale, width - marking / scale);
      context.stroke(path);
    }
  }

  /** Red and yellow bar the lane, and green is a line across the junction, so shape tells them apart too. */
  private paintLights(context: Context, { scale }: Projection, states: readonly string[]): void {
    const { colours } = this;
    const stroke = (
      path: Path2D | null,
      style: string,
      pixels: number,
      dashes: number[] = [],
    ): void => {
      context.strokeStyle = style;
      context.lineWidth = pixels / scale;
      context.setLineDash(dashes.map((dash) => dash / scale));
      if (path) context.stroke(path);
    };
    this.links.forEach((links, signal) => {
      for (const { index, stopLine, way, isCrossing } of links) {
        const letter = states[signal]?.[index] ?? 'O';
        if (letter === 'G') stroke(way ?? stopLine, colours.green, isCrossing ? 3 : 1.5);
        else if ('gs'.includes(letter)) stroke(way ?? stopLine, colours.green, 1.2, [4, 3]);
        else if ('yY'.includes(letter)) stroke(stopLine, colours.yellow, 2.5);
        else if ('ru'.includes(letter)) stroke(stopLine, colours.red, 5);
      }
    });
    context.setLineDash([]);
  }

  private paintVehicles(
    context: Context,
    { scale }: Projection,
    vehicles: readonly PlacedVehicle[],
  ): void {
    for (const isHalted of [false, true])
      for (const isBus of [false, true]) {
        const { length, width } = isBus ? BUS : CAR;
        // From afar a vehicle is still a speck, and a queue a line.
        const drawnLength = Math.max(length, 2.5 / scale);
        context.beginPath();
        for (const { x, y, heading, speed, isBus: vehicleIsBus } of vehicles) {
          if (vehicleIsBus !== isBus || speed < HALTED_SPEED !== isHalted) continue;
          context.moveTo(x, y);
          context.lineTo(x - drawnLength * Math.cos(heading), y - drawnLength * Math.sin(heading));
        }
        context.lineWidth = Math.max(width, 2.2 / scale);
        context.strokeStyle = this.colours[isHalted ? 'text' : 'series-1'];
        context.stroke();
      }
  }

  private paintLabels(context: Context, { width, height }: Size, projection: Projection): void {
    const write = (text: string, x: number, y: number): void => {
      context.strokeText(text, x, y);
      context.fillText(text, x, y);
    };
    context.font = FONT;
    context.lineWidth = 3;
    context.lineJoin = 'round';
    context.strokeStyle = this.colours.map;
    context.fillStyle = this.colours.text;
    const isNear = projection.scale >= LEAST_SCALE_FOR_DETAIL;
    const away = Math.max(6, 14 * projection.scale);
    for (const { rank, position } of this.stage.signals) {
      const { x, y } = pixelOf(position, projection);
      write(isNear ? `Signal ${rank}` : String(rank), x + away, y - away);
    }
    const { pixels, label } = scaleBar(projection.scale, width / 4);
    write(label, 12, height - 18);
    context.fillRect(12, height - 13, pixels, 2);
  }
}

/** Sizes a canvas, and gives a context that counts in the page's pixels. */
function contextOf(canvas: HTMLCanvasElement, { width, height }: Size): Context {
  const across = Math.round(width * devicePixelRatio);
  const down = Math.round(height * devicePixelRatio);
  if (canvas.width !== across || canvas.height !== down)
    Object.assign(canvas, { width: across, height: down });
  const context = canvas.getContext('2d');
  if (!context) throw new Error('This browser cannot draw on a canvas.');
  context.setTransform(devicePixelRatio, 0, 0, devicePixelRatio, 0, 0);
  return context;
}

function project(context: Context, { scale, x, y }: Projection): void {
  context.transform(scale, 0, 0, -scale, x, y);
}
