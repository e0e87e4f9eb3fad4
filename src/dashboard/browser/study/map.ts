import * as Plot from '@observablehq/plot';
import { clamp, groupBy, range } from 'es-toolkit';
import type { Level } from '../../../../schemas/studies.ts';
import { at } from '../../../base/collections.ts';
import type { DelayMap, MapLayer } from '../../study/figures.ts';
import { chartHolder } from '../chart-holder.ts';
import { html, svg } from '../dom.ts';
import type { Drawing, Key } from '../picture.ts';
import { colour } from '../theme.ts';
import { paneGrid, paneWidth } from './panes.ts';
import { placeControls } from './places.ts';
import {
  pixelOf,
  type Point,
  type Projection,
  scaleBar,
  type Size,
  steer,
  Viewport,
} from './viewport.ts';

/** In pixels. A worse road is also wider, so that colour is never the only cue. */
const ROAD_WIDTHS: Record<Level, number> = { A: 1.5, B: 2.2, C: 2.8, D: 3.4, E: 4, F: 4.6 };
const UNUSED_ROAD_WIDTH = 0.8;
const SIGNAL_RADIUS = 10;
const ROOM_OF_SIGNAL = 80;
const LOCK_RADIUS = 17;
const MOST_HEIGHT = 620;
const STRIP_HEIGHT = 20;

/** Where a signal's number may stand, in pixels from the signal, if a worse one has taken its place. */
const LABEL_PLACES: Point[] = [
  { x: 0, y: 0 },
  ...[2.2, 4.2].flatMap((radii) =>
    range(8).map((eighth) => ({
      x: radii * SIGNAL_RADIUS * Math.cos((eighth * Math.PI) / 4),
      y: radii * SIGNAL_RADIUS * Math.sin((eighth * Math.PI) / 4),
    })),
  ),
];

/** What the reader has zoomed to outlasts a change of the option. */
const viewports = new Map<string, Viewport>();

/** SVG's path of a shape, moved to its right by some pixels. */
function pathOf(shape: readonly number[], projection: Projection, shift = 0): string {
  const last = shape.length / 2 - 1;
  const point = (index: number): Point =>
    pixelOf({ x: at(shape, 2 * index), y: at(shape, 2 * index + 1) }, projection);
  const steps = range(last + 1).map((index) => {
    const from = point(Math.max(0, index - 1));
    const to = point(Math.min(last, index + 1));
    const share = shift / (Math.hypot(to.x - from.x, to.y - from.y) || 1);
    const { x, y } = point(index);
    return `${(x - share * (to.y - from.y)).toFixed(1)} ${(y + share * (to.x - from.x)).toFixed(1)}`;
  });
  return steps.length > 0 ? `M${steps.join('L')}` : '';
}

/** One path for each colour and width, with the worst on top. */
function roadsOf({ lanes }: DelayMap, layer: MapLayer, projection: Projection): Element[] {
  const strokes = lanes.map(({ road, shape, width: metres }) => {
    const level = layer.roads[road ?? -1] ?? null;
    const trueWidth = metres * projection.scale;
    const width = Math.max(trueWidth + 0.5, level ? ROAD_WIDTHS[level] : UNUSED_ROAD_WIDTH);
    // A lane that is drawn wider than it is grows to its right, and leaves the other direction in view.
    return {
      level,
      width: width.toFixed(1),
      path: pathOf(shape, projection, (width - trueWidth) / 2),
    };
  });
  return Object.entries(groupBy(strokes, ({ level, width }) => `${level ?? ''} ${width}`))
    .sort(([a], [b]) => (a < b ? -1 : 1))
    .map(([, alike]) => {
      const { level, width } = at(alike, 0);
      return svg('path', {
        d: alike.map(({ path }) => path).join(''),
        fill: 'none',
        stroke: colour(level ? `level-${level}` : 'unused-road'),
        'stroke-width': width,
        'stroke-linejoin': 'round',
      });
    });
}

function signalsOf({ signals }: DelayMap, layer: MapLayer, projection: Projection): Element[] {
  const taken: Point[] = [];
  const isFree = ({ x, y }: Point): boolean =>
    taken.every((other) => Math.hypot(other.x - x, other.y - y) > 2 * SIGNAL_RADIUS);
  const outline = { stroke: colour('text'), 'stroke-width': 1 };
  const marks = signals.map(({ rank, label, position }, index) => {
    const { level, detail } = at(layer.signals, index);
    const fill = colour(level ? `level-${level}` : 'surface');
    const pixel = pixelOf(position, projection);
    const badge = LABEL_PLACES.map(({ x, y }) => ({ x: pixel.x + x, y: pixel.y + y })).find(isFree);
    const title = svg('title', {}, `${label}\n${detail}`);
    const dot = svg('circle', { cx: pixel.x, cy: pixel.y, r: 3, fill, ...outline });
    if (!badge) return svg('g', {}, title, dot);
    taken.push(badge);
    const ink = colour(level ? `on-level-${level}` : 'text');
    const number = { x: badge.x, y: badge.y + 4, fill: ink, 'font-size': 11, 'font-weight': 700 };
    return svg(
      'g',
      { class: 'signal' },
      title,
      svg('line', { x1: pixel.x, y1: pixel.y, x2: badge.x, y2: badge.y, ...outline }),
      dot,
      svg('circle', { cx: badge.x, cy: badge.y, r: SIGNAL_RADIUS, fill, ...outline }),
      svg('text', number, String(rank)),
    );
  });
  return marks.reverse();
}

