import { noop } from 'es-toolkit';
import type { Action } from '../../../schemas/signals.ts';
import { at } from '../../base/collections.ts';
import { giveSignOfLife } from '../../base/signs-of-life.ts';
import { cycleRules } from '../control/cycle-rules.ts';
import { settle, watchesJunction } from '../control/guards.ts';
import { asRecorded, forSumo } from '../control/lights.ts';
import { observe } from '../control/observation.ts';
import { actionOf, type Policy, type Situation, type Tracker } from '../control/policy.ts';
import { type Controller, type Rules, toMs } from '../control/rules.ts';
import type {
  Advance,
  Approach,
  Reading,
  Simulation,
  Simulator,
} from '../../sumo/simulator/simulator.ts';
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

/** What a run reads for its decisions. */
export interface Sensing {
  readonly trackers: readonly Tracker[];
  /** Without approaches there are no `openDecisions`, and whoever drives the run calls `act` by itself. */
  readonly approaches: boolean;
  readonly loops?: boolean;
  /** Whether SUMO simulates the people who ride in buses. */
  readonly riders?: boolean;
}

export function sensingFor(...policies: readonly (Policy | undefined)[]): Sensing {
  const trackers = [...new Set(policies)].flatMap((policy) => policy?.tracker ?? []);
  return { trackers, approaches: true, loops: policies.some((policy) => policy?.readsLoops) };
}

/** An advance to the next time at which a signal or a recorder needs attention. */
interface Leg extends Advance {
  /** The time of the step at which it stops. */
  readonly stopMs: number;
  /** Whether some signal may have a choice there. */
  readonly hasChoice: boolean;
}

/**
 * The one loop that runs controllers in a simulator. Signals that are due at the same moment are
 * asked at once and see the same traffic. They act in the order of their indices.
 */
export class Run {
  /** These are fed as this run reaches their horizons, and dropped when they are done. */
  recorders: OutcomeRecorder[] = [];

  private constructor(
    readonly simulator: Simulator,
    private readonly seed: number,
    private readonly entryLanes: ReadonlyMap<number, readonly string[]>,
    private readonly controllers: Map<number, Controller>,
    /** The lights that the simulator has been told. */
    private readonly shown: Map<number, string>,
    readonly sensing: Sensing,
    private latest: Reading,
    private readonly trackerStates = new Map<Tracker, unknown>(),
    private readonly isBranch = false,
  ) {}

  /** Takes over `signals`. The others stay with SUMO. */
  static start(
    simulation: Simulator & Pick<Simulation, 'firstReading'>,
    signals: readonly ControlledSignal[],
    seed: number,
    rules: Rules = cycleRules,
    sensing = sensingFor(),
  ): Run {
    const { firstReading } = simulation;
    const controllers = new Map(
      signals.map(({ index, plan }) => [index, rules.start(asRecorded(plan), firstReading.timeMs)]),
    );
    const entryLanes = new Map(signals.map((signal) => [signal.index, signal.entryLanes]));
    return new Run(simulation, seed, entryLanes, controllers, new Map(), sensing, firstReading);
  }

  get reading(): Reading {
    return this.latest;
  }

  /** A tracker's state at the latest decision. */
  stateOf<State>(tracker: Tracker<State>): State | undefined {
    return this.trackerStates.get(tracker) as State | undefined;
  }

  /** By the simulator's index, the lights that SUMO is showing. */
  get lights(): ReadonlyMap<number, string> {
    return new Map([...this.shown].map(([signal, lights]) => [signal, forSumo(lights)]));
  }

  /** The decisions that must be answered before the run can advance. */
  openDecisions(): DecisionPoint[] {
    const { timeMs, approaches } = this.latest;
    const hasRiders = this.sensing.riders === true;
    return approaches.flatMap((approach) => {
      const { signal } = approach;
      const controller = this.controllers.get(signal);
      if (!controller?.rules.hasChoice(controller, timeMs)) return [];
      const entryLanes = this.entryLanes.get(signal) ?? [];
      const observation = observe(controller, { ...approach, entryLanes, hasRiders }, timeMs);
      const point: DecisionPoint = {
        signal,
        observation,
        time: timeMs / 1000,
        seed: this.seed,
        isInBranch: this.isBranch,
        stateOf: (tracker) => this.stateOf(tracker),
        tryAction: (action, then, seconds) => this.tryAction(point, action, then, seconds),
      };
      return [point];
    });
  }

