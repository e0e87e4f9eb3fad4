import { join } from 'node:path';
import type * as z from 'zod';
import { deltaFields } from '../../../schemas/columns.ts';
import { at } from '../../base/collections.ts';
import { withScratch } from '../../base/scratch.ts';
import { GreenforkError, messageOf } from '../../base/errors.ts';
import { sync } from '../../base/files.ts';
import { makeFolder, writeFile } from '../../base/write.ts';
import { rulesIn } from '../models/row-choice.ts';
import { columnTypes, literal, pathPattern, withDatabase } from '../../store/duckdb.ts';
import type { DatasetVersion } from '../../store/dataset.ts';
import { query } from '../../store/query.ts';
import type { Selection } from '../../store/selection.ts';
import { splitForValidation } from '../../learning/train/split.ts';
import { CARD_FILE, type CardFacts, cardText, DATA_FOLDER, shardName } from './hf-card.ts';
import { hfRow, hfRowOf, type StoredRow, storedRowSql } from './hf-row.ts';
import type { HfTask } from './hf-tasks.ts';
import { asJsonLines, writeText } from './write-text.ts';

/** A shard passes through a temporary file of about 3 KB a row. */
const ROWS_PER_SHARD = 100_000;
const ROWS_PER_GROUP = 8192;
const MAX_SCENARIOS_NAMED = 1000;

export type RowReader = <Row>(selection: Selection, columns: string) => AsyncGenerator<Row>;

async function* nextShard(
  rows: AsyncIterator<StoredRow, unknown>,
  tasks: readonly HfTask[],
): AsyncGenerator<object> {
  for (let count = 0; count < ROWS_PER_SHARD; count++) {
    const { done, value: row } = await rows.next();
    if (done) return;
    yield hfRowOf(row, at(tasks, row.task));
  }
}

/** Writes the columns of `row` only, each with its declared type even where all its values are null. */
async function writeShard(
  path: string,
  row: z.ZodObject,
  rows: AsyncIterable<object>,
): Promise<void> {
  await withScratch(async (scratch) => {
    const lines = join(scratch, 'rows.jsonl');
    await writeText(lines, asJsonLines(rows));
    const columns = columnTypes(deltaFields({ name: 'shard', row, key: ['id'] }));
    const copy = `
      COPY (
        FROM read_json(${literal(pathPattern(lines))}, format = 'newline_delimited',
                       columns = ${columns}, hive_partitioning = false)
      ) TO ${literal(path)} (FORMAT parquet, COMPRESSION snappy, ROW_GROUP_SIZE ${ROWS_PER_GROUP})`;
    await withDatabase(({ connection }) => connection.run(copy)).catch((error: unknown) => {
      const message = `Could not write the export: ${messageOf(error)}\nCheck the free space, and run the same command again.`;
      throw new GreenforkError('system', message);
    });
  });
  await sync(path);
}

/** Writes a Hugging Face dataset folder, split as the trainer splits. Each row is usable in one of `tasks`. */
export async function writeHf(
  folder: string,
  selection: Selection<DatasetVersion>,
  read: RowReader,
  {
    tasks,
    sft,
    where: stated,
  }: { tasks: readonly HfTask[]; sft: boolean; where?: string | undefined },
): Promise<void> {
  const { version, where } = selection;
  const { kept, heldOut } = await splitForValidation(selection, at(tasks, 0).group);
  const splits = [
    ...(kept.rows > 0 ? [{ name: 'train' as const, ...kept }] : []),
    ...(heldOut ? [{ name: 'validation' as const, ...heldOut }] : []),
  ];
  const row = sft ? hfRow : hfRow.omit({ completion: true });
  const data = join(folder, DATA_FOLDER);
  await makeFolder(data);
  for (const split of splits) {
    const rows = read<StoredRow>(split, storedRowSql(tasks));
    try {
      for (let shard = 0; shard * ROWS_PER_SHARD < split.rows; shard++) {
        await writeShard(join(data, shardName(split.name, shard)), row, nextShard(rows, tasks));
      }
    } finally {
      await rows.return(undefined);
    }
  }
  const { rows } = await query(
    version,
    `SELECT scenario, count(*) AS rows FROM decisions WHERE ${where}
     GROUP BY scenario ORDER BY rows DESC, scenario LIMIT ${MAX_SCENARIOS_NAMED}`,
  );
  const scenarios = rows as unknown as CardFacts['scenarios'];
  const card = cardText({
    dataset: version.name,
    version: version.version,
    splits,
    scenarios,
    rules: await rulesIn(version, where),
    settings: tasks.map((task) => ({
      ...task.promptSettings,
      ...task.rewardSettings,
      where: stated,
    })),
    completions: sft && (tasks.some(({ demonstrate }) => demonstrate) ? 'reasoned' : 'best'),
  });
  await writeFile(join(folder, CARD_FILE), card);
  await sync(join(folder, CARD_FILE));
  await sync(data);
}
