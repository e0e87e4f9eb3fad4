import type { RulesName } from '../../../schemas/signals.ts';
import { refuse } from '../../base/errors.ts';
import type { FindPlan } from './given-state.ts';
import type { ModelRuntime } from './model-policy.ts';
import type { Predictor } from './prediction.ts';
import { scorerPredictor } from './scorer-predictor.ts';
import { readNamedModel } from './signal-model.ts';

interface Asking extends ModelRuntime {
  /** For `pretrained`, or a model from another tool. One that was trained here knows its own. */
  readonly rules?: RulesName | undefined;
  /** Whether a compact network's answers hold its inputs. */
  readonly features?: boolean | undefined;
  readonly findPlan: FindPlan;
}

/** Opens a model's folder, or `pretrained`, to be asked about states outside a simulation. */
export async function openPredictor(
  name: string,
  { rules, features = false, findPlan, ...runtime }: Asking,
): Promise<Predictor> {
  const model = await readNamedModel(name, rules);
  if (model.task.features !== undefined) return scorerPredictor(model, findPlan, features);
  if (features) refuse(`${name} is a language model, which has no features. Leave them out.`);
  // TensorFlow.js takes a second to load, and a scorer has no use for it.
  const { languagePredictor } = await import('./language-predictor.ts');
  return languagePredictor(model, findPlan, runtime);
}
