import * as tf from '@tensorflow/tfjs';
import { BackendWasm } from '@tensorflow/tfjs-backend-wasm';
import { at } from '../../../base/collections.ts';
import { useKernels } from './kernels.ts';
import { gatherElements } from './wasm-indexing.ts';
import { fastBatchMatMul } from './wasm-matmul.ts';

// Any allocation may move the heap, so each kernel makes its output before it takes views.

const sizeOf = tf.util.sizeFromShape;

/** The gradient of `gather`, which the back end lacks. */
function unsortedSegmentSum(backend: BackendWasm): tf.KernelFunc {
  return ({ inputs, attrs }) => {
    const { x, segmentIds } = inputs as Record<'x' | 'segmentIds', tf.TensorInfo>;
    const { numSegments } = attrs as unknown as tf.UnsortedSegmentSumAttrs;
    const width = sizeOf(x.shape.slice(1));
    const result = backend.makeOutput([numSegments, ...x.shape.slice(1)], x.dtype);
    const sums = backend.typedArrayFromHeap(result).fill(0);
    const values = backend.typedArrayFromHeap(x);
    backend.typedArrayFromHeap(segmentIds).forEach((segment, row) => {
      for (let column = 0; column < width; column++) {
        const target = segment * width + column;
        sums[target] = (sums[target] ?? 0) + (values[row * width + column] ?? 0);
      }
    });
    return result;
  };
}

/** Whole rows are copied at once; the stock kernel works out an address for each element. */
function gatherRows(backend: BackendWasm, stock: tf.KernelFunc): tf.KernelFunc {
  return (call) => {
    const { x, indices } = call.inputs as Record<'x' | 'indices', tf.TensorInfo>;
    const { axis, batchDims } = call.attrs as unknown as tf.GatherV2Attrs;
    const isInRange = (row: number): boolean => row >= 0 && row < at(x.shape, 0);
    if (axis !== 0 || batchDims !== 0 || !backend.typedArrayFromHeap(indices).every(isInRange))
      return stock(call);
    const width = sizeOf(x.shape.slice(1));
    const result = backend.makeOutput([...indices.shape, ...x.shape.slice(1)], x.dtype);
    const from = backend.typedArrayFromHeap(x);
    const to = backend.typedArrayFromHeap(result);
    backend.typedArrayFromHeap(indices).forEach((row, index) => {
      to.set(from.subarray(row * width, (row + 1) * width), index * width);
    });
    return result;
  };
}

/** The gradient of `concat`, likewise by whole runs of elements. */
function split(backend: BackendWasm): tf.KernelFunc {
  return ({ inputs, attrs }) => {
    const { x } = inputs as Record<'x', tf.TensorInfo>;
    const { numOrSizeSplits, axis: givenAxis } = attrs as unknown as tf.SplitVAttrs;
    const axis = at(tf.util.parseAxisParam(givenAxis, x.shape), 0);
    const stride = sizeOf(x.shape.slice(axis));
    let offset = 0;
    return tf.backend_util.prepareSplitSize(x, numOrSizeSplits, axis).map((length) => {
      const piece = backend.makeOutput(x.shape.with(axis, length), x.dtype);
      const from = backend.typedArrayFromHeap(x);
      const to = backend.typedArrayFromHeap(piece);
      const run = sizeOf(piece.shape.slice(axis));
      for (let start = offset, target = 0; target < to.length; start += stride, target += run) {
        to.set(from.subarray(start, start + run), target);
      }
      offset += run;
      return piece;
    });
  };
}

/** Every tensor kept for a gradient passes through here. Tensors never change, so they can share. */
function identity(backend: BackendWasm): tf.KernelFunc {
  return ({ inputs }) => {
    const { dataId, shape, dtype } = (inputs as Record<'x', tf.TensorInfo>).x;
    backend.incRef(dataId);
    return { dataId, shape, dtype };
  };
}

/** Adds a missing kernel and replaces slow ones. Call it once, after the back end has started. */
export function patchWasmKernels(): void {
  const backend = tf.backend();
  if (!(backend instanceof BackendWasm)) throw new Error('The wasm back end did not start');
  const stock = (name: string): tf.KernelFunc => tf.getKernel(name, 'wasm').kernelFunc;
  useKernels('wasm', {
    [tf.BatchMatMul]: fastBatchMatMul(backend, stock(tf.BatchMatMul), stock(tf.Transpose)),
    [tf.GatherV2]: gatherRows(backend, stock(tf.GatherV2)),
    [tf.GatherNd]: gatherElements(backend, stock(tf.GatherNd)),
    [tf.SplitV]: split(backend),
    [tf.Identity]: identity(backend),
    [tf.UnsortedSegmentSum]: unsortedSegmentSum(backend),
  });
}
