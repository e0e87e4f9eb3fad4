import * as tf from '@tensorflow/tfjs';
import { at } from '../base/collections.ts';
import { GreenforkError } from '../base/errors.ts';
import type { Arrays } from './safetensors.ts';
import { fromArrays, toArrays, weightOf, type Weights } from './weights.ts';

const BETA1 = 0.9;
const BETA2 = 0.999;
const EPSILON = 1e-8;
const MAX_GRADIENT_NORM = 1;
const MEAN = 'adam.mean';
const SQUARE = 'adam.square';

export interface Update {
  readonly loss: number;
  /** Before clipping. */
  readonly gradientNorm: number;
}

/** Weight decay apart from the gradient, as in AdamW: towards 0, or towards other weights. */
export interface Decay {
  readonly rate: number;
  readonly towards?: Arrays | undefined;
}

/** Adam with the gradient's norm clipped. It owns the weights, and replaces them at each update. */
export class Adam {
  private current: Weights;
  /** The moments of all weights as one vector each, since each operation has a fixed cost. */
  private moments: Weights;

  /** `state` holds the initial weights, or what `save` returned. */
  constructor(
    state: Arrays,
    private updatesMade = 0,
  ) {
    const { [MEAN]: mean, [SQUARE]: square, ...weights } = state;
    const size = Object.values(weights).reduce((total, { values }) => total + values.length, 0);
    const zeros = { shape: [size], values: new Float32Array(size) };
    this.current = fromArrays(weights);
    this.moments = fromArrays({ [MEAN]: mean ?? zeros, [SQUARE]: square ?? zeros });
  }

  get weights(): Weights {
    return this.current;
  }

  get updates(): number {
    return this.updatesMade;
  }

  save(): Arrays {
    return toArrays({ ...this.current, ...this.moments });
  }

  /** Takes one step down `lossOf`. If the loss or its gradient is not finite, nothing changes. */
  update(lossOf: (weights: Weights) => tf.Tensor, learningRate: number, decay?: Decay): Update {
    const names = Object.keys(this.current);
    const tensors = Object.values(this.current);
    const named = (list: tf.Tensor[]): Weights =>
      Object.fromEntries(names.map((name, index) => [name, at(list, index)]));
    const flat = (list: tf.Tensor[]): tf.Tensor => tf.concat(list.map((t) => tf.reshape(t, [-1])));
    const count = this.updatesMade + 1;

    const { weights, moments, ...update } = tf.tidy(() => {
      const { value, grads } = tf.valueAndGrads((...list) => lossOf(named(list)))(tensors);
      const raw = flat(grads);
      const loss = at(value.dataSync(), 0);
      const gradientNorm = Math.sqrt(at(tf.sum(tf.square(raw)).dataSync(), 0));
      if (!Number.isFinite(loss + gradientNorm)) {
        const message = `Training diverged at update ${count}: the loss is ${loss} and the gradient's norm ${gradientNorm}. Lower --learning-rate, and pass --overwrite.`;
        throw new GreenforkError('diverged', message);
      }
      const gradient = tf.mul(raw, Math.min(1, MAX_GRADIENT_NORM / gradientNorm));
      const blend = (name: string, beta: number, fresh: tf.Tensor): tf.Tensor =>
        tf.add(tf.mul(weightOf(this.moments, name), beta), tf.mul(fresh, 1 - beta));
      const [mean, square] = [
        blend(MEAN, BETA1, gradient),
        blend(SQUARE, BETA2, tf.square(gradient)),
      ];
      const spread = tf.add(tf.sqrt(tf.div(square, 1 - BETA2 ** count)), EPSILON);
      const step = tf.mul(tf.div(mean, spread), learningRate / (1 - BETA1 ** count));
      let kept = flat(tensors);
      if (decay) {
        const anchor = decay.towards && fromArrays(decay.towards);
        const excess = anchor
          ? tf.sub(kept, flat(names.map((name) => weightOf(anchor, name))))
          : kept;
        kept = tf.sub(kept, tf.mul(excess, learningRate * decay.rate));
      }
      const pieces = tf.split(
        tf.sub(kept, step),
        tensors.map(({ size }) => size),
      );
      const next = named(pieces.map((piece, index) => tf.reshape(piece, at(tensors, index).shape)));
      return { weights: next, moments: { [MEAN]: mean, [SQUARE]: square }, loss, gradientNorm };
    });
    this.dispose();
    [this.current, this.moments, this.updatesMade] = [weights, moments, count];
    return update;
  }

  dispose(): void {
    tf.dispose([this.current, this.moments]);
  }
}

/** Rises linearly for `warmup` steps, then falls linearly towards 0. Steps count from 0. */
export function scheduledRate(peak: number, step: number, steps: number, warmup: number): number {
  return peak * Math.min(1, (step + 1) / warmup) * (1 - step / steps);
}
