import { Readable } from 'node:stream';
import { CsvError, type InfoRecord, parse } from 'csv-parse';
import { csvText } from '../base/csv.ts';
import type { Field } from './entry.ts';
import { MAX_RECORD_BYTES, oversizedRecord } from './limits.ts';
import {
  Fault,
  fieldNamed,
  FIELDS_NEEDED,
  locateFields,
  type RawEntry,
  valuesAt,
} from './source.ts';
import { chunksOf, type Line, lineCounter, linesOf } from './text-file.ts';

const DELIMITERS = [',', ';', '\t', '|'];
const HEADER_WITHIN_LINES = 100;
/** As many as a spreadsheet has. */
const MAX_COLUMNS = 16_384;

interface Header {
  readonly line: Line;
  /** A spreadsheet does not show a `sep=` line, so this may be one less than the line's number. */
  readonly row: number;
  readonly delimiter: string;
}

/** The first line that names the most fields, under whichever delimiter. Title rows stand above it. */
function findHeader(text: Buffer): Header {
  let [delimiters, hiddenLines, mostFields] = [DELIMITERS, 0, 1];
  let best: Header | undefined;
  for (const line of linesOf(text.subarray(0, MAX_RECORD_BYTES))) {
    if (line.number > HEADER_WITHIN_LINES) break;
    const content = line.bytes.toString();
    const declared = line.number === 1 ? /^"?sep=(.)/i.exec(content)?.[1] : undefined;
    if (declared) [delimiters, hiddenLines] = [[declared], 1];
    for (const delimiter of delimiters) {
      const fields = new Set(content.split(delimiter).flatMap((name) => fieldNamed(name) ?? []));
      if (fields.size <= mostFields) continue;
      [best, mostFields] = [{ line, row: line.number - hiddenLines, delimiter }, fields.size];
    }
  }
  if (best) return best;
  throw new Fault(`no header row names the columns. ${FIELDS_NEEDED}`);
}

interface Row {
  readonly cells: string[];
  readonly place: string;
  readonly share: number;
}

/** The rows from the header on, with blank lines left out but counted. */
async function* rowsOf(text: Buffer, { line, row, delimiter }: Header): AsyncGenerator<Row> {
  const body = text.subarray(line.start);
  const lineAt = lineCounter(text);
  // The parser runs ahead of the reader, so places are worked out as it goes.
  let [records, blankLines, end] = [0, 0, 0];
  const nextPlace = (blankLinesNow: number): string => {
    const rowNumber = row + records + blankLinesNow;
    const lineNumber = lineAt(line.start + end) + blankLinesNow - blankLines;
    return rowNumber === lineNumber ? `row ${rowNumber}` : `row ${rowNumber} (line ${lineNumber})`;
  };
  const located = (cells: string[], { empty_lines, bytes }: InfoRecord): Row => {
    const place = nextPlace(empty_lines);
    [records, blankLines, end] = [records + 1, empty_lines, bytes];
    return { cells, place, share: bytes / body.length };
  };
  const parser = parse({
    delimiter,
    record_delimiter: ['\r\n', '\n', '\r'],
    trim: true,
    relax_quotes: true,
    relax_column_count: true,
    skip_empty_lines: true,
    ignore_last_delimiters: MAX_COLUMNS,
    max_record_size: MAX_RECORD_BYTES,
    on_record: located as never,
  });
  const chunks = Readable.from(chunksOf(body));
  try {
    yield* chunks.pipe(parser) as AsyncIterable<Row>;
  } catch (error) {
    if (!(error instanceof CsvError)) throw error;
    const place = nextPlace(parser.info.empty_lines);
    if (error.code === 'CSV_MAX_RECORD_SIZE') throw oversizedRecord(place);
    const message =
      'a quoted cell is not closed properly. End it with ", and write "" for a quote inside it.';
    throw new Fault(message, place);
  } finally {
    chunks.destroy();
  }
}

export async function* readCsv(text: Buffer): AsyncGenerator<RawEntry> {
  const header = findHeader(text);
  let fields: Map<Field, number> | undefined;
  let width = 0;
  for await (const { cells, place, share } of rowsOf(text, header)) {
    const filled = cells.findLastIndex((cell) => cell !== '') + 1;
    if (fields === undefined) {
      [fields, width] = [locateFields(cells, place), cells.length];
    } else if (filled > width) {
      const message = `it has ${filled} cells, and the header has ${width}. Put quotes around any value that holds ${JSON.stringify(header.delimiter)}.`;
      throw new Fault(message, place);
    } else if (filled > 0) {
      yield { place, values: valuesAt(fields, cells.map(csvText)), share };
    }
  }
}
