import { at } from '../../../base/collections.ts';
import {
  APPROACH_RANGE,
  HALTING_SPEED,
  NEIGHBOUR_RANGE,
  type Reading,
  type SignalTotals,
  type Wait,
} from '../simulator.ts';
import type { StepReport, VehicleSample } from './commands.ts';

/** A signal on a vehicle's route. */
export interface Stop {
  readonly signal: number;
  readonly link: number;
  readonly distance: number;
  readonly isGreen: boolean;
}

export interface TrackedVehicle {
  readonly id: string;
  /** The id's UTF-8 bytes, one to a character, which sorts as C++ sorts the id. */
  readonly key: string;
  timeLost: number;
  speed: number;
  /** Near its next signal. */
  haltedSteps: number;
  /** The signal that it is near and heading for, and the neighbour of that which it comes to then. */
  next: Stop | undefined;
  second: Stop | undefined;
}

type NearVehicle = TrackedVehicle & { readonly next: Stop };

type Totals = { -readonly [Name in keyof SignalTotals]: number };

/** Rounds as C's `printf` does: like `toFixed`, but an exact tie goes to the even digit. */
export function rounded(value: number, digits: number): number {
  const isTie = Math.abs(value * 2 ** (digits + 1)) % 2 === 1;
  if (!isTie) return Number(value.toFixed(digits));
  return (2 * Math.round((value * 10 ** digits) / 2)) / 10 ** digits;
}

function countWait(waits: Map<string, number>, { haltedSteps }: TrackedVehicle, stop: Stop): void {
  const key = String([stop.signal, stop.link, haltedSteps]);
  waits.set(key, (waits.get(key) ?? 0) + 1);
}

/**
 * The running totals of helper/meter.h. Both add the same numbers in the same order, so that they
 * agree to the last bit; the contract suite holds them to that.
 */
export class Meter {
  private timeLost = 0;
  private teleports = 0;
  private signals: Totals[];
  /** In the order of their keys. */
  private vehicles = new Map<string, TrackedVehicle>();
  /** By signal, link and steps spent halted. A copy starts without any. */
  private readonly endedWaits = new Map<string, number>();

  constructor(
    private readonly signalIndex: ReadonlyMap<string, number>,
    private readonly stepMs: number,
    public timeMs: number,
    private expected: number,
  ) {
    this.signals = [...signalIndex].map(() => ({ queue: 0, timeLost: 0, waiting: 0, passed: 0 }));
  }

  get vehicleIds(): string[] {
    return [...this.vehicles.keys()];
  }

  copy(): Meter {
    const { timeLost, teleports, signals, vehicles } = this;
    const totals = structuredClone({ timeLost, teleports, signals, vehicles });
    return Object.assign(
      new Meter(this.signalIndex, this.stepMs, this.timeMs, this.expected),
      totals,
    );
  }

  /** Counts on from the time that the vehicles of a loaded state have lost, which may be rounded. */
  adopt(samples: readonly VehicleSample[]): void {
    this.track(samples.map(({ id }) => id));
    for (const { id, timeLost } of samples) {
      const vehicle = this.vehicles.get(id);
      if (vehicle && timeLost !== undefined) vehicle.timeLost = timeLost;
    }
  }

  recordStep(report: StepReport): void {
    const { timeMs, departed, arrived, pending, teleports, expected, vehicles } = report;
    for (const signal of this.signals) signal.queue = 0;
    this.track(departed);
    for (const id of arrived) {
      // On a very short last road, a vehicle passes the signal and arrives within one step.
      const vehicle = this.vehicles.get(id);
      if (vehicle?.next) this.recordPassing(vehicle, vehicle.next);
      this.vehicles.delete(id);
    }
    const samples = new Map(vehicles.map((sample) => [sample.id, sample]));
    for (const vehicle of this.vehicles.values())
      this.recordVehicle(vehicle, samples.get(vehicle.id));
    this.timeLost += (this.stepMs / 1000) * pending;
    this.teleports += teleports;
    this.timeMs = timeMs;
    this.expected = expected;
  }

  /** The vehicles that are near any signal. */
  near(): NearVehicle[] {
    return [...this.vehicles.values()].filter((each): each is NearVehicle => !!each.next);
  }

  waits(): Wait[] {
    const all = new Map(this.endedWaits);
    for (const vehicle of this.near()) countWait(all, vehicle, vehicle.next);
    return [...all]
      .map(([key, vehicles]) => {
        const [signal = 0, link = 0, steps = 0] = key.split(',').map(Number);
        return { signal, link, ms: steps * this.stepMs, vehicles };
      })
      .sort((a, b) => a.signal - b.signal || a.link - b.link || a.ms - b.ms);
  }

  totals(): Omit<Reading, 'approaches'> {
    const { timeMs, timeLost, teleports, expected } = this;
    return {
      timeMs,
      timeLost,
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
          timeLost: 0,
          speed: 0,
          haltedSteps: 0,
          next: undefined,
          second: undefined,
        };
      });
    if (added.length === 0) return;
    const all = [...this.vehicles.values(), ...added].sort((a, b) => (a.key < b.key ? -1 : 1));
    this.vehicles = new Map(all.map((vehicle) => [vehicle.id, vehicle]));
  }

  private recordVehicle(vehicle: TrackedVehicle, sample: VehicleSample | undefined): void {
    const before = vehicle.next;
    vehicle.next = vehicle.second = undefined;
    if (sample?.timeLost === undefined) {
      vehicle.haltedSteps = 0;
      return;
    }
    const lost = sample.timeLost - vehicle.timeLost;
    vehicle.timeLost = sample.timeLost;
    this.timeLost += lost;

    const [next, second] = sample.ahead.slice(0, 2).map(({ signal: id, link, distance, light }) => {
      const signal = this.signalIndex.get(id);
      const isGreen = 'Ggs'.includes(light);
      return signal === undefined ? undefined : { signal, link, distance, isGreen };
    });
    if (before && next?.signal !== before.signal) this.recordPassing(vehicle, before);
    if (next === undefined || next.distance > APPROACH_RANGE) return;

    vehicle.next = next;
    if (
      second &&
      second.signal !== next.signal &&
      second.distance - next.distance <= NEIGHBOUR_RANGE
    )
      vehicle.second = second;
    vehicle.speed = sample.speed;
    const signal = at(this.signals, next.signal);
    signal.timeLost += lost;
    if (vehicle.speed >= HALTING_SPEED) return;
    signal.queue++;
    signal.waiting += this.stepMs / 1000;
    vehicle.haltedSteps++;
  }

  private recordPassing(vehicle: TrackedVehicle, stop: Stop): void {
    at(this.signals, stop.signal).passed++;
    countWait(this.endedWaits, vehicle, stop);
    vehicle.haltedSteps = 0;
  }
}
