// Pictures for before and after: side by side where there is room, and otherwise one below the other.
import type * as Plot from '@observablehq/plot';
import { svg } from '../dom.ts';
import { widthOf } from '../theme.ts';
import type { Size } from './viewport.ts';

/** In pixels. */
const LEAST_WIDTH_FOR_TWO = 620;
const GAP = 14;
const TITLE_HEIGHT = 22;

export interface Pane {
  readonly title: string;
  readonly picture: Element;
}

function columnsIn(width: number, across: number): number {
  return width >= LEAST_WIDTH_FOR_TWO ? across : 1;
}

/** The width of each of `across` panes that would like to share a row. */
export function paneWidth(width: number, across: number): number {
  const columns = columnsIn(width, across);
  return Math.floor((width - GAP * (columns - 1)) / columns);
}

function fitted(title: string, width: number): string {
  // Bold letters are wider than those that are measured.
  const share = width / (1.2 * widthOf(title));
  return share >= 1 ? title : `${title.slice(0, Math.floor(share * title.length) - 1)}…`;
}

/** Panes of one size, each below its title, as the plot of a drawing. */
export function paneGrid(
  panes: readonly Pane[],
  size: Size,
  width: number,
  across: number,
): Plot.PlotOptions & { height: number } {
  const columns = columnsIn(width, across);
  const rowHeight = TITLE_HEIGHT + size.height + GAP;
  const placed = panes.map(({ title, picture }, index) => {
    const x = (index % columns) * (size.width + GAP);
    const y = Math.floor(index / columns) * rowHeight;
    const look = { y: 14, 'text-anchor': 'start', 'font-weight': 600, 'font-size': 13 };
    return svg(
      'g',
      { transform: `translate(${x} ${y})` },
      svg('text', look, fitted(title, size.width)),
      svg('g', { transform: `translate(0 ${TITLE_HEIGHT})` }, picture),
    );
  });
  const height = Math.ceil(panes.length / columns) * rowHeight - GAP;
  return { height, margin: 0, marks: [() => svg('g', {}, ...placed)] };
}
