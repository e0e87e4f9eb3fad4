import * as Plot from '@observablehq/plot';
import { clamp, sum } from 'es-toolkit';
import { at, mean } from '../../base/collections.ts';
import type { Row } from '../../base/json.ts';
import { percent } from '../../base/format.ts';
import type { Chart, Histogram, Intervals, Lines, Shares, Tree } from '../page.ts';
import { decimalsFor, exactText, figure, shortened, timeTick } from './format.ts';
import { greens, junction } from './junction.ts';
import { type Drawing, HATCHED, type Key } from './picture.ts';
import { colour, type Style, styleOf, widthOf } from './theme.ts';

/** In pixels. */
const ROW_HEIGHT = 30;
const AXIS_HEIGHT = 44;

/** A line with more points has a symbol on only about this many. */
const MOST_SYMBOLS = 14;

/** Shown on either side of a single time. */
const TIME_MARGIN_MS = 3_600_000;

/** The least share of a chart's width that its plot keeps beside names and figures. */
const LEAST_PLOT_SHARE = 0.55;

const numberIn =
  (column: string) =>
  (row: Row): number =>
    Number(row[column]);
const textIn =
  (column: string) =>
  (row: Row): string =>
    exactText(row[column]);

const tip = (): Plot.TipOptions => ({
  fill: colour('surface'),
  stroke: colour('muted'),
  lineWidth: 30,
});

function tickCount(width: number): number {
  return Math.max(3, Math.floor(width / 110));
}

function bottomAxis(label: string, width: number): Plot.ScaleOptions {
  const ticks = tickCount(width);
  return { label, labelAnchor: 'center', labelArrow: 'none', labelOffset: 36, ticks };
}

/** An axis over one value has no ticks but that value, unformatted. So it is widened. */
function widened(values: readonly number[], isTime = false): Plot.ScaleOptions {
  const [only = 0, ...others] = new Set(values);
  if (others.length > 0) return {};
  if (isTime) return { domain: [only - TIME_MARGIN_MS, only + TIME_MARGIN_MS] };
  return { domain: only === 0 ? [0, 1] : [Math.min(0, 2 * only), Math.max(0, 2 * only)] };
}

/** Ticks at whole numbers only. */
function wholeTicks(values: readonly number[], width: number): Plot.ScaleOptions {
  const span = Math.max(...values) - Math.min(...values) || 2 * Math.abs(values[0] ?? 0);
  return { ticks: clamp(span, 1, tickCount(width)), tickFormat: ',d' };
}

/** Names down the left side, with as much room as they need, up to two fifths of the width. */
function nameAxis(
  names: readonly string[],
  width: number,
): { scale: Plot.ScaleOptions; margin: number } {
  const tickFormat = (name: string): string => shortened(name, Math.floor((0.4 * width) / 6.5));
  const margin = 14 + Math.max(...names.map((name) => widthOf(tickFormat(name))));
  return { scale: { domain: names, label: null, tickSize: 0, tickPadding: 8, tickFormat }, margin };
}

function swatch(label: string, look: Plot.FrameOptions): Key {
  return { label, marks: Plot.frame({ inset: 1, ...look }) };
}

function lineKey(label: string, { colour: own, dashes, symbol }: Style): Key {
  const line = Plot.ruleY([0.5], { stroke: own, strokeWidth: 2, strokeDasharray: dashes });
  return { label, marks: [line, Plot.dot([[0.5, 0.5]], { symbol, fill: own, r: 3.5 })] };
}

