import { at } from '../../src/base/collections.ts';
import { pathEnd } from '../../src/base/paths.ts';
import type { FinishedCard } from '../../src/learning/train/model-folder.ts';
import { costliestOf } from '../../src/signals/models/mistakes.ts';
import type { TrainingRequest, Hyperparameters } from '../../src/signals/models/signal-training.ts';
import type { DatasetVersion } from '../../src/store/dataset.ts';
import { recordMistakes } from '../evaluation/mistakes.ts';
import type { Workspace } from '../workspace.ts';
import { withTrainingHost } from './host.ts';

type ControllerRequest = Omit<TrainingRequest & Hyperparameters, 'device'> & {
  readonly tensorboard?: string | undefined;
};

/** Trains a signal controller, and records its metrics and its costliest mistakes in the store. */
export async function trainController(
  workspace: Workspace,
  versions: readonly DatasetVersion[],
  request: ControllerRequest,
): Promise<FinishedCard> {
  const { device } = workspace.policies.runtime;
  const model = pathEnd(request.out);
  const isLanguageModel =
    request.model === 'tiny' || (request.model !== 'mlp' && 'language' in request.model);
  const { trainSignalModel } = await import('../../src/signals/models/signal-training.ts');
  return withTrainingHost(workspace, versions, { ...request, isLanguageModel }, (host) =>
    trainSignalModel(
      versions,
      { ...request, device },
      {
        ...host,
        async validated({ runId, stage }, { validation, heldOut, regretUnit }, grades) {
          const title = stage === 'fit' ? 'teacher' : stage.toUpperCase();
          const policy = isLanguageModel ? `${model} (${title})` : model;
          const choices = grades.map(({ choice, regret }, index) => {
            const { id, dataset = at(versions, 0).name } = at(validation, index);
            return { dataset, id: id as string, action: choice, regret };
          });
          for (const version of versions) {
            const own = choices.filter(({ dataset }) => dataset === version.name);
            await recordMistakes(workspace, version, {
              policy,
              key: runId,
              rows: own.length,
              heldOut,
              unit: regretUnit,
              costliest: costliestOf(own),
            });
          }
        },
      },
    ),
  );
}
