import * as Plot from '@observablehq/plot';
import { clamp } from 'es-toolkit';
import type { Greens, Point, Scene } from '../../page.ts';
import type { Drawing, Key } from '../picture.ts';
import { colour } from '../theme.ts';

const CAR_METRES_WIDE = 1.9;
const MOST_HEIGHT = 440;
const SCALE_BAR_METRES = 20;

/** Of the picture of one green: its pixels, and the road that it shows before the junction. */
const LEAST_GREEN_WIDTH = 150;
const MOST_GREEN_HEIGHT = 260;
const GREEN_APPROACH_METRES = 8;

const ACROSS: Point[] = [
  [0.05, 0.5],
  [0.85, 0.5],
];
const UPRIGHT: Point[] = [
  [0.5, 0],
  [0.5, 1],
];

/** Which of several pictures a mark belongs to. */
type Facet = Pick<Plot.MarkOptions, 'fx' | 'fy'>;

/** Several lines as one mark. */
function strokes(shapes: readonly (readonly Point[])[], look: Plot.LineOptions): Plot.Markish {
  const points = shapes.flatMap((shape, line) => shape.map(([x, y]) => ({ x, y, line })));
  return Plot.line(points, {
    x: 'x',
    y: 'y',
    z: 'line',
    strokeLinecap: 'butt',
    clip: true,
    ...look,
  });
}

function lightLooks(): Record<'green' | 'yielding' | 'red' | 'stop', Plot.LineOptions> {
  const green = colour('green');
  const red = colour('red');
  return {
    green: { stroke: green, strokeWidth: 2, markerEnd: 'arrow' },
    yielding: { stroke: green, strokeWidth: 1.5, markerEnd: 'arrow', strokeDasharray: '4 3' },
    red: { stroke: red, strokeWidth: 1, strokeDasharray: '1 3' },
    stop: { stroke: red, strokeWidth: 4 },
  };
}

/** `pixels` are those of a metre. */
function groundMarks(
  { lanes, junctions }: Greens['ground'],
  pixels: number,
  facet: Facet = {},
): Plot.Markish[] {
  const road = colour('road');
  const widths = [...new Set(lanes.map((lane) => lane.width))];
  return [
    strokes(junctions, { ...facet, fill: road, stroke: road, curve: 'linear-closed' }),
    widths.map((metres) =>
      strokes(
        lanes.filter((lane) => lane.width === metres).map(({ shape }) => shape),
        { ...facet, stroke: road, strokeWidth: Math.max(1, metres * pixels - 0.7) },
      ),
    ),
  ];
}

function lightMarks(
  { links, stopLines }: Pick<Scene, 'links' | 'stopLines'>,
  facet: Facet = {},
): Plot.Markish[] {
  const looks = lightLooks();
  return [
    (['red', 'yielding', 'green'] as const).map((light) =>
      strokes(
        links.filter((link) => link.light === light).map(({ shape }) => shape),
        { ...facet, ...looks[light] },
      ),
    ),
    strokes(stopLines, { ...facet, ...looks.stop }),
  ];
}

function lightKeys(): Key[] {
  const looks = lightLooks();
  return [
    { label: 'green', marks: strokes([ACROSS], looks.green) },
    { label: 'green, yields', marks: strokes([ACROSS], looks.yielding) },
    { label: 'red', marks: [strokes([ACROSS], looks.red), strokes([UPRIGHT], looks.stop)] },
  ];
}

export function greens({ ground, greens: all }: Greens, width: number): Drawing {
  const columns = clamp(Math.floor(width / LEAST_GREEN_WIDTH), 1, all.length);
  const rows = Math.ceil(all.length / columns);
  const cellWidth = width / columns;
  const cellHeight = Math.min(cellWidth, MOST_GREEN_HEIGHT);
  const corners = all.flatMap(({ links }) => links.flatMap(({ shape }) => shape.flat()));
  const reach = GREEN_APPROACH_METRES + Math.max(...corners.map(Math.abs));
  const pixels = cellHeight / 2 / reach;
  const halo = { fill: 'currentColor', stroke: colour('ground'), strokeWidth: 4 };
  const marks = all.map((green, index) => {
    const facet = { fx: () => index % columns, fy: () => Math.floor(index / columns) };
    return [
      Plot.frame({ fx: facet.fx(), fy: facet.fy(), fill: colour('ground'), rx: 6 }),
      groundMarks(ground, pixels, facet),
      lightMarks(green, facet),
      Plot.text([green.label], {
        ...facet,
        ...halo,
        frameAnchor: 'top-left',
        dx: 8,
        dy: 8,
        fontWeight: 700,
      }),
    ];
  });
  const [x, y] = [cellWidth / 2 / pixels, reach].map((half) => ({
    domain: [-half, half],
    axis: null,
  }));
  const cells = { axis: null, paddingInner: 0.04, paddingOuter: 0 };
  return {
    keys: lightKeys(),
    plot: { height: rows * cellHeight, margin: 0, x, y, fx: cells, fy: cells, marks },
  };
}

export function junction(scene: Scene, width: number): Drawing {
  const { reach, vehicles, queues } = scene;
  const height = Math.min(width, MOST_HEIGHT);
  const pixels = height / 2 / reach;
  const across = width / 2 / pixels;
  const halted = { stroke: colour('text'), strokeWidth: Math.max(2, CAR_METRES_WIDE * pixels) };
  const moving = { symbol: 'triangle', fill: colour('series-1'), clip: true } as const;
  const corner: Point = [-across + 12 / pixels, -reach + 12 / pixels];
  const marks: Plot.Markish[] = [
    Plot.frame({ fill: colour('ground'), rx: 6 }),
    groundMarks(scene, pixels),
    lightMarks(scene),
    strokes(
      vehicles.filter(({ isHalted }) => isHalted).map(({ front, back }) => [back, front]),
      halted,
    ),
    Plot.dot(
      vehicles
        .filter(({ isHalted }) => !isHalted)
        .map(({ front: [x, y], back: [u, v] }) => ({
          x: (x + u) / 2,
          y: (y + v) / 2,
          degrees: (180 / Math.PI) * Math.atan2(x - u, y - v),
        })),
      { x: 'x', y: 'y', rotate: 'degrees', r: Math.max(2.5, 1.2 * pixels), ...moving },
    ),
    Plot.text(
      queues.map(({ position: [x, y], ...queue }) => ({ x, y, ...queue })),
      {
        x: 'x',
        y: 'y',
        text: 'halted',
        fontSize: 15,
        fontWeight: 700,
        fill: 'currentColor',
        stroke: colour('ground'),
        strokeWidth: 4,
      },
    ),
    strokes([[corner, [corner[0] + SCALE_BAR_METRES, corner[1]]]], { strokeWidth: 2 }),
    Plot.text([corner], { text: () => `${SCALE_BAR_METRES} m`, textAnchor: 'start', dy: -10 }),
  ];
  const keys: Key[] = [
    ...lightKeys(),
    { label: 'halted', marks: strokes([ACROSS], { ...halted, strokeWidth: 8 }) },
    { label: 'moving', marks: Plot.dot([[0.5, 0.5]], { ...moving, rotate: 90, r: 4 }) },
  ];
  const [x, y] = [across, reach].map((half) => ({ domain: [-half, half], axis: null }));
  return { keys, plot: { height, margin: 0, x, y, marks } };
}
