// How often a model's GGUF export, behind llama-server, takes the original's action on held-out rows.
// Usage: npm run bench:gguf -- MODEL DATASET[@REF] [--store DIR] [--rows N] [--dtypes f16,q8_0]
import { statSync } from 'node:fs';
import { join } from 'node:path';
import { parseArgs } from 'node:util';
import { countBy } from 'es-toolkit';
import * as z from 'zod';
import { installLlamaServer, withLlamaServer } from '../../infra/llama-cpp.ts';
import { exportModel } from '../../library/models/export.ts';
import { Workspace } from '../../library/workspace.ts';
import { percent } from '../../src/base/format.ts';
import { DEFAULT_STORE } from '../../src/base/paths.ts';
import { withScratch } from '../../src/base/scratch.ts';
import { GGUF_FILE } from '../../src/learning/nn/files/model-files.ts';
import { taskOfCard } from '../../src/signals/models/signal-model.ts';
import { report } from '../verdict.ts';
import { agreeing, choicesOf, heldOutSituations } from './agreement.ts';

const TARGET = 0.99;

const { positionals, values } = parseArgs({
  allowPositionals: true,
  options: {
    store: { type: 'string', default: DEFAULT_STORE },
    rows: { type: 'string', default: '500' },
    dtypes: { type: 'string', default: 'f16,q8_0' },
  },
});
const [model, dataset] = z
  .tuple([z.string('Name a model.'), z.string('Name a dataset.')])
  .parse(positionals);
const dtypes = z.array(z.enum(['f32', 'f16', 'bf16', 'q8_0'])).parse(values.dtypes.split(','));
const rows = z.coerce.number().int().min(1).parse(values.rows);

const program = await installLlamaServer(console.error);
const { rules } = await taskOfCard(model);
const workspace = new Workspace({ store: values.store, log: 'file' });
const { policies } = workspace;
const situations = await heldOutSituations(await workspace.openDecisions(dataset), rules, rows);
const original = await choicesOf(await policies.named(model, rules), situations);
await policies.close();
console.log(`original\t${JSON.stringify(countBy(original, ({ action }) => action ?? 'invalid'))}`);

for (const dtype of dtypes)
  await withScratch(async (out) => {
    await exportModel({ model, format: 'gguf', dtype, out });
    const file = join(out, GGUF_FILE);
    const served = await withLlamaServer(program, file, async (origin) => {
      const address = `${origin}#${String(new URLSearchParams({ prompt: out }))}`;
      return choicesOf(await policies.named(address, rules), situations);
    });
    const same = agreeing(original, served);
    const share = same / situations.length;
    const strict = served.filter(({ format }) => format === 'strict').length;
    report(
      share >= TARGET,
      `${dtype}, ${(statSync(file).size / 1e6).toFixed(1)} MB: the same action on ${same} of ${situations.length} rows (${percent(share)}, target ${100 * TARGET}%), ${strict} strict`,
    );
  });
await workspace.close();