/** A diamond, large enough to show around a signal at the same place. */
function locksOf({ locks }: MapLayer, projection: Projection): Element[] {
  return locks.map(({ position, detail }) => {
    const { x, y } = pixelOf(position, projection);
    const side = LOCK_RADIUS;
    const d = `M${x} ${y - side}l${side} ${side}l${-side} ${side}l${-side} ${-side}z`;
    const look = {
      fill: 'none',
      stroke: colour('text'),
      'stroke-width': 2,
      'pointer-events': 'all',
    };
    return svg('path', { class: 'lock', d, ...look }, svg('title', {}, detail));
  });
}

/** In a strip below the map, where it hides nothing. */
function scaleOf({ scale }: Projection, { width, height }: Size): Element[] {
  const { pixels, label } = scaleBar(scale, width / 4);
  const y = height + STRIP_HEIGHT - 4;
  return [
    svg('path', { d: `M1 ${y - 7}v5h${pixels}v-5`, fill: 'none', stroke: colour('text') }),
    svg('text', { class: 'scale', x: pixels + 8, y, 'text-anchor': 'start' }, label),
    svg('text', { x: width, y, 'text-anchor': 'end' }, 'north ↑'),
  ];
}

function keysOf({ levels, layers }: DelayMap): Key[] {
  const keys = levels.map(({ level, label }) => ({
    label: `${level}: ${label}`,
    marks: Plot.frame({ fill: colour(`level-${level}`), insetTop: 2, insetBottom: 2, rx: 2 }),
  }));
  const diamond = { symbol: 'diamond2', r: 4.5, stroke: colour('text'), strokeWidth: 1.5 } as const;
  const lock = { label: 'lock, with any seed', marks: Plot.dot([[0.5, 0.5]], diamond) };
  return layers.some(({ locks }) => locks.length > 0) ? [...keys, lock] : keys;
}

/** Locks and signals, which are smaller where many share a small map. */
function marksOf(map: DelayMap, layer: MapLayer, { x, y, scale }: Projection, size: Size): Element {
  const room = Math.sqrt((size.width * size.height) / map.signals.length);
  const factor = clamp(room / ROOM_OF_SIGNAL, 0.75, 1);
  const projection = { x: x / factor, y: y / factor, scale: scale / factor };
  const marks = [...locksOf(layer, projection), ...signalsOf(map, layer, projection)];
  return svg('g', { transform: `scale(${factor})` }, ...marks);
}

function paneOf(
  map: DelayMap,
  layer: MapLayer,
  size: Size,
  viewport: Viewport,
): { title: string; picture: Element; draw(): void } {
  const frame = svg('rect', { ...size, rx: 6, fill: colour('map') });
  const content = svg('g');
  const strip = svg('g');
  const pane = svg('svg', { ...size, class: 'pane' }, frame, content);
  steer(pane, frame, viewport);
  const draw = (): void => {
    const projection = viewport.projection(size);
    const outlines = map.junctions.map((shape) => pathOf(shape, projection)).join('');
    content.replaceChildren(
      svg('path', { d: outlines, fill: colour('level-A'), stroke: colour('level-A') }),
      ...roadsOf(map, layer, projection),
      marksOf(map, layer, projection, size),
    );
    strip.replaceChildren(...scaleOf(projection, size));
  };
  draw();
  return { title: layer.title, picture: svg('g', {}, pane, strip), draw };
}

export function mapOf(title: string, map: DelayMap): HTMLElement {
  const viewport = viewports.get(map.key) ?? new Viewport(map.lanes.map(({ shape }) => shape));
  viewports.set(map.key, viewport);
  let size: Size = { width: 1, height: 1 };
  let panes: ReturnType<typeof paneOf>[] = [];
  const drawing = (width: number): Drawing => {
    const widthOfPane = paneWidth(width, map.layers.length);
    const shape = clamp(viewport.whole.height / viewport.whole.width, 0.6, 1.3);
    size = { width: widthOfPane, height: Math.min(MOST_HEIGHT, Math.round(widthOfPane * shape)) };
    panes = map.layers.map((layer) => paneOf(map, layer, size, viewport));
    const withStrip = { ...size, height: size.height + STRIP_HEIGHT };
    return { keys: keysOf(map), plot: paneGrid(panes, withStrip, width, panes.length) };
  };
  const controls = placeControls(viewport, map.signals, () => size);
  const whole = html('div', { class: 'map' }, controls, chartHolder(title, drawing));
  let frame = 0;
  viewport.onChange = () => {
    whole.classList.toggle('zoomed', !viewport.isWhole);
    cancelAnimationFrame(frame);
    frame = requestAnimationFrame(() => panes.forEach((pane) => pane.draw()));
  };
  whole.classList.toggle('zoomed', !viewport.isWhole);
  return whole;
}
