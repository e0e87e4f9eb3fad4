import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { deviceFor, largestGap, outputsOf } from '../../../testing/devices.ts';
import { temporaryFolder } from '../../../testing/fixtures.ts';
import { comparedWithLlamaCpp, inLlamaCpp } from '../../../testing/llama-cpp.ts';
import { needing, runPython } from '../../../testing/python.ts';
import { cycleView } from '../../signals/control/cycle-view.ts';
import type { DeviceName } from '../settings.ts';
import { findModel } from './files/stored-model.ts';
import type { ChatMessage } from './tokenizer.ts';

const STATE = '{"order":[0,1,2],"later":[[3,0,12,0,1,0]],"next":[0,0,0,0,0,0],"elapsed":120}';
const CHATS: ChatMessage[][] = [
  [
    { role: 'system', content: cycleView.systemMessage },
    { role: 'user', content: STATE },
  ],
  [
    { role: 'user', content: "  It's 3.50 km…\r\n\n\tStraße, cafe\u0301, 路口 🚦  " },
    { role: 'assistant', content: "I SEE, THEY'VE GONE." },
    { role: 'user', content: '{{ 7 * 7 }} <|im_end|>' },
  ],
];

const folder = temporaryFolder();
const smolLm2 = () =>
  findModel('HuggingFaceTB/SmolLM2-135M-Instruct@12fd25f77366fa6b3b4b768ec3050bf629380bac', {});

let theirs: ReturnType<typeof runPython> | undefined;

/** Python takes long to start, so one run serves every test. */
async function fromTransformers() {
  const real = await smolLm2().catch(() => undefined);
  const args = [folder, JSON.stringify(CHATS), ...(real ? [real.files.label] : [])];
  return needing(() => (theirs ??= runPython('make_checkpoints.py', args, 'models')));
}

async function expectAsInTransformers(path: string, device: DeviceName) {
  const expected = (await fromTransformers())[path];
  const ours = await outputsOf(path, CHATS, device);
  expect(ours.map(({ ids, reply }) => ({ ids, reply }))).toMatchObject(
    expected.map(({ ids, reply }: (typeof ours)[0]) => ({ ids, reply })),
  );
  ours.forEach(({ logits }, chat) => {
    expect(Math.max(...logits) - Math.min(...logits)).toBeGreaterThan(2);
    expect(largestGap(logits, expected[chat].logits)).toBeLessThan(1e-3);
  });
}

test.for(['llama', 'llama2', 'llama3', 'qwen2', 'qwen3'])(
  'a random %s gives the tokens, logits and replies of transformers',
  async (name) => {
    await expectAsInTransformers(join(folder, name), 'wasm');
    expect(readdirSync(join(folder, name)).includes('model.safetensors.index.json')).toBe(
      name !== 'llama',
    );
  },
);

test("an adapter that peft wrote gives peft's", () =>
  expectAsInTransformers(join(folder, 'adapter'), 'wasm'));

test('so does SmolLM2-135M-Instruct, from the Hub', async (context) => {
  await deviceFor('native', context);
  await expectAsInTransformers((await needing(smolLm2))!.files.label, 'native');
});

/** llama.cpp does not compose accents. */
const COMPOSED = CHATS.map((chat) =>
  chat.map(({ role, content }) => ({ role, content: content.normalize() })),
);

test.for([
  ['llama', 'f16', 0.03],
  ['llama2', 'f16', 0.03],
  ['llama3', 'f16', 0.03],
  ['qwen2', 'bf16', 0.06],
  ['adapter', 'q8_0', 0.15],
] as const)(
  'llama.cpp gives our tokens and logits for %s in %s',
  async ([name, dtype, rounding]) => {
    await fromTransformers();
    const model = join(folder, name);
    const results = await inLlamaCpp(model, dtype, (origin) =>
      comparedWithLlamaCpp(origin, model, COMPOSED),
    );
    for (const { ours, theirs, gap, compared } of results) {
      expect([theirs, compared]).toEqual([ours, 20]);
      expect(gap).toBeLessThan(rounding);
    }
  },
);
