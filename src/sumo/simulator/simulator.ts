import type { Stretch, StretchReadings } from '../../../schemas/teams.ts';
import { GreenforkError } from '../../base/errors.ts';

/**
 * A vehicle belongs to a signal when that has the next stop line on its route, within this many
 * metres. It belongs to none while it parks or makes a planned stop.
 */
export const APPROACH_RANGE = 200;

/** Below this many metres a second a vehicle is halted, as in SUMO's own outputs. */
export const HALTING_SPEED = 0.1;

/** Below this many metres a second a vehicle within a junction is being held up there. */
export const CREEPING_SPEED = 2.5;

/** Two signals are neighbours on a route when their stop lines are within this many metres. */
export const NEIGHBOUR_RANGE = 2 * APPROACH_RANGE;

/** A loop that is free for this long has no queue behind it: one that is moving off has shorter gaps. */
export const LOOP_GAP_MS = 4000;

/** A standing vehicle waits for one that is within this many metres of it. */
export const LEADER_RANGE = 50;

export interface Motion {
  readonly link: number;
  /** Metres to the stop line. */
  readonly distance: number;
  /** Metres a second. */
  readonly speed: number;
}

export interface ApproachingVehicle extends Motion {
  readonly lane: string;
  readonly halted: boolean;
  /** How long it has been halted near this stop line so far. */
  readonly waitedMs: number;
  /** SUMO's `vClass`. */
  readonly class: string;
  /** The people whom SUMO simulates in it. */
  readonly riders: number;
  /** The link that it takes next, at a neighbouring signal: the vehicles near it, and its light. */
  readonly onward?: { readonly vehicles: number; readonly isGreen: boolean };
}

/** A vehicle within range that has another signal to pass first. */
export interface UpstreamVehicle extends Motion {
  /** Whether that signal stops it now. */
  readonly isHeld: boolean;
}

/** How many vehicles spent exactly this long halted near a link. */
export interface Wait {
  readonly signal: number;
  readonly link: number;
  readonly ms: number;
  readonly vehicles: number;
}

/** A time in which somebody waited for a link without a break: a vehicle that has halted, or a pedestrian. */
export interface Call {
  readonly signal: number;
  readonly link: number;
  readonly fromMs: number;
  readonly untilMs: number;
}

export interface LoopReading {
  /** For how long it has been covered, or 0. */
  readonly presenceMs: number;
  /** For how long it has had no gap, or 0. */
  readonly busyMs: number;
  /** How long ago it counted each vehicle, oldest first. */
  readonly countedMs: readonly number[];
}

/** A vehicle that has not moved for long, and makes no planned stop. */
export interface StandingVehicle {
  readonly id: string;
  readonly lane: string;
  /** Seconds since it last moved. */
  readonly wait: number;
  /** In the network's metres. */
  readonly x: number;
  readonly y: number;
  /** Whether its route cannot go on until it has changed lanes. */
  readonly mustChangeLane: boolean;
  /** The vehicle in its way, which within a junction may be one that crosses its path. */
  readonly leader?: { readonly id: string; readonly isAtStop: boolean };
  /** The next stop line on its route, by the signal's id. */
  readonly next?: { readonly signal: string; readonly link: number; readonly distance: number };
}

export interface Approach {
  readonly signal: number;
  readonly vehicles: readonly ApproachingVehicle[];
  readonly upstream: readonly UpstreamVehicle[];
  /** By link, the covered share of the lane that it leads to. */
  readonly exitOccupancy: readonly number[];
  /** By link, the vehicles that are within the junction, and those of them that are halted. */
  readonly inside: readonly number[];
  readonly insideHalted: readonly number[];
  /** By link, whether a vehicle stands or creeps within the junction, on any connection with that index. */
  readonly isClogged: readonly boolean[];
  /** By link, the people who stand at its crossing. */
  readonly pedestrians: readonly number[];
  /** By link, how long its present `Call` has lasted, or 0. */
  readonly calledMs: readonly number[];
  /** Those of the signal in the run's equipment, in that order, if they were asked for. */
  readonly loops: readonly LoopReading[];
}

/** Seconds lost since the begin, summed over vehicles or people. */
export interface Losses {
  readonly timeLost: number;
  /** The part of that which buses lost on the road. */
  readonly busLost: number;
  /** By the people whom SUMO simulates in vehicles. */
  readonly riderLost: number;
  /** By those who stood at the equipment's kerbs. */
  readonly pedestrianLost: number;
}

/** `queue` is the count now. The rest add up from the begin, times in vehicle-seconds. */
export interface SignalTotals extends Losses {
  readonly queue: number;
  readonly waiting: number;
  /** Crossings of its stop lines. A vehicle that is teleported or removed makes none. */
  readonly passed: number;
}

/** Its `timeLost` is that in the whole network, and while waiting to enter it. */
export interface Reading extends Losses {
  readonly timeMs: number;
  readonly teleports: number;
  /**
   * The vehicles, flows and persons that are under way or loaded and still to come, as SUMO's
   * `getMinExpectedNumber` counts them. At 0 nobody is left.
   */
  readonly expected: number;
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
  /** Whether to keep the record of the loops, and to read it. Steps without it are missing from that record. */
  readonly readsLoops?: boolean;
}

/** Sums over the vehicles that are on the road now. */
export interface Fleet {
  readonly vehicles: number;
  /** Metres a second. */
  readonly speed: number;
  /** Seconds since each last moved. */
  readonly wait: number;
}

export interface Simulator {
  readonly stepMs: number;
  advance(request: Advance): Promise<Reading>;
  /** Several advances, one after another. The helper answers them all in one round trip. */
  advanceThrough(requests: readonly Advance[]): Promise<Reading[]>;
  readStretches(stretches: readonly Stretch[]): Promise<StretchReadings>;
  readFleet(): Promise<Fleet>;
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
  /** The vehicles that have not moved for so many seconds. */
  readStanding(seconds: number): Promise<StandingVehicle[]>;
  /** Those that have ended, and those that still last. */
  readCalls(): Promise<Call[]>;
  /** Ends the run and completes its output files. The waits include those that still last. */
  finish(): Promise<Wait[]>;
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
