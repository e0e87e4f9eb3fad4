import * as Plot from '@observablehq/plot';
import { at } from '../../../base/collections.ts';
import type { Row } from '../../../base/json.ts';
import { percent } from '../../../base/format.ts';
import type { Histogram } from '../../page.ts';
import { type Drawing, HATCHED } from '../picture.ts';
import { styleOf } from '../theme.ts';
import { AXIS_HEIGHT, bottomAxis, nameAxis, numberIn, swatch, textIn, tip } from './parts.ts';

export function histogram(chart: Histogram, rows: readonly Row[], width: number): Drawing {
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
