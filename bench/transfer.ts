// Time and peak memory of `dataset export` on replicated rows, and of `dataset import` at its limits.
// Usage: node dist/bench/transfer.js [ROWS [FORMAT...]]
import { rm, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { range } from 'es-toolkit';
import { Workspace } from '../library/workspace.ts';
import { at } from '../src/base/collections.ts';
import { contentId, sha256 } from '../src/base/hash.ts';
import { packagePath } from '../src/base/paths.ts';
import { runProgram } from '../src/base/programs.ts';
import { removeFolder, scratchFolder } from '../src/base/scratch.ts';
import { writeDataFile } from '../src/store/data-files.ts';
import { linesOf, stageLines } from '../src/store/lines.ts';
import { query } from '../src/store/query.ts';
import { EXPORT_FORMATS, FILE_FORMATS } from '../src/signals/transfer/formats.ts';
import { MAX_ENTRY_BYTES, PART_BYTES, PART_ENTRIES } from '../src/signals/transfer/limits.ts';

const ROWS_PER_FILE = 20_000;
/** As many of our own entries as one part of an import takes. */
const IMPORTED_ROWS = 100_000;
const PRINT_PEAK =
  'data:text/javascript,process.on("exit", () => console.log(process.resourceUsage().maxRSS))';

const store = scratchFolder();

async function measure(label: string, ...args: string[]): Promise<void> {
  const startedAt = performance.now();
  const { ok, stdout, stderr } = await runProgram(process.execPath, [
    '--import',
    PRINT_PEAK,
    packagePath('dist', 'cli', 'main.js'),
    ...args,
    '--store',
    store,
    '--json',
  ]);
  if (!ok) throw new Error(`${label} failed:\n${stderr}`);
  const seconds = (performance.now() - startedAt) / 1000;
  const [printed = '', peak] = stdout.trim().split('\n');
  const { rows } = JSON.parse(printed) as { rows: number };
  console.log(
    `${label}: ${rows} rows, ${seconds.toFixed(1)} s, ${Math.round(Number(peak) / 1024)} MiB`,
  );
}

/** Makes a dataset of copies of the rows of `seed`, with other ids and 100 seeds. */
async function replicate(name: string, count: number): Promise<void> {
  const workspace = new Workspace({ store, log: 'file' });
  const { rows } = await query(await workspace.open('seed'), 'FROM decisions');
  const { dataset } = workspace.feed(name);
  const base = await dataset.at();
  const files = [];
  for (let start = 0; start < count; start += ROWS_PER_FILE) {
    const lines = range(Math.min(ROWS_PER_FILE, count - start)).map((index) =>
      JSON.stringify({
        ...at(rows, index % rows.length),
        id: contentId(start + index),
        seed: index % 100,
      }),
    );
    const folder = scratchFolder();
    files.push(await writeDataFile(base.primary, await stageLines(folder, [linesOf(lines)])));
    removeFolder(folder);
  }
  await dataset.commit(
    base,
    { operation: 'WRITE', added: new Map([['decisions', files]]) },
    () => true,
  );
}

/** Text that does not compress, and that one character makes twice as large in memory. */
async function importAtLimits(entries: number): Promise<void> {
  const length = Math.floor(PART_BYTES / entries) - 32;
  const lines = range(entries).map((id) => {
    const noise = range(Math.ceil(length / 64)).map((part) => sha256(`${id}/${part}`));
    const prompt = `交${noise.join('').slice(0, length)}`;
    return `${JSON.stringify({ id, prompt, queue_current: 1, queue_extend: 1, queue_switch: 1 })}\n`;
  });
  const path = join(store, 'limits.jsonl');
  await writeFile(path, lines.join(''));
  await measure(`import of ${length}-byte prompts`, 'dataset', 'import', `limits-${entries}`, path);
}

await measure('generate', 'generate', 'junction', '--dataset', 'seed', '--duration', '600');
const [rows = '1000000', ...formats] = process.argv.slice(2);
await replicate('large', Number(rows));
for (const format of formats.length > 0 ? formats : EXPORT_FORMATS) {
  const out = join(store, 'export');
  await measure(`export ${format}`, 'dataset', 'export', 'large', '--format', format, '--out', out);
  await rm(out, { recursive: true });
}
await replicate('small', IMPORTED_ROWS);
for (const format of FILE_FORMATS) {
  const path = join(store, `small.${format}`);
  await measure(`export ${format}`, 'dataset', 'export', 'small', '--out', path);
  await measure(`import ${format}`, 'dataset', 'import', format, path);
}
const folder = join(store, 'small-hf');
await measure('export hf', 'dataset', 'export', 'small', '--format', 'hf', '--out', folder);
await measure('import hf', 'dataset', 'import', 'hf', folder);
await measure('import again', 'dataset', 'import', 'csv', join(store, 'small.csv'));
await importAtLimits(PART_ENTRIES);
await importAtLimits(PART_BYTES / MAX_ENTRY_BYTES);
