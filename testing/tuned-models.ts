// Importing this generates the dataset `d`, and trains the models `tiny` and `tuned` on it.
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { openVersion } from '../library/index.ts';
import { launch, runJson } from './cli.ts';
import { temporaryFolder } from './fixtures.ts';
import { folderWith, randomModelFiles } from './models.ts';

export const cwd = temporaryFolder();
export const json = (...args: string[]) => runJson(args, { cwd });
export const words = (line: string) => line.split(' ');
export const sql = async (dataset: string, query: string) =>
  (await openVersion(dataset, { store: join(cwd, 'greenfork-store') })).query(query);

export const base = folderWith(randomModelFiles({ hidden_size: 16, intermediate_size: 24 }));
writeFileSync(join(cwd, 'short.jinja'), 'Decide.\n---\n{{ elapsed }} {{ next | join("") }}');

await json(...words('generate junction --dataset d --episodes 4 --warmup 60 --duration 60'));
await json(...words('train d@0 --out tiny --steps 2 --batch-size 4'));
export const tuning = await launch(
  [
    ...words('train d@0 --out tuned --template short.jinja --tensorboard board --json'),
    ...words('--sft-steps 10 --steps 10 --batch-size 2 --sft-learning-rate 0.02 --lora-rank 4'),
    '--model',
    base,
  ],
  { cwd },
).done;
export const prompts = (await sql('d', 'SELECT prompt FROM decisions ORDER BY id LIMIT 3')).map(
  ({ prompt }) => prompt as string,
);
