import { shellWord } from '../../base/format.ts';
import { addressOf } from '../address.ts';
import type { Panel, Query, QueryContext } from '../page.ts';
import { chartHolder } from './chart-holder.ts';
import { drawingOf } from './charts/drawing.ts';
import { button, html } from './dom.ts';
import { readable } from './format.ts';
import { savePicture } from './picture.ts';
import { report } from './source.ts';
import { isStudyFigure, studyFigureOf } from './study/figure.ts';
import { saveCsv, schemaOf, tableOf } from './table.ts';
import { link, picker, prose, scroller } from './widgets.ts';

/** The drawers that the reader has opened, which stay so when their panels are made anew. */
const opened = new Set<string>();

function drawer(id: string, label: string, make: () => HTMLElement): [HTMLElement, HTMLElement] {
  const key = `${id}-${label}`;
  const holder = html('div', { class: 'drawer' });
  const show = (): void => {
    toggle.setAttribute('aria-expanded', String(opened.has(key)));
    holder.replaceChildren(...(opened.has(key) ? [make()] : []));
  };
  const toggle = button(label, () => {
    if (!opened.delete(key)) opened.add(key);
    show();
  });
  show();
  return [toggle, holder];
}

/** The clipboard is closed to a page that another machine serves, where the text is selected instead. */
function copyButton(label: string, text: string, shown: Node, status: HTMLElement): HTMLElement {
  const copy = async (): Promise<void> => {
    try {
      await navigator.clipboard.writeText(text);
      status.textContent = 'Copied.';
    } catch {
      shown.textContent = text;
      getSelection()?.selectAllChildren(shown);
      status.textContent = 'It is selected: press Ctrl+C.';
    }
  };
  return button(label, () => void copy());
}

function queryBox(title: string, { sql, datasets }: Query, context: QueryContext): HTMLElement {
  const code = html('pre', {}, sql);
  const status = html('span', { role: 'status', class: 'note' });
  const last = datasets.at(-1) ?? '';
  const [dataset, ranOn] = last.split('@');
  const version = dataset === context.pinnedDataset ? ranOn : undefined;
  const address = addressOf('sql', { dataset, version, query: sql });
  const command = `npx greenfork sql ${shellWord(sql)} --dataset ${shellWord(last)}${context.storeFlags}`;
  return html(
    'div',
    {},
    html('p', { class: 'note' }, `Run on ${datasets.join(' and on ')}.`),
    scroller(`${title}, as SQL`, code),
    html(
      'div',
      { class: 'actions' },
      copyButton('Copy', sql, code, status),
      copyButton('Copy as a command', command, code, status),
      !report && link({ label: 'Open in the console', address }),
      status,
    ),
  );
}

function bodyOf(panel: Panel): HTMLElement {
  const { figure, rows, shares = [] } = panel;
  if (isStudyFigure(figure)) return studyFigureOf(panel.title, figure);
  if (rows.length === 0) return html('p', { class: 'empty' }, 'There are no such rows.');
  switch (figure.kind) {
    case 'table':
      return tableOf(panel.title, panel, { ...figure, shares });
    case 'schema':
      return schemaOf(panel);
    case 'facts':
      return html(
        'dl',
        { class: 'facts' },
        ...figure.facts.map(({ column, label }) => {
          const value = readable(rows[0]?.[column], column, shares.includes(column));
          return html('div', {}, html('dt', {}, label), html('dd', {}, value));
        }),
      );
    case 'texts':
      return html(
        'dl',
        { class: 'texts' },
        ...figure.texts.flatMap(({ label, text }) => [html('dt', {}, label), html('dd', {}, text)]),
      );
    default:
      return chartHolder(panel.title, (width) => drawingOf(figure, rows, width));
  }
}

export function panelOf(panel: Panel, context: QueryContext): HTMLElement {
  const { id, title, note, control, links = [], query, isWide, shares } = panel;
  const body = bodyOf(panel);
  const isChart = body.matches('.chart, .map');
  const drawers = [
    ...(query ? [drawer(id, 'SQL', () => queryBox(title, query, context))] : []),
    ...(isChart ? [drawer(id, 'Table', () => tableOf(title, panel, { shares }))] : []),
  ];
  const saveSvg = (): void => {
    const picture = body.querySelector('svg');
    if (picture) savePicture(id, picture);
  };
  return html(
    'section',
    { class: isWide ? 'panel wide' : 'panel', id: `panel-${id}`, 'aria-label': title },
    html(
      'div',
      { class: 'heading' },
      html('h2', {}, title),
      control && picker(control, true),
      links.length > 0 &&
        html('div', { class: 'segments' }, ...links.map((target) => link(target))),
    ),
    note && html('p', { class: 'note' }, ...prose(note)),
    body,
    html(
      'div',
      { class: 'actions tools' },
      ...drawers.map(([toggle]) => toggle),
      panel.columns.length > 0 && button('Save CSV', () => saveCsv(id, panel)),
      isChart && button('Save SVG', saveSvg),
    ),
    ...drawers.map(([, holder]) => holder),
  );
}
