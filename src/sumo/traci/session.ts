import { readFile } from 'node:fs/promises';
import { join } from 'node:path';
import { at } from '../../base/collections.ts';
import type { Advance, Approach, Reading, Simulation } from '../simulator.ts';
import { LOADING_PATIENCE } from '../watchdog.ts';
import type { Command } from './codec.ts';
import * as traci from './commands.ts';
import { Meter, rounded } from './meter.ts';
import type { Server } from './server.ts';
import { loadableState } from '../state-file.ts';

const SAVED_STATE = 'saved-state.xml';

interface Network extends Pick<Simulation, 'signals' | 'stepMs'> {
  /** By signal and link. */
  readonly exitLanes: readonly (readonly (string | undefined)[])[];
}

/** A run in one SUMO process, with what SUMO does not keep for it: the totals and the lights. */
export class Session {
  private constructor(
    private readonly server: Server,
    readonly network: Network,
    readonly meter: Meter,
    private readonly lights: Map<number, string>,
  ) {}

  static async begin(server: Server): Promise<Session> {
    const [ids, stepMs, present, { timeMs }] = await server.send([
      traci.signalIds,
      traci.stepLengthMs,
      traci.vehicleIds,
      traci.watchEvents,
    ]);
    const programs = await server.send(ids.map(traci.programOf));
    const signals = ids.map((id, index) => ({ id, program: at(programs, index) }));
    const exitLanes = await server.send(ids.map(traci.exitLanesOf));
    const meter = new Meter(new Map(ids.map((id, index) => [id, index])), stepMs, timeMs);
    meter.adopt(await server.send(present.map(traci.watchVehicle)));
    return new Session(server, { signals, stepMs, exitLanes }, meter, new Map());
  }

  /** Goes on in another process, which has just been started and has yet to load `stateFile`. */
  async copyTo(server: Server, stateFile: string): Promise<Session> {
    const copy = new Session(server, this.network, this.meter.copy(), new Map());
    await server.send([traci.loadState(stateFile)], LOADING_PATIENCE);
    await server.send([traci.watchEvents, ...copy.show(this.lights)]);
    // SUMO refuses this if the state has lost a vehicle.
    copy.meter.adopt(await server.send(this.meter.vehicleIds.map(traci.watchVehicle)));
    return copy;
  }

  /**
   * A step takes one round trip. The vehicles that it inserts are subscribed to in front of the next
   * step, and the reply to that completes its report.
   */
  async advance({ untilMs, lights, observe }: Advance): Promise<Reading> {
    const settings = this.show(lights);
    let last: traci.StepReport | undefined;
    if (this.meter.timeMs >= untilMs) await this.server.send(settings);
    else last = (await this.server.send([...settings, traci.step])).at(-1) as traci.StepReport;
    while (last) {
      const { departed, arrived, vehicles, timeMs } = last;
      const watches = departed.filter((id) => !arrived.includes(id)).map(traci.watchVehicle);
      const replies = await this.server.send(timeMs < untilMs ? [...watches, traci.step] : watches);
      const entered = replies.slice(0, watches.length) as traci.VehicleSample[];
      this.meter.recordStep({ ...last, vehicles: [...vehicles, ...entered] });
      last = replies[watches.length] as traci.StepReport | undefined;
    }
    return { ...this.meter.totals(), approaches: await this.approaches(observe) };
  }

  /** The text of a state file. `folder` is the one that SUMO runs in. */
  async state(folder: string): Promise<string> {
    await this.server.send([traci.saveState(SAVED_STATE)], LOADING_PATIENCE);
    return loadableState(await readFile(join(folder, SAVED_STATE), 'utf8'));
  }

  private show(lights: ReadonlyMap<number, string>): Command<void>[] {
    return [...lights].map(([signal, state]) => {
      this.lights.set(signal, state);
      return traci.setLights(at(this.network.signals, signal).id, state);
    });
  }

  private async approaches(signals: readonly number[]): Promise<Approach[]> {
    const seen = signals.map((signal) => ({
      signal,
      near: this.meter.near(signal),
      exits: at(this.network.exitLanes, signal),
    }));
    const replies = await this.server.send(
      seen.flatMap(({ near, exits }) => [
        ...near.map(({ id }) => traci.laneOf(id)),
        ...exits.flatMap((lane) => (lane === undefined ? [] : [traci.occupancyOf(lane)])),
      ]),
    );
    let taken = 0;
    return seen.map(({ signal, near, exits }) => ({
      signal,
      vehicles: near.map(({ link, distance, halted }) => {
        const lane = at(replies, taken++) as string;
        return { link, lane, distance: rounded(distance, 2), halted };
      }),
      exitOccupancy: exits.map((lane) =>
        lane === undefined ? 0 : rounded(at(replies, taken++) as number, 3),
      ),
    }));
  }
}
