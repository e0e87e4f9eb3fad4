import * as Plot from '@observablehq/plot';
import type { Row } from '../../../base/json.ts';
import type { Intervals } from '../../page.ts';
import { decimalsFor, shortened } from '../format.ts';
import type { Drawing } from '../picture.ts';
import { colour, styleOf, widthOf } from '../theme.ts';
import {
  AXIS_HEIGHT,
  bottomAxis,
  lineKey,
  nameAxis,
  numberIn,
  ROW_HEIGHT,
  textIn,
  widened,
} from './parts.ts';

/** The least share of a chart's width that its plot keeps beside names and figures. */
const LEAST_PLOT_SHARE = 0.55;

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

export function intervals(
  { x, margin, y, isBaseline }: Intervals,
  rows: readonly Row[],
  width: number,
): Drawing {
  const position = { x: numberIn(x.column), y: textIn(y) };
  const end =
    (sign: number) =>
    (row: Row): number =>
      position.x(row) + sign * Number(row[margin]);
  const decimals = decimalsFor(rows.map(position.x));
  const text = (row: Row): string =>
    position.x(row).toFixed(decimals) +
    (row[margin] === null ? '' : ` ± ${Number(row[margin]).toFixed(decimals)}`);
  const kinds = ['other policy', 'baseline']
    .map((label, index) => ({
      label,
      style: { ...styleOf(index), dashes: 'none' },
      points: rows.filter((row) => (row[isBaseline ?? ''] === true) === (index === 1)),
    }))
    .filter(({ points }) => points.length > 0);
  const marks = kinds.map(({ points, style: { colour: stroke, symbol } }) => [
    Plot.ruleY(points, { y: position.y, x1: end(-1), x2: end(1), stroke, strokeWidth: 2 }),
    Plot.dot(points, { ...position, symbol, fill: stroke, r: 4.5 }),
  ]);
  const axis = nameAxis(rows.map(position.y), width);
  const figuresWidth = 16 + Math.max(...rows.map((row) => widthOf(text(row))));
  const layout: RowLayout =
    axis.margin + figuresWidth > (1 - LEAST_PLOT_SHARE) * width
      ? labelsAbove(rows, position.y, text, width)
      : {
          rowHeight: ROW_HEIGHT + 4,
          margins: { marginTop: 4, marginLeft: axis.margin, marginRight: figuresWidth },
          scale: axis.scale,
          marks: Plot.text(rows, {
            y: position.y,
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
