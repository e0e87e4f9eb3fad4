import { GreenforkError, refuse } from '../../base/errors.ts';
import type { OnProgress } from '../../base/process-pool.ts';
import { HAS_LABELS, HAS_OUTCOMES, IS_UNLABELLED, UNDER_RULES } from '../control/labels.ts';
import { withoutDoubles } from '../models/doubles.ts';
import type { DatasetVersion } from '../../store/dataset.ts';
import { narrowed, select, type Selection } from '../../store/selection.ts';
import { publish } from './destination.ts';
import { type Entry, ENTRY_SQL, entryOf, type FlatEntry } from './entry.ts';
import type { ExportFormat, FileFormat } from './formats.ts';
import { isOwnFolder } from './hf-card.ts';
import { type HfRequest, hfTasks } from './hf-tasks.ts';
import { rowsById } from './id-order.ts';
import { OTHER_OUTCOMES } from './import-notes.ts';
import { writeHf } from './write-hf.ts';
import { asCsv, asJson, asJsonLines, writeText } from './write-text.ts';

const ROWS_PER_REPORT = 4096;

const WRITERS: Record<FileFormat, (path: string, entries: AsyncIterable<Entry>) => Promise<void>> =
  {
    json: (path, entries) => writeText(path, asJson(entries)),
    jsonl: (path, entries) => writeText(path, asJsonLines(entries)),
    csv: (path, entries) => writeText(path, asCsv(entries)),
    // parquetjs takes longer to load than a small export does to write.
    parquet: async (path, entries) =>
      (await import('./write-parquet.ts')).writeParquet(path, entries),
  };

/** Only the format `hf` reads what `HfRequest` holds. */
export interface ExportRequest extends HfRequest {
  readonly format: ExportFormat;
  readonly out: string;
  readonly overwrite: boolean;
  /** Adds completions to the format `hf`. */
  readonly sft: boolean;
}

export interface Exported {
  readonly rows: number;
  /** Rows that are left out: those without labels, doubles, and those that an entry cannot hold. */
  readonly failed: number;
  readonly unlabelled: number;
  readonly doubles: number;
  readonly free: number;
  /** What the user should know of the rows. */
  readonly notes: readonly string[];
}

/** What the entries of a file leave out of the rows that they hold. */
async function lossesOf(chosen: Selection, format: FileFormat): Promise<string[]> {
  const { rows } = await narrowed(chosen, HAS_OUTCOMES);
  const loss = `In ${format}, ${rows} rows keep their queues and their delays at the longest horizon, but lose ${OTHER_OUTCOMES}. --format hf keeps them.`;
  return rows > 0 ? [loss] : [];
}

/** Writes the rows that have labels, in the order of their ids. */
export async function exportVersion(
  version: DatasetVersion,
  request: ExportRequest,
  onProgress: OnProgress,
): Promise<Exported> {
  const { format, out, overwrite } = request;
  // Once imported, doubles could no longer be found.
  const { where: once, doubles } = await withoutDoubles(version, HAS_LABELS);
  const labelled = await select({ version, columns: [], where: once });
  const unlabelled = await select({ version, columns: [], where: IS_UNLABELLED });
  if (labelled.rows === 0 && unlabelled.rows > 0) {
    const message = `${version.name}@${version.version} has no labelled rows to export. Label some with \`greenfork dataset relabel\` and a larger --sample.`;
    throw new GreenforkError('empty-dataset', message);
  }
  if (labelled.rows === 0) {
    const message = `${version.name}@${version.version} is empty: it has no rows to export. Add some with \`greenfork generate\`.`;
    throw new GreenforkError('empty-dataset', message);
  }
  const { tasks, notes } =
    format === 'hf' ? await hfTasks(version, request) : { tasks: [], notes: [] };
  const where =
    format === 'hf'
      ? `(${tasks.map(({ usable }) => `(${usable})`).join(' OR ')})`
      : `${once} AND ${UNDER_RULES.cycle}`;
  const chosen = await select({ version, columns: tasks.flatMap(({ columns }) => columns), where });
  if (chosen.rows === 0)
    refuse(
      `${version.name}@${version.version} has only rows of free rules, and an entry in ${format} can only say extend or switch. Export with --format hf, or choose columns with \`greenfork sql --format csv\`.`,
    );
  let done = 0;
  async function* read<Row>(selection: Selection, columns: string): AsyncGenerator<Row> {
    for await (const row of rowsById(selection, columns)) {
      if (++done % ROWS_PER_REPORT === 0 || done === chosen.rows) onProgress(done / chosen.rows);
      yield row as Row;
    }
  }
  async function* entries(): AsyncGenerator<Entry> {
    for await (const flat of read<FlatEntry>(chosen, ENTRY_SQL)) yield entryOf(flat);
  }
  await (format === 'hf'
    ? publish({ path: out, overwrite, isOwnFolder }, (draft) =>
        writeHf(draft, chosen, read, { ...request, tasks }),
      )
    : publish({ path: out, overwrite }, (draft) => WRITERS[format](draft, entries())));
  return {
    rows: chosen.rows,
    failed: version.rows - labelled.rows - unlabelled.rows - doubles,
    unlabelled: unlabelled.rows,
    doubles,
    free: format === 'hf' ? 0 : labelled.rows - chosen.rows,
    notes: format === 'hf' ? notes : await lossesOf(chosen, format),
  };
}
