import { range } from 'es-toolkit';
import type { Fault } from '../../../schemas/faults.ts';
import {
  type Action,
  type Decision,
  type DecisionResult,
  type EpisodeSettings,
  UNLABELLED,
} from '../../../schemas/signals.ts';
import { at } from '../../base/collections.ts';
import type { OnProgress } from '../../base/process-pool.ts';
import { exploration } from '../control/baselines.ts';
import type { Policy } from '../control/policy.ts';
import { promptOf } from '../control/prompt.ts';
import { toMs } from '../control/rules.ts';
import { sampler } from '../control/sampling.ts';
import { makeMoves, type Move } from './branching.ts';
import { OutcomeRecorder } from './outcome-recorder.ts';
import { failedResult, resultOf } from './result.ts';
import { type Decide, type DecisionPoint, following, type Run } from './run.ts';
import type { Sharing } from './sharing.ts';

export interface Labelling extends Pick<
  EpisodeSettings,
  'warmup' | 'duration' | 'horizons' | 'replicates' | 'sample' | 'focus' | 'keep_unlabelled'
> {
  /** Drives the main run. It is asked once for each decision, in their order, but before earlier answers are in. */
  readonly drive: Decide;
  /** Runs every signal in the futures that outcomes are measured in. */
  readonly continuation: Policy;
  readonly sharing?: Sharing | undefined;
}

/** Awaited, so a slow sink slows the simulation. Results arrive in the order of their decisions. */
export interface LabelSink {
  /** The run rests at the decision meanwhile. */
  decision(index: number, decision: Decision, isLabelled: boolean): Promise<void>;
  result(index: number, result: DecisionResult): Promise<void>;
  fault: (fault: Fault) => Promise<void>;
  progress: OnProgress;
}

/** Follows a policy, except that the share `rate` of the decisions is random. */
export function exploring(policy: Policy, rate: number): Decide {
  return (point) => exploration(point, rate) ?? following(policy)(point);
}

export function decisionOf(run: Run, point: DecisionPoint, action: Action, rate: number): Decision {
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
    vehicles: observation.vehicles,
    upstream: observation.upstream,
    loops: observation.loops,
    sample_rate: rate,
    state_file: null,
  };
}

function recordersFor(run: Run, point: DecisionPoint, plan: Labelling): Move['recorders'] {
  const { signal, observation } = point;
  const area = plan.sharing?.areaOf(signal);
  return range(plan.replicates).map(() =>
    observation.rules
      .actions(observation.plan)
      .map(
        (action) =>
          new OutcomeRecorder(signal, action, run.reading, plan.horizons, area, run.sensing.riders),
      ),
  );
}

function resultFrom(recorders: Move['recorders']): DecisionResult {
  if (recorders.length === 0) return failedResult(UNLABELLED);
  const failure = recorders.flat().find((recorder) => recorder.failure !== undefined)?.failure;
  if (failure !== undefined) return failedResult(failure);
  return resultOf(recorders.map((future) => future.flatMap(({ outcomes }) => outcomes)));
}

/**
 * Plays an episode and measures every action at the sampled decisions after the warm-up. Returns all
 * the actions of the main run.
 */
export async function labelEpisode(run: Run, plan: Labelling, sink: LabelSink): Promise<Action[]> {
  const recordFromMs = run.reading.timeMs + toMs(plan.warmup);
  const endMs = recordFromMs + toMs(plan.duration);
  const { continuation, sharing, replicates } = plan;
  const how = { continuation, replicates, onFault: sink.fault };
  const sample = sampler(plan.sample, plan.focus === 'doubt' ? continuation : undefined);
  const actions: Promise<Action>[] = [];
  const unreported: Move['recorders'][] = [];
  let decisions = 0;
  let results = 0;

  const drive = (point: DecisionPoint): Promise<Action> => {
    const action = Promise.resolve(plan.drive(point));
    actions.push(action);
    return action;
  };
  const ask = (point: DecisionPoint): Promise<[taken: Action, continued: Action]> =>
    Promise.all([drive(point), following(continuation)(point)]);
  const moveAt = async (point: DecisionPoint, taken: Action, continued: Action): Promise<Move> => {
    const { isPicked, rate } = sample(point);
    const recorders = isPicked ? recordersFor(run, point, plan) : [];
    if (isPicked || plan.keep_unlabelled) {
      unreported.push(recorders);
      await sink.decision(decisions++, decisionOf(run, point, taken, rate), isPicked);
    }
    return { point, taken, continued, recorders };
  };
  const reportResults = async (): Promise<void> => {
    while (unreported[0]?.flat().every(({ isDone }) => isDone))
      await sink.result(results++, resultFrom(unreported.shift() ?? []));
  };

  await run.play(recordFromMs, drive);
  while (run.reading.timeMs < endMs) {
    const moves: Move[] = [];
    await run.ask(ask, async (point, [taken, continued]) => {
      moves.push(await moveAt(point, taken, continued));
    });
    // An exact label takes the earlier signals' moves as given, so those are made one at a time.
    for (const together of sharing ? [moves] : moves.map((move) => [move])) {
      const labelled = together.filter(({ recorders }) => recorders.length > 0);
      const groups = sharing?.group(labelled, ({ point }) => point.signal);
      await makeMoves(run, together, groups ?? labelled.map((move) => [move]), how);
    }
    await reportResults();
    await run.advance(endMs);
    sink.progress(Math.min(1, (run.reading.timeMs - recordFromMs) / (endMs - recordFromMs)));
  }
  await run.playOut(following(continuation));
  await reportResults();
  return Promise.all(actions);
}
