import * as tf from '@tensorflow/tfjs';
import { at } from '../base/collections.ts';
import type { Weights } from '../learning/nn/weights.ts';
import { clippedGain } from '../learning/train/surrogate.ts';
import type { Move } from './acting.ts';
import type { Advice } from './environment.ts';
import { oneHot, type TeamObservation, tabulate } from './inputs.ts';
import type { Memories, Network } from './network.ts';

/** One episode at one step. The lists are by agent. */
export interface Sample {
  readonly obs: TeamObservation;
  readonly move: Move;
  readonly advantages: readonly number[];
  readonly returns: readonly number[];
  /** What a teacher would do, of what the agents may. */
  readonly advice?: Advice | undefined;
}

/** Consecutive steps, and the memories before the first. `samples` go by step and episode. */
export interface Segment {
  readonly samples: readonly (readonly Sample[])[];
  readonly memories: Memories;
}

/** Each tensor is [agent, row, 1], or [agent, row, phase]. */
interface Choices extends Record<'logProb' | 'oldLogProb' | 'advantage', tf.Tensor> {
  /** Of every phase, where `logProb` is of what was chosen. */
  readonly phaseLogProbs: tf.Tensor;
  readonly advice: () => tf.Tensor;
}

/** What the policy should raise, as [agent, row, 1]. */
export type PolicyGain = (choices: Choices) => tf.Tensor;

/**
 * Agents see less than the teacher. Cross-entropy alone would have them mix what it does in all the
 * states that look alike, and change phases at random. This much weight on agreeing makes them decide.
 */
const AGREEMENT_WEIGHT = 10;

/** Σ teacher · (log π + w · π): −cross-entropy, and the chance of agreeing. No teacher knows when to talk. */
export const imitationGain: PolicyGain = ({ phaseLogProbs, advice }) => {
  const byPhase = tf.add(phaseLogProbs, tf.mul(AGREEMENT_WEIGHT, tf.exp(phaseLogProbs)));
  return tf.sum(tf.mul(advice(), byPhase), 2, true);
};

/** A · log π */
export const a2cGain: PolicyGain = ({ logProb, advantage }) => tf.mul(advantage, logProb);

export function ppoGain(clip: number): PolicyGain {
  return ({ logProb, oldLogProb, advantage }) =>
    clippedGain(logProb, oldLogProb, advantage, clip).gain;
}

interface Terms {
  readonly gain: PolicyGain;
  readonly valueWeight: number;
  readonly entropyWeight: number;
  readonly sumsAgents: boolean;
}

/** The mean of −gain + c · (return − V)² − β · entropy. A gate is paid as the action beside it is. */
export function lossOn(
  network: Network,
  weights: Weights,
  { samples, memories }: Segment,
  { gain, valueWeight, entropyWeight, sumsAgents }: Terms,
): tf.Tensor {
  const rows = samples.flat();
  const { agents, phases } = network.sizes;
  const column = (of: (sample: Sample) => readonly number[]): tf.Tensor =>
    tabulate(agents, rows, [{ width: 1, of: (sample, agent) => [at(of(sample), agent)] }]);
  const picked = (
    logProbs: tf.Tensor,
    width: number,
    of: (move: Move) => readonly number[],
  ): tf.Tensor => {
    const taken = tabulate(agents, rows, [
      { width, of: ({ move }, agent) => oneHot(at(of(move), agent)) },
    ]);
    return tf.sum(tf.mul(logProbs, taken), 2, true);
  };
  const outputs = network.run(
    weights,
    samples.map((step) => step.map(({ obs }) => obs)),
    memories,
  );

  let logProb = picked(outputs.phases, phases, ({ actions }) => actions);
  if (outputs.gate)
    logProb = tf.add(
      logProb,
      picked(outputs.gate, 2, ({ gates }) => gates),
    );
  const policyGain = gain({
    logProb,
    oldLogProb: column(({ move }) => move.logProbs),
    advantage: column(({ advantages }) => advantages),
    phaseLogProbs: outputs.phases,
    advice: () =>
      tabulate(agents, rows, [{ width: phases, of: ({ advice }, agent) => advice?.[agent] ?? [] }]),
  });
  const values = outputs.values(rows.map(({ move }) => move.actions));
  const valueError = tf.square(
    tf.sub(
      column(({ returns }) => returns),
      values,
    ),
  );
  const entropy = tf.neg(tf.sum(tf.mul(tf.exp(outputs.phases), outputs.phases), 2, true));
  const loss = tf.mean(
    tf.sub(tf.mul(valueError, valueWeight), tf.add(policyGain, tf.mul(entropy, entropyWeight))),
  );
  return sumsAgents ? tf.mul(loss, agents) : loss;
}
