import type { Action } from '../../schemas/signals.ts';
import { at } from '../base/collections.ts';
import { cycleRules } from '../signals/cycle-rules.ts';
import { observe } from '../signals/observation.ts';
import { actionOf, type Policy, type Situation } from '../signals/policy.ts';
import { type Controller, type Rules, settle } from '../signals/rules.ts';
import type { Reading, Simulation, Simulator } from '../sumo/simulator.ts';
import type { OutcomeRecorder } from './outcome-recorder.ts';
import type { ControlledSignal } from './world.ts';

/** The longest advance between two reports of progress, where no signal needs attention. */
const MAX_ADVANCE_MS = 60_000;

export interface DecisionPoint extends Situation {
  /** The simulator's index of the signal. */
  readonly signal: number;
}

export type Decide = (point: DecisionPoint) => Action | Promise<Action>;

export function following(policy: Policy): (point: DecisionPoint) => Promise<Action> {
  return async (point) => actionOf(await policy.decide(point), point.observation);
}

/**
 * The one loop that runs controllers in a simulator. Signals that are due at the same moment decide
 * one after another, in the order of their indices, and all see the same traffic.
 */
export class Run {
  /** These are fed as this run reaches their horizons, and dropped when they are done. */
  recorders: OutcomeRecorder[] = [];

  private constructor(
    private readonly simulator: Simulator,
    private readonly seed: number,
    private readonly controllers: Map<number, Controller>,
    /** The lights that the simulator has been told. */
    private readonly shown: Map<number, string>,
    private latest: Reading,
  ) {}

  /** Takes over `signals`. The others stay with SUMO. */
  static start(
    simulation: Simulation,
    signals: readonly ControlledSignal[],
    seed: number,
    rules: Rules = cycleRules,
  ): Run {
    const { firstReading } = simulation;
    const controllers = new Map(
      signals.map(({ index, plan }) => [index, rules.start(plan, firstReading.timeMs)]),
    );
    return new Run(simulation, seed, controllers, new Map(), firstReading);
  }

  get reading(): Reading {
    return this.latest;
  }

  /** Plays up to `untilMs`. A decision that is due at that very moment is left open. */
  async play(untilMs: number, decide: Decide, onAdvance?: () => void): Promise<void> {
    while (this.latest.timeMs < untilMs) {
      await this.step(untilMs, decide);
      onAdvance?.();
    }
  }

  /** Plays until every recorder is done. */
  async playOut(decide: Decide): Promise<void> {
    while (this.recorders.length > 0) await this.step(Infinity, decide);
  }

  /** Answers an open decision. */
  act({ signal }: DecisionPoint, action: Action): void {
    const controller = this.controllers.get(signal);
    if (controller)
      this.controllers.set(signal, controller.rules.apply(controller, action, this.latest.timeMs));
  }

  /** Lends `explore` a copy of this run, open decisions included, without its recorders. */
  branch<T>(explore: (copy: Run) => Promise<T>): Promise<T> {
    const { seed, controllers, shown, latest } = this;
    return this.simulator.branch((simulator) =>
      explore(new Run(simulator, seed, new Map(controllers), new Map(shown), latest)),
    );
  }

  private async step(limitMs: number, decide: Decide): Promise<void> {
    const nowMs = this.latest.timeMs;
    for (const [signal, controller] of this.controllers) {
      if (!controller.rules.hasChoice(controller, nowMs)) continue;
      const { approaches } = this.latest;
      const approach = at(
        approaches,
        approaches.findIndex((a) => a.signal === signal),
      );
      const observation = observe(controller, approach, nowMs);
      const point = { signal, observation, time: nowMs / 1000, seed: this.seed };
      this.act(point, await decide(point));
    }
    await this.advance(Math.min(limitMs, nowMs + MAX_ADVANCE_MS));
  }

  private async advance(limitMs: number): Promise<void> {
    const lights = new Map<number, string>();
    let untilMs = this.recorders.reduce((first, { dueMs }) => Math.min(first, dueMs), limitMs);
    for (const [signal, controller] of this.controllers) {
      untilMs = Math.min(untilMs, controller.dueMs);
      const state = controller.lights;
      if (this.shown.get(signal) !== state) lights.set(signal, state);
      this.shown.set(signal, state);
    }
    // A step may overshoot `untilMs`, and make more signals due than were foreseen.
    const latestStopMs = untilMs + this.simulator.stepMs - 1;
    const observed = [...this.controllers]
      .filter(([, controller]) => controller.dueMs <= latestStopMs)
      .filter(([, controller]) => controller.rules.hasChoice(controller, controller.dueMs))
      .map(([signal]) => signal);
    this.latest = await this.simulator.advance({ untilMs, lights, observe: observed });
    for (const [signal, controller] of this.controllers) {
      this.controllers.set(signal, settle(controller, this.latest.timeMs));
    }
    for (const recorder of this.recorders) recorder.record(this.latest);
    this.recorders = this.recorders.filter(({ isDone }) => !isDone);
  }
}
