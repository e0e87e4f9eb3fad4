import * as tf from '@tensorflow/tfjs';
import { mapValues, sum } from 'es-toolkit';
import { at } from '../../base/collections.ts';
import { operations } from './devices/current.ts';
import { type Arrays, type Shape, sizeOfShape } from './files/safetensors.ts';
import { differentiate, scoped } from './gradients.ts';
import { NotFinite } from './files/model-files.ts';
import type { AdamState, AdamCoefficients } from './operations.ts';
import { numberIn, type Weights } from './weights.ts';

const MEAN = 'adam.mean';
const SQUARE = 'adam.square';

/** With a `beta1` of 0, Adam is RMSprop. */
export interface AdamSettings extends AdamCoefficients {
  readonly maxGradientNorm: number;
}

export const DEFAULT_ADAM: AdamSettings = {
  beta1: 0.9,
  beta2: 0.999,
  epsilon: 1e-8,
  maxGradientNorm: 1,
};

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

export interface MeanLoss {
  readonly loss: tf.Tensor;
  /** Of the terms that it is the mean of. */
  readonly count: number;
}

/** The loss on as much of a batch as fits in memory at once. */
export type Part = (weights: Weights) => MeanLoss | Promise<MeanLoss>;

/** AdamW with the gradient's norm clipped. It owns the weights, and replaces them at each update. */
export class Adam {
  private readonly shapes: Readonly<Record<string, Shape>>;
  /** All weights as one vector, since each operation has a fixed cost. */
  private state: AdamState;
  private current: Weights;

  /** `saved` holds the initial weights, or what `save` returned. */
  constructor(
    saved: Arrays,
    private updatesMade = 0,
    private readonly settings = DEFAULT_ADAM,
  ) {
    const { [MEAN]: mean, [SQUARE]: square, ...weights } = saved;
    this.shapes = mapValues(weights, ({ shape }) => shape);
    const all = this.flatten(weights);
    const moment = (array: typeof mean): tf.Tensor =>
      array ? tf.tensor1d(array.values) : tf.zerosLike(all);
    this.state = { weights: all, mean: moment(mean), square: moment(square) };
    this.current = this.unflatten(all);
  }

  get weights(): Weights {
    return this.current;
  }

  get updates(): number {
    return this.updatesMade;
  }

  async arrays(): Promise<Arrays> {
    const all = await this.state.weights.data<'float32'>();
    let end = 0;
    return mapValues(this.shapes, (shape) => ({
      shape,
      values: all.slice(end, (end += sizeOfShape(shape))),
    }));
  }

  async save(): Promise<Arrays> {
    const arrayOf = async (moment: tf.Tensor): Promise<Arrays[string]> => ({
      shape: moment.shape,
      values: await moment.data<'float32'>(),
    });
    const mean = await arrayOf(this.state.mean);
    const square = await arrayOf(this.state.square);
    return { ...(await this.arrays()), [MEAN]: mean, [SQUARE]: square };
  }

  /** Takes one step down the mean loss of all parts. If it or its gradient is not finite, nothing changes. */
  async update(parts: readonly Part[], learningRate: number, decay?: Decay): Promise<Update> {
    const count = this.updatesMade + 1;
    const { state, ...update } = await scoped(async () => {
      const { gradient, ...mean } = await this.accumulate(parts);
      const [loss, squares] = await Promise.all([
        numberIn(mean.loss),
        numberIn(operations().sumOfSquares(gradient)),
      ]);
      const gradientNorm = Math.sqrt(squares);
      if (!Number.isFinite(loss + gradientNorm))
        throw new NotFinite(
          `at update ${count} the loss is ${loss} and the gradient's norm ${gradientNorm}`,
        );
      const step = {
        ...this.settings,
        gradient,
        learningRate,
        count,
        decayRate: decay?.rate ?? 0,
        clip: Math.min(1, this.settings.maxGradientNorm / gradientNorm),
        anchor: decay?.towards && this.flatten(decay.towards),
      };
      return { state: operations().adam(this.state, step), loss, gradientNorm };
    });
    this.dispose();
    this.state = state;
    this.current = this.unflatten(state.weights);
    this.updatesMade = count;
    return update;
  }

  dispose(): void {
    tf.dispose([this.current, this.state]);
  }

  private async accumulate(
    parts: readonly Part[],
  ): Promise<Record<'loss' | 'gradient', tf.Tensor>> {
    let mean: Record<'loss' | 'gradient', tf.Tensor> | undefined;
    let total = 0;
    for (const part of parts) {
      const earlier = mean;
      mean = await scoped(async () => {
        let count = 0;
        const { loss, gradients } = await differentiate(async () => {
          const result = await part(this.current);
          count = result.count;
          return result.loss;
        }, Object.values(this.current));
        const gradient = tf.concat(gradients.map((each) => tf.reshape(each, [-1])));
        total += count;
        if (!earlier) return { loss, gradient };
        const towards = (old: tf.Tensor, fresh: tf.Tensor): tf.Tensor =>
          tf.add(old, tf.mul(tf.sub(fresh, old), count / total));
        return { loss: towards(earlier.loss, loss), gradient: towards(earlier.gradient, gradient) };
      });
      tf.dispose(earlier);
    }
    if (mean === undefined) throw new RangeError('An update needs a loss');
    return mean;
  }

  private flatten(arrays: Arrays): tf.Tensor {
    const all = new Float32Array(sum(Object.values(this.shapes).map(sizeOfShape)));
    let start = 0;
    for (const [name, shape] of Object.entries(this.shapes)) {
      all.set(arrays[name]?.values ?? [], start);
      start += sizeOfShape(shape);
    }
    return tf.tensor1d(all);
  }

  private unflatten(all: tf.Tensor): Weights {
    return tf.tidy(() => {
      const pieces = tf.split(all, Object.values(this.shapes).map(sizeOfShape));
      let index = 0;
      return mapValues(this.shapes, (shape) => tf.reshape(at(pieces, index++), [...shape]));
    });
  }
}