  /**
   * Asks about all open decisions at once and in their order, so that a model can answer them as a
   * batch. `take` gets the answers one by one in that order. An answer that tries actions out waits
   * until those before it are taken, since the simulator plays one branch at a time.
   */
  async ask<Answer>(
    answer: (point: DecisionPoint) => Answer | Promise<Answer>,
    take: (point: DecisionPoint, answer: Answer) => void | Promise<void>,
  ): Promise<void> {
    const answerAfter = async (turn: Promise<void>, point: DecisionPoint): Promise<Answer> =>
      answer({
        ...point,
        tryAction: (...trial) => turn.then(() => this.tryAction(point, ...trial)),
      });
    let taken = Promise.resolve();
    for (const point of this.openDecisions()) {
      const answered = answerAfter(taken, point);
      // A failure is thrown in its turn, unless an earlier one is.
      answered.catch(noop);
      taken = taken.then(async () => take(point, await answered)).then(giveSignOfLife);
    }
    await taken;
  }

  act({ signal }: Pick<DecisionPoint, 'signal'>, action: Action): void {
    const controller = this.controllers.get(signal);
    if (controller)
      this.controllers.set(signal, controller.rules.apply(controller, action, this.latest.timeMs));
  }

  /** Undefined for a signal that is SUMO's. */
  controllerOf(signal: number): Controller | undefined {
    return this.controllers.get(signal);
  }

  /** Stops controlling a signal. It holds its lights until the caller gives it others. */
  release(signal: number): void {
    this.controllers.delete(signal);
    this.shown.delete(signal);
  }

  /** Plays up to `untilMs`. A decision that is due at that very moment is left open. */
  async play(untilMs: number, decide: Decide, onAdvance?: () => void): Promise<void> {
    while (this.latest.timeMs < untilMs) {
      await this.decideAll(decide);
      await this.advance(untilMs);
      onAdvance?.();
    }
  }

  /** Plays until every recorder is done. */
  async playOut(decide: Decide): Promise<void> {
    while (this.recorders.length > 0) {
      await this.decideAll(decide);
      await this.advanceToChoice((stopMs) =>
        this.recorders.every((recorder) => recorder.dueAfter(stopMs) === Infinity),
      );
    }
  }

  /**
   * Lends `explore` a copy of this run, open decisions included, without its recorders. Of the
   * trackers and the loops it keeps what `policy` reads, which is to drive the copy.
   */
  branch<T>(explore: (copy: Run) => Promise<T>, policy?: Policy): Promise<T> {
    const { seed, entryLanes, latest } = this;
    const controllers = new Map(this.controllers);
    const shown = new Map(this.shown);
    const trackers = this.sensing.trackers.filter((tracker) => tracker === policy?.tracker);
    const sensing = { ...this.sensing, trackers, loops: policy?.readsLoops === true };
    const states = new Map(trackers.map((tracker) => [tracker, this.stateOf(tracker)]));
    return this.simulator.branch((simulator) =>
      explore(
        new Run(simulator, seed, entryLanes, controllers, shown, sensing, latest, states, true),
      ),
    );
  }

  /** Simulates until a signal or a recorder needs attention, or until `limitMs`. */
  async advance(limitMs: number): Promise<void> {
    const leg = this.legFrom(this.latest.timeMs, limitMs);
    await this.arrive(leg, [await this.simulator.advance(leg)]);
  }

