import { useBackend } from '../src/nn/backend.ts';
import { loadModel } from '../src/nn/language-model.ts';
import { createTinyModel } from '../src/nn/tiny-model.ts';

await useBackend();

/** An untrained model with a vocabulary of a few words. */
export function untrainedModel(seed = 0) {
  const messages = [
    { role: 'system', content: 'Be brief.' },
    { role: 'user', content: '{"a":[1,2],"b":3}' },
  ] as const;
  const stored = createTinyModel(messages, ['{"pick": "left"}', '{"pick": "right"}'], seed);
  return { stored, model: loadModel(stored) };
}
