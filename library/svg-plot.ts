import * as Plot from '@observablehq/plot';
import { parseHTML } from 'linkedom';

export const MODEL_COLOUR = '#1b7f4b';
export const BASELINE_COLOUR = '#777';

/** The browser's types are not loaded, and this is all that is needed of them. */
interface Picture {
  readonly outerHTML: string;
  setAttribute(name: string, value: string): void;
}

/** A plot as the text of an SVG file. */
export function svgPlot(options: Plot.PlotOptions): string {
  const svg = Plot.plot({
    document: (parseHTML('<html></html>') as { document: unknown }).document,
    width: 640,
    height: 380,
    marginTop: 48,
    marginRight: 48,
    marginLeft: 52,
    marginBottom: 44,
    style: { background: 'white', color: '#222', fontSize: '12px' },
    ...options,
  }) as Picture;
  svg.setAttribute('xmlns', 'http://www.w3.org/2000/svg');
  return `${svg.outerHTML}\n`;
}
