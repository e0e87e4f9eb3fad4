/** How the request of `train --follow` becomes that of a round. */
import { basename } from 'node:path';
import { uniq } from 'es-toolkit';
import { refuse } from '../../src/base/errors.ts';
import { checkName } from '../../src/base/names.ts';
import { ADAPTER_CONFIG_FILE, has } from '../../src/learning/nn/files/model-files.ts';
import { readCard } from '../../src/learning/train/model-folder.ts';
import { FINE_TUNING_RATE } from '../../src/learning/settings.ts';
import { readSignalModel } from '../../src/signals/models/signal-model.ts';
import { parseReference } from '../../src/store/references.ts';
import type { ControllerRequest } from '../training/signal-model.ts';
import { modelNameOf } from './records.ts';
import type { RoundRows } from './rows.ts';

export interface Candidate extends RoundRows {
  readonly folder: string;
  /** The folder of the accepted model, if there is one. */
  readonly accepted: string | undefined;
}

export function followedNames(references: readonly string[]): string[] {
  const names = references.map((reference) => {
    const { name, ref } = parseReference(reference);
    if (ref !== 'latest')
      refuse(`${reference} names one version, which never grows. With --follow, give ${name}.`);
    return checkName(name);
  });
  return uniq(names);
}

/** Whether a run starts from a model that was trained here, and so has a regret worth beating. */
export async function isController(model: ControllerRequest['model']): Promise<boolean> {
  if (typeof model === 'string') return false;
  return !('language' in model) || (await readCard(model.language)) !== undefined;
}

async function goingOnFrom(folder: string): Promise<Partial<ControllerRequest>> {
  const model = await readSignalModel(folder);
  if (model.task.features !== undefined) return { model };
  const isTiny = !has(model.files, ADAPTER_CONFIG_FILE);
  // An adapter has its shape by now.
  const shape = { loraRank: undefined, loraAlpha: undefined, loraTargets: undefined };
  return { model: { language: folder, isTiny }, ...shape };
}

export async function candidateRequest(
  request: ControllerRequest,
  { drawn, folder, accepted }: Candidate,
): Promise<ControllerRequest> {
  const candidateRequest = {
    ...request,
    ...(accepted !== undefined && (await goingOnFrom(accepted))),
  };
  const isTrainedMlp =
    typeof candidateRequest.model === 'object' && !('language' in candidateRequest.model);
  return {
    ...candidateRequest,
    drawn,
    out: folder,
    title: `${modelNameOf(request.out)}, round ${basename(folder)}`,
    overwrite: true,
    isCandidate: true,
    learningRate: candidateRequest.learningRate ?? (isTrainedMlp ? FINE_TUNING_RATE : undefined),
  };
}
