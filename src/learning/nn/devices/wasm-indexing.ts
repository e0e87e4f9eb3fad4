/** Reads single elements by index. The stock kernel is general, and spends most of its time on addresses. */
import * as tf from '@tensorflow/tfjs';
import type { BackendWasm } from '@tensorflow/tfjs-backend-wasm';
import { at } from '../../../base/collections.ts';

const sizeOf = tf.util.sizeFromShape;

/** The loop has a function of its own and sees one kind of array, so that it is compiled well. */
function gather(from: Int32Array, places: Int32Array, to: Int32Array): void {
  const { length } = to;
  for (let item = 0; item < length; item++) to[item] = from[places[item] ?? 0] ?? 0;
}

/** Floats come as their bits. */
function wordsOf(backend: BackendWasm, tensor: tf.TensorInfo): Int32Array {
  const { buffer, byteOffset, length } = backend.typedArrayFromHeap(tensor);
  return new Int32Array(buffer, byteOffset, length);
}

/** Whether indices of shape [item, 1] each name one element of a tensor. */
function namesElements(indices: tf.TensorInfo, shape: readonly number[]): boolean {
  return indices.shape.length === 2 && indices.shape[1] === 1 && sizeOf(shape.slice(1)) === 1;
}

export function gatherElements(backend: BackendWasm, stock: tf.KernelFunc): tf.KernelFunc {
  return (call) => {
    const { params, indices } = call.inputs as Record<'params' | 'indices', tf.TensorInfo>;
    if (params.dtype === 'bool' || !namesElements(indices, params.shape)) return stock(call);
    const result = backend.makeOutput(params.shape.with(0, at(indices.shape, 0)), params.dtype);
    gather(wordsOf(backend, params), wordsOf(backend, indices), wordsOf(backend, result));
    return result;
  };
}
