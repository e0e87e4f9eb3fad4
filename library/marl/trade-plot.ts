import * as Plot from '@observablehq/plot';
import type { Estimate } from '../../src/base/statistics.ts';
import { BASELINE_COLOUR, MODEL_COLOUR, svgPlot } from '../svg-plot.ts';
import type { PolicyResult } from './scoring.ts';

export interface TradePoint extends Pick<PolicyResult, 'queue' | 'intersectionDelay'> {
  readonly label: string;
}

/** An interval that would pass 0 ends there. */
const lowOf = ({ mean, margin }: Estimate): number => Math.max(0, mean - (margin ?? 0));
const highOf = ({ mean, margin }: Estimate): number => mean + (margin ?? 0);

/** Queue against intersection delay, as SVG. `points` go from the reward for queue alone to that for delay alone. */
export function tradePlot(title: string, points: readonly TradePoint[]): string {
  const rows = points.map(({ label, queue, intersectionDelay: delay }) => ({
    label,
    x: queue.mean,
    x1: lowOf(queue),
    x2: highOf(queue),
    y: delay.mean,
    y1: lowOf(delay),
    y2: highOf(delay),
  }));
  const place = { x: 'x', y: 'y' };
  const interval = { stroke: BASELINE_COLOUR, strokeOpacity: 0.5 };
  // Neighbouring weights often end close together, so their labels take opposite sides.
  const labels = rows.map((row, index) =>
    Plot.text([row], {
      ...place,
      ...(index % 2 === 0 ? { textAnchor: 'start', dx: 7 } : { textAnchor: 'end', dx: -7 }),
      text: 'label',
      dy: -9,
      fill: MODEL_COLOUR,
      stroke: 'white',
    }),
  );
  return svgPlot({
    x: { label: "Queue (halted vehicles on a link's lane)", nice: true, inset: 72 },
    y: { label: 'Intersection delay (s)', grid: true, nice: true, inset: 16 },
    marks: [
      Plot.text([title], { frameAnchor: 'top-right', dy: -36 }),
      Plot.ruleY(rows, { y: 'y', x1: 'x1', x2: 'x2', ...interval }),
      Plot.ruleX(rows, { x: 'x', y1: 'y1', y2: 'y2', ...interval }),
      Plot.line(rows, { ...place, stroke: MODEL_COLOUR, strokeDasharray: '4 3' }),
      Plot.dot(rows, { ...place, r: 4, fill: MODEL_COLOUR }),
      labels,
    ],
  });
}
