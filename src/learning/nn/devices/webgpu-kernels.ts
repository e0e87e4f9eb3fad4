import * as tf from '@tensorflow/tfjs';
import { at } from '../../../base/collections.ts';
import type { Shape } from '../files/safetensors.ts';
import { useKernels } from './kernels.ts';
import { type GpuBackend, packUniforms } from './webgpu-backend.ts';
import { type Shader, SHADERS, sourceOf, WORKGROUP_SIZE } from './webgpu-shaders.ts';

/** The least that WebGPU promises. A workgroup takes further items in turn. */
const MAX_WORKGROUPS = 65_535;

/** From this inner size the stock product may split its sum and add the parts in any order. */
const SPLIT_SUM_FROM = 2000;
const PRODUCT_FLAG = 'WEBGPU_MATMUL_PROGRAM_TYPE';
const ANY_PRODUCT = -1;
const TILED_PRODUCT = 3;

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
  const pipelines = new Map<string, GPUComputePipeline>();
  const compile = (shader: Shader): GPUComputePipeline => {
    const module = commands.device.createShaderModule({ code: sourceOf(shader) });
    return commands.device.createComputePipeline({
      layout: 'auto',
      compute: { module, entryPoint: 'main' },
    });
  };
  return (given, inputs, outputs, uniforms) => {
    const name = typeof given === 'string' ? given : given.name;
    const shader: Shader = typeof given === 'string' ? SHADERS[given] : given;
    const pipeline = pipelines.get(name) ?? compile(shader);
    pipelines.set(name, pipeline);
    const made = outputs.map((output) =>
      'dataId' in output
        ? output
        : tf.engine().makeTensorFromTensorInfo(backend.makeTensorInfo(output, 'float32')),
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

/** Replaces the two stock kernels whose results differ from run to run. */
export function mendGpuKernels(backendName: string, run: RunShader): void {
  const product = tf.getKernel(tf.BatchMatMul, backendName).kernelFunc;
  const kernels: Record<string, tf.KernelFunc> = {
    [tf.BatchMatMul](call) {
      const { shape } = (call.inputs as Record<'a', tf.TensorInfo>).a;
      const { transposeA } = call.attrs as unknown as tf.BatchMatMulAttrs;
      const inner = at(shape, shape.length - (transposeA ? 2 : 1));
      tf.env().set(PRODUCT_FLAG, inner >= SPLIT_SUM_FROM ? TILED_PRODUCT : ANY_PRODUCT);
      return product(call);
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
