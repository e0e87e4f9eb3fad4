import { recording } from '../../producers/transition-producer.ts';
import { EVENT_VERSION } from '../../schemas/envelope.ts';
import { MARL_DATASET, type RoundEvent, type RoundReport } from '../../schemas/marl.ts';
import { pathEnd } from '../../src/base/paths.ts';
import { deviceFor } from '../../src/marl/device.ts';
import { SumoEnvironment } from '../../src/marl/environment.ts';
import type { RunPlan } from '../../src/marl/plan.ts';
import type { FinishedTeamCard } from '../../src/marl/run-folder.ts';
import { trainTeam } from '../../src/marl/training.ts';
import { Recorder } from '../recorder.ts';
import type { Workspace } from '../workspace.ts';
import { teacherIn } from './fitted-teacher.ts';

export interface TeamTraining {
  readonly plan: RunPlan;
  /** It has been claimed for the run. */
  readonly folder: string;
  /** The folder of its fitted teacher, if it starts from rows. */
  readonly teacher?: string | undefined;
  /** The dataset for its transitions, if they are wanted. */
  readonly record?: string | undefined;
}

function eventOf(
  { plan: { card }, folder }: TeamTraining,
  round: RoundReport,
  policyId: string | undefined,
): RoundEvent {
  const { runId, scenario, learner, objective, preset, seed, steps: budget } = card;
  const run = {
    run_id: runId,
    model: pathEnd(folder),
    scenario,
    learner,
    objective,
    preset,
    seed,
    budget,
    policy_id: policyId ?? null,
    time: new Date().toISOString(),
  };
  // Devices round differently, so a run may have ended as more than one policy.
  const id = [runId, round.round, policyId].filter((part) => part !== undefined).join('/');
  return { type: 'marl-round', schema_version: EVENT_VERSION, id, key: runId, run, round };
}

/** Trains one run in this process, and records its rounds and perhaps its transitions. */
export async function trainTeamIn(
  workspace: Workspace,
  job: TeamTraining,
  onProgress: (share: number, detail: string) => void,
): Promise<FinishedTeamCard['results']> {
  const { plan, folder, record: topic } = job;
  const { world, team, objective, card } = plan;
  const recorder = new Recorder(workspace, MARL_DATASET);
  await recorder.checkWritable();
  const simulated = new SumoEnvironment(world, team, objective);
  const source = {
    log: workspace.log,
    world,
    objective,
    policy: card.learner,
    identity: () => card.runId,
  };
  try {
    return await trainTeam(plan, folder, {
      environment: topic === undefined ? simulated : recording(simulated, { ...source, topic }),
      device: await deviceFor(workspace.policies.runtime.device),
      teacher: job.teacher === undefined ? undefined : await teacherIn(job.teacher),
      progress(steps, last) {
        const reward = last ? `  reward ${last.reward.toFixed(0)}` : '';
        onProgress(steps / card.steps, `step ${steps}/${card.steps}${reward}`);
      },
      record: (round, policyId) => recorder.record([eventOf(job, round, policyId)]),
    });
  } finally {
    // Not through the recording, which would finish an episode that a resumed run plays in full.
    await simulated.close();
  }
}
