import { withDefaults } from '../../src/base/collections.ts';
import { isSmall } from '../../src/learning/nn/architecture.ts';
import { openPretrained } from '../../src/learning/train/pretrained.ts';
import { loraTrainableModel } from '../../src/learning/train/trainable-model.ts';
import { DEFAULTS_BY_MODEL } from '../../src/workflows/settings.ts';
import type { TaskDescription } from '../../src/workflows/task.ts';
import { openGenerator } from '../../src/workflows/writers/open-generator.ts';
import { tinyGeneratorFor } from '../../src/workflows/writers/warm-up.ts';
import type { Workspace } from '../workspace.ts';
import type { SearchValues } from './options.ts';
import type { WriterPlan } from './search-task.ts';

/** The writer that learns: a small language model from scratch, or an adapter on a pretrained one. */
export async function planGenerator(
  workspace: Workspace,
  subject: TaskDescription,
  options: SearchValues,
): Promise<WriterPlan> {
  const { model, seed, frozen, temperature, writerTokens: maxTokens } = options;
  const { device, watch, runsOn } = workspace.policies.runtime;
  const trainable =
    model === 'tiny'
      ? tinyGeneratorFor(subject, seed)
      : loraTrainableModel(await openPretrained(model, { ...options, device }, watch), seed);
  const kind = isSmall(trainable.checkpoint.architecture) ? 'tiny' : 'pretrained';
  const { sftSteps, learningRate, entropyWeight, passes, microBatchSize } = options;
  const training = { sftSteps, learningRate, entropyWeight, passes, microBatchSize };
  const settings = withDefaults(
    { seed, ...training, temperature, maxTokens },
    DEFAULTS_BY_MODEL[kind],
  );
  return {
    cost: kind === 'tiny' ? 'cheap' : 'costly',
    settings: { writer: 'generator', ...trainable.configuration, frozen, ...settings },
    async open(folder) {
      const generator = await openGenerator(trainable, subject, settings, {
        device,
        warmUpPath: folder.warmUpPath,
        saved: folder.checkpoint(),
        runsOn: (where) => runsOn(trainable.label, where),
        warming(work) {
          const stage = workspace.report.stage('warm-up');
          return work((share, loss) => stage(share, `loss ${loss.toFixed(3)}`));
        },
      });
      return { writer: generator, generator };
    },
  };
}
