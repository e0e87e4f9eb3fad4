import * as Plot from '@observablehq/plot';
import { download, svg } from './dom.ts';
import { shortened } from './format.ts';
import { colour, FONT, widthOf } from './theme.ts';

/** In pixels. */
const KEY = { width: 28, height: 14 };
const LEGEND_LINE = 22;

/** The fill of the last part of a stacked bar. */
export const HATCHED = 'url(#hatched)';

/** An entry of a legend. Its marks are drawn in a frame from 0 to 1 both ways. */
export interface Key {
  readonly label: string;
  readonly marks: Plot.Markish;
}

export interface Drawing {
  readonly plot: Plot.PlotOptions & { readonly height: number };
  readonly keys: readonly Key[];
}

export function plotted(options: Plot.PlotOptions): Element {
  const element = Plot.plot({ ...options, style: { font: FONT, overflow: 'visible' } });
  // A picture is one image to a screen reader, and its table has the values.
  element.setAttribute('aria-hidden', 'true');
  return element;
}

function legendOf(keys: readonly Key[], width: number): { entries: Element[]; height: number } {
  let x = 0;
  let y = 0;
  const entries = keys.map(({ label: whole, marks }) => {
    const label = shortened(whole, Math.floor(width / 7) - 5);
    const needed = KEY.width + 6 + widthOf(label);
    if (x > 0 && x + needed > width) {
      x = 0;
      y = y + LEGEND_LINE;
    }
    const unit = { domain: [0, 1], axis: null };
    const entry = svg(
      'g',
      { transform: `translate(${x} ${y + 2})` },
      plotted({ ...KEY, margin: 0, x: unit, y: unit, marks: [marks] }),
      svg('text', { x: KEY.width + 6, y: 11, fill: 'currentColor' }, label),
    );
    x += needed + 16;
    return entry;
  });
  return { entries, height: keys.length > 0 ? y + LEGEND_LINE + 4 : 0 };
}

function hatching(): Element {
  const size = { width: 6, height: 6 };
  return svg(
    'pattern',
    { id: 'hatched', patternUnits: 'userSpaceOnUse', patternTransform: 'rotate(45)', ...size },
    svg('rect', { ...size, fill: colour('series-2') }),
    svg('rect', { ...size, width: 1.5, fill: colour('surface'), opacity: 0.7 }),
  );
}

/** A chart with its legend, as one SVG that depends on nothing outside it. */
export function pictureOf(title: string, { plot, keys }: Drawing, width: number): SVGSVGElement {
  const legend = legendOf(keys, width);
  const height = legend.height + plot.height;
  const element = svg(
    'svg',
    { width, height, viewBox: `0 0 ${width} ${height}`, role: 'img', 'aria-label': title },
    svg('defs', {}, hatching()),
    ...legend.entries,
    svg('g', { transform: `translate(0 ${legend.height})` }, plotted({ ...plot, width })),
  );
  Object.assign(element.style, { font: FONT, color: colour('text') });
  return element;
}

export function savePicture(name: string, picture: SVGSVGElement): void {
  const margin = 12;
  const { width, height } = picture.viewBox.baseVal;
  const size = { width: width + 2 * margin, height: height + 2 * margin };
  const file = svg(
    'svg',
    { ...size, viewBox: `0 0 ${size.width} ${size.height}` },
    svg('title', {}, picture.getAttribute('aria-label')),
    svg('rect', { ...size, fill: colour('surface') }),
    svg('g', { transform: `translate(${margin} ${margin})` }, picture.cloneNode(true)),
  );
  download(`${name}.svg`, 'image/svg+xml', new XMLSerializer().serializeToString(file));
}
