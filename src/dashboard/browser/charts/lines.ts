import * as Plot from '@observablehq/plot';
import { at, mean } from '../../../base/collections.ts';
import type { Row } from '../../../base/json.ts';
import type { Lines } from '../../page.ts';
import { figure, shortened, timeTick } from '../format.ts';
import type { Drawing } from '../picture.ts';
import { colour, styleOf, widthOf } from '../theme.ts';
import {
  AXIS_HEIGHT,
  bottomAxis,
  lineKey,
  numberIn,
  textIn,
  tip,
  wholeTicks,
  widened,
} from './parts.ts';

/** A line with more points has a symbol on only about this many. */
const MOST_SYMBOLS = 14;

export function lines(
  { x, y, series, isStepped, remark }: Lines,
  rows: readonly Row[],
  width: number,
): Drawing {
  const position = {
    x: (row: Row) => (x.isTime ? new Date(textIn(x.column)(row)) : Number(row[x.column])),
    y: numberIn(y.column),
  };
  const drawn = (series?.names ?? [''])
    .map((name, index) => ({
      name,
      style: styleOf(series?.styles?.[index] ?? index),
      points: rows.filter((row) => !series || row[series.column] === name),
    }))
    .filter(({ points }) => points.length > 0);
  const marks = drawn.map(({ points, style: { colour: stroke, dashes, symbol } }) => {
    const every = Math.ceil(points.length / MOST_SYMBOLS);
    const marked = points.filter((_, index) => (points.length - 1 - index) % every === 0);
    const curve = isStepped ? 'step-after' : 'linear';
    return [
      Plot.line(points, { ...position, stroke, strokeWidth: 1.75, strokeDasharray: dashes, curve }),
      Plot.dot(marked, { ...position, symbol, fill: stroke, r: 3.5 }),
    ];
  });
  const remarks = remark === undefined ? [] : rows.filter((row) => row[remark]).slice(-6);
  const title = (row: Row): string =>
    `${series ? `${textIn(series.column)(row)}\n` : ''}${x.label}: ${textIn(x.column)(row)}\n${y.label}: ${figure(position.y(row))}`;
  const halo = { stroke: colour('surface'), strokeWidth: 4, fill: 'currentColor' };
  const text = (row: Row): string => shortened(textIn(remark ?? '')(row), 24);
  // A remark runs towards the middle, where there is room for it.
  const middle = mean(
    [at(rows, 0), at(rows, rows.length - 1)].map((row) => Number(position.x(row))),
  );
  const across = rows.map((row) => Number(position.x(row)));
  const values = rows.map(position.y);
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
            remarks.filter((row) => Number(position.x(row)) < middle === isEarly),
            {
              ...position,
              ...halo,
              text,
              ...(isEarly
                ? { textAnchor: 'start', dx: 6, dy: 11 }
                : { textAnchor: 'end', dx: -6, dy: -9 }),
            },
          ),
        ),
        Plot.tip(rows, Plot.pointer({ ...position, title, ...tip() })),
      ],
    },
  };
}
