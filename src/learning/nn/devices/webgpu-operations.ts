import * as tf from '@tensorflow/tfjs';
import { at } from '../../../base/collections.ts';
import type { Shape } from '../files/safetensors.ts';
import { fused } from '../gradients.ts';
import { lengthOf } from '../layout.ts';
import type { Attention, Operations, Pass } from '../operations.ts';
import { indicesOf } from '../weights.ts';
import { leanOperations } from './lean-operations.ts';
import type { GpuBackend } from './webgpu-backend.ts';
import type { RunShader } from './webgpu-kernels.ts';
import type { GpuProduct, Matrices } from './webgpu-product.ts';

/** How many values a workgroup adds up. The stock sum leaves a whole tensor to one. */
const SUMMED_AT_ONCE = 4096;

/** [position, pair, cos and sin], made on the host, since a GPU's sine is poor at large angles. */
function anglesFor(frequencies: readonly number[], positions: number): Float32Array {
  return Float32Array.from({ length: positions * frequencies.length * 2 }, (_, index) => {
    const pair = index >> 1;
    const angle =
      Math.floor(pair / frequencies.length) * at(frequencies, pair % frequencies.length);
    return index % 2 === 0 ? Math.cos(angle) : Math.sin(angle);
  });
}

/** The mask and the positions are worked out in the shaders, so only the rows' padding is uploaded. */
function attention(
  backend: GpuBackend,
  run: RunShader,
  product: GpuProduct,
  { layout, count, frequencies }: Pass,
): Attention {
  const { shared: sharedTokens, promptLength, group } = layout;
  const batch = layout.padding.length;
  const size = 2 * frequencies.length;
  const length = lengthOf(layout);
  const place = { count, length, sharedTokens, promptLength, group };
  const padding = indicesOf(layout.padding);
  const positions = 2 ** Math.ceil(Math.log2(length));
  const angles = backend.constantTensor(
    `angles ${positions} ${String(frequencies)}`,
    [positions, size],
    () => anglesFor(frequencies, positions),
  );

  const move = (x: tf.Tensor, to: Shape, turn: number, tables: readonly tf.Tensor[]): tf.Tensor => {
    const heads = x.size / (batch * count * size);
    const uniforms = {
      items: x.size,
      heads,
      ...place,
      size,
      splits: Number(to.length === 4),
      turn,
    };
    return run('heads', [x, ...tables], [to], uniforms)[0];
  };
  const split = (x: tf.Tensor, turn: number): tf.Tensor =>
    fused(
      { x },
      () => [
        move(x, [batch, x.size / (batch * count * size), count, size], turn, [padding, angles]),
        [padding, angles],
      ],
      // Turning back undoes it, and a rotation's inverse is its transpose.
      (dy, tables) => ({ x: () => move(dy, x.shape, -turn, tables) }),
    );
  const scale = size ** -0.5;
  const attend = (queries: tf.Tensor, keys: tf.Tensor, values: tf.Tensor): tf.Tensor => {
    const { shape } = queries;
    const heads = at(shape, 1);
    const keyHeads = at(keys.shape, 1);
    const items = batch * heads * count;
    // The heads that share a key head are stacked, so that no key or value is repeated.
    const stacked = ({ dataId }: tf.Tensor): Matrices => ({
      dataId,
      shape: [batch, keyHeads, (heads / keyHeads) * count, size],
    });
    return fused(
      { queries, keys, values },
      () => {
        const scores = product(stacked(queries), keys, { transposeB: true });
        const uniforms = { items, heads, ...place, scale };
        const [probs] = run('maskedSoftmax', [scores, padding], [scores.shape], uniforms);
        const flat = [batch * count, heads * size];
        const attended = move(product(probs, values), flat, 0, [padding, angles]);
        return [attended, [queries, keys, values, probs, padding, angles]];
      },
      (flat, [savedQueries, savedKeys, savedValues, probs, ...tables]) => {
        const dy = stacked(move(flat, shape, 0, tables));
        const dProbs = product(dy, savedValues, { transposeB: true });
        const uniforms = { items, n: length, scale };
        const [dScores] = run('softmaxGrad', [dProbs, probs], [probs.shape], uniforms);
        return {
          queries: () => product(dScores, savedKeys, { shape }),
          keys: () => product(dScores, stacked(savedQueries), { transposeA: true }),
          values: () => product(probs, dy, { transposeA: true }),
        };
      },
    );
  };
  return { byHead: (x) => split(x, 0), rotated: (x) => split(x, 1), attend };
}

function rowsOf({ shape }: tf.Tensor): { items: number; n: number } {
  return { items: at(shape, 0), n: at(shape, 1) };
}

export function gpuOperations(
  backend: GpuBackend,
  run: RunShader,
  product: GpuProduct,
): Operations {
  return {
    ...leanOperations(product),
    attention: (pass) => attention(backend, run, product, pass),
    rmsNorm(x, gain, epsilon) {
      const { items, n } = rowsOf(x);
      return fused(
        { x, gain },
        () => {
          const [y, factors] = run('rmsNorm', [x, gain], [x.shape, [items]], { items, n, epsilon });
          return [y, [x, gain, factors]];
        },
        (dy, saved) => ({
          x: () => run('rmsNormInputGrad', [dy, ...saved], [x.shape], { items, n })[0],
          gain: () =>
            run('rmsNormGainGrad', [dy, saved[0], saved[2]], [[n]], { items: n, rows: items })[0],
        }),
      );
    },
    swiglu: (gate, up) =>
      fused(
        { gate, up },
        () => [run('swiglu', [gate, up], [gate.shape], { items: gate.size })[0], [gate, up]],
        (dy, saved) => {
          const both = run('swigluGrad', [dy, ...saved], [dy.shape, dy.shape], {
            items: dy.size,
          });
          return { gate: () => both[0], up: () => both[1] };
        },
      ),
    logSoftmax: (x) =>
      fused(
        { x },
        () => {
          const [y] = run('logSoftmax', [x], [x.shape], rowsOf(x));
          return [y, [y]];
        },
        (dy, [y]) => ({ x: () => run('logSoftmaxGrad', [dy, y], [y.shape], rowsOf(y))[0] }),
      ),
    divergence(reference, policy) {
      const { items, n } = rowsOf(policy);
      return fused(
        { policy },
        () => [run('divergence', [reference, policy], [[items]], { items, n })[0], [reference]],
        (dy, saved) => ({
          policy: () =>
            run('divergenceGrad', [dy, ...saved], [policy.shape], { items: policy.size, n })[0],
        }),
      );
    },
    sumOfSquares(x) {
      const items = Math.ceil(x.size / SUMMED_AT_ONCE);
      const uniforms = { items, n: SUMMED_AT_ONCE, size: x.size };
      return tf.sum(run('squaresByPart', [x], [[items]], uniforms)[0]);
    },
    adam(state, { beta1, beta2, epsilon, gradient, clip, learningRate, count, decayRate, anchor }) {
      const { shape, size } = gradient;
      const [weights, mean, square] = run(
        'adam',
        [state.weights, state.mean, state.square, gradient, anchor ?? gradient],
        [shape, shape, shape],
        {
          items: size,
          clip,
          stepSize: learningRate / (1 - beta1 ** count),
          correction: 1 - beta2 ** count,
          oneMinusBeta1: 1 - beta1,
          oneMinusBeta2: 1 - beta2,
          epsilon,
          decay: learningRate * decayRate,
          anchoring: Number(anchor !== undefined),
        },
      );
      return { weights, mean, square };
    },
  };
}
