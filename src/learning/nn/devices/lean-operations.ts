import * as tf from '@tensorflow/tfjs';
import { fused } from '../gradients.ts';
import { type Operations, PLAIN, type ProjectionWeights } from '../operations.ts';

export interface ProductOptions<Matrix = tf.Tensor> {
  readonly transposeA?: boolean;
  readonly transposeB?: boolean;
  /** A second pair, transposed as the first is, whose product is added. */
  readonly plus?: readonly [Matrix, Matrix];
  /** What the result is multiplied by. */
  readonly scale?: number;
}

/** A device's most direct way to a matrix product. It needs no gradient. */
export type Product = (a: tf.Tensor, b: tf.Tensor, options?: ProductOptions) => tf.Tensor;

function linear(product: Product, input: tf.Tensor, matrix: tf.Tensor): tf.Tensor {
  return fused(
    { x: input, weight: matrix },
    () => [product(input, matrix, { transposeB: true }), [input, matrix]],
    (dy, [x, weight]) => ({
      x: () => product(dy, weight),
      weight: () => product(dy, x, { transposeA: true }),
    }),
  );
}

/** One step of the tape in place of five, which keeps only the input and the adapter's narrow middle. */
function adapted(
  product: Product,
  input: tf.Tensor,
  matrix: tf.Tensor,
  lora: NonNullable<ProjectionWeights['lora']>,
): tf.Tensor {
  const { scale } = lora;
  const inputs = { x: input, weight: matrix, down: lora.down, up: lora.up };
  return fused(
    inputs,
    () => {
      const { x, weight, down, up } = inputs;
      const middle = product(x, down, { transposeB: true, scale });
      const y = product(x, weight, { transposeB: true, plus: [middle, up] });
      return [y, [x, weight, down, up, middle]];
    },
    (dy, [x, weight, down, up, middle]) => {
      const dMiddle = product(dy, up, { scale });
      return {
        x: () => product(dy, weight, { plus: [dMiddle, down] }),
        weight: () => product(dy, x, { transposeA: true }),
        down: () => product(dMiddle, x, { transposeA: true }),
        up: () => product(dy, middle, { transposeA: true }),
      };
    },
  );
}

function project(product: Product, x: tf.Tensor, weights: ProjectionWeights): tf.Tensor {
  const { weight, bias, lora } = weights;
  const y = lora ? adapted(product, x, weight, lora) : linear(product, x, weight);
  return bias ? tf.add(y, bias) : y;
}

/** What the fast devices share. Unlike the plain operations, these fill no tensor on the host. */
export function leanOperations(product: Product): Operations {
  return {
    ...PLAIN,
    project: (x, weights) => project(product, x, weights),
    mean: (x) =>
      fused(
        { x },
        () => [tf.mean(x), []],
        (dy) => ({ x: () => tf.mul(tf.fill(x.shape, 1 / x.size), dy) }),
      ),
    repeated: (x, batch) =>
      fused(
        { x },
        () => [tf.reshape(tf.tile(tf.reshape(x, [1, -1]), [batch, 1]), x.shape.with(0, batch)), []],
        (dy) => ({ x: () => tf.sum(dy, 0, true) }),
      ),
  };
}
