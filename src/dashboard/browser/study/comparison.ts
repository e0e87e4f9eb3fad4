import type { Cell, ComparedLine, Comparison } from '../../study/figures.ts';
import { html } from '../dom.ts';
import { folded } from './fold.ts';

/** The groups that show at first: of a single line, and with a title and several. */
const SHOWN_LINES = 10;
const SHOWN_GROUPS = 3;

/** Time lost goes down in a gain. The marks say so without colour. */
const MARKS = { gain: '▼', loss: '▲' };

function mark(verdict: keyof typeof MARKS): HTMLElement {
  const label = verdict === 'gain' ? 'clearly less' : 'clearly more';
  return html(
    'span',
    { class: `mark ${verdict}`, role: 'img', 'aria-label': label },
    MARKS[verdict],
  );
}

function cellOf({ values, areLevels, bars, verdict }: Cell, label: string): HTMLElement {
  const isBlank = values.every((value) => value === '–');
  const shown = (isBlank ? values.slice(0, 1) : values).flatMap((value, index) => {
    const when = index === values.length - 1 ? 'after' : 'before';
    const kind = areLevels && /^[A-F]$/.test(value) ? `level level-${value}` : when;
    return [
      index > 0 && html('span', { class: 'to' }, ' → '),
      html('span', { class: kind }, value),
    ];
  });
  const lengths = (bars ?? []).map((share) => html('i', { style: `width: ${100 * share}%` }));
  return html(
    'td',
    { 'data-label': label, class: bars && 'barred' },
    html('span', { class: 'values' }, ...shown, verdict && verdict !== 'unclear' && mark(verdict)),
    bars && html('span', { class: 'bars' }, ...lengths),
  );
}

function lineOf({ label, detail, cells }: ComparedLine, labels: readonly string[]): HTMLElement {
  return html(
    'tr',
    {},
    html('th', { scope: 'row' }, label, ' ', detail && html('small', {}, detail)),
    ...cells.map((cell, index) => cellOf(cell, labels[index] ?? '')),
  );
}

function keyTo({ policies: [baseline, option], groups }: Comparison): HTMLElement {
  const hasMarks = groups.some(({ lines }) =>
    lines.some(({ cells }) => cells.some(({ verdict = 'unclear' }) => verdict !== 'unclear')),
  );
  const name = (policy?: string): HTMLElement => html('b', {}, policy);
  const marks = [
    ' ',
    mark('gain'),
    ' and ',
    mark('loss'),
    ' mark a change that is beyond the noise.',
  ];
  return option === undefined
    ? html('p', { class: 'note' }, 'Under ', name(baseline), '.')
    : html(
        'p',
        { class: 'note' },
        'Each cell has ',
        name(baseline),
        ' → ',
        name(option),
        '.',
        ...(hasMarks ? marks : []),
      );
}

export function comparisonOf(figure: Comparison): HTMLElement {
  const { subject, measures, groups } = figure;
  // A narrow screen has no row of headings, and writes these in each cell.
  const labels = measures.map(
    ({ label, unit }) => `${label}${unit.startsWith('of ') ? '' : ','} ${unit}`,
  );
  const head = html(
    'tr',
    {},
    html('th', { scope: 'col' }, subject),
    ...measures.map(({ label, unit }) =>
      html('th', { scope: 'col' }, label, ' ', html('small', {}, unit)),
    ),
  );
  const bodies = groups.map(({ title, lines }) =>
    html(
      'tbody',
      {},
      title &&
        html(
          'tr',
          { class: 'group' },
          html('th', { scope: 'rowgroup', colspan: measures.length + 1 }, title),
        ),
      ...lines.map((line) => lineOf(line, labels)),
    ),
  );
  const table = html('table', {}, html('thead', {}, head), ...bodies);
  const shown = groups[0]?.title ? SHOWN_GROUPS : SHOWN_LINES;
  return html('div', { class: 'comparison' }, keyTo(figure), folded(subject, table, bodies, shown));
}
