// From the rows of a file to one entry for each number that it counts.
import { isEqual, mapValues, uniq } from 'es-toolkit';
import { at } from '../../../../base/collections.ts';
import type { Row } from '../../../../base/csv-rows.ts';
import { shortList } from '../../../../base/format.ts';
import { InputError } from '../../../../base/text-file.ts';
import {
  DAY,
  decimalMarkOf,
  hasDoubtfulMark,
  headingOf,
  isTotal,
  movementOf,
  parseCount,
  parseUnit,
  splitCount,
} from './cells.ts';
import { type Column, type Field, interpretColumns } from './columns.ts';
import { holdsClock } from './times.ts';

export interface Entry {
  /** Where the file has it, such as "row 7". */
  readonly row: string;
  readonly cells: Readonly<Partial<Record<Field, string>>>;
  /** By title, its cells in the columns that are not used. */
  readonly unused: Readonly<Record<string, string>>;
  readonly value: number;
  /** For a rate, the seconds that it refers to. */
  readonly per: number | undefined;
}

export interface Table {
  readonly entries: readonly Entry[];
  readonly titles: Readonly<Partial<Record<Field, string>>>;
  readonly unusedColumns: readonly string[];
}

const MAX_NUMBERS = 200_000;
/** In a heading or a footnote, unless it follows a number of its own. */
const HOURLY = /(?<!\d ?)\b((veh(icle)?s?|pcus?|kfz) ?(\/|per) ?(h|hr|hour)|vph)\b/i;

/** Does `work`, and adds the row to what it finds wrong. */
export function inRow<T>(row: string, work: () => T): T {
  try {
    return work();
  } catch (error) {
    throw error instanceof InputError ? new InputError(error.message, row) : error;
  }
}

/** Spreadsheets are made to keep a leading zero by `="0700"`. */
function cellAt({ cells }: Row, index: number): string {
  return (cells[index] ?? '')
    .normalize('NFKC')
    .trim()
    .replace(/^="(.*)"$/, '$1');
}

/** Spells out the cells that only the rest of their column makes clear. */
function spellerOf(field: Field, { values }: Column): (cell: string) => string {
  // Beside L and R, S is straight on and not south.
  if ((field === 'turn' || field === 'to') && values.some(movementOf))
    return (cell) => cell.replace(/^s$/i, 'through');
  // Beside 90, 2 is a bearing and not a code.
  if (field === 'direction' && values.some((cell) => Number(cell) > 16))
    return (cell) => cell.replace(/^\d$/, '$&°');
  return (cell) => cell;
}

/** A heading or a footnote: words in one cell, which say nothing of the rows around them. */
function isRemark({ cells }: Row): boolean {
  const [text = '', ...others] = cells.filter(Boolean);
  const matters = headingOf(text) ?? movementOf(text);
  return (
    others.length === 0 && /\p{L}{3}/u.test(text) && matters === undefined && !holdsClock(text)
  );
}

/** `all` begins with the header. `notes` receives what a user should know of how it was read. */
export function tableOf(heading: string, all: readonly Row[], notes: Set<string>): Table {
  const header = at(all, 0);
  const body = all.slice(1);

  const rows = body.filter((row) => !isEqual(row.cells, header.cells) && !isRemark(row));
  const { fields, counts, unused } = inRow(header.place, () =>
    interpretColumns(
      header.cells.map((title, index) => ({
        index,
        title,
        values: uniq(rows.map((row) => cellAt(row, index))).filter(Boolean),
      })),
    ),
  );
  if (rows.length * counts.length > MAX_NUMBERS)
    throw new InputError(`the limit is ${MAX_NUMBERS} numbers. Give fewer days or places.`);
  const remarks = body.filter(isRemark).flatMap(({ cells }) => cells);
  const fileUnit = HOURLY.exec([heading, ...remarks].join('\n'))?.[0] ?? '';
  if (fileUnit) notes.add(`The unit ${fileUnit} was taken from a heading or a footnote.`);
  const columns = Object.fromEntries(
    [...fields].map(([field, column]) => [field, { ...column, spell: spellerOf(field, column) }]),
  );
  const numbers = counts.flatMap(({ values }) => values.map((cell) => splitCount(cell).number));
  const mark = decimalMarkOf(numbers);
  const doubtful = numbers.find(hasDoubtfulMark);
  const counted = new Set<Row>();
  let lastDate: string | undefined;

  const entriesOf = (row: Row): Entry[] => {
    const cells: Entry['cells'] = mapValues(columns, ({ index, spell }) =>
      spell(cellAt(row, index)),
    );
    const { edge, way, date, day, begin, end, unit = '' } = cells;
    const labels = edge || way ? [edge, way, date, day, begin, end] : row.cells;
    if (labels.some((cell = '') => isTotal(cell) && !/^all day/i.test(cell))) return [];
    counted.add(row);
    // A spreadsheet saves a merged cell only in its first row.
    if (date) lastDate = date;
    const others = Object.fromEntries(
      unused.map(({ title, index }) => [title, cellAt(row, index)]),
    );
    const filled = counts.filter(({ index }) => !/^[-–*]?$/.test(cellAt(row, index)));
    return (filled.length > 0 ? filled : counts).map((column) => {
      const count = splitCount(cellAt(row, column.index));
      const value = parseCount(count.number, mark);
      const { per, isPcu } = parseUnit([count.unit, unit, column.unit, fileUnit]);
      if (count.number === doubtful)
        notes.add(`${count.number} was read as ${value}, as the other numbers suggest.`);
      if (isPcu) notes.add('Each passenger car unit (PCU) is one car.');
      if (per === DAY)
        notes.add('Daily counts are spread evenly over 24 hours. A peak hour has more traffic.');
      const given = { ...cells, ...(lastDate && { date: lastDate }), ...column.says };
      return { row: row.place, cells: given, unused: others, value, per };
    });
  };

  const entries = rows.flatMap((row) => inRow(row.place, () => entriesOf(row)));
  const skipped = body.filter((row) => !counted.has(row)).map(({ place }) => place);
  if (skipped.length > 0) notes.add(`Left out as totals or headings: ${shortList(skipped, 5)}.`);
  return {
    entries,
    titles: mapValues(columns, ({ title }) => title),
    unusedColumns: unused.map(({ title, index }) => title || `column ${index + 1}`),
  };
}
