import type { Figure } from '../../page.ts';
import type { StudyFigure } from '../../study/figures.ts';
import { lateChartHolder } from '../chart-holder.ts';
import { comparisonOf } from './comparison.ts';
import { mapOf } from './map.ts';
import { playerOf } from './player.ts';
import { sheetsOf } from './sheets.ts';
import { findingsOf, glossaryOf } from './text.ts';
import { timeSpace } from './time-space.ts';

const KINDS: Record<StudyFigure['kind'], true> = {
  findings: true,
  glossary: true,
  'delay-map': true,
  comparison: true,
  'time-space': true,
  'timing-sheets': true,
  player: true,
};

export function isStudyFigure(figure: Figure): figure is StudyFigure {
  return figure.kind in KINDS;
}

export function studyFigureOf(title: string, figure: StudyFigure): HTMLElement {
  switch (figure.kind) {
    case 'findings':
      return findingsOf(figure);
    case 'glossary':
      return glossaryOf(figure);
    case 'delay-map':
      return mapOf(title, figure);
    case 'comparison':
      return comparisonOf(figure);
    case 'time-space':
      return lateChartHolder(title, (width, isEmpty) => timeSpace(figure, width, isEmpty));
    case 'timing-sheets':
      return sheetsOf(figure);
    case 'player':
      return playerOf(figure);
  }
}
