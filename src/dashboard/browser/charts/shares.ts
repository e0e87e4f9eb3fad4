import * as Plot from '@observablehq/plot';
import { sum } from 'es-toolkit';
import { at } from '../../../base/collections.ts';
import type { Row } from '../../../base/json.ts';
import { percent } from '../../../base/format.ts';
import type { Shares } from '../../page.ts';
import { type Drawing, HATCHED } from '../picture.ts';
import { colour, styleOf } from '../theme.ts';
import { AXIS_HEIGHT, bottomAxis, nameAxis, ROW_HEIGHT, swatch, textIn, tip } from './parts.ts';

export function shares({ y, label, parts }: Shares, rows: readonly Row[], width: number): Drawing {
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
