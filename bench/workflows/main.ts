// Workflow search: its rules on networks that it never saw, and a pretrained writer with and without PPO.
// Usage: npm run bench:workflows -- FOLDER [--parts control,edits,people,lora] [--seeds 0,1,2] [--model NAME] [--work DIR] [--workers N]
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { parseArgs } from 'node:util';
import { messageOf } from '../../src/base/errors.ts';
import { compareWriters, peopleTable, UNSEEN } from './control.ts';
import { loraTable } from './lora.ts';
import { SEEN, Searches } from './searches.ts';

const PARTS = ['control', 'edits', 'people', 'lora'];

async function main(): Promise<void> {
  const { positionals, values } = parseArgs({
    allowPositionals: true,
    options: {
      parts: { type: 'string', default: PARTS.join(',') },
      seeds: { type: 'string', default: '0,1,2' },
      model: { type: 'string', default: 'HuggingFaceTB/SmolLM2-135M-Instruct' },
      work: { type: 'string', default: 'greenfork-results' },
      workers: { type: 'string' },
    },
  });
  const [folder = ''] = positionals;
  const parts = values.parts.split(',');
  if (!parts.every((part) => PARTS.includes(part)))
    throw new Error(`--parts takes some of ${PARTS.join(', ')}.`);
  const comparesWriters = parts.includes('control') || parts.includes('edits');
  const needed = [
    ...SEEN,
    ...(comparesWriters ? UNSEEN : []),
    ...(parts.includes('people') ? ['bologna'] : []),
  ];
  const missing = needed.filter((name) => !existsSync(join(folder, name)));
  if (missing.length > 0)
    throw new Error(`Give a folder of scenarios that also holds ${missing.join(', ')}.`);

  const workers = values.workers === undefined ? '' : `--workers ${values.workers}`;
  const searches = new Searches(folder, values.work, workers);
  const seeds = values.seeds.split(',').map(Number);
  if (comparesWriters) await compareWriters(searches, seeds, parts.includes('edits'));
  if (parts.includes('people')) console.log(await peopleTable(searches, seeds));
  if (parts.includes('lora')) console.log(await loraTable(searches, values.model));
}

await main().catch((error: unknown) => {
  console.error(`error: ${messageOf(error)}`);
  process.exitCode = 1;
});
