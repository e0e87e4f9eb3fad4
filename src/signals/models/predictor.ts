import { refuse } from '../../base/errors.ts';
import type { FindPlan } from './given-state.ts';
import type { ModelRuntime } from './model-policy.ts';
import type { Predictor } from './prediction.ts';
import { scorerPredictor } from './scorer-predictor.ts';
import type { SignalModel } from './signal-model.ts';

interface PredictorSettings extends ModelRuntime {
  /** Whether a compact network's answers hold its inputs. */
  readonly features?: boolean | undefined;
  readonly findPlan: FindPlan;
}

/** Loads a model, to be asked about states outside a simulation. */
export async function openPredictor(
  model: SignalModel,
  { features = false, findPlan, ...runtime }: PredictorSettings,
): Promise<Predictor> {
  if (model.task.features !== undefined) return scorerPredictor(model, findPlan, features);
  if (features) refuse(`${model.name} is a language model, which has no features. Leave them out.`);
  // TensorFlow.js takes a second to load, and a scorer has no use for it.
  const { languagePredictor } = await import('./language-predictor.ts');
  return languagePredictor(model, findPlan, runtime);
}
