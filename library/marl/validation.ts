import { chunk } from 'es-toolkit';
import { at } from '../../src/base/collections.ts';
import type { RunPlan } from '../../src/marl/plan.ts';
import {
  type FinishedTeamCard,
  type Validation,
  writeTeamCard,
} from '../../src/marl/run-folder.ts';
import { meanScores } from '../../src/marl/scores.ts';
import { MODES } from '../../src/marl/settings.ts';
import type { Workspace } from '../workspace.ts';
import type { TeamValues } from './options.ts';
import { policyIn, scoreCandidates } from './scoring.ts';

export interface TrainedRun extends RunPlan, Readonly<Pick<FinishedTeamCard, 'results'>> {
  readonly folder: string;
}

export interface ValidatedRun extends TrainedRun {
  readonly validation: Validation;
}

/** Gives each folder the way of acting with less delay. A reward could not choose, since gridlock can win it. */
export async function validateRuns(
  workspace: Workspace,
  runs: readonly TrainedRun[],
  { validationSeeds: seeds, workers }: TeamValues,
): Promise<ValidatedRun[]> {
  const candidates = runs.flatMap((run) =>
    MODES.map((mode) => ({ ...run, policy: policyIn(run.folder, mode) })),
  );
  const scores = await scoreCandidates(workspace, candidates, { seeds, workers });
  const delaysByRun = chunk(
    scores.map((modeScores) => meanScores(modeScores).delay),
    MODES.length,
  );
  const validated = runs.map((run, index): ValidatedRun => {
    const [argmax = NaN, sample = NaN] = at(delaysByRun, index);
    const mode = sample < argmax ? 'sample' : 'argmax';
    return { ...run, validation: { seeds, delays: { argmax, sample }, mode } };
  });
  for (const { folder, card, results, validation } of validated)
    await writeTeamCard(folder, { ...card, results, validation });
  return validated;
}