function histogram(chart: Histogram, rows: readonly Row[], width: number): Drawing {
  const { x, binWidth, share, facet, series } = chart;
  const names = [...new Set(rows.map(textIn(facet)))];
  const axis = nameAxis(names, width);
  const looks = [{ fill: styleOf(0).colour }, { fill: HATCHED }];
  const marks = series.names.map((name, index) => {
    // Where series share a facet, each has a part of the bin.
    const isShared = (row: Row): boolean =>
      rows.some((other) => other[facet] === row[facet] && other[series.column] !== name);
    const edge =
      (side: number) =>
      (row: Row): number =>
        Number(row[x.column]) +
        binWidth * 0.88 * ((isShared(row) ? (index + side) / 2 : side) - 0.5);
    return Plot.rectY(
      rows.filter((row) => row[series.column] === name),
      { ...looks[index], x1: edge(0), x2: edge(1), y: numberIn(share), fy: textIn(facet) },
    );
  });
  const title = (row: Row): string =>
    `${textIn(series.column)(row)}, about ${textIn(x.column)(row)}: ${percent(Number(row[share]))}`;
  const pointer = { x: numberIn(x.column), y: numberIn(share), fy: textIn(facet), title, ...tip() };
  const facetHeight = Math.max(52, 250 / names.length);
  return {
    keys: series.names.map((name, index) => swatch(name, at(looks, index))),
    plot: {
      height: AXIS_HEIGHT + 8 + facetHeight * names.length,
      marginTop: 8,
      marginLeft: axis.margin,
      marginRight: 42,
      marginBottom: AXIS_HEIGHT,
      x: bottomAxis(x.label, width),
      y: {
        axis: 'right',
        label: null,
        ticks: facetHeight > 80 ? 4 : 2,
        tickFormat: '~%',
        tickSize: 0,
        grid: true,
      },
      fy: { ...axis.scale, axis: 'left', padding: 0.2 },
      marks: [
        marks,
        Plot.ruleY([0], { strokeOpacity: 0.5 }),
        Plot.tip(rows, Plot.pointer(pointer)),
      ],
    },
  };
}

function lines(
  { x, y, series, isStepped, remark }: Lines,
  rows: readonly Row[],
  width: number,
): Drawing {
  const place = {
    x: (row: Row) => (x.isTime ? new Date(textIn(x.column)(row)) : Number(row[x.column])),
    y: numberIn(y.column),
  };
  const drawn = (series?.names ?? [''])
    .map((name, index) => ({
      name,
      style: styleOf(series?.styles?.[index] ?? index),
      own: rows.filter((row) => !series || row[series.column] === name),
    }))
    .filter(({ own }) => own.length > 0);
  const marks = drawn.map(({ own, style: { colour: stroke, dashes, symbol } }) => {
    const every = Math.ceil(own.length / MOST_SYMBOLS);
    const marked = own.filter((_, index) => (own.length - 1 - index) % every === 0);
    const curve = isStepped ? 'step-after' : 'linear';
    return [
      Plot.line(own, { ...place, stroke, strokeWidth: 1.75, strokeDasharray: dashes, curve }),
      Plot.dot(marked, { ...place, symbol, fill: stroke, r: 3.5 }),
    ];
  });
  const remarks = remark === undefined ? [] : rows.filter((row) => row[remark]).slice(-6);
  const title = (row: Row): string =>
    `${series ? `${textIn(series.column)(row)}\n` : ''}${x.label}: ${textIn(x.column)(row)}\n${y.label}: ${figure(place.y(row))}`;
  const halo = { stroke: colour('surface'), strokeWidth: 4, fill: 'currentColor' };
  const text = (row: Row): string => shortened(textIn(remark ?? '')(row), 24);
  // A remark runs towards the middle, where there is room for it.
  const middle = mean([at(rows, 0), at(rows, rows.length - 1)].map((row) => Number(place.x(row))));
  const across = rows.map((row) => Number(place.x(row)));
  const values = rows.map(place.y);
  const isFlat = new Set(values).size === 1;
  const top = Math.max(...values.map(Math.abs));
  return {
    keys: series ? drawn.map(({ name, style }) => lineKey(name, style)) : [],
    plot: {
      height: 260,
      marginTop: 28,
      marginRight: 20,
      marginBottom: AXIS_HEIGHT + (x.isTime ? 10 : 0),
      marginLeft: Math.max(44, 20 + widthOf(figure(top))),
      x: {
        ...bottomAxis(x.label, width),
        ...(x.isTime && { type: 'utc', labelOffset: 48, tickFormat: timeTick }),
        ...(x.isWhole && wholeTicks(across, width)),
        ...widened(across, x.isTime),
        inset: 6,
      },
      y: {
        label: y.label,
        labelArrow: 'none',
        grid: true,
        ticks: 5,
        nice: true,
        tickSize: 0,
        ...(isFlat
          ? { domain: [Math.min(0, ...values), Math.max(0, ...values) || 1] }
          : { zero: y.fromZero ?? false }),
      },
      marks: [
        marks,
        [true, false].map((isEarly) =>
          Plot.text(
            remarks.filter((row) => Number(place.x(row)) < middle === isEarly),
            {
              ...place,
              ...halo,
              text,
              ...(isEarly
                ? { textAnchor: 'start', dx: 6, dy: 11 }
                : { textAnchor: 'end', dx: -6, dy: -9 }),
            },
          ),
        ),
        Plot.tip(rows, Plot.pointer({ ...place, title, ...tip() })),
      ],
    },
  };
}

