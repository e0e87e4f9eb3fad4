// The axes, keys and accessors that the kinds of chart share.
import * as Plot from '@observablehq/plot';
import { clamp } from 'es-toolkit';
import type { Row } from '../../../base/json.ts';
import { exactText, shortened } from '../format.ts';
import type { Key } from '../picture.ts';
import { colour, type Style, widthOf } from '../theme.ts';

/** In pixels. */
export const ROW_HEIGHT = 30;
export const AXIS_HEIGHT = 44;

/** Shown on either side of a single time. */
const TIME_MARGIN_MS = 3_600_000;

export const numberIn =
  (column: string) =>
  (row: Row): number =>
    Number(row[column]);
export const textIn =
  (column: string) =>
  (row: Row): string =>
    exactText(row[column]);

export const tip = (): Plot.TipOptions => ({
  fill: colour('surface'),
  stroke: colour('muted'),
  lineWidth: 30,
});

function tickCount(width: number): number {
  return Math.max(3, Math.floor(width / 110));
}

export function bottomAxis(label: string, width: number): Plot.ScaleOptions {
  const ticks = tickCount(width);
  return { label, labelAnchor: 'center', labelArrow: 'none', labelOffset: 36, ticks };
}

/** An axis over one value has no ticks but that value, unformatted. So it is widened. */
export function widened(values: readonly number[], isTime = false): Plot.ScaleOptions {
  const [only = 0, ...others] = new Set(values);
  if (others.length > 0) return {};
  if (isTime) return { domain: [only - TIME_MARGIN_MS, only + TIME_MARGIN_MS] };
  return { domain: only === 0 ? [0, 1] : [Math.min(0, 2 * only), Math.max(0, 2 * only)] };
}

/** Ticks at whole numbers only. */
export function wholeTicks(values: readonly number[], width: number): Plot.ScaleOptions {
  const span = Math.max(...values) - Math.min(...values) || 2 * Math.abs(values[0] ?? 0);
  return { ticks: clamp(span, 1, tickCount(width)), tickFormat: ',d' };
}

/** Names down the left side, with as much room as they need, up to two fifths of the width. */
export function nameAxis(
  names: readonly string[],
  width: number,
): { scale: Plot.ScaleOptions; margin: number } {
  const tickFormat = (name: string): string => shortened(name, Math.floor((0.4 * width) / 6.5));
  const margin = 14 + Math.max(...names.map((name) => widthOf(tickFormat(name))));
  return { scale: { domain: names, label: null, tickSize: 0, tickPadding: 8, tickFormat }, margin };
}

export function swatch(label: string, look: Plot.FrameOptions): Key {
  return { label, marks: Plot.frame({ inset: 1, ...look }) };
}

export function lineKey(label: string, { colour: stroke, dashes, symbol }: Style): Key {
  const line = Plot.ruleY([0.5], { stroke, strokeWidth: 2, strokeDasharray: dashes });
  return { label, marks: [line, Plot.dot([[0.5, 0.5]], { symbol, fill: stroke, r: 3.5 })] };
}
