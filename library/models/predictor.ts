import * as z from 'zod';
import { RULE_NAMES } from '../../schemas/signals.ts';
import type { Predictor } from '../../src/signals/models/prediction.ts';
import { openPredictor } from '../../src/signals/models/predictor.ts';
import type { Model, ModelOptions } from '../api.ts';
import { modelRuntime } from '../devices.ts';
import { checkedOptions } from '../options/check.ts';
import { choice, toggle, type ValuesOf } from '../options/kinds.ts';
import { deviceOption } from '../options/shared.ts';
import { storeOptions } from '../options/store.ts';
import { Reporter } from '../reporter.ts';
import { readNamedModel } from './named-model.ts';
import { storedPlans } from './stored-plans.ts';

export type { Prediction, Predictor } from '../../src/signals/models/prediction.ts';

export const predictorOptions = {
  rules: choice(...RULE_NAMES)
    .optional()
    .describe('the rules of pretrained, or of a model from another tool (default: cycle)'),
  features: toggle().describe(
    "add a compact network's inputs to each answer, as its ONNX export takes them",
  ),
  device: deviceOption,
};

/** Loads a model, to be asked about states outside a simulation. The store has the plans of stored rows. */
export async function loadPredictor(
  name: string,
  { rules, features, device, store }: ValuesOf<typeof predictorOptions> & { store: string },
  report: Reporter,
): Promise<Predictor> {
  const model = await readNamedModel(name, { rules, store });
  const findPlan = storedPlans(store);
  return openPredictor(model, { ...modelRuntime(device, report), features, findPlan });
}

/** Loads the model in a folder, `pretrained` or `accepted:NAME`. */
export async function openModel(model: string, options: ModelOptions = {}): Promise<Model> {
  const schema = z.strictObject({ ...predictorOptions, store: storeOptions.store });
  const { device = 'auto', ...given } = checkedOptions('openModel', schema, options);
  const predictor = await loadPredictor(model, { ...given, device }, new Reporter());
  await predictor.warmUp();
  return {
    rules: predictor.rules,
    view: predictor.view,
    device: predictor.runsOn,
    decide: async (state) =>
      predictor.predict(typeof state === 'string' ? state : JSON.stringify(state)),
    close: () => predictor.close(),
  };
}