function shares({ y, label, parts }: Shares, rows: readonly Row[], width: number): Drawing {
  const axis = nameAxis(rows.map(textIn(y)), width);
  const fills = [styleOf(0).colour, colour('neutral'), HATCHED];
  const upTo =
    (count: number) =>
    (row: Row): number =>
      sum(parts.slice(0, count).map(({ column }) => Number(row[column])));
  const title = (row: Row): string =>
    parts.map((part) => `${part.label}: ${percent(Number(row[part.column]))}`).join('\n');
  const bars = parts.map((_, index) =>
    Plot.barX(rows, { y: textIn(y), x1: upTo(index), x2: upTo(index + 1), fill: at(fills, index) }),
  );
  return {
    keys: parts.map((part, index) => swatch(part.label, { fill: at(fills, index) })),
    plot: {
      height: AXIS_HEIGHT + 4 + Math.min(44, Math.max(ROW_HEIGHT, 200 / rows.length)) * rows.length,
      marginTop: 4,
      marginLeft: axis.margin,
      marginRight: 20,
      marginBottom: AXIS_HEIGHT,
      x: { ...bottomAxis(label, width), tickFormat: '~%', grid: true },
      y: { ...axis.scale, padding: 0.25 },
      marks: [bars, Plot.tip(rows, Plot.pointerY({ y: textIn(y), x: upTo(1), title, ...tip() }))],
    },
  };
}

/** Where the names and figures of a chart's rows go. */
interface RowLayout {
  readonly rowHeight: number;
  readonly margins: Record<'marginTop' | 'marginLeft' | 'marginRight', number>;
  readonly scale: Plot.ScaleOptions;
  readonly marks: Plot.Markish;
}

/** For a narrow chart: a line of text above each row, which leaves the plot the whole width. */
function labelsAbove(
  rows: readonly Row[],
  nameOf: (row: Row) => string,
  figureOf: (row: Row) => string,
  width: number,
): RowLayout {
  const look = {
    y: nameOf,
    dy: -14,
    fill: 'currentColor',
    stroke: colour('surface'),
    strokeWidth: 4,
  };
  const name = (row: Row): string =>
    shortened(nameOf(row), Math.floor((width - 36 - widthOf(figureOf(row))) / 6.5));
  return {
    rowHeight: ROW_HEIGHT + 16,
    margins: { marginTop: 8, marginLeft: 8, marginRight: 12 },
    scale: { domain: rows.map(nameOf), axis: null },
    marks: [
      Plot.text(rows, { ...look, text: name, frameAnchor: 'left' }),
      Plot.text(rows, { ...look, text: figureOf, frameAnchor: 'right' }),
    ],
  };
}

