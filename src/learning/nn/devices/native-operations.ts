import type * as tf from '@tensorflow/tfjs';
import { at } from '../../../base/collections.ts';
import { fused } from '../gradients.ts';
import {
  type Attention,
  attentionTables,
  type Operations,
  type Pass,
  regrouped,
} from '../operations.ts';
import { leanOperations, type Product } from './lean-operations.ts';
import type { Bfloat16 } from './native-bfloat16.ts';
import { productBy, type RunOperation } from './native-kernels.ts';

/** A product with a smaller matrix saves less in bfloat16 than its casts cost. */
const LEAST_ROUNDED_SIZE = 2 ** 16;

type Binary = (a: tf.Tensor, b: tf.Tensor | number) => tf.Tensor;

interface Toolkit extends Record<'add' | 'sub' | 'mul', Binary> {
  readonly run: RunOperation;
  /** Along the last axis, which stays. */
  readonly rowSum: (x: tf.Tensor) => tf.Tensor;
}

function toolkitOf(run: RunOperation): Toolkit {
  return {
    run,
    add: (a, b) => run('AddV2', [a, b]),
    sub: (a, b) => run('Sub', [a, b]),
    mul: (a, b) => run('Mul', [a, b]),
    rowSum: (x) => run('Sum', [x, [-1]], { keep_dims: true }),
  };
}

function nativeProduct({ run, add, mul }: Toolkit, bfloat16?: Bfloat16): Product {
  const product = productBy(run);
  return (a, b, { transposeA, transposeB, plus, scale } = {}) => {
    const first = bfloat16?.isRounded(b)
      ? bfloat16.product(a, b, transposeB ?? false)
      : product(a, b, transposeA, transposeB);
    const total = plus ? add(first, product(...plus, transposeA, transposeB)) : first;
    return scale === undefined ? total : mul(total, scale);
  };
}

function attention({ run, add, sub, mul, rowSum }: Toolkit, pass: Pass): Attention {
  const batch = pass.layout.padding.length;
  const { count } = pass;
  const size = 2 * pass.frequencies.length;
  const { cos, sin, rotateHalf, mask } = attentionTables(pass);
  const product = productBy(run);
  const swap = (x: tf.Tensor): tf.Tensor => run('Transpose', [x, [0, 2, 1, 3]]);
  const split = (x: tf.Tensor): tf.Tensor => swap(run('Reshape', [x, [batch, count, -1, size]]));
  const merge = (x: tf.Tensor, shape: number[]): tf.Tensor => run('Reshape', [swap(x), shape]);
  const turned = (x: tf.Tensor, turn: tf.Tensor): tf.Tensor =>
    run('Reshape', [product(run('Reshape', [x, [-1, size]]), turn), x.shape]);
  return {
    byHead: (x) =>
      fused(
        { x },
        () => [split(x), []],
        (dy) => ({ x: () => merge(dy, x.shape) }),
      ),
    rotated: (x) =>
      fused(
        { x },
        () => {
          const heads = split(x);
          return [
            add(mul(heads, cos), mul(turned(heads, rotateHalf), sin)),
            [cos, sin, rotateHalf],
          ];
        },
        // A rotation's transpose turns back.
        (dy, saved) => ({
          x: () => merge(sub(mul(dy, saved[0]), mul(turned(dy, saved[2]), saved[1])), x.shape),
        }),
      ),
    attend(queries, keys, values) {
      const heads = at(queries.shape, 1);
      const keyHeads = at(keys.shape, 1);
      const scale = size ** -0.5;
      return fused(
        { queries, keys, values },
        () => {
          const scaled = regrouped(mul(queries, scale), keyHeads);
          const scores = add(regrouped(product(scaled, keys, false, true), heads), mask);
          const probs = regrouped(run('Softmax', [scores]), keyHeads);
          const attended = product(probs, values);
          return [
            merge(regrouped(attended, heads), [-1, heads * size]),
            [scaled, keys, values, probs, attended],
          ];
        },
        (flat, [scaled, savedKeys, savedValues, probs, attended]) => {
          const dy = regrouped(split(flat), keyHeads);
          // Σ probs · dShares equals Σ attended · dy, whose rows are shorter.
          const dScores = mul(
            probs,
            sub(product(dy, savedValues, false, true), rowSum(mul(dy, attended))),
          );
          return {
            queries: () => regrouped(mul(product(dScores, savedKeys), scale), heads),
            keys: () => product(dScores, scaled, true),
            values: () => product(probs, dy, true),
          };
        },
      );
    },
  };
}

/** TensorFlow has no fused kernels for these. Their gradients, written out, take a third of the operations. */
export function nativeOperations(run: RunOperation, bfloat16?: Bfloat16): Operations {
  const toolkit = toolkitOf(run);
  const { add, sub, mul, rowSum } = toolkit;
  const rowMean = (x: tf.Tensor): tf.Tensor => run('Mean', [x, [-1]], { keep_dims: true });
  return {
    ...leanOperations(nativeProduct(toolkit, bfloat16)),
    frozen: (weight) =>
      bfloat16 && weight.size >= LEAST_ROUNDED_SIZE ? bfloat16.round(weight) : weight,
    attention: (pass) => attention(toolkit, pass),
    rmsNorm: (x, gain, epsilon) =>
      fused(
        { x, gain },
        () => {
          const factors = run('Rsqrt', [add(rowMean(run('Square', [x])), epsilon)]);
          const normed = mul(x, factors);
          return [mul(normed, gain), [normed, factors, gain]];
        },
        (dy, [normed, factors, savedGain]) => ({
          x() {
            const dNormed = mul(dy, savedGain);
            return mul(sub(dNormed, mul(normed, rowMean(mul(dNormed, normed)))), factors);
          },
          gain: () => run('Sum', [mul(dy, normed), [0]]),
        }),
      ),
    swiglu: (gate, up) =>
      fused(
        { gate, up },
        () => {
          const sigmoid = run('Sigmoid', [gate]);
          const silu = mul(gate, sigmoid);
          return [mul(silu, up), [sigmoid, silu, up]];
        },
        (dy, [sigmoid, silu, savedUp]) => ({
          gate: () => mul(mul(dy, savedUp), add(sigmoid, sub(silu, mul(silu, sigmoid)))),
          up: () => mul(dy, silu),
        }),
      ),
    logSoftmax: (x) =>
      fused(
        { x },
        () => {
          const y = run('LogSoftmax', [x]);
          return [y, [y]];
        },
        (dy, [y]) => ({ x: () => sub(dy, mul(run('Exp', [y]), rowSum(dy))) }),
      ),
    divergence: (reference, policy) =>
      fused(
        { policy },
        () => {
          const probs = run('Exp', [reference]);
          return [run('Sum', [mul(probs, sub(reference, policy)), [-1]]), [probs]];
        },
        (dy, [probs]) => ({ policy: () => mul(probs, run('Reshape', [mul(dy, -1), [-1, 1]])) }),
      ),
  };
}
