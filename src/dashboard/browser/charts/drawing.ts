import type { Row } from '../../../base/json.ts';
import type { Chart } from '../../page.ts';
import type { Drawing } from '../picture.ts';
import { histogram } from './histogram.ts';
import { intervals } from './intervals.ts';
import { greens, junction } from './junction.ts';
import { lines } from './lines.ts';
import { shares } from './shares.ts';
import { tree } from './tree.ts';

export function drawingOf(chart: Chart, rows: readonly Row[], width: number): Drawing {
  switch (chart.kind) {
    case 'histogram':
      return histogram(chart, rows, width);
    case 'lines':
      return lines(chart, rows, width);
    case 'shares':
      return shares(chart, rows, width);
    case 'intervals':
      return intervals(chart, rows, width);
    case 'tree':
      return tree(chart, rows, width);
    case 'junction':
      return junction(chart.scene, width);
    case 'greens':
      return greens(chart, width);
  }
}
