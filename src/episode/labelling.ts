import { type Action, type Decision, type DecisionResult } from '../../schemas/signals.ts';
import { at } from '../base/collections.ts';
import type { OnProgress } from '../base/process-pool.ts';
import { exploration } from '../signals/baselines.ts';
import { toMs } from '../signals/rules.ts';
import type { Policy } from '../signals/policy.ts';
import { promptOf } from '../signals/prompt.ts';
import { BranchFailure } from '../sumo/simulator.ts';
import { OutcomeRecorder } from './outcome-recorder.ts';
import { type DecisionPoint, following, type Run } from './run.ts';

export interface Labelling {
  /** Drives the main run. */
  readonly policy: Policy;
  /** Runs every signal in the futures that outcomes are measured in. */
  readonly continuation: Policy;
  /** The share of the main run's decisions that are taken at random. */
  readonly exploration: number;
  /** All in seconds; the horizons ascend. */
  readonly warmup: number;
  readonly duration: number;
  readonly horizons: readonly number[];
}

/** Awaited, so a slow sink slows the simulation. Results arrive in the order of their decisions. */
export interface LabelSink {
  decision(index: number, decision: Decision): Promise<void>;
  result(index: number, result: DecisionResult): Promise<void>;
  progress: OnProgress;
}

function decisionOf(run: Run, point: DecisionPoint, action: Action): Decision {
  const { observation } = point;
  return {
    signal_id: observation.plan.id,
    sim_time: point.time,
    phase: observation.phase,
    green_elapsed: observation.elapsed,
    prompt: promptOf(observation),
    action,
    queue_current: at(run.reading.signals, point.signal).queue,
    links: observation.links,
    sample_rate: 1,
    state_file: null,
  };
}

function resultOf(recorders: readonly OutcomeRecorder[]): DecisionResult {
  return {
    outcomes: recorders.flatMap(({ outcomes }) => outcomes),
    failure: recorders.find(({ failure }) => failure !== undefined)?.failure ?? null,
    futures: [],
  };
}

/** Takes `action` in a fork, and plays on there until `recorders` are done. */
async function recordInBranch(
  run: Run,
  point: DecisionPoint,
  action: Action,
  recorders: OutcomeRecorder[],
  continuation: Policy,
): Promise<void> {
  try {
    await run.branch((copy) => {
      copy.recorders = recorders;
      copy.act(point, action);
      return copy.playOut(following(continuation));
    });
  } catch (error) {
    if (!(error instanceof BranchFailure)) throw error;
    for (const recorder of recorders) if (!recorder.isDone) recorder.failure = error.message;
  }
}

/**
 * Plays an episode and measures every action at every decision after the warm-up. Returns all the
 * actions of the main run.
 *
 * The action that the main run takes needs no fork: while the run does what the continuation policy
 * would, it is that action's future. Where it departs from that policy, the fork for the policy's
 * own action is that future instead, and takes the unfinished recorders with it. So two actions
 * always cost one fork.
 */
export async function labelEpisode(run: Run, plan: Labelling, sink: LabelSink): Promise<Action[]> {
  const beginMs = run.reading.timeMs;
  const recordFromMs = beginMs + toMs(plan.warmup);
  const endMs = recordFromMs + toMs(plan.duration);
  const [drive, carryOn] = [following(plan.policy), following(plan.continuation)];
  const actions: Action[] = [];
  const open: { index: number; recorders: OutcomeRecorder[] }[] = [];
  let decisions = 0;

  const deliverResults = async (): Promise<void> => {
    while (open[0]?.recorders.every(({ isDone }) => isDone)) {
      await sink.result(open[0].index, resultOf(open[0].recorders));
      open.shift();
    }
  };

  const label = async (point: DecisionPoint, taken: Action, continued: Action): Promise<void> => {
    const earlier = run.recorders;
    const recorders: OutcomeRecorder[] = [];
    for (const action of point.observation.rules.actions(point.observation.plan)) {
      const recorder = new OutcomeRecorder(point.signal, action, run.reading, plan.horizons);
      recorders.push(recorder);
      const onThisPath = action === continued ? [...earlier, recorder] : [recorder];
      if (action === taken) run.recorders = onThisPath;
      else await recordInBranch(run, point, action, onThisPath, plan.continuation);
    }
    const index = decisions++;
    open.push({ index, recorders });
    await sink.decision(index, decisionOf(run, point, taken));
    await deliverResults();
  };

  const decide = async (point: DecisionPoint): Promise<Action> => {
    const driven = await drive(point);
    const taken = exploration(point, plan.exploration) ?? driven;
    actions.push(taken);
    if (run.reading.timeMs >= recordFromMs) {
      await label(point, taken, plan.continuation === plan.policy ? driven : await carryOn(point));
    }
    return taken;
  };

  await run.play(endMs, decide, () => {
    sink.progress(Math.min(1, (run.reading.timeMs - recordFromMs) / (endMs - recordFromMs)));
  });
  await run.playOut(carryOn);
  await deliverResults();
  return actions;
}