  /**
   * Simulates until a signal depends on the traffic, or `isOver` at some time. The clearances and
   * horizons on the way are known, so they are asked for together.
   */
  async advanceToChoice(isOver: (timeMs: number) => boolean = () => false): Promise<void> {
    const { timeMs } = this.latest;
    let last = this.legFrom(timeMs, Infinity);
    const legs = [last];
    while (!last.hasChoice && last.observe.length === 0 && last.stopMs < timeMs + MAX_ADVANCE_MS) {
      const { stopMs } = last;
      if (isOver(stopMs)) break;
      this.makeForcedMoves(stopMs, []);
      last = this.legFrom(stopMs, Infinity);
      legs.push(last);
    }
    await this.arrive(last, await this.simulator.advanceThrough(legs));
  }

  /** From here on, the lights that the leg sets count as shown. */
  private legFrom(nowMs: number, limitMs: number): Leg {
    const { stepMs } = this.simulator;
    const lights = new Map<number, string>();
    let untilMs = Math.min(limitMs, nowMs + MAX_ADVANCE_MS);
    for (const recorder of this.recorders) untilMs = Math.min(untilMs, recorder.dueAfter(nowMs));
    for (const [signal, controller] of this.controllers) {
      untilMs = Math.min(untilMs, controller.dueMs);
      if (this.shown.get(signal) === controller.lights) continue;
      lights.set(signal, forSumo(controller.lights));
      this.shown.set(signal, controller.lights);
    }
    // A step may overshoot `untilMs`, and make more signals due than were foreseen.
    const deciding: number[] = [];
    const watching: number[] = [];
    for (const [signal, controller] of this.controllers) {
      const { dueMs, rules } = controller;
      if (dueMs >= untilMs + stepMs) continue;
      if (rules.hasChoice(controller, dueMs)) deciding.push(signal);
      else if (watchesJunction(controller)) watching.push(signal);
    }
    return {
      untilMs,
      lights,
      observe: this.sensing.approaches ? [...deciding, ...watching] : [],
      readsLoops: this.sensing.loops === true,
      stopMs: nowMs + Math.max(0, Math.ceil((untilMs - nowMs) / stepMs)) * stepMs,
      hasChoice: deciding.length > 0,
    };
  }

  /** Takes in the readings of some legs, of which `last` is the last. */
  private async arrive(last: Leg, readings: readonly Reading[]): Promise<void> {
    this.latest = at(readings, readings.length - 1);
    const trackers = last.hasChoice ? this.sensing.trackers : [];
    // Trackers are told the greens as they were, and the decisions that the forced moves leave.
    const before = trackers.length > 0 ? [...this.controllers.values()] : [];
    this.makeForcedMoves(this.latest.timeMs, this.latest.approaches);
    for (const tracker of trackers) await this.update(tracker, before);
    for (const reading of readings) for (const recorder of this.recorders) recorder.record(reading);
    this.recorders = this.recorders.filter(({ isDone }) => !isDone);
  }

  private makeForcedMoves(nowMs: number, approaches: readonly Approach[]): void {
    const moment = { nowMs, stepMs: this.simulator.stepMs };
    for (const [signal, controller] of this.controllers) {
      if (controller.dueMs > nowMs) continue;
      const traffic = approaches.find((approach) => approach.signal === signal);
      this.controllers.set(signal, settle(controller, traffic, moment));
    }
  }

  private async update(tracker: Tracker, controllers: readonly Controller[]): Promise<void> {
    const network = {
      time: this.latest.timeMs / 1000,
      seed: this.seed,
      greens: new Map(controllers.map(({ plan, green }) => [plan.id, green])),
      readings: await this.simulator.readStretches(tracker.stretches),
      decisions: () => this.openDecisions(),
    };
    this.trackerStates.set(tracker, await tracker.next(network, this.stateOf(tracker)));
  }

  private tryAction(
    point: DecisionPoint,
    action: Action,
    then: Policy,
    seconds: number,
  ): Promise<number> {
    const { timeMs, timeLost } = this.latest;
    return this.branch(async (copy) => {
      copy.act(point, action);
      await copy.play(timeMs + toMs(seconds), following(then));
      return copy.latest.timeLost - timeLost;
    }, then);
  }

  private decideAll(decide: Decide): Promise<void> {
    return this.ask(decide, (point, action) => this.act(point, action));
  }
}
