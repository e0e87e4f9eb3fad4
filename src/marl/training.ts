import { existsSync } from 'node:fs';
import { rm } from 'node:fs/promises';
import { join } from 'node:path';
import type { RoundReport } from '../../schemas/marl.ts';
import { at } from '../base/collections.ts';
import { GreenforkError } from '../base/errors.ts';
import { replaceFile } from '../base/files.ts';
import { sha256 } from '../base/hash.ts';
import { CHECKPOINT_FILE } from '../base/run-folder.ts';
import { type Moments, NO_MOMENTS, withSamples } from '../base/statistics.ts';
import { describeDevice } from '../learning/nn/devices/choice.ts';
import { type Device, onDevice } from '../learning/nn/devices/current.ts';
import type { Arrays } from '../learning/nn/files/safetensors.ts';
import { NotFinite } from '../learning/nn/files/model-files.ts';
import { readCheckpoint, writeCheckpoint } from '../learning/train/checkpoint.ts';
import { Learner } from './learner.ts';
import { encodeTeamModel } from './model.ts';
import { Network } from './network.ts';
import type { RunPlan, Stage } from './plan.ts';
import { playRound, type Position, type RoundHost } from './round.ts';
import {
  type FinishedTeamCard,
  IMITATION_FOLDER,
  UNTRAINED_FOLDER,
  writeTeamCard,
} from './run-folder.ts';
import { ID_PREFIX, WEIGHTS_FILE } from './settings.ts';

/** Of the steps, those at the end whose reward a card states. */
const LATE_SHARE = 0.25;

export interface TrainingHost extends RoundHost {
  readonly device: Device;
  /** A resumed run may repeat a round. The last one has the id of the finished policy. */
  record(report: RoundReport, policyId: string | undefined): Promise<void>;
}

/** All that the next round starts from. */
interface State extends Position {
  /** The weights. Within a stage, its optimiser's moments too. */
  readonly arrays: Arrays;
  readonly updates: number;
  /** Of the rewards that were paid, and of those in the last steps. */
  readonly paid: Moments;
  readonly late: Moments;
  /** Set once the last step is taken. */
  readonly policyId?: string | undefined;
}

/** Trains in a folder that the run has claimed, from its checkpoint if it has one. */
export async function trainTeam(
  plan: RunPlan,
  folder: string,
  host: TrainingHost,
): Promise<FinishedTeamCard['results']> {
  try {
    const results = await new Training(plan, folder, host).run();
    await writeTeamCard(folder, { ...plan.card, results });
    await rm(join(folder, CHECKPOINT_FILE), { force: true });
    return results;
  } catch (error) {
    if (!(error instanceof NotFinite)) throw error;
    throw new GreenforkError(
      'diverged',
      `Training diverged: ${error.fault}. Lower --learning-rate, and pass --overwrite.`,
    );
  }
}

class Training {
  private readonly checkpoint: string;

  constructor(
    private readonly plan: RunPlan,
    private readonly folder: string,
    private readonly host: TrainingHost,
  ) {
    this.checkpoint = join(folder, CHECKPOINT_FILE);
  }

  async run(): Promise<FinishedTeamCard['results']> {
    const { stages, team } = this.plan;
    let state = this.savedState() ?? (await this.firstState());
    for (const stage of stages)
      if (state.steps < stage.end)
        state = await this.withNetwork(stage.isTied, (stageNetwork) =>
          this.runStage(stage, stageNetwork, state),
        );
    if (state.policyId === undefined) throw new Error('Training has ended without a policy');
    return {
      policyId: state.policyId,
      device: describeDevice(this.host.device),
      simulatedSeconds: state.steps * team.pace.interval,
      lateReward: state.late.mean,
    };
  }

  private savedState(): State | undefined {
    const saved = readCheckpoint(this.checkpoint, this.plan.card.runId);
    if (!saved && existsSync(this.checkpoint)) {
      const message = `${this.checkpoint} is of another network or run. Move it away, or pass --overwrite.`;
      throw new GreenforkError('bad-model', message);
    }
    if (!saved) return undefined;
    const { step: steps, updates, round = 0, rewardParts } = saved.progress;
    const { paid = NO_MOMENTS, late = NO_MOMENTS } = rewardParts;
    return { arrays: saved.arrays, round, steps, last: undefined, updates, paid, late };
  }

  private async firstState(): Promise<State> {
    const { stages, card } = this.plan;
    const arrays = await this.withNetwork(at(stages, 0).isTied, (network) =>
      onDevice(this.host.device, () => network.initialWeights(card.seed)),
    );
    await this.saveModel(UNTRAINED_FOLDER, await this.untied(arrays));
    const moments = { paid: NO_MOMENTS, late: NO_MOMENTS };
    return { arrays, round: 0, steps: 0, last: undefined, updates: 0, ...moments };
  }

  private async runStage(stage: Stage, network: Network, first: State): Promise<State> {
    const { device } = this.host;
    const learner = await onDevice(
      device,
      () => new Learner(device, network, stage.settings, first.arrays, first.updates, first.paid),
    );
    try {
      let state = first;
      while (state.steps < stage.end) state = await this.runRound(stage, learner, state);
      return state;
    } finally {
      await onDevice(device, () => learner.optimizer.dispose());
    }
  }

  private async runRound(stage: Stage, learner: Learner, before: State): Promise<State> {
    const { plan, host } = this;
    const { optimizer } = learner;
    const last = await playRound(learner, plan, stage, host, before);
    const { steps } = last;
    const endsStage = steps === stage.end;
    const arrays = endsStage
      ? await this.untied(await onDevice(host.device, () => optimizer.arrays()))
      : await onDevice(host.device, () => optimizer.save());
    if (endsStage && stage.name === 'imitation') await this.saveModel(IMITATION_FOLDER, arrays);
    const policyId = steps === plan.card.steps ? await this.saveModel('.', arrays) : undefined;
    await host.record(last, policyId);

    // The last round may be a stub, so each counts by its steps.
    const lateSteps = steps > (1 - LATE_SHARE) * plan.card.steps ? steps - before.steps : 0;
    const late = withSamples(before.late, Array<number>(lateSteps).fill(last.reward));
    const paid = learner.rewardMoments;
    const round = before.round + 1;
    const updates = endsStage ? 0 : optimizer.updates;
    if (policyId === undefined)
      await writeCheckpoint(this.checkpoint, arrays, {
        runId: plan.card.runId,
        step: steps,
        round,
        updates,
        tokens: 0,
        rewardParts: { paid, late },
      });
    return { arrays, round, steps, last, updates, paid, late, policyId };
  }

  private async withNetwork<T>(isTied: boolean, use: (network: Network) => Promise<T>): Promise<T> {
    const { team, design } = this.plan;
    const { device } = this.host;
    const network = await onDevice(device, () => new Network(team, design, isTied));
    try {
      return await use(network);
    } finally {
      await onDevice(device, () => network.dispose());
    }
  }

  private untied(arrays: Arrays): Promise<Arrays> {
    return this.withNetwork(false, (network) =>
      onDevice(this.host.device, () => network.untied(arrays)),
    );
  }

  /** `place` is within the run's folder. Gives the policy's id. */
  private async saveModel(place: string, arrays: Arrays): Promise<string> {
    const { card, team, design } = this.plan;
    const bytes = encodeTeamModel({ scenario: card.scenario, team, design, arrays });
    await replaceFile(join(this.folder, place, WEIGHTS_FILE), bytes);
    return `${ID_PREFIX}${sha256(bytes)}`;
  }
}
