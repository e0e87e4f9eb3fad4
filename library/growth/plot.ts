import * as Plot from '@observablehq/plot';
import { parseHTML } from 'linkedom';
import { bestRound, type Growth, type Round } from './record.ts';

/** The browser's types are not loaded, and this is all that is needed of them. */
interface Picture {
  readonly outerHTML: string;
  setAttribute(name: string, value: string): void;
}

/** Delay on the validation seeds against the dataset's rows, as SVG. */
export function growthPlot({ dataset, start, rounds }: Growth): string {
  const model = '#1b7f4b';
  const baseline = '#777';
  const best = bestRound({ start, rounds });
  const delays = [start, ...rounds].map(({ delay }) => delay);
  // A round that jams would flatten all the others on a linear axis.
  const isWide = Math.max(...delays) > 3 * Math.min(...delays);
  const place = { x: 'rows', y: 'delay' };
  const svg = Plot.plot({
    document: (parseHTML('<html></html>') as { document: unknown }).document,
    width: 640,
    height: 380,
    marginTop: 48,
    marginRight: 48,
    marginLeft: 52,
    marginBottom: 44,
    style: { background: 'white', color: '#222', fontSize: '12px' },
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
      Plot.ruleY([start.delay], { stroke: baseline, strokeDasharray: '4 3' }),
      Plot.text([start], {
        y: 'delay',
        text: ({ policy, delay }: Round) => `${policy}: ${delay.toFixed(2)} s`,
        frameAnchor: 'right',
        dy: -9,
        fill: baseline,
      }),
      Plot.line(rounds, { ...place, stroke: model }),
      Plot.dot(rounds, { ...place, r: 4, stroke: model, fill: 'white' }),
      Plot.dot([best], { ...place, r: 4, fill: model }),
      Plot.text([best], {
        ...place,
        text: () => `round ${best.round}: ${best.delay.toFixed(2)} s`,
        dy: 15,
        fill: model,
      }),
    ],
  }) as Picture;
  svg.setAttribute('xmlns', 'http://www.w3.org/2000/svg');
  return `${svg.outerHTML}\n`;
}
