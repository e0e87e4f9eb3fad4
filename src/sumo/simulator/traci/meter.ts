import { BUS_CLASSES } from '../../../../schemas/signals.ts';
import { at } from '../../../base/collections.ts';
import type { Equipment } from '../../scenario/equipment.ts';
import {
  APPROACH_RANGE,
  HALTING_SPEED,
  type Losses,
  NEIGHBOUR_RANGE,
  type Reading,
  type SignalTotals,
  type Wait,
} from '../simulator.ts';
import { Calls } from './calls.ts';
import type { StepReport, VehicleSample } from './commands.ts';

/** Far above the rounding of an odometer, in metres. */
const TOLERANCE = 1e-6;

/** The most that a vehicle is taken to have gained in its last step, in metres a second squared. */
const ACCELERATION = 5;

/** Where a vehicle's route meets a signal. */
export interface StopLine {
  readonly signal: number;
  readonly link: number;
  readonly distance: number;
  readonly isGreen: boolean;
}

interface TrackedVehicle {
  readonly id: string;
  /** The id's UTF-8 bytes, one to a character, which sorts as C++ sorts the id. */
  readonly key: string;
  class: string;
  riders: number;
  timeLost: number;
  odometer: number;
  speed: number;
  /** Near its next stop line. */
  haltedSteps: number;
  /** Within range of its next stop line, and not at a stop of its own. */
  isNear: boolean;
  /** The next two. */
  ahead: readonly (StopLine | undefined)[];
}

interface NearVehicle extends Pick<
  TrackedVehicle,
  'id' | 'class' | 'riders' | 'speed' | 'haltedSteps'
> {
  readonly next: StopLine;
  /** That of the neighbouring signal which it comes to then. */
  readonly second: StopLine | undefined;
}

type Running<Totals> = { -readonly [Name in keyof Totals]: number };

const NO_LOSSES: Losses = { timeLost: 0, busLost: 0, riderLost: 0, pedestrianLost: 0 };

function charge(account: Running<Losses>, vehicle: TrackedVehicle, lost: number): void {
  account.timeLost += lost;
  if (BUS_CLASSES.includes(vehicle.class)) account.busLost += lost;
  account.riderLost += lost * vehicle.riders;
}

/** Rounds as C's `printf` does: like `toFixed`, but an exact tie goes to the even digit. */
export function rounded(value: number, digits: number): number {
  const isTie = Math.abs(value * 2 ** (digits + 1)) % 2 === 1;
  if (!isTie) return Number(value.toFixed(digits));
  return (2 * Math.round((value * 10 ** digits) / 2)) / 10 ** digits;
}

function countWait(
  waits: Map<string, number>,
  { haltedSteps }: TrackedVehicle,
  line: StopLine,
): void {
  const key = String([line.signal, line.link, haltedSteps]);
  waits.set(key, (waits.get(key) ?? 0) + 1);
}

/**
 * The running totals of helper/meter.h. Both add the same numbers in the same order, so that they
 * agree to the last bit; the contract suite holds them to that.
 */
export class Meter {
  calls = new Calls();
  /** By kerb, the people who wait there now. */
  pedestrians: readonly number[] = [];
  private losses: Running<Losses> = { ...NO_LOSSES };
  private teleports = 0;
  private signals: Running<SignalTotals>[];
  /** In the order of their keys. */
  private vehicles = new Map<string, TrackedVehicle>();
  /** By signal, link and steps spent halted. A copy starts without any. */
  private readonly endedWaits = new Map<string, number>();

  constructor(
    private readonly signalIndex: ReadonlyMap<string, number>,
    private readonly stepMs: number,
    private readonly generator: number | undefined,
    public timeMs: number,
    private expected: number,
  ) {
    this.signals = [...signalIndex].map(() => ({ ...NO_LOSSES, queue: 0, waiting: 0, passed: 0 }));
  }

  private get isGenerator2(): boolean {
    return this.generator === 2;
  }

  get vehicleIds(): string[] {
    return [...this.vehicles.keys()];
  }

