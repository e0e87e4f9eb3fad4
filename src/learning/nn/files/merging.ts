import { mapValues } from 'es-toolkit';
import * as z from 'zod';
import { GreenforkError } from '../../../base/errors.ts';
import { mergeInto } from '../lora.ts';
import { bytesOf, DESCRIPTION_FILES, has, jsonFile, jsonOf } from './model-files.ts';
import { type Dtype, LARGEST_F16, narrow, TORCH_DTYPES } from './precision.ts';
import { safetensorsHeader } from './safetensors.ts';
import type { StoredModel } from './stored-model.ts';

/** The files of a merged model, other than its weights. */
export function mergedDescription(
  { checkpoint }: StoredModel,
  dtype: Dtype,
): Record<string, Buffer> {
  const { files } = checkpoint;
  const present = DESCRIPTION_FILES.filter((name) => has(files, name));
  const config = jsonOf(files, 'config.json', z.looseObject({}));
  // The second key is the one that `transformers` read before version 5.
  const typed = { ...config, dtype: TORCH_DTYPES[dtype], torch_dtype: TORCH_DTYPES[dtype] };
  return {
    ...Object.fromEntries(present.map((name) => [name, bytesOf(files, name)])),
    'config.json': jsonFile(typed),
    // A base's own settings may sample or penalise repeats, which other tools would then do too.
    'generation_config.json': jsonFile({
      do_sample: false,
      eos_token_id: checkpoint.tokenizer.stops,
    }),
  };
}

/** A weight with the adapter's change. It is refused if `dtype` cannot hold it. */
export function mergedTensor(
  { checkpoint, lora }: StoredModel,
  name: string,
  dtype: Dtype,
): Float32Array {
  const limit = dtype === 'F16' ? LARGEST_F16 : Number.MAX_VALUE;
  const values = mergeInto(checkpoint.tensors[name]?.read() ?? new Float32Array(), name, lora);
  for (const value of values) {
    if (Math.abs(value) <= limit) continue;
    const hint = Number.isFinite(value)
      ? `F16 holds up to ${limit}. Pass --dtype bf16.`
      : 'Copy or train the model again.';
    throw new GreenforkError('bad-model', `The weight ${name} has the value ${value}. ${hint}`);
  }
  return values;
}

/** The bytes of a merged model's weights, a tensor at a time, so that its size does not matter. */
export function* mergedWeights(
  model: StoredModel,
  dtype: Dtype,
  onProgress: (share: number) => void,
): Generator<Uint8Array> {
  const shapes = mapValues(model.checkpoint.tensors, ({ shape }) => shape);
  const names = Object.keys(shapes);
  yield safetensorsHeader(shapes, dtype, { format: 'pt' });
  for (const [index, name] of names.entries()) {
    yield narrow(mergedTensor(model, name, dtype), dtype);
    onProgress((index + 1) / names.length);
  }
}