function intervals(
  { x, margin, y, isBaseline }: Intervals,
  rows: readonly Row[],
  width: number,
): Drawing {
  const place = { x: numberIn(x.column), y: textIn(y) };
  const end =
    (sign: number) =>
    (row: Row): number =>
      place.x(row) + sign * Number(row[margin]);
  const decimals = decimalsFor(rows.map(place.x));
  const text = (row: Row): string =>
    place.x(row).toFixed(decimals) +
    (row[margin] === null ? '' : ` ± ${Number(row[margin]).toFixed(decimals)}`);
  const kinds = ['other policy', 'baseline']
    .map((label, index) => ({
      label,
      style: { ...styleOf(index), dashes: 'none' },
      own: rows.filter((row) => (row[isBaseline ?? ''] === true) === (index === 1)),
    }))
    .filter(({ own }) => own.length > 0);
  const marks = kinds.map(({ own, style: { colour: stroke, symbol } }) => [
    Plot.ruleY(own, { y: place.y, x1: end(-1), x2: end(1), stroke, strokeWidth: 2 }),
    Plot.dot(own, { ...place, symbol, fill: stroke, r: 4.5 }),
  ]);
  const axis = nameAxis(rows.map(place.y), width);
  const figuresWidth = 16 + Math.max(...rows.map((row) => widthOf(text(row))));
  const layout: RowLayout =
    axis.margin + figuresWidth > (1 - LEAST_PLOT_SHARE) * width
      ? labelsAbove(rows, place.y, text, width)
      : {
          rowHeight: ROW_HEIGHT + 4,
          margins: { marginTop: 4, marginLeft: axis.margin, marginRight: figuresWidth },
          scale: axis.scale,
          marks: Plot.text(rows, {
            y: place.y,
            text,
            frameAnchor: 'right',
            textAnchor: 'start',
            dx: 12,
          }),
        };
  const { marginTop, marginLeft, marginRight } = layout.margins;
  return {
    keys: kinds.length > 1 ? kinds.map(({ label, style }) => lineKey(label, style)) : [],
    plot: {
      height: AXIS_HEIGHT + marginTop + layout.rowHeight * rows.length,
      ...layout.margins,
      marginBottom: AXIS_HEIGHT,
      x: {
        ...bottomAxis(x.label, width - marginLeft - marginRight),
        ...widened([0, ...rows.map(end(-1)), ...rows.map(end(1))]),
        grid: true,
        inset: 8,
      },
      y: layout.scale,
      marks: [Plot.ruleX([0], { strokeOpacity: 0.6 }), marks, layout.marks],
    },
  };
}

function tree(
  { id, parent, x, y, series, detail }: Tree,
  rows: readonly Row[],
  width: number,
): Drawing {
  const place = { x: numberIn(x.column), y: numberIn(y.column) };
  const branches = rows.flatMap((row) =>
    rows
      .filter((from) => from[id] === row[parent])
      .map((from) => ({
        x1: place.x(from),
        y1: place.y(from),
        x2: place.x(row),
        y2: place.y(row),
      })),
  );
  const kinds = series.names
    .map((label, index) => ({
      label,
      look: { symbol: styleOf(index).symbol, fill: styleOf(index).colour, r: 5 },
      own: rows.filter((row) => row[series.column] === label),
    }))
    .filter(({ own }) => own.length > 0);
  const title = (row: Row): string =>
    `${textIn(id)(row)}, ${y.label} ${figure(place.y(row))}\n${textIn(detail)(row)}`;
  return {
    keys: kinds.map(({ label, look }) => ({ label, marks: Plot.dot([[0.5, 0.5]], look) })),
    plot: {
      height: 320,
      marginTop: 28,
      marginLeft: 44,
      marginRight: 20,
      marginBottom: AXIS_HEIGHT,
      x: {
        ...bottomAxis(x.label, width),
        ...wholeTicks(rows.map(place.x), width),
        ...widened(rows.map(place.x)),
        inset: 12,
      },
      y: {
        label: y.label,
        labelArrow: 'none',
        domain: [0, 1],
        inset: 8,
        grid: true,
        ticks: 5,
        tickSize: 0,
      },
      marks: [
        Plot.link(branches, {
          x1: 'x1',
          y1: 'y1',
          x2: 'x2',
          y2: 'y2',
          curve: 'bump-x',
          stroke: colour('muted'),
        }),
        kinds.map(({ own, look }) => Plot.dot(own, { ...place, ...look })),
        Plot.tip(rows, Plot.pointer({ ...place, title, ...tip() })),
      ],
    },
  };
}

export function drawingOf(chart: Chart, rows: readonly Row[], width: number): Drawing {
  switch (chart.kind) {
    case 'histogram':
      return histogram(chart, rows, width);
    case 'lines':
      return lines(chart, rows, width);
    case 'shares':
      return shares(chart, rows, width);
    case 'intervals':
      return intervals(chart, rows, width);
    case 'tree':
      return tree(chart, rows, width);
    case 'junction':
      return junction(chart.scene, width);
    case 'greens':
      return greens(chart, width);
  }
}
