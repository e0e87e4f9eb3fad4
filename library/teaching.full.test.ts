import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { bundledModel } from '../src/signals/models/signal-model.ts';
import { configuration, scenarioWith, temporaryFolder } from '../testing/fixtures.ts';
import { folderWith, randomModelFiles } from '../testing/models.ts';
import { evaluate, generate, openModel, openVersion, train } from './index.ts';

const store = temporaryFolder();
const scenarios = [scenarioWith({ 'a.sumocfg': configuration('<end value="300"/>') })];
const short = { scenarios, store, episodes: 2, warmup: 60, horizons: [10], workers: 1 };
await generate({ ...short, dataset: 'cycle', sample: 0.4, keepUnlabelled: true });

const read = (folder: string, file: string) => readFileSync(join(folder, file));
const cardOf = (folder: string) => JSON.parse(read(folder, 'greenfork.json').toString());

async function trained(options: object) {
  const out = temporaryFolder();
  const usual = { datasets: 'cycle', teacher: 'pretrained', batchSize: 8, stage: 'sft' } as const;
  await train({ ...usual, sftSteps: 2, out, store, ...options });
  return out;
}

test('a teacher answers the rows without labels, which random answers leave out', async () => {
  const differs = async (teacher: string) => {
    const all = await trained({ teacher });
    const labelled = await trained({ teacher, where: 'failure IS NULL' });
    return !read(all, 'model.safetensors').equals(read(labelled, 'model.safetensors'));
  };
  expect([await differs('pretrained'), await differs('none')]).toEqual([true, false]);
});

test('a teacher is an mlp that was trained under the rules of the rows', async () => {
  await expect(trained({ teacher: await trained({}) })).rejects.toThrow(/is a language model/);
  await expect(trained({ teacher: bundledModel('free') })).rejects.toThrow(
    /Give --teacher an mlp that was trained under cycle rules/,
  );
});

test('a model learns to think before it answers, and GRPO samples such replies', async () => {
  const out = await trained({ reasoning: true, sftSteps: 150, stage: 'grpo', steps: 1 });
  expect(cardOf(out).configuration.gradient).toBe('sampled');
  const [row] = await (await openVersion('cycle', { store })).query('FROM decisions ORDER BY id');
  const model = await openModel(out);
  const reply = await model.decide(JSON.parse(row!.prompt as string));
  await model.close();
  expect(reply.format).toBe('strict');
  expect(reply.answer).toMatch(
    /^<think>A switch would end right of way for \d+ and let \d+ go\. \w+ looks \w+ best\.<\/think>\n/,
  );
  await expect(trained({ reasoning: true, gradient: 'exact' })).rejects.toThrow(/sampled replies/);
  await expect(trained({ reasoning: true, teacher: 'none' })).rejects.toThrow(/from a teacher/);
});

test('GRPO alone keeps the defaults of a taught model, which cannot learn new words', async () => {
  const model = await trained({});
  const alone = { model, teacher: undefined, sftSteps: 0, stage: 'grpo', steps: 1 };
  expect(cardOf(await trained(alone)).configuration).toMatchObject({ gradient: 'exact' });
  await expect(trained({ model, sftSteps: 0 })).rejects.toThrow(/--sft-steps 0 skips/);
  await expect(trained({ model, reasoning: true })).rejects.toThrow(/has no tokens for the reply/);
});

test.for([
  ['cycle', 'brief@1'],
  ['free', 'phases-brief@1'],
] as const)('a pretrained model of %s rules reads %s, and keeps it', async ([rules, view]) => {
  if (rules === 'free') await generate({ ...short, dataset: rules, rules });
  const base = folderWith(randomModelFiles({ hidden_size: 16, intermediate_size: 24 }));
  const first = await trained({ datasets: rules, model: base, batchSize: 2 });
  const further = await trained({ datasets: rules, model: first, batchSize: 2 });
  expect([first, further].map((folder) => cardOf(folder).task.view)).toEqual([view, view]);
  const model = await openModel(further);
  await expect(model.decide('{}')).rejects.toThrow(/such as \{"(greens|current)":/);
  await model.close();
  const [run] = await evaluate({ scenarios, policy: [further], rules, seeds: [1], end: 40, store });
  expect(run!.decisions).toBeGreaterThan(0);
});
