import type { Action, EpisodeSettings } from '../../../schemas/signals.ts';
import { at } from '../../base/collections.ts';
import { openSimulation } from '../../sumo/simulator/simulation.ts';
import type { Reading, Simulation } from '../../sumo/simulator/simulator.ts';
import type { Policy } from '../control/policy.ts';
import { RULES } from '../control/rule-sets.ts';
import { toMs } from '../control/rules.ts';
import { runSettingsOf } from './replay.ts';
import { type DecisionPoint, following, Run, sensingFor } from './run.ts';
import { equipmentOf, type World } from './world.ts';

/** How far past its end an episode is run to find a decision, which gives its last observation. */
const OVERRUN_MS = 300_000;

export interface Stepping {
  /** Drives the warm-up, and the futures of `tryOut`. */
  readonly continuation: Policy;
  /** Whether to keep the record of the loops even if the continuation does not read it. */
  readonly readsLoops: boolean;
}

/**
 * An episode whose caller takes the decisions. It has the traffic that `withEpisode` gives the same
 * settings, so `actions` are all that is needed to replay and label it.
 */
export class SteppedEpisode {
  /** The decisions that are waiting, in the order in which they must be taken. After the end, the next ones. */
  open: readonly DecisionPoint[] = [];
  /** That of the present moment, or of the end. */
  reading: Reading;
  private readonly taken: Promise<Action>[] = [];
  private readonly endMs: number;

  private constructor(
    private readonly simulation: Simulation,
    private readonly run: Run,
    private readonly continuation: Policy,
    { warmup, duration }: EpisodeSettings,
  ) {
    this.reading = run.reading;
    this.endMs = run.reading.timeMs + toMs(warmup) + toMs(duration);
  }

  /** Runs to the first decision after the warm-up. The caller must dispose of it. */
  static async start(
    world: World,
    settings: EpisodeSettings,
    { continuation, readsLoops }: Stepping,
  ): Promise<SteppedEpisode> {
    const needs = sensingFor(continuation);
    const loops = readsLoops || needs.loops === true;
    const sensing = { ...needs, loops, riders: world.hasRiders };
    const equipment = equipmentOf(world, loops);
    const sumo = await openSimulation(world, { ...runSettingsOf(world, settings), equipment });
    try {
      const run = Run.start(sumo, world.signals, settings.seed, RULES[settings.rules], sensing);
      const episode = new SteppedEpisode(sumo, run, continuation, settings);
      await episode.warmUp(settings.warmup);
      return episode;
    } catch (error) {
      await sumo.dispose();
      throw error;
    }
  }

  get isOver(): boolean {
    return this.reading.timeMs >= this.endMs;
  }

  /** All that were taken since the begin, the warm-up's included. */
  actions(): Promise<Action[]> {
    return Promise.all(this.taken);
  }

  /** Takes the first few open decisions. If that was all of them, it runs on to the next. */
  async take(actions: readonly Action[]): Promise<void> {
    actions.forEach((action, place) => {
      this.run.act(at(this.open, place), action);
      this.taken.push(Promise.resolve(action));
    });
    this.open = this.open.slice(actions.length);
    if (this.open.length === 0) await this.runToDecision();
  }

  /** What the continuation would do. */
  continued(point: DecisionPoint): Promise<Action> {
    return following(this.continuation)(point);
  }

  /** The reading some seconds after these moves, in a branch where the continuation does all else. */
  tryOut(moves: ReadonlyMap<DecisionPoint, Action>, seconds: number): Promise<Reading> {
    return this.run.branch(async (copy) => {
      for (const [point, action] of moves) copy.act(point, action);
      await copy.play(this.reading.timeMs + toMs(seconds), following(this.continuation));
      return copy.reading;
    }, this.continuation);
  }

  dispose(): Promise<void> {
    return this.simulation.dispose();
  }

  private async warmUp(seconds: number): Promise<void> {
    await this.run.play(this.reading.timeMs + toMs(seconds), (point) => {
      const action = this.continued(point);
      this.taken.push(action);
      return action;
    });
    this.open = this.run.openDecisions();
    await this.runToDecision();
  }

  private async runToDecision(): Promise<void> {
    await this.advanceUntil(this.endMs);
    this.reading = this.run.reading;
    if (this.isOver) await this.advanceUntil(this.endMs + OVERRUN_MS);
  }

  private async advanceUntil(limitMs: number): Promise<void> {
    while (this.open.length === 0 && this.run.reading.timeMs < limitMs) {
      await this.run.advance(limitMs);
      this.open = this.run.openDecisions();
    }
  }
}
