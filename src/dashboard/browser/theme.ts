import { at } from '../../base/collections.ts';
import { SERIES_COLOURS } from '../series.ts';

export const darkScheme = matchMedia('(prefers-color-scheme: dark)');

/** A colour of the style sheet. Charts hold the values, so that a saved one needs no style sheet. */
export function colour(name: string): string {
  return getComputedStyle(document.documentElement).getPropertyValue(`--${name}`).trim();
}

const DASHES = ['none', '7 4', '2 3', '10 3 2 3', '4 4', '13 4', '1 5', '7 2 1 2 1 2'];
const SYMBOLS = ['circle', 'square', 'triangle', 'diamond', 'cross', 'star', 'wye'] as const;

export interface Style {
  readonly colour: string;
  readonly dashes: string;
  readonly symbol: (typeof SYMBOLS)[number];
}

/**
 * A series differs from the others in its dashes and symbol too, so colour is never the only cue.
 * Once the colours have come round, each has other dashes.
 */
export function styleOf(index: number): Style {
  const round = Math.floor(index / SERIES_COLOURS);
  return {
    colour: colour(`series-${(index % SERIES_COLOURS) + 1}`),
    dashes: at(DASHES, (index + round) % DASHES.length),
    symbol: at(SYMBOLS, index % SYMBOLS.length),
  };
}

export const FONT = '12px system-ui, -apple-system, "Segoe UI", "Liberation Sans", sans-serif';

const ruler = document.createElement('canvas').getContext('2d');

export function widthOf(text: string): number {
  if (!ruler) return 7 * text.length;
  ruler.font = FONT;
  return ruler.measureText(text).width;
}
