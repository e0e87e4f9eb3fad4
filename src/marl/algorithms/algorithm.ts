import type * as tf from '@tensorflow/tfjs';
import type { Design } from '../design.ts';
import type { Part } from '../inputs.ts';
import type { Layers } from '../layers.ts';
import type { Wiring } from '../wiring.ts';

/** What a network is built from. Tensors are [agent, row, width]. */
export interface FeatureInputs {
  readonly layers: Layers;
  readonly wiring: Wiring;
  readonly design: Design;
  /** Some parts of the input, side by side. */
  readonly seen: (...parts: readonly Part[]) => tf.Tensor;
}

export interface Features {
  /** What the phases' logits are a dense layer of. */
  readonly actor: tf.Tensor;
  /** The same for the value, if it has features of its own. */
  readonly critic?: tf.Tensor;
  /** Added to the phases' logits. */
  readonly scores?: tf.Tensor | undefined;
  /** The logits of silence and of talk, if it has a gate. */
  readonly gate?: tf.Tensor;
}

export interface Algorithm {
  /** Whether the critic is told what the neighbours do. */
  readonly criticSeesActions: boolean;
  features(inputs: FeatureInputs): Features;
}

/** An agent's own waves and extras, and its neighbours' waves. */
export function observed({ seen, design }: FeatureInputs): tf.Tensor {
  return seen('waves', 'neighbourWaves', ...design.extras);
}
