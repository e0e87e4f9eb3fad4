import * as tf from '@tensorflow/tfjs';
import type { Shape } from '../files/safetensors.ts';
import { useKernels } from './kernels.ts';
import { type GpuBackend, packUniforms } from './webgpu-backend.ts';
import type { GpuProduct } from './webgpu-product.ts';
import { type Shader, SHADERS, sourceOf, WORKGROUP_SIZE } from './webgpu-shaders.ts';

/** The least that WebGPU promises. A workgroup takes further items in turn. */
const MAX_WORKGROUPS = 65_535;

export type NamedShader = Shader & { readonly name: string };

/** Runs a shader, given whole or by its name. An output is a new tensor of some shape, or a given one. */
export type RunShader = <const Outputs extends readonly (Shape | tf.Tensor)[]>(
  shader: keyof typeof SHADERS | NamedShader,
  inputs: readonly tf.TensorInfo[],
  outputs: Outputs,
  uniforms: { readonly items: number } & Readonly<Record<string, number>>,
) => { [Index in keyof Outputs]: tf.Tensor };

export function shaderRunner(backend: GpuBackend): RunShader {
  const { commands } = backend;
  return (given, inputs, outputs, uniforms) => {
    const name = typeof given === 'string' ? given : given.name;
    const shader: Shader = typeof given === 'string' ? SHADERS[given] : given;
    const pipeline = commands.pipeline(name, () => sourceOf(shader));
    const made = outputs.map((output) =>
      'dataId' in output ? output : backend.makeTensor(output),
    );
    const fields = (names: readonly string[], type: string): { type: string; data: number[] }[] =>
      names.map((field) => ({ type, data: [uniforms[field] ?? NaN] }));
    const values = commands.constant(`${name} ${Object.values(uniforms).join()}`, () =>
      packUniforms([
        ...fields(['items', ...(shader.integers ?? [])], 'int32'),
        ...fields(shader.floats ?? [], 'float32'),
      ]),
    );
    const slots = [...made, ...inputs].map((tensor) => backend.slotOf(tensor));
    const workgroups = Math.ceil(uniforms.items / (shader.byRow ? 1 : WORKGROUP_SIZE));
    commands.dispatch(name, pipeline, [...slots, values], [Math.min(MAX_WORKGROUPS, workgroups)]);
    return made as { [Index in keyof typeof outputs]: tf.Tensor };
  };
}

/** Replaces the stock kernels whose results differ from run to run, and one that a step calls hundreds of times. */
export function patchGpuKernels(backendName: string, run: RunShader, product: GpuProduct): void {
  const stockAdd = tf.getKernel(tf.Add, backendName).kernelFunc;
  const kernels: Record<string, tf.KernelFunc> = {
    [tf.BatchMatMul]({ inputs, attrs }) {
      const { a, b } = inputs as Record<'a' | 'b', tf.TensorInfo>;
      return product(a, b, attrs);
    },
    [tf.Add](call) {
      const { a, b } = call.inputs as Record<'a' | 'b', tf.TensorInfo>;
      const items = tf.util.sizeFromShape(a.shape);
      const isPlain = a.dtype === 'float32' && items > 0 && tf.util.arraysEqual(a.shape, b.shape);
      return isPlain ? run('add', [a, b], [a.shape], { items })[0] : stockAdd(call);
    },
    [tf.UnsortedSegmentSum]({ inputs, attrs }) {
      const { x, segmentIds } = inputs as Record<'x' | 'segmentIds', tf.TensorInfo>;
      const { numSegments } = attrs as unknown as tf.UnsortedSegmentSumAttrs;
      const [rows = 0, ...rest] = x.shape;
      const sums = tf.fill([numSegments, ...rest], 0);
      return run('addToSegments', [x, segmentIds], [sums], {
        items: tf.util.sizeFromShape(rest),
        rows,
      })[0];
    },
  };
  useKernels(backendName, kernels);
}
