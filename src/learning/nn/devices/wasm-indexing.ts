/** Kernels for ragged groups in flat vectors. The stock ones are general, and spend most of their time on addresses. */
import * as tf from '@tensorflow/tfjs';
import type { BackendWasm } from '@tensorflow/tfjs-backend-wasm';
import { at } from '../../../base/collections.ts';

const sizeOf = tf.util.sizeFromShape;

// Each loop has a function of its own and sees one kind of array, so that it is compiled well.

function gather(from: Int32Array, places: Int32Array, to: Int32Array): void {
  const { length } = to;
  for (let item = 0; item < length; item++) to[item] = from[places[item] ?? 0] ?? 0;
}

function scatter(values: Float32Array, places: Int32Array, sums: Float32Array): void {
  const { length } = places;
  for (let item = 0; item < length; item++) {
    const place = places[item] ?? 0;
    sums[place] = (sums[place] ?? 0) + (values[item] ?? 0);
  }
}

function add(one: Int32Array, other: Int32Array, sums: Int32Array): void {
  const { length } = sums;
  for (let item = 0; item < length; item++) sums[item] = (one[item] ?? 0) + (other[item] ?? 0);
}

function sumRows(values: Float32Array, width: number, sums: Float32Array): void {
  const { length } = sums;
  for (let start = 0; start < length; start += width)
    for (let place = start, sum = 0; place < start + width; place++) {
      sums[place] = sum;
      sum += values[place] ?? 0;
    }
}

function floatsOf(backend: BackendWasm, tensor: tf.TensorInfo): Float32Array {
  return backend.typedArrayFromHeap(tensor) as Float32Array;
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

export function scatterElements(backend: BackendWasm, stock: tf.KernelFunc): tf.KernelFunc {
  return (call) => {
    const { updates, indices } = call.inputs as Record<'updates' | 'indices', tf.TensorInfo>;
    const { shape } = call.attrs as unknown as tf.ScatterNdAttrs;
    if (updates.dtype !== 'float32' || !namesElements(indices, shape)) return stock(call);
    const result = backend.makeOutput(shape, 'float32');
    scatter(
      floatsOf(backend, updates),
      wordsOf(backend, indices),
      floatsOf(backend, result).fill(0),
    );
    return result;
  };
}

export function addIndices(backend: BackendWasm, stock: tf.KernelFunc): tf.KernelFunc {
  return (call) => {
    const { a, b } = call.inputs as Record<'a' | 'b', tf.TensorInfo>;
    if (a.dtype !== 'int32' || !tf.util.arraysEqual(a.shape, b.shape)) return stock(call);
    const result = backend.makeOutput(a.shape, 'int32');
    add(wordsOf(backend, a), wordsOf(backend, b), wordsOf(backend, result));
    return result;
  };
}

/** For each element, the sum of those before it in its row. */
export function sumEarlier(backend: BackendWasm, stock: tf.KernelFunc): tf.KernelFunc {
  return (call) => {
    const { x } = call.inputs as Record<'x', tf.TensorInfo>;
    const { axis, exclusive, reverse } = call.attrs as unknown as tf.CumsumAttrs;
    if (x.dtype !== 'float32' || axis !== x.shape.length - 1 || !exclusive || reverse)
      return stock(call);
    const result = backend.makeOutput(x.shape, 'float32');
    sumRows(floatsOf(backend, x), at(x.shape, axis), floatsOf(backend, result));
    return result;
  };
}
