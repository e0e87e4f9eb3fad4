import { GreenforkError } from '../base/errors.ts';

/** A vehicle belongs to a signal when that is the next on its route, within this many metres. */
export const APPROACH_RANGE = 200;

/** Below this many metres a second a vehicle is halted, as in SUMO's own outputs. */
export const HALTING_SPEED = 0.1;

export interface ApproachingVehicle {
  readonly link: number;
  readonly lane: string;
  /** Metres to the stop line. */
  readonly distance: number;
  readonly halted: boolean;
}

export interface Approach {
  readonly signal: number;
  readonly vehicles: readonly ApproachingVehicle[];
  /** By link, the covered share of the lane that it leads to. */
  readonly exitOccupancy: readonly number[];
}

/** `queue` is the count now. The rest add up from the begin, times in vehicle-seconds. */
export interface SignalTotals {
  readonly queue: number;
  readonly timeLost: number;
  readonly waiting: number;
  readonly passed: number;
}

export interface Reading {
  readonly timeMs: number;
  /** Vehicle-seconds lost since the begin, in the network and while waiting to enter it. */
  readonly timeLost: number;
  readonly teleports: number;
  readonly signals: readonly SignalTotals[];
  readonly approaches: readonly Approach[];
}

/** Signals are addressed by their index in `Simulation.signals`. */
export interface Advance {
  /** The run stops at the first step that is not before this time. */
  readonly untilMs: number;
  /** Set before the first step. A signal that was once set holds its lights until set again. */
  readonly lights: ReadonlyMap<number, string>;
  /** The signals whose approaches to read after the last step. */
  readonly observe: readonly number[];
}

export interface Simulator {
  readonly stepMs: number;
  advance(request: Advance): Promise<Reading>;
  /**
   * Lends `explore` a copy of the simulation as it is now. This one must rest meanwhile, and is
   * unchanged afterwards, even when the copy fails with a `BranchFailure`.
   */
  branch<T>(explore: (copy: Simulator) => Promise<T>): Promise<T>;
  /**
   * From here on SUMO draws other random numbers, for its drivers and its random flows. The same
   * `future`, from 1 up, gives the same draws at the same point of the same run.
   */
  reseed(future: number): Promise<void>;
  /** Writes a SUMO state file to an absolute path, gzipped if that ends in `.gz`. The run is unchanged. */
  saveState(path: string): Promise<void>;
}

/** A whole run, from the scenario's begin. */
export interface Simulation extends Simulator {
  readonly signals: readonly { readonly id: string; readonly program: string }[];
  readonly firstReading: Reading;
  /** Ends the run and completes its output files. */
  finish(): Promise<void>;
  /** Ends the run at once. It is safe to call at any time, and more than once. */
  dispose(): Promise<void>;
}

/** The main run crashed or hung, through no fault of the scenario's that SUMO could name. */
export class SimulationFailure extends GreenforkError {
  constructor(reason: string, printed: string) {
    super('simulation', `SUMO ended unexpectedly (${reason}).\n${printed}`.trim());
  }
}

/** A branch crashed or hung. The run that it was made from can go on, and branch again. */
export class BranchFailure extends GreenforkError {
  constructor(reason: string) {
    super('simulation', `The branch failed: ${reason}`);
  }
}
