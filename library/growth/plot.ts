import * as Plot from '@observablehq/plot';
import { BASELINE_COLOUR, MODEL_COLOUR, svgPlot } from '../svg-plot.ts';
import { bestRound, type Growth, type Round } from './record.ts';

/** Delay on the validation seeds against the dataset's rows, as SVG. */
export function growthPlot({ dataset, start, rounds }: Growth): string {
  const best = bestRound({ start, rounds });
  const delays = [start, ...rounds].map(({ delay }) => delay);
  // A round that jams would flatten all the others on a linear axis.
  const isWide = Math.max(...delays) > 3 * Math.min(...delays);
  const place = { x: 'rows', y: 'delay' };
  return svgPlot({
    x: { label: `Rows in ${dataset}`, zero: true, nice: true },
    y: {
      label: 'Delay on the validation seeds (s)',
      type: isWide ? 'log' : 'linear',
      tickFormat: '~f',
      grid: true,
      nice: true,
      inset: 16,
    },
    marks: [
      Plot.ruleY([start.delay], { stroke: BASELINE_COLOUR, strokeDasharray: '4 3' }),
      Plot.text([start], {
        y: 'delay',
        text: ({ policy, delay }: Round) => `${policy}: ${delay.toFixed(2)} s`,
        frameAnchor: 'right',
        dy: -9,
        fill: BASELINE_COLOUR,
      }),
      Plot.line(rounds, { ...place, stroke: MODEL_COLOUR }),
      Plot.dot(rounds, { ...place, r: 4, stroke: MODEL_COLOUR, fill: 'white' }),
      Plot.dot([best], { ...place, r: 4, fill: MODEL_COLOUR }),
      Plot.text([best], {
        ...place,
        text: () => `round ${best.round}: ${best.delay.toFixed(2)} s`,
        dy: 15,
        fill: MODEL_COLOUR,
      }),
    ],
  });
}
