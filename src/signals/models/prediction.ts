/** What it is to ask a model about states outside a simulation. */
import type { Action, RulesName } from '../../../schemas/signals.ts';
import { GreenforkError } from '../../base/errors.ts';
import type { TextGenerator } from '../../learning/nn/text-generator.ts';
import type { Answer } from '../control/answer.ts';
import type { Observation } from '../control/observation.ts';
import type { View } from '../control/view.ts';

type ByAction = Readonly<Record<string, number>>;

/** `Decision` in library/api.ts describes its parts. */
export interface Prediction {
  readonly action: Action | null;
  readonly answer: string;
  readonly format: Answer['format'];
  readonly scores: ByAction;
  readonly networkScores?: ByAction;
  readonly features?: readonly (readonly number[])[];
}

export interface Predictor {
  readonly rules: RulesName;
  readonly view: string;
  /** In words. */
  readonly runsOn: string;
  /** For OpenAI's chat route. */
  readonly chat: Pick<TextGenerator, 'reply' | 'maxTokensAfter'>;
  /** A state is JSON text, or any text for a model that learned from imported prompts. */
  predict(state: string): Promise<Prediction>;
  /** Loads the weights now. */
  warmUp(): Promise<void>;
  /** Frees the weights. */
  close(): Promise<void>;
}

/** Refuses an observation that a model with some view would misread. */
export function fittingView(observation: Observation, view: View): Observation {
  const { rules, plan, loops } = observation;
  if (rules.name !== view.rules) {
    const message = `The state is of ${rules.name} rules, and the model decides under ${view.rules} rules. Give a model of ${rules.name} rules, such as pretrained with --rules ${rules.name}.`;
    throw new GreenforkError('bad-state', message);
  }
  const lacksLoops = loops.presence.length === 0 && plan.loops?.length !== 0;
  if (view.observability === 'detectors' && lacksLoops) {
    const message = `The model reads induction loops, and the state has no record of any. Give one with plan.loops and their readings in loops.`;
    throw new GreenforkError('bad-state', message);
  }
  return observation;
}
