import { at } from '../../base/collections.ts';
import { APPROACH_RANGE, HALTING_SPEED, type Reading, type SignalTotals } from '../simulator.ts';
import type { StepReport, VehicleSample } from './commands.ts';

export interface TrackedVehicle {
  readonly id: string;
  /** The id's UTF-8 bytes, one to a character, which sorts as C++ sorts the id. */
  readonly key: string;
  timeLost: number;
  /** The signal that it is near and heading for, or -1. */
  signal: number;
  link: number;
  distance: number;
  halted: boolean;
}

type Totals = { -readonly [Name in keyof SignalTotals]: number };

/** Rounds as C's `printf` does: like `toFixed`, but an exact tie goes to the even digit. */
export function rounded(value: number, digits: number): number {
  const isTie = Math.abs(value * 2 ** (digits + 1)) % 2 === 1;
  if (!isTie) return Number(value.toFixed(digits));
  return (2 * Math.round((value * 10 ** digits) / 2)) / 10 ** digits;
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

  constructor(
    private readonly signalIndex: ReadonlyMap<string, number>,
    private readonly stepMs: number,
    public timeMs: number,
  ) {
    this.signals = [...signalIndex].map(() => ({ queue: 0, timeLost: 0, waiting: 0, passed: 0 }));
  }

  get vehicleIds(): string[] {
    return [...this.vehicles.keys()];
  }

  copy(): Meter {
    const { timeLost, teleports, signals, vehicles } = this;
    const totals = structuredClone({ timeLost, teleports, signals, vehicles });
    return Object.assign(new Meter(this.signalIndex, this.stepMs, this.timeMs), totals);
  }

  /** Counts on from the time that the vehicles of a loaded state have lost, which may be rounded. */
  adopt(samples: readonly VehicleSample[]): void {
    this.track(samples.map(({ id }) => id));
    for (const { id, timeLost } of samples) {
      const vehicle = this.vehicles.get(id);
      if (vehicle && timeLost !== undefined) vehicle.timeLost = timeLost;
    }
  }

  recordStep({ timeMs, departed, arrived, pending, teleports, vehicles }: StepReport): void {
    for (const signal of this.signals) signal.queue = 0;
    this.track(departed);
    for (const id of arrived) {
      // On a very short last road, a vehicle passes the signal and arrives within one step.
      const signal = this.vehicles.get(id)?.signal ?? -1;
      if (signal >= 0) at(this.signals, signal).passed++;
      this.vehicles.delete(id);
    }
    const samples = new Map(vehicles.map((sample) => [sample.id, sample]));
    for (const vehicle of this.vehicles.values())
      this.recordVehicle(vehicle, samples.get(vehicle.id));
    this.timeLost += (this.stepMs / 1000) * pending;
    this.teleports += teleports;
    this.timeMs = timeMs;
  }

  near(signal: number): TrackedVehicle[] {
    return [...this.vehicles.values()].filter((vehicle) => vehicle.signal === signal);
  }

  totals(): Omit<Reading, 'approaches'> {
    const { timeMs, timeLost, teleports } = this;
    return { timeMs, timeLost, teleports, signals: this.signals.map((signal) => ({ ...signal })) };
  }

  private track(ids: readonly string[]): void {
    const added = ids
      .filter((id) => !this.vehicles.has(id))
      .map((id) => {
        const key = Buffer.from(id).toString('latin1');
        return { id, key, timeLost: 0, signal: -1, link: 0, distance: 0, halted: false };
      });
    if (added.length === 0) return;
    const all = [...this.vehicles.values(), ...added].sort((a, b) => (a.key < b.key ? -1 : 1));
    this.vehicles = new Map(all.map((vehicle) => [vehicle.id, vehicle]));
  }

  private recordVehicle(vehicle: TrackedVehicle, sample: VehicleSample | undefined): void {
    const signalBefore = vehicle.signal;
    vehicle.signal = -1;
    if (sample?.timeLost === undefined) return;
    const lost = sample.timeLost - vehicle.timeLost;
    vehicle.timeLost = sample.timeLost;
    this.timeLost += lost;

    const { ahead } = sample;
    const next = (ahead && this.signalIndex.get(ahead.signal)) ?? -1;
    if (signalBefore >= 0 && next !== signalBefore) at(this.signals, signalBefore).passed++;
    if (ahead === undefined || next < 0 || ahead.distance > APPROACH_RANGE) return;

    vehicle.signal = next;
    vehicle.link = ahead.link;
    vehicle.distance = ahead.distance;
    vehicle.halted = sample.speed < HALTING_SPEED;
    const signal = at(this.signals, next);
    signal.timeLost += lost;
    if (!vehicle.halted) return;
    signal.queue++;
    signal.waiting += this.stepMs / 1000;
  }
}
