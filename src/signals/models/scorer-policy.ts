import { sum } from 'es-toolkit';
import { at, indexOfMax } from '../../base/collections.ts';
import { GreenforkError } from '../../base/errors.ts';
import { MODEL_HINT } from '../../learning/nn/files/model-files.ts';
import { decodeScorer, type Scorer, scoring, widened } from '../../learning/nn/scorer.ts';
import { FEATURE_COUNT, FEATURE_COUNTS, FEATURES_NAME, featuresOf } from '../control/features.ts';
import type { Observation } from '../control/observation.ts';
import type { Policy } from '../control/policy.ts';
import { narrowed } from '../control/observability.ts';
import { safeguarded } from '../control/safeguards.ts';
import type { View } from '../control/view.ts';
import type { SignalModel } from './signal-model.ts';

export function scorerOf(model: SignalModel): Scorer {
  const { name, task } = model;
  const count = FEATURE_COUNTS.get(task.features);
  if (count === undefined) {
    const message = `${name} was trained with the features ${String(task.features)}, and this release of Greenfork has ${FEATURES_NAME}. Use the release that made it, or train it again.`;
    throw new GreenforkError('newer-format', message);
  }
  const scorer = decodeScorer(model.files);
  if (scorer.config.widths[0] === count) return widened(scorer, FEATURE_COUNT);
  const message = `${name} does not take the ${count} features of ${String(task.features)}. ${MODEL_HINT}`;
  throw new GreenforkError('bad-model', message);
}

/** What a network makes of an observation. Each is by action. */
export interface Assessment {
  /** [action, feature] */
  readonly features: Float32Array;
  readonly networkScores: number[];
  /** With the safeguards. */
  readonly scores: number[];
}

export function assessing(
  model: SignalModel,
  { observability }: View,
): (observation: Observation) => Assessment {
  const score = scoring(scorerOf(model));
  return (observation) => {
    const seen = narrowed(observation, observability);
    const features = featuresOf(seen);
    const networkScores = score(features);
    return { features, networkScores, scores: safeguarded(seen, networkScores) };
  };
}

/** Takes the action with the highest score, after the safeguards. */
export function scorerControl(model: SignalModel, view: View): Omit<Policy, 'id'> {
  const assess = assessing(model, view);
  // The driver, the continuation and the sampler all ask about the same observation.
  const known = new WeakMap<Observation, number[]>();
  const scoresOf = (observation: Observation): number[] => {
    let scores = known.get(observation);
    if (scores) return scores;
    scores = assess(observation).scores;
    known.set(observation, scores);
    return scores;
  };
  return {
    readsLoops: view.observability === 'detectors',
    decide({ observation }) {
      const scores = scoresOf(observation);
      const actions = observation.rules.actions(observation.plan);
      return { action: at(actions, indexOfMax(scores)) };
    },
    // Scores are log-odds, so this is the odds of all the other actions against the best.
    uncertainty(observation) {
      const scores = scoresOf(observation);
      const best = Math.max(...scores);
      return Math.min(1, sum(scores.map((other) => Math.exp(other - best))) - 1);
    },
  };
}
