import { join } from 'node:path';
import { expect } from 'vitest';
import { installLlamaServer, withLlamaServer } from '../infra/llama-cpp.ts';
import { exportModel } from '../library/models/export.ts';
import { filesInFolder, GGUF_FILE } from '../src/learning/nn/files/model-files.ts';
import { openModel } from '../src/learning/nn/files/stored-model.ts';
import type { ChatMessage } from '../src/learning/nn/tokenizer.ts';
import { largestGap, outputsOf } from './devices.ts';
import { temporaryFolder } from './fixtures.ts';
import { needing } from './python.ts';

/** Exports a model as GGUF, and runs some work while llama-server has it. */
export async function inLlamaCpp<T>(
  model: string,
  dtype: 'f16' | 'bf16' | 'q8_0',
  work: (origin: string, exported: string) => Promise<T>,
) {
  const program = await needing(() => installLlamaServer(console.error));
  const { out } = await exportModel({ model, format: 'gguf', dtype, out: temporaryFolder() });
  return withLlamaServer(program, join(out, GGUF_FILE), (origin) => work(origin, out));
}

/**
 * Sets what llama-server makes of some chats beside what we do. `gap` is the largest difference in the
 * logits of its 20 likeliest tokens, each taken from the first.
 */
export async function comparedWithLlamaCpp(origin: string, model: string, chats: ChatMessage[][]) {
  const post = async (route: string, body: object) => {
    const response = await fetch(origin + route, { method: 'POST', body: JSON.stringify(body) });
    expect(response.status, await response.clone().text()).toBe(200);
    return response.json() as Promise<any>; // eslint-disable-line @typescript-eslint/no-explicit-any
  };
  const { endOfText } = (await openModel(filesInFolder(model))).checkpoint.tokenizer;
  const results = [];
  for (const [index, { ids, logits }] of (await outputsOf(model, chats)).entries()) {
    const { prompt } = await post('/apply-template', { messages: chats[index] });
    const { tokens } = await post('/tokenize', { content: prompt, add_special: true });
    // It reports nothing on a token that is half a character. The probabilities are from before the bias.
    const request = { prompt, n_predict: 1, n_probs: 20, logit_bias: [[endOfText, 100]] };
    const [first] = (await post('/completion', request)).completion_probabilities;
    const likeliest = (first.top_logprobs as { id: number; logprob: number }[]).filter(
      ({ id }) => id < logits.length,
    );
    const gap = largestGap(
      likeliest.map(({ logprob }) => logprob - first.top_logprobs[0].logprob),
      likeliest.map(({ id }) => logits[id]! - Math.max(...logits)),
    );
    results.push({ ours: ids, theirs: tokens as number[], gap, compared: likeliest.length });
  }
  return results;
}