  copy(): Meter {
    const { losses, teleports, signals, vehicles, pedestrians } = this;
    const totals = structuredClone({ losses, teleports, signals, vehicles, pedestrians });
    return Object.assign(
      new Meter(this.signalIndex, this.stepMs, this.generator, this.timeMs, this.expected),
      { ...totals, calls: new Calls(this.calls) },
    );
  }

  /** Counts on from the time lost and the odometers of a loaded state, which may be rounded. */
  adopt(samples: readonly VehicleSample[]): void {
    this.track(samples.map(({ id }) => id));
    for (const { id, timeLost, odometer, isAtStop } of samples) {
      const vehicle = this.vehicles.get(id);
      if (vehicle && timeLost !== undefined) vehicle.timeLost = timeLost;
      if (vehicle && !isAtStop) vehicle.odometer = odometer;
    }
  }

  recordStep(report: StepReport): void {
    const { timeMs, departed, arrived, pending, teleported, expected, vehicles } = report;
    this.timeMs = timeMs;
    for (const signal of this.signals) signal.queue = 0;
    this.track(departed);
    for (const id of teleported) {
      const vehicle = this.vehicles.get(id);
      if (vehicle && !this.isGenerator2) this.leaveRoad(vehicle);
    }
    for (const id of arrived) this.recordArrival(id);
    const samples = new Map(vehicles.map((sample) => [sample.id, sample]));
    for (const vehicle of this.vehicles.values())
      this.recordVehicle(vehicle, samples.get(vehicle.id));
    this.losses.timeLost += (this.stepMs / 1000) * pending;
    this.teleports += teleported.length;
    this.expected = expected;
  }

  /** Completes a step with the people who wait at each kerb. */
  recordKerbs(kerbs: Equipment['kerbs'], pedestrians: readonly number[]): void {
    this.pedestrians = pedestrians;
    for (const [kerb, { signal, link }] of kerbs.entries()) {
      const lost = (this.stepMs / 1000) * at(pedestrians, kerb);
      if (lost === 0) continue;
      this.losses.pedestrianLost += lost;
      at(this.signals, signal).pedestrianLost += lost;
      this.calls.place(signal, link, this.timeMs, this.stepMs);
    }
  }

  /** The vehicles that are near any signal. */
  near(): NearVehicle[] {
    return [...this.vehicles.values()].flatMap(({ isNear, ahead, ...vehicle }) => {
      const [next, second] = ahead;
      if (!isNear || !next) return [];
      const isNeighbour =
        second &&
        second.signal !== next.signal &&
        second.distance - next.distance <= NEIGHBOUR_RANGE;
      return [{ ...vehicle, next, second: isNeighbour ? second : undefined }];
    });
  }

  waits(): Wait[] {
    const all = new Map(this.endedWaits);
    for (const vehicle of this.vehicles.values()) {
      const [next] = vehicle.ahead;
      if (next && (vehicle.isNear || vehicle.haltedSteps > 0)) countWait(all, vehicle, next);
    }
    return [...all]
      .map(([key, vehicles]) => {
        const [signal = 0, link = 0, steps = 0] = key.split(',').map(Number);
        return { signal, link, ms: steps * this.stepMs, vehicles };
      })
      .sort((a, b) => a.signal - b.signal || a.link - b.link || a.ms - b.ms);
  }

  totals(): Omit<Reading, 'approaches'> {
    const { timeMs, losses, teleports, expected } = this;
    return {
      timeMs,
      ...losses,
      teleports,
      expected,
      signals: this.signals.map((signal) => ({ ...signal })),
    };
  }

  private track(ids: readonly string[]): void {
    const added = ids
      .filter((id) => !this.vehicles.has(id))
      .map((id) => {
        const key = Buffer.from(id).toString('latin1');
        return {
          id,
          key,
          class: '',
          riders: 0,
          timeLost: 0,
          odometer: 0,
          speed: 0,
          haltedSteps: 0,
          isNear: false,
          ahead: [],
        };
      });
    if (added.length === 0) return;
    const all = [...this.vehicles.values(), ...added].sort((a, b) => (a.key < b.key ? -1 : 1));
    this.vehicles = new Map(all.map((vehicle) => [vehicle.id, vehicle]));
  }

