import { group } from 'd3-array';
import { csvLine } from '../../base/csv.ts';
import type { Json } from '../../base/json.ts';
import type { Data, Table } from '../page.ts';
import { download, html, onWidth } from './dom.ts';
import { decimalsFor, exactText, readable } from './format.ts';
import { link, scroller } from './widgets.ts';

/** More would make the page slow. The CSV has them all. */
export const MOST_ROWS_SHOWN = 500;
const MOST_CELL_CHARACTERS = 2000;

/** A table with no more than these fits a phone once its last column wraps. */
const MOST_NARROW_COLUMNS = 3;

interface TableOptions extends Omit<Table, 'kind'> {
  readonly shares?: readonly string[] | undefined;
  /** Whether names and values are shown just as the query gave them. */
  readonly isExact?: true;
}

/** On a phone the style sheet shows each row of a `stacked` table as a block, so that no column is cut off. */
function stackIfTooWide(table: HTMLElement, holder: HTMLElement): void {
  onWidth(holder, (width) => {
    table.classList.remove('stacked');
    table.classList.toggle('stacked', holder.scrollWidth > width);
  });
}

export function tableOf(label: string, data: Data, options: TableOptions): HTMLElement {
  const { links = {}, current, shares = [], isExact } = options;
  const linked = new Map(Object.entries(links));
  const columns = [
    ...[...linked.keys()].filter((column) => !data.columns.includes(column)),
    ...data.columns,
  ];
  const classes = columns.map(
    (column) => data.rows.some((row) => typeof row[column] === 'number') && 'figure',
  );
  const decimals = new Map(
    columns.map((column) => [column, decimalsFor(data.rows.map((row) => row[column]))]),
  );
  const textOf = (value: Json | undefined, column: string): string => {
    const text = isExact
      ? exactText(value)
      : readable(value, column, shares.includes(column), decimals.get(column));
    return text.length > MOST_CELL_CHARACTERS ? `${text.slice(0, MOST_CELL_CHARACTERS)}…` : text;
  };
  const headings = columns.map((column) => (isExact ? column : column.replaceAll('_', ' ')));
  const head = headings.map((heading, columnIndex) =>
    html('th', { scope: 'col', class: classes[columnIndex] }, heading),
  );
  const lines = data.rows.slice(0, MOST_ROWS_SHOWN).map((row, index) => {
    const cells = columns.map((column, columnIndex) => {
      const target = linked.get(column)?.[index];
      const text = textOf(row[column], column);
      const content = target
        ? link(
            target,
            false,
            column in row ? target.label : `${column} ${exactText(row[data.columns[0] ?? ''])}`,
          )
        : text;
      const cell = html(
        'td',
        {
          class: text.length > 48 ? 'long' : classes[columnIndex],
          'data-column': headings[columnIndex],
        },
        content,
      );
      if (!target && !isExact && (row[column] ?? '') === '') cell.classList.add('blank');
      return cell;
    });
    return html('tr', { 'aria-current': index === current && 'true' }, ...cells);
  });
  const table = html(
    'table',
    { class: columns.length <= MOST_NARROW_COLUMNS && 'narrow' },
    html('thead', {}, html('tr', {}, ...head)),
    html('tbody', {}, ...lines),
  );
  const holder = scroller(`${label}, as a table`, table);
  stackIfTooWide(table, holder);
  return holder;
}

export function schemaOf({ rows }: Data): HTMLElement {
  const tables = [...group(rows, ({ table }) => exactText(table))].map(([name, columns]) =>
    html(
      'details',
      {},
      html('summary', { 'data-focus': name }, html('code', {}, name), ` ${columns.length} columns`),
      html(
        'dl',
        {},
        ...columns.flatMap(({ column, type }) => [
          html('dt', {}, exactText(column)),
          html('dd', {}, exactText(type)),
        ]),
      ),
    ),
  );
  return html('div', { class: 'schema' }, ...tables);
}

export function saveCsv(name: string, { columns, rows }: Data): void {
  const lines = [columns, ...rows.map((row) => columns.map((column) => row[column]))].map(csvLine);
  // Without the mark, Excel reads UTF-8 as a local code page.
  download(`${name}.csv`, 'text/csv', `\uFEFF${lines.join('')}`);
}
