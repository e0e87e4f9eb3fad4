import { mapValues, range } from 'es-toolkit';
import * as z from 'zod';
import { at } from '../../base/collections.ts';
import { GreenforkError } from '../../base/errors.ts';
import { seededRandom, standardNormal } from '../../base/random.ts';
import { jsonFile, jsonOf, type ModelFiles, type SCORER_FILES } from './files/model-files.ts';
import { type Arrays, encodeSafetensors, openSafetensors, readAll } from './files/safetensors.ts';

const scorerConfig = z.object({
  model_type: z.literal('mlp'),
  /** From the features to the last hidden layer. One score follows. */
  widths: z.array(z.int().min(1).max(4096)).min(1).max(16),
});

/** A network of dense ReLU layers that gives one item one score. It needs no back end to run. */
export interface Scorer {
  readonly config: z.infer<typeof scorerConfig>;
  readonly arrays: Arrays;
}

type ScorerFiles = Readonly<Record<(typeof SCORER_FILES)[number], Buffer>>;

/** By layer, the names of its weight, which is [inputs, outputs], and of its bias. */
export function layersOf({ widths }: Scorer['config']): { weight: string; bias: string }[] {
  return widths.map((_, layer) => ({
    weight: `layers.${layer}.weight`,
    bias: `layers.${layer}.bias`,
  }));
}

function shapesOf(config: Scorer['config']): Record<string, number[]> {
  const entries = layersOf(config).flatMap(({ weight, bias }, layer): [string, number[]][] => {
    const outputs = config.widths[layer + 1] ?? 1;
    return [
      [weight, [at(config.widths, layer), outputs]],
      [bias, [outputs]],
    ];
  });
  return Object.fromEntries(entries);
}

export function createScorer(widths: number[], seed: number): Scorer {
  const config = { model_type: 'mlp', widths } as const;
  const arrays = mapValues(shapesOf(config), (shape, name) => {
    const random = seededRandom('initial weights', seed, name);
    const [inputs = 0, outputs] = shape;
    if (outputs === undefined) return { shape, values: new Float32Array(inputs) };
    const draw = (): number => standardNormal(random) / Math.sqrt(inputs);
    return { shape, values: Float32Array.from({ length: inputs * outputs }, draw) };
  });
  return { config, arrays };
}

/** The same scores, from more features. Those that are added at the end start with no weight. */
export function widened({ config, arrays }: Scorer, features: number): Scorer {
  const wider = { ...config, widths: config.widths.with(0, features) };
  const { weight } = at(layersOf(config), 0);
  const shape = [features, config.widths[1] ?? 1];
  const values = new Float32Array(features * at(shape, 1));
  values.set(arrays[weight]?.values ?? []);
  return { config: wider, arrays: { ...arrays, [weight]: { shape, values } } };
}

export function encodeScorer({ config, arrays }: Scorer): ScorerFiles {
  return {
    'config.json': jsonFile(config),
    'model.safetensors': encodeSafetensors(arrays, { format: 'pt' }),
  };
}

export function decodeScorer(files: ModelFiles): Scorer {
  const config = jsonOf(files, 'config.json', scorerConfig);
  const arrays = readAll(openSafetensors(files, 'model.safetensors').tensors);
  for (const [name, shape] of Object.entries(shapesOf(config))) {
    const found = arrays[name];
    if (String(found?.shape) === String(shape) && found?.values.every(Number.isFinite)) continue;
    const message = `${files.label} lacks a finite weight ${name} of shape [${String(shape)}], which its config.json calls for. ${files.hint}`;
    throw new GreenforkError('bad-model', message);
  }
  return { config, arrays };
}

/** Most features and half of the hidden units are 0, and their rows are skipped. */
function addRows(inputs: Float64Array, weight: Float32Array, outputs: Float64Array): void {
  const width = outputs.length;
  for (let input = 0; input < inputs.length; input++) {
    const value = inputs[input] ?? 0;
    if (value === 0) continue;
    for (let output = 0, place = input * width; output < width; output++, place++)
      outputs[output] = (outputs[output] ?? 0) + value * (weight[place] ?? 0);
  }
}

/** Turns [item, feature] into a score for each item, in plain arithmetic that any machine repeats. */
export function scoring({ config, arrays }: Scorer): (features: Float32Array) => number[] {
  const valuesOf = (name: string): Float32Array => arrays[name]?.values ?? new Float32Array();
  const layers = layersOf(config).map(({ weight, bias }) => ({
    weight: valuesOf(weight),
    bias: valuesOf(bias),
    outputs: new Float64Array(valuesOf(bias).length),
  }));
  const first = new Float64Array(at(config.widths, 0));
  return (features) =>
    range(features.length / first.length).map((item) => {
      first.set(features.subarray(item * first.length, (item + 1) * first.length));
      let inputs = first;
      for (const { weight, bias, outputs } of layers) {
        if (inputs !== first)
          for (let unit = 0; unit < inputs.length; unit++)
            if ((inputs[unit] ?? 0) < 0) inputs[unit] = 0;
        outputs.set(bias);
        addRows(inputs, weight, outputs);
        inputs = outputs;
      }
      return at(inputs, 0);
    });
}
