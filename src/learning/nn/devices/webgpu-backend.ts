import * as tf from '@tensorflow/tfjs';
import type { GpuQueue, Slot } from './webgpu-queue.ts';

interface Uniform {
  readonly type: string;
  readonly data: readonly number[];
}

interface StockProgram {
  readonly pipeline: GPUComputePipeline;
  readonly dispatch: readonly number[];
  readonly outputShape: number[];
  /** Whether the shader is told how many outputs it has, counted in vectors of `outputComponent`. */
  readonly size?: boolean;
  readonly outputComponent?: number;
}

interface TensorData {
  readonly dtype: tf.DataType;
  readonly shape: number[];
  values?: tf.TypedArray | null;
  /** Stock kernels only ask whether it is set. */
  resource?: Slot | null;
  isConstant?: boolean;
}

/** What is used of the back end of the pinned 4.22, which has its own types only where it is installed. */
export interface StockBackend extends tf.KernelBackend {
  readonly tensorMap: tf.DataStorage<TensorData>;
  makeTensorInfo(shape: readonly number[], dtype: tf.DataType): tf.TensorInfo;
}

export type StockConstructor = new (device: GPUDevice, adapter: unknown) => StockBackend;

export interface GpuBackend extends StockBackend {
  readonly commands: GpuQueue;
  /** A tensor's buffer, which it gets now if it has none. */
  slotOf(tensor: Pick<tf.TensorInfo, 'dataId'>): Slot;
  /** A tensor of floats, for a shader to fill. */
  makeTensor(shape: readonly number[]): tf.Tensor;
  /** A tensor whose content is uploaded once for each `key`. */
  constantTensor(key: string, shape: readonly number[], content: () => Float32Array): tf.Tensor;
}

/** Lays values out as WGSL does a struct of scalars and vectors. */
export function packUniforms(uniforms: readonly Uniform[]): Int32Array {
  const words: number[] = [];
  const bitsOf = (value: number): number => new Int32Array(Float32Array.of(value).buffer)[0] ?? 0;
  let previous = 0;
  for (const { type, data } of uniforms) {
    const values = data.length === 0 ? [1] : data;
    const alignment = values.length > 2 || previous > 4 ? 4 : values.length;
    while (words.length % alignment !== 0) words.push(0);
    words.push(...(type === 'float32' ? values.map(bitsOf) : values));
    previous = values.length;
  }
  return Int32Array.from(words);
}

/** What every stock shader's uniforms begin with. */
function stockUniforms(program: StockProgram, tensors: readonly tf.TensorInfo[]): Uniform[] {
  const outputs = tf.util.sizeFromShape(program.outputShape) / (program.outputComponent ?? 1);
  const lists = tensors.flatMap(({ shape }) => [shape, tf.util.computeStrides(shape)]);
  return [
    ...[NaN, Infinity].map((value) => ({ type: 'float32', data: [value] })),
    ...[...lists, ...(program.size ? [[outputs]] : [])].map((data) => ({ type: 'int32', data })),
  ];
}

/**
 * The stock back end's kernels on our queue. By itself it makes a staging buffer for each scalar,
 * and uniforms and a bind group for each dispatch, which leaves a GPU waiting for the host.
 */
export function gpuBackend(
  Stock: StockConstructor,
  commands: GpuQueue,
  adapter: unknown,
): GpuBackend {
  /** Shader keys run to hundreds of characters. */
  const numbers = new WeakMap<GPUComputePipeline, string>();
  let pipelines = 0;

  class Backend extends Stock implements GpuBackend {
    readonly commands = commands;

    slotOf({ dataId }: Pick<tf.TensorInfo, 'dataId'>): Slot {
      const data = this.tensorMap.get(dataId);
      if (data.resource) return data.resource;
      const { values, dtype } = data;
      if (!values) {
        data.resource = commands.acquire(4 * tf.util.sizeFromShape(data.shape));
        return data.resource;
      }
      const words = values instanceof Uint8Array ? Int32Array.from(values) : values;
      data.isConstant = words.length === 1;
      data.values = null;
      data.resource = data.isConstant
        ? commands.constant(`${dtype} ${String(words)}`, () => words)
        : commands.upload(words);
      return data.resource;
    }

    makeTensor(shape: readonly number[]): tf.Tensor {
      return tf.engine().makeTensorFromTensorInfo(this.makeTensorInfo(shape, 'float32'));
    }

    constantTensor(key: string, shape: readonly number[], content: () => Float32Array): tf.Tensor {
      const tensor = this.makeTensor(shape);
      const resource = commands.constant(key, content);
      Object.assign(this.tensorMap.get(tensor.dataId), { resource, isConstant: true });
      return tensor;
    }

    uploadToGPU(dataId: object): void {
      this.slotOf({ dataId });
    }

    releaseResource(dataId: object): void {
      const { resource, isConstant } = this.tensorMap.get(dataId);
      if (resource && !isConstant) commands.release(resource);
    }

    recordAndSubmit(
      program: StockProgram,
      output: tf.TensorInfo,
      inputs: tf.TensorInfo[],
      ownUniforms?: Uniform[] | null,
    ): void {
      const { pipeline } = program;
      const number = numbers.get(pipeline) ?? String(pipelines++);
      numbers.set(pipeline, number);
      const tensors = [...inputs, output];
      const lists = [
        ...tensors.map(({ shape }) => shape),
        ...(ownUniforms ?? []).map(({ data }) => data),
      ];
      const uniforms = commands.constant(`${number} ${lists.join(' ')}`, () =>
        packUniforms([...stockUniforms(program, tensors), ...(ownUniforms ?? [])]),
      );
      const slots = [output, ...inputs].map((tensor) => this.slotOf(tensor));
      commands.dispatch(number, pipeline, [...slots, uniforms], program.dispatch);
    }

    override async read(dataId: object): Promise<tf.TypedArray> {
      const { values, shape, dtype } = this.tensorMap.get(dataId);
      if (values) return values;
      const bytes = await commands.read(this.slotOf({ dataId }), 4 * tf.util.sizeFromShape(shape));
      if (dtype === 'float32') return new Float32Array(bytes);
      return dtype === 'int32' ? new Int32Array(bytes) : Uint8Array.from(new Int32Array(bytes));
    }
  }
  return new Backend(commands.device, adapter);
}
