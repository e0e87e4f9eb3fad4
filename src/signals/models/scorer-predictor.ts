import { chunk, omit, zipObject } from 'es-toolkit';
import * as z from 'zod';
import { at, indexOfMax } from '../../base/collections.ts';
import { GreenforkError } from '../../base/errors.ts';
import { parseJson } from '../../base/text.ts';
import { answerFor } from '../control/answer.ts';
import { FEATURE_COUNT, FEATURE_COUNTS } from '../control/features.ts';
import type { Observation } from '../control/observation.ts';
import type { View } from '../control/view.ts';
import { type FindPlan, givenState, OBSERVATION_HINT } from './given-state.ts';
import { fittingView, type Prediction, type Predictor } from './prediction.ts';
import { assessing } from './scorer-policy.ts';
import { type SignalModel, viewToDrive } from './signal-model.ts';

/** The score of an action that a safeguard rules out. JSON has no infinity. */
const RULED_OUT = -1e9;

function refuseWithoutObservation(state: string): never {
  const source = { what: 'The state', code: 'bad-state', hint: OBSERVATION_HINT } as const;
  const fault = Array.isArray(parseJson(state, z.unknown(), source))
    ? 'is a list. Send its entries one at a time, or one to a line with --stream'
    : "lacks `plan`, `links`, `vehicles` and `upstream`. The compact network reads each vehicle's lane, distance and speed, and the signal's lights, and a prompt has only sums of those";
  throw new GreenforkError('bad-state', `The state ${fault}. ${OBSERVATION_HINT}`);
}

/** Answers as the network decides in a run. */
export function predicting(
  model: SignalModel,
  view: View,
): (observation: Observation) => Required<Prediction> {
  const assess = assessing(model, view);
  // An older network takes only the first of today's features.
  const inputs = FEATURE_COUNTS.get(model.task.features);
  return (observation) => {
    const actions = observation.rules.actions(observation.plan);
    const { features, networkScores, scores } = assess(observation);
    const action = at(actions, indexOfMax(scores));
    return {
      action,
      answer: answerFor(action),
      format: 'strict',
      scores: zipObject(
        actions,
        scores.map((score) => Math.max(score, RULED_OUT)),
      ),
      networkScores: zipObject(actions, networkScores),
      features: chunk([...features], FEATURE_COUNT).map((row) => row.slice(0, inputs)),
    };
  };
}

export function scorerPredictor(
  model: SignalModel,
  findPlan: FindPlan,
  withFeatures: boolean,
): Predictor {
  const view = viewToDrive(model, model.task.rules);
  const answerTo = predicting(model, view);
  const predict = async (state: string): Promise<Prediction> => {
    const { observe } = givenState(state, findPlan);
    const observation = await (observe?.() ?? refuseWithoutObservation(state));
    const prediction = answerTo(fittingView(observation, view));
    return withFeatures ? prediction : omit(prediction, ['features']);
  };
  return {
    rules: view.rules,
    view: view.name,
    runsOn: 'one CPU core',
    predict,
    // A chat's last message is the state. The network has no tokens to count or to run out of.
    chat: {
      maxTokensAfter: () => Infinity,
      async reply({ messages }) {
        const { answer } = await predict(messages.at(-1)?.content ?? '');
        return { text: answer, verbatim: answer, promptTokens: 0, replyTokens: 0, isWhole: true };
      },
    },
    warmUp: () => Promise.resolve(),
    close: () => Promise.resolve(),
  };
}
