import { noop, uniqBy } from 'es-toolkit';
import { type Trial, trialId } from '../../producers/evaluation-events.ts';
import {
  columnName,
  type Evaluation,
  evaluation,
  EVALUATIONS_DATASET,
} from '../../schemas/evaluations.ts';
import { at } from '../../src/base/collections.ts';
import type { EvaluatedRun } from '../../src/signals/episode/comparison.ts';
import { programsFor } from '../../src/signals/episode/sumo-control.ts';
import type { DatasetVersion } from '../../src/store/dataset.ts';
import { streamRows } from '../../src/store/query.ts';
import { withSimulation } from '../../src/sumo/simulator/simulation.ts';
import { type EvaluateJob, runOnWorkers } from '../workers/jobs.ts';
import type { Workspace } from '../workspace.ts';
import { cachedResults } from './cache.ts';

async function* storedEvaluations(
  version: DatasetVersion,
  ids: string,
): AsyncGenerator<[string, Evaluation]> {
  const measures = Object.keys(evaluation.shape).map((name) => `${columnName(name)} AS "${name}"`);
  const sql = `SELECT id, ${measures.join(', ')} FROM evaluations WHERE id IN (${ids})`;
  for await (const row of streamRows(version, sql)) yield [row.id as string, evaluation.parse(row)];
}

/** Has SUMO load each timing plan, so that one of another network is refused before any run. */
export async function checkPlans(
  { policies }: Workspace,
  trials: readonly Pick<Trial, 'world' | 'policy' | 'rules'>[],
): Promise<void> {
  for (const { world, policy, rules } of uniqBy(trials, (one) => one.world.hash + one.policy)) {
    const programs = programsFor(await policies.control(policy, rules), world.signals);
    if (programs.planName !== undefined)
      await withSimulation(world, { seed: 0, ...programs }, noop);
  }
}

export interface TrialOptions {
  readonly workers: number;
  /** The path of the `sumo-gui` to show each run in. */
  readonly gui?: string | undefined;
}

/** Runs policies in closed loop, in worker processes, unless the store has their results. */
export async function runTrials(
  workspace: Workspace,
  trials: readonly Trial[],
  { workers, gui }: TrialOptions,
): Promise<EvaluatedRun[]> {
  const runs: (Trial & { id: string })[] = [];
  for (const trial of trials) {
    const control = await workspace.policies.control(trial.policy, trial.rules);
    runs.push({ ...trial, id: trialId(trial, control) });
  }
  const resultOf = await cachedResults(workspace, {
    dataset: EVALUATIONS_DATASET,
    runs,
    rerun: gui !== undefined,
    read: storedEvaluations,
    async run(missing) {
      await checkPlans(workspace, missing);
      const jobs = missing.map((trial): EvaluateJob => ({ kind: 'evaluate', ...trial, gui }));
      const warnings = await runOnWorkers(workspace, 'evaluate', jobs, gui ? 1 : workers);
      for (const [index, { world }] of jobs.entries())
        workspace.report.warn(world.scenario.name, at(warnings, index));
    },
  });
  return runs.map(({ id, world, policy, seed }) => {
    const { benchmark, ...measures } = resultOf(id);
    const scenario = world.scenario.name;
    return { scenario, policy, seed, ...measures, ...(benchmark && { benchmark }) };
  });
}
