import { omit } from 'es-toolkit';
import { at } from '../../base/collections.ts';
import { ONNX_FILE } from '../../learning/nn/files/model-files.ts';
import { encodeOnnx } from '../../learning/nn/files/onnx.ts';
import { decodeScorer } from '../../learning/nn/scorer.ts';
import { exampleObservation } from '../control/example-state.ts';
import { FEATURE_DESCRIPTIONS } from '../control/feature-descriptions.ts';
import { publicSituation } from '../control/public-situation.ts';
import { predicting } from '../models/scorer-predictor.ts';
import { type SignalModel, viewToDrive } from '../models/signal-model.ts';
import { EXAMPLE_FILE, onnxReadme } from './onnx-manual.ts';

/** By name, the files of a compact network's export. */
export function onnxFiles(model: SignalModel): Record<string, Buffer | string> {
  const { rules, features: version = '' } = model.task;
  const view = viewToDrive(model, rules);
  const observation = exampleObservation(rules);
  const { features, networkScores } = predicting(model, view)(observation);
  const situation = omit(publicSituation({ observation, time: observation.time, seed: 0 }), [
    'features',
  ]);
  const scorer = decodeScorer(model.files);
  const count = at(scorer.config.widths, 0);
  const names = FEATURE_DESCRIPTIONS.slice(0, count).map(({ name }) => name);
  const metadata = {
    greenfork_format: '1',
    rules,
    view: view.name,
    features: version,
    feature_names: names.join(','),
  };
  return {
    [ONNX_FILE]: encodeOnnx(scorer, 'actions', metadata),
    [EXAMPLE_FILE]: `${JSON.stringify({ situation, features, networkScores })}\n`,
    'README.md': onnxReadme(view, version, count),
  };
}
