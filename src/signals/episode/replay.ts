import {
  type Action,
  type Decision,
  type EpisodeSettings,
  MAX_HORIZON,
  type Outcome,
} from '../../../schemas/signals.ts';
import { GreenforkError } from '../../base/errors.ts';
import type { RunSettings } from '../../sumo/scenario/stage.ts';
import { withSimulation } from '../../sumo/simulator/simulation.ts';
import type { Policy } from '../control/policy.ts';
import { RULES } from '../control/rule-sets.ts';
import { toMs } from '../control/rules.ts';
import { sampler } from '../control/sampling.ts';
import { decisionOf } from './labelling.ts';
import { OutcomeRecorder } from './outcome-recorder.ts';
import { type DecisionPoint, following, Run, sensingFor } from './run.ts';
import { sharingOf } from './sharing.ts';
import { equipmentOf, type World } from './world.ts';

/** All that is needed to run an episode again. */
export interface Recording {
  readonly world: World;
  readonly settings: EpisodeSettings;
  readonly actions: readonly Action[];
  /** It runs the futures, and may have had a say in which decisions became rows. */
  readonly continuation: Policy;
}

/** The simulation is not the one that the actions were recorded in. */
export class Divergence extends GreenforkError {
  constructor(readonly what: string) {
    const hint = 'Check the dataset with `greenfork verify` and `greenfork dataset validate`.';
    super('diverged', `The episode does not replay: ${what}. ${hint}`);
  }
}

/** Answers decisions with the actions that were recorded for them. */
export class RecordedActions {
  private used = 0;

  constructor(private readonly actions: readonly Action[]) {}

  readonly next = ({ observation: { rules, plan }, time }: DecisionPoint): Action => {
    const action = this.actions[this.used++];
    if (action !== undefined && rules.actions(plan).includes(action)) return action;
    throw new Divergence(`it has no action that ${plan.id} can take at ${time} s`);
  };

  checkFinished(): void {
    const left = this.actions.length - this.used;
    if (left > 0) throw new Divergence(`${left} of its actions are left over`);
  }
}

type EpisodeRun = Pick<EpisodeSettings, 'seed' | 'rules' | 'generators' | 'warmup' | 'duration'> &
  Partial<Pick<EpisodeSettings, 'generator_version' | 'district'>>;

/** How SUMO is run for an episode. */
export function runSettingsOf(world: World, settings: EpisodeRun): RunSettings {
  const { seed, generators, warmup, duration, generator_version: generatorVersion } = settings;
  const begin = world.window.begin + warmup;
  const recorded = { begin, end: begin + duration };
  // Any horizon must find the same traffic.
  const reach = recorded.end + MAX_HORIZON;
  const demand =
    generatorVersion === 2
      ? { varyWithin: world.writtenDemand, tripsUntil: reach }
      : { varyWithin: world.demand, tripsUntil: Math.min(reach, world.window.end), recorded };
  const equipment = equipmentOf(world, true);
  return { seed, generatorVersion, generators, equipment, ...(!settings.district && demand) };
}

/** Lends `use` the run that an episode's settings describe, at its begin. It reads what `policies` need. */
export function withEpisode<T>(
  world: World,
  settings: EpisodeRun,
  use: (run: Run) => Promise<T>,
  policies: readonly Policy[] = [],
): Promise<T> {
  for (const policy of policies) policy.checkFit?.(world.signals, world.scenario.name);
  const { seed, rules } = settings;
  // Rows hold what the loops saw, for any model that may learn from them.
  const sensing = { ...sensingFor(...policies), loops: true, riders: world.hasRiders };
  return withSimulation(world, runSettingsOf(world, settings), (simulation) =>
    use(Run.start(simulation, world.signals, seed, RULES[rules], sensing)),
  );
}

/** A row, as a replay comes to it. */
export interface ReplayedRow {
  readonly decision: Decision;
  /** Its index among the episode's labelled rows. An unlabelled row has none. */
  readonly labelIndex: number | undefined;
}

/** Takes the recorded actions, and rests before that of each decision that became a row. */
async function* rowsOf(
  run: Run,
  { settings, actions, continuation }: Recording,
): AsyncGenerator<{ point: DecisionPoint; action: Action; rate: number; isPicked: boolean }> {
  const recordFromMs = run.reading.timeMs + toMs(settings.warmup);
  const endMs = recordFromMs + toMs(settings.duration);
  const script = new RecordedActions(actions);
  const sample = sampler(settings.sample, settings.focus === 'doubt' ? continuation : undefined);
  await run.play(recordFromMs, script.next);
  while (run.reading.timeMs < endMs) {
    for (const point of run.openDecisions()) {
      const action = script.next(point);
      const { isPicked, rate } = sample(point);
      if (isPicked || settings.keep_unlabelled) yield { point, action, rate, isPicked };
      run.act(point, action);
    }
    await run.advance(endMs);
  }
  script.checkFinished();
}

/** Replays a whole episode, and gives the action of each of its rows. */
export function replayEpisode(recording: Recording): Promise<Action[]> {
  return withEpisode(recording.world, recording.settings, async (run) => {
    const taken: Action[] = [];
    for await (const { action } of rowsOf(run, recording)) taken.push(action);
    return taken;
  });
}

/** Starts a new simulation, and takes the recorded actions up to the decision of row `index`. */
export function atRow<T>(
  recording: Recording,
  index: number,
  use: (run: Run, point: DecisionPoint, row: ReplayedRow) => Promise<T>,
): Promise<T> {
  return withEpisode(
    recording.world,
    recording.settings,
    async (run) => {
      let rows = 0;
      let labelled = 0;
      for await (const { point, action, rate, isPicked } of rowsOf(run, recording)) {
        const labelIndex = isPicked ? labelled++ : undefined;
        if (rows++ === index)
          return use(run, point, { decision: decisionOf(run, point, action, rate), labelIndex });
      }
      throw new Divergence(`it ends after ${rows} rows`);
    },
    [recording.continuation],
  );
}

/** What one action leads to in one future, measured in a run of its own that is never forked. */
export function replayAction(
  recording: Recording,
  { index, action, future }: { index: number; action?: Action; future: number },
): Promise<ReplayedRow & { choices: readonly Action[]; outcomes: Outcome[] }> {
  return atRow(recording, index, async (run, point, row) => {
    const { world, settings, continuation } = recording;
    const area = sharingOf(world, settings)?.areaOf(point.signal);
    const { rules, plan } = point.observation;
    const tried = action ?? row.decision.action;
    const recorder = new OutcomeRecorder(
      point.signal,
      tried,
      run.reading,
      settings.horizons,
      area,
      world.hasRiders,
    );
    if (future > 0) await run.simulator.reseed(future);
    run.act(point, tried);
    run.recorders = [recorder];
    await run.playOut(following(continuation));
    return { ...row, choices: rules.actions(plan), outcomes: recorder.outcomes };
  });
}
