import { Readable } from 'node:stream';
import { CsvError, type InfoRecord, parse } from 'csv-parse';
import { csvText } from './csv.ts';
import { chunksOf, InputError, type Line, lineCounter, linesOf } from './text-file.ts';

const DELIMITERS = [',', ';', '\t', '|'];
const HEADER_WITHIN_LINES = 100;
/** As many as a spreadsheet has. */
const MAX_COLUMNS = 16_384;

export interface CsvKind {
  /** The field that a column's title stands for, if any. */
  readonly fieldNamed: (title: string) => string | undefined;
  /** A sentence that names the columns which the file must have. */
  readonly needed: string;
  readonly maxRecordBytes: number;
  readonly oversized: (place: string) => InputError;
}

interface Header {
  readonly line: Line;
  /** A spreadsheet does not show a `sep=` line, so this may be one less than the line's number. */
  readonly row: number;
  readonly delimiter: string;
}

/** The first line that names the most fields, under whichever delimiter. Title rows stand above it. */
function findHeader(text: Buffer, { fieldNamed, needed, maxRecordBytes }: CsvKind): Header {
  let delimiters = DELIMITERS;
  let hiddenLines = 0;
  let mostFields = 1;
  let best: Header | undefined;
  for (const line of linesOf(text.subarray(0, maxRecordBytes))) {
    if (line.number > HEADER_WITHIN_LINES) break;
    const content = line.bytes.toString();
    const declared = line.number === 1 ? /^"?sep=(.)/i.exec(content)?.[1] : undefined;
    if (declared) {
      delimiters = [declared];
      hiddenLines = 1;
    }
    for (const delimiter of delimiters) {
      const fields = new Set(content.split(delimiter).flatMap((name) => fieldNamed(name) ?? []));
      if (fields.size <= mostFields) continue;
      best = { line, row: line.number - hiddenLines, delimiter };
      mostFields = fields.size;
    }
  }
  if (best) return best;
  throw new InputError(`no header row names the columns. ${needed}`);
}

export interface Row {
  readonly cells: string[];
  readonly place: string;
  readonly share: number;
}

/** The rows from the header on, with blank lines left out but counted. */
async function* rowsOf(
  text: Buffer,
  { line, row, delimiter }: Header,
  kind: CsvKind,
): AsyncGenerator<Row> {
  const body = text.subarray(line.start);
  const lineAt = lineCounter(text);
  // The parser runs ahead of the reader, so places are worked out as it goes.
  let records = 0;
  let blankLines = 0;
  let end = 0;
  const nextPlace = (blankLinesNow: number): string => {
    const rowNumber = row + records + blankLinesNow;
    const lineNumber = lineAt(line.start + end) + blankLinesNow - blankLines;
    return rowNumber === lineNumber ? `row ${rowNumber}` : `row ${rowNumber} (line ${lineNumber})`;
  };
  const located = (cells: string[], { empty_lines, bytes }: InfoRecord): Row => {
    const place = nextPlace(empty_lines);
    records = records + 1;
    blankLines = empty_lines;
    end = bytes;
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
    max_record_size: kind.maxRecordBytes,
    on_record: located as never,
  });
  const chunks = Readable.from(chunksOf(body));
  try {
    yield* chunks.pipe(parser) as AsyncIterable<Row>;
  } catch (error) {
    if (!(error instanceof CsvError)) throw error;
    const place = nextPlace(parser.info.empty_lines);
    if (error.code === 'CSV_MAX_RECORD_SIZE') throw kind.oversized(place);
    const message =
      'a quoted cell is not closed properly. End it with ", and write "" for a quote inside it.';
    throw new InputError(message, place);
  } finally {
    chunks.destroy();
  }
}

/** What stands above the header. */
export function csvHeading(text: Buffer, kind: CsvKind): string {
  return text.toString('utf8', 0, findHeader(text, kind).line.start);
}

/** The header, and then every row that is not empty, of a file as a spreadsheet may save it. */
export async function* csvRows(text: Buffer, kind: CsvKind): AsyncGenerator<Row> {
  const header = findHeader(text, kind);
  let width: number | undefined;
  for await (const row of rowsOf(text, header, kind)) {
    const filled = row.cells.findLastIndex((cell) => cell !== '') + 1;
    width ??= row.cells.length;
    if (filled > width) {
      const message = `it has ${filled} cells, and the header has ${width}. Put quotes around any value that holds ${JSON.stringify(header.delimiter)}.`;
      throw new InputError(message, row.place);
    }
    if (filled > 0) yield { ...row, cells: row.cells.map(csvText) };
  }
}
