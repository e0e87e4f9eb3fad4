import { isEqual, uniqWith } from 'es-toolkit';
import { at } from '../../src/base/collections.ts';
import { pathEnd } from '../../src/base/paths.ts';
import {
  type FinishedCard,
  type QuantileRun,
  quantileRunsOf,
  readCard,
} from '../../src/learning/train/model-folder.ts';
import { costliestOf } from '../../src/signals/models/mistakes.ts';
import type { TrainingRequest, Hyperparameters } from '../../src/signals/models/signal-training.ts';
import type { DatasetVersion } from '../../src/store/dataset.ts';
import { recordMistakes } from '../evaluation/mistakes.ts';
import type { Workspace } from '../workspace.ts';
import { withTrainingHost } from './host.ts';
import { learningIn, seenIn } from './seen.ts';

export type ControllerRequest = Omit<TrainingRequest & Hyperparameters, 'device'> & {
  readonly tensorboard?: string | undefined;
  readonly title?: string | undefined;
};

/** Those behind the work in a run's folder, if the run may go on from that. */
async function runsToResume(
  versions: readonly DatasetVersion[],
  { out, overwrite }: ControllerRequest,
): Promise<QuantileRun[]> {
  // The run itself tells of a card that it cannot read.
  const card = await readCard(out).catch(() => undefined);
  const { name, version } = at(versions, 0);
  if (card?.dataset !== name || card.version !== version) return [];
  const mayResume = card.results === undefined || (card.stage === 'sft' && !overwrite);
  return mayResume ? quantileRunsOf(card) : [];
}

/** What a run's starting model, its teacher or its own first part has learned under an earlier split. */
async function inheritanceOf(
  workspace: Workspace,
  versions: readonly DatasetVersion[],
  request: ControllerRequest,
): Promise<Pick<TrainingRequest, 'inherits' | 'seen'>> {
  const folders = [request.model, request.teacher].flatMap((source) =>
    typeof source === 'object' ? ['language' in source ? source.language : source.name] : [],
  );
  const learnings = await Promise.all(folders.map(learningIn));
  const inherits = uniqWith(
    [...learnings.flatMap(({ runs }) => runs), ...(await runsToResume(versions, request))],
    isEqual,
  );
  if (inherits.length === 0) return {};
  const { where, unknown } = await seenIn(workspace, inherits);
  if (unknown !== undefined)
    workspace.report.notifyOnce(
      `This run builds on a model that an earlier release trained on ${unknown}, which this store lacks. If these rows share its scenarios and seeds, the validation figures are too good.`,
    );
  return { inherits, seen: where };
}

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
  const inheritance = await inheritanceOf(workspace, versions, request);
  return withTrainingHost(workspace, versions, { ...request, isLanguageModel }, (host) =>
    trainSignalModel(
      versions,
      { ...request, ...inheritance, device },
      {
        ...host,
        async validated({ runId, stage }, { validation, heldOut, regretUnit }, grades) {
          // Its version will not be kept, and with it would go the rows that these name.
          if (request.isCandidate) return;
          const title = stage === 'fit' ? 'teacher' : stage.toUpperCase();
          const policy = isLanguageModel ? `${model} (${title})` : model;
          const choices = grades.map(({ choice, regret }, index) => {
            const { id, dataset = at(versions, 0).name } = at(validation, index);
            return { dataset, id: id as string, action: choice, regret };
          });
          for (const version of versions) {
            const datasetChoices = choices.filter(({ dataset }) => dataset === version.name);
            await recordMistakes(workspace, version, {
              policy,
              key: runId,
              rows: datasetChoices.length,
              heldOut,
              unit: regretUnit,
              costliest: costliestOf(datasetChoices),
            });
          }
        },
      },
    ),
  );
}
