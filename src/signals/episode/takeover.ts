import type { Action, Green } from '../../../schemas/signals.ts';
import { at } from '../../base/collections.ts';
import type { RemoteSimulation } from '../../sumo/simulator/traci/remote-simulation.ts';
import { greenLeftMs, missedByProgram, stoppingAll } from '../control/hand-back.ts';
import { mostUrgent } from '../control/red-limit.ts';
import { type Controller, type Rules, toMs } from '../control/rules.ts';
import type { PolicyFailure, SupervisedPolicy } from '../control/supervised-policy.ts';
import { type DecisionPoint, Run, type Sensing } from './run.ts';
import type { ControlledSignal } from './world.ts';

export interface BorrowedSignal extends ControlledSignal {
  /** By green, the last phase of its own program that shows it. Undefined if that cannot be set to a phase. */
  readonly ownPhases: readonly number[] | undefined;
}

/** A signal that its policy has lost. `time` is in simulated seconds. */
export interface Fallback extends PolicyFailure {
  readonly signal: string;
  readonly time: number;
}

export interface TakeoverSettings {
  readonly policy: SupervisedPolicy;
  readonly rules: Rules;
  readonly sensing: Pick<Sensing, 'loops' | 'riders'>;
  readonly seed: number;
  readonly onFallback: (fallback: Fallback) => void;
}

/** A signal on its way back to its program. */
interface Returning {
  /** How many choices have been made to end long waits first. */
  hurried: number;
  /** Once it has left the run: the lights that it has yet to show, and when the next are due. */
  stopping?: { readonly lights: Green['clearance']; readonly dueMs: number };
}

/**
 * A policy's control of the signals of a user's SUMO. A signal goes back to its program only in one of
 * that program's greens, so every change of lights is made whole by the rules or by the program.
 */
export class Takeover {
  readonly run: Run;
  readonly fallbacks: Fallback[] = [];
  decisions = 0;
  /** By the simulator's index, those that SUMO has not got back. */
  private readonly held: Map<number, BorrowedSignal>;
  private readonly returning = new Map<number, Returning>();

  constructor(
    private readonly simulation: RemoteSimulation,
    signals: readonly BorrowedSignal[],
    private readonly settings: TakeoverSettings,
  ) {
    const { policy, seed, rules } = settings;
    const sensing = { ...settings.sensing, trackers: policy.trackers, approaches: true };
    this.run = Run.start(simulation, signals, seed, rules, sensing);
    this.held = new Map(signals.map((signal) => [signal.index, signal]));
  }

  get timeMs(): number {
    return this.run.reading.timeMs;
  }

  /** Makes the decisions that are due, and takes one step of SUMO's. */
  async step(): Promise<void> {
    await this.run.ask(
      (point) => this.settings.policy.decide(point),
      (point, answer) => this.take(point, answer),
    );
    await this.giveBack();
    await this.run.advance(this.timeMs + 1);
  }

  /** Gives every signal back. Those in a change of lights need more steps, while `mayStep`. */
  async end(mayStep: () => boolean): Promise<void> {
    this.settings.policy.dismiss();
    for (const index of this.held.keys()) this.sendBack(index);
    await this.giveBack();
    while (this.held.size > 0 && mayStep()) {
      await this.run.advance(this.timeMs + 1);
      await this.giveBack();
    }
  }

  private sendBack(index: number): void {
    if (!this.returning.has(index)) this.returning.set(index, { hurried: 0 });
  }

  private take(point: DecisionPoint, answer: Action | PolicyFailure | undefined): void {
    if (typeof answer === 'string') {
      this.run.act(point, answer);
      this.decisions += 1;
      return;
    }
    this.sendBack(point.signal);
    if (answer === undefined) return;
    const fallback = { signal: point.observation.plan.id, time: point.time, ...answer };
    this.fallbacks.push(fallback);
    this.settings.onFallback(fallback);
  }

  /** Takes each returning signal as far as it can go at this moment. */
  private async giveBack(): Promise<void> {
    for (const [index, returning] of this.returning) {
      const signal = this.held.get(index);
      const controller = this.run.controllerOf(index);
      if (signal && controller) await this.leaveRules(signal, controller, returning);
      if (signal && returning.stopping) await this.stop(signal, returning, returning.stopping);
    }
  }

  private async leaveRules(
    { index, plan, ownPhases }: BorrowedSignal,
    controller: Controller,
    returning: Returning,
  ): Promise<void> {
    if (controller.clearing !== undefined) return;
    const { timeMs } = this;
    const now = { untilMs: timeMs, lights: new Map<number, string>(), observe: [index] };
    const { calledMs } = at((await this.simulation.advance(now)).approaches, 0);
    const missed = missedByProgram(controller, calledMs, timeMs);
    // After one round of the greens, any wait that is still too long is the program's own doing.
    if (missed.length > 0 && returning.hurried < plan.greens.length) {
      if (!controller.rules.hasChoice(controller, timeMs)) return;
      this.run.act({ signal: index }, mostUrgent(controller, missed));
      returning.hurried += 1;
      return;
    }
    this.run.release(index);
    if (ownPhases) {
      const place = {
        phase: at(ownPhases, controller.green),
        leftMs: greenLeftMs(controller, timeMs),
      };
      await this.simulation.resumeProgram(index, place);
      this.held.delete(index);
    } else {
      // The green may have begun at this very moment, and not yet be showing.
      const rest = { state: controller.lights, duration: (controller.dueMs - timeMs) / 1000 };
      const lights = [...(rest.duration > 0 ? [rest] : []), ...stoppingAll(plan, rest.state)];
      returning.stopping = { lights, dueMs: timeMs };
    }
  }

  private async stop(
    { index }: BorrowedSignal,
    returning: Returning,
    { lights: [next, ...later], dueMs }: NonNullable<Returning['stopping']>,
  ): Promise<void> {
    const { timeMs } = this;
    if (timeMs < dueMs) return;
    if (next) {
      const lights = new Map([[index, next.state]]);
      await this.simulation.advance({ untilMs: timeMs, lights, observe: [] });
      returning.stopping = { lights: later, dueMs: timeMs + toMs(next.duration) };
    } else {
      await this.simulation.resumeProgram(index);
      this.held.delete(index);
    }
  }
}
