import * as Plot from '@observablehq/plot';
import type { Row } from '../../../base/json.ts';
import type { Tree } from '../../page.ts';
import { figure } from '../format.ts';
import type { Drawing } from '../picture.ts';
import { colour, styleOf } from '../theme.ts';
import { AXIS_HEIGHT, bottomAxis, numberIn, textIn, tip, wholeTicks, widened } from './parts.ts';

export function tree(
  { id, parent, x, y, series, detail }: Tree,
  rows: readonly Row[],
  width: number,
): Drawing {
  const position = { x: numberIn(x.column), y: numberIn(y.column) };
  const branches = rows.flatMap((row) =>
    rows
      .filter((from) => from[id] === row[parent])
      .map((from) => ({
        x1: position.x(from),
        y1: position.y(from),
        x2: position.x(row),
        y2: position.y(row),
      })),
  );
  const kinds = series.names
    .map((label, index) => ({
      label,
      look: { symbol: styleOf(index).symbol, fill: styleOf(index).colour, r: 5 },
      points: rows.filter((row) => row[series.column] === label),
    }))
    .filter(({ points }) => points.length > 0);
  const title = (row: Row): string =>
    `${textIn(id)(row)}, ${y.label} ${figure(position.y(row))}\n${textIn(detail)(row)}`;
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
        ...wholeTicks(rows.map(position.x), width),
        ...widened(rows.map(position.x)),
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
        kinds.map(({ points, look }) => Plot.dot(points, { ...position, ...look })),
        Plot.tip(rows, Plot.pointer({ ...position, title, ...tip() })),
      ],
    },
  };
}
