import * as tf from '@tensorflow/tfjs';
import { at } from '../../../base/collections.ts';
import { useKernels } from './kernels.ts';

/** A cache that reaches this starts again. Shapes that never repeat would otherwise fill the memory. */
const MAX_CONSTANTS = 4096;

/** `MatMul` starts sooner, but only `BatchMatMulV2` has oneDNN's best kernels for AVX-512. */
const LONGEST_INNER_SIDE = 32;

export interface Attribute {
  readonly name: string;
  readonly type: number;
  readonly value: number | boolean;
}

/** A tensor as the binding knows it. */
interface Handle {
  readonly id: number;
  readonly shape: number[];
  readonly dtype: number;
}

/** What is used of the back end of the pinned 4.22, which has its own types only where it is installed. */
export interface NativeBackend extends tf.KernelBackend {
  readonly binding: Record<'TF_ATTR_TYPE' | 'TF_ATTR_BOOL', number> & {
    executeOp(name: string, attributes: Attribute[], inputs: number[], outputs: number): Handle[];
  };
  getInputTensorIds(inputs: tf.TensorInfo[]): number[];
  createOutputTensor(handle: Handle): tf.Tensor;
  getDTypeInteger(dtype: tf.DataType): number;
  executeSingleOutput(name: string, attributes: Attribute[], inputs: tf.TensorInfo[]): tf.Tensor;
}

/** A number stands for a float32 scalar, and a list for an int32 vector. Each is made once. */
type Operand = tf.TensorInfo | number | readonly number[];

/** Runs an operation of TensorFlow itself, which has no gradient here. Its type is that of `first`. */
export type RunOperation = (
  name: string,
  operands: readonly [first: tf.TensorInfo, ...Operand[]],
  flags?: Readonly<Record<string, boolean>>,
) => tf.Tensor;

export function operationRunner(backend: NativeBackend): RunOperation {
  const { TF_ATTR_TYPE, TF_ATTR_BOOL } = backend.binding;
  const constants = new Map<string, tf.TensorInfo>();
  const tensorFor = (operand: Operand): tf.TensorInfo => {
    if (typeof operand === 'object' && 'dataId' in operand) return operand;
    const key = JSON.stringify(operand);
    let constant = constants.get(key);
    if (constant) return constant;
    const [values, shape, dtype] =
      typeof operand === 'number'
        ? [Float32Array.of(operand), [], 'float32' as const]
        : [Int32Array.from(operand), [operand.length], 'int32' as const];
    constant = { dataId: backend.write(values, shape, dtype), shape, dtype };
    constants.set(key, constant);
    return constant;
  };
  return (name, operands, flags = {}) => {
    if (constants.size >= MAX_CONSTANTS) {
      for (const { dataId } of constants.values()) backend.disposeData(dataId);
      constants.clear();
    }
    const attributes = [
      { name: 'T', type: TF_ATTR_TYPE, value: backend.getDTypeInteger(operands[0].dtype) },
      ...Object.entries(flags).map(([flag, value]) => ({ name: flag, type: TF_ATTR_BOOL, value })),
    ];
    return backend.executeSingleOutput(name, attributes, operands.map(tensorFor));
  };
}

export function productBy(
  run: RunOperation,
): (a: tf.Tensor, b: tf.Tensor, transposeA?: boolean, transposeB?: boolean) => tf.Tensor {
  return (a, b, transposeA = false, transposeB = false) =>
    a.shape.length === 2 &&
    b.shape.length === 2 &&
    at(a.shape, transposeA ? 0 : 1) <= LONGEST_INNER_SIDE
      ? run('MatMul', [a, b], { transpose_a: transposeA, transpose_b: transposeB })
      : run('BatchMatMulV2', [a, b], { adj_x: transposeA, adj_y: transposeB });
}

/** The stock kernels make a tensor on the host for each shape, and run even where nothing changes. */
export function patchNativeKernels(backendName: string, run: RunOperation): void {
  const [same, cast, step] = [tf.Identity, tf.Cast, tf.Step].map(
    (name) => tf.getKernel(name, backendName).kernelFunc,
  ) as [tf.KernelFunc, tf.KernelFunc, tf.KernelFunc];
  const inputOf = ({ inputs }: Parameters<tf.KernelFunc>[0]): tf.TensorInfo =>
    (inputs as Record<'x', tf.TensorInfo>).x;
  const kernels: Record<string, tf.KernelFunc> = {
    [tf.Reshape](call) {
      const x = inputOf(call);
      const { shape } = call.attrs as unknown as tf.ReshapeAttrs;
      return tf.util.arraysEqual(x.shape, shape) ? same(call) : run('Reshape', [x, shape]);
    },
    [tf.Cast]: (call) => (inputOf(call).dtype === call.attrs?.dtype ? same : cast)(call),
    // The slope of a ReLU.
    [tf.Step]: (call) =>
      call.attrs?.alpha === 0
        ? tf.tidy(() => run('Sign', [run('Relu', [inputOf(call)])]))
        : step(call),
  };
  useKernels(backendName, kernels);
}
