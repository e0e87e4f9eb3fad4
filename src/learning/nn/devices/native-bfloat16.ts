/**
 * Products with frozen weights in bfloat16. TensorFlow.js has no such type, so it takes these
 * tensors for float32, and they must reach no other operation.
 */
import { readFile } from 'node:fs/promises';
import type * as tf from '@tensorflow/tfjs';
import { at } from '../../../base/collections.ts';
import type { Attribute, NativeBackend } from './native-kernels.ts';

/** From `TF_DataType` of TensorFlow's C API. */
const FLOAT = 1;
const BFLOAT16 = 14;

export interface Bfloat16 {
  /** Rounds a float32 matrix. */
  round(matrix: tf.Tensor): tf.Tensor;
  isRounded(matrix: tf.Tensor): boolean;
  /** float32 · rounded → float32 */
  product(x: tf.Tensor, rounded: tf.Tensor, transposeB: boolean): tf.Tensor;
}

/** Whether the processor has instructions for it, as all with AMX have too, and oneDNN is free to use them. */
export async function isBfloat16Fast(): Promise<boolean> {
  const { TF_ENABLE_ONEDNN_OPTS, ONEDNN_MAX_CPU_ISA } = process.env;
  if (TF_ENABLE_ONEDNN_OPTS !== '1' || ONEDNN_MAX_CPU_ISA) return false;
  return /\bavx512_bf16\b/.test(await readFile('/proc/cpuinfo', 'utf8').catch(() => ''));
}

export function bfloat16On(backend: NativeBackend): Bfloat16 {
  const { binding } = backend;
  const type = (name: string, value: number): Attribute => ({
    name,
    type: binding.TF_ATTR_TYPE,
    value,
  });
  const flag = (name: string, value: boolean): Attribute => ({
    name,
    type: binding.TF_ATTR_BOOL,
    value,
  });
  const run = (name: string, attributes: Attribute[], inputs: tf.Tensor[]): tf.Tensor => {
    const outputs = binding.executeOp(name, attributes, backend.getInputTensorIds(inputs), 1);
    return backend.createOutputTensor({ ...at(outputs, 0), dtype: FLOAT });
  };
  const cast = (x: tf.Tensor, from: number, to: number): tf.Tensor =>
    run('Cast', [type('SrcT', from), type('DstT', to), flag('Truncate', false)], [x]);
  const roundedData = new WeakSet<object>();
  return {
    round(matrix) {
      const rounded = cast(matrix, FLOAT, BFLOAT16);
      roundedData.add(rounded.dataId);
      return rounded;
    },
    isRounded: ({ dataId }) => roundedData.has(dataId),
    product(x, rounded, transposeB) {
      const attributes = [type('T', BFLOAT16), flag('adj_x', false), flag('adj_y', transposeB)];
      const product = run('BatchMatMulV2', attributes, [cast(x, FLOAT, BFLOAT16), rounded]);
      return cast(product, BFLOAT16, FLOAT);
    },
  };
}