  private recordVehicle(vehicle: TrackedVehicle, sample: VehicleSample | undefined): void {
    if (sample?.timeLost === undefined) {
      this.leaveRoad(vehicle);
      return;
    }
    const lost = sample.timeLost - vehicle.timeLost;
    vehicle.timeLost = sample.timeLost;
    vehicle.class ||= sample.class;
    vehicle.riders = sample.riders;
    charge(this.losses, vehicle, lost);

    const isHalted = sample.speed < HALTING_SPEED;
    if (isHalted && sample.isAtStop && !this.isGenerator2) {
      // It waits for no signal. Its wait goes on from where it was when it drives on.
      vehicle.isNear = false;
      return;
    }
    this.follow(vehicle, sample);
    const [next] = vehicle.ahead;
    if (!vehicle.isNear || !next) return;

    const signal = at(this.signals, next.signal);
    charge(signal, vehicle, lost);
    if (isHalted) {
      signal.queue++;
      signal.waiting += this.stepMs / 1000;
      vehicle.haltedSteps++;
    }
    // One that moves up in a queue is still waiting.
    if (vehicle.haltedSteps > 0) this.calls.place(next.signal, next.link, this.timeMs, this.stepMs);
  }

  /** Brings the stop lines ahead of a vehicle up to date, and counts those that it has crossed. */
  private follow(vehicle: TrackedVehicle, sample: VehicleSample): void {
    const ahead = sample.ahead.slice(0, 2).map(({ signal: id, link, distance, light }) => {
      const signal = this.signalIndex.get(id);
      const isGreen = ((this.generator ?? Infinity) < 4 ? 'Ggs' : 'GgsOo').includes(light);
      return signal === undefined ? undefined : { signal, link, distance, isGreen };
    });
    const [before] = vehicle.ahead;
    const [next] = ahead;
    const hasOtherSignal = next?.signal !== before?.signal;
    // An odometer also counts a jump, which a speed does not.
    const reach = (Math.max(vehicle.speed, sample.speed) * this.stepMs) / 1000;
    if (!this.isGenerator2)
      this.cross(vehicle, Math.min(sample.odometer - vehicle.odometer, reach));
    else if (vehicle.isNear && before && hasOtherSignal) this.recordPassing(vehicle, before);
    if (hasOtherSignal) this.giveUpWait(vehicle);
    vehicle.ahead = ahead;
    vehicle.isNear = next !== undefined && next.distance <= APPROACH_RANGE;
    vehicle.odometer = sample.odometer;
    vehicle.speed = sample.speed;
  }

  /** Counts the stop lines within `metres` of where the vehicle was a step ago. */
  private cross(vehicle: TrackedVehicle, metres: number): void {
    for (const line of vehicle.ahead)
      if (line && metres > line.distance + TOLERANCE) this.recordPassing(vehicle, line);
  }

  private recordPassing(vehicle: TrackedVehicle, line: StopLine): void {
    at(this.signals, line.signal).passed++;
    this.endWait(vehicle, line);
  }

  private endWait(vehicle: TrackedVehicle, line: StopLine): void {
    countWait(this.endedWaits, vehicle, line);
    vehicle.haltedSteps = 0;
  }

  /** A wait counts even if the vehicle never passes. */
  private giveUpWait(vehicle: TrackedVehicle): void {
    const [next] = vehicle.ahead;
    if (next && vehicle.haltedSteps > 0) this.endWait(vehicle, next);
  }

  private leaveRoad(vehicle: TrackedVehicle): void {
    this.giveUpWait(vehicle);
    vehicle.ahead = [];
    vehicle.isNear = false;
  }

  private recordArrival(id: string): void {
    const vehicle = this.vehicles.get(id);
    if (vehicle === undefined) return;
    const [next] = vehicle.ahead;
    const seconds = this.stepMs / 1000;
    // On a very short last road, a vehicle passes the signal and arrives within one step.
    if (vehicle.isNear && next && this.isGenerator2) this.recordPassing(vehicle, next);
    else if (vehicle.isNear)
      this.cross(vehicle, (vehicle.speed + ACCELERATION * seconds) * seconds);
    this.giveUpWait(vehicle);
    this.vehicles.delete(id);
  }
}
