import { readFile } from 'node:fs/promises';
import { join } from 'node:path';
import { at } from '../../../base/collections.ts';
import { loopId } from '../../scenario/equipment.ts';
import type { Stage } from '../../scenario/stage.ts';
import type { Advance, Reading, Simulation } from '../simulator.ts';
import { LOADING_TIMEOUT_FACTOR } from '../watchdog.ts';
import { linksOf, type Network, readApproaches } from './approaches.ts';
import type { Command } from './codec.ts';
import * as traci from './commands.ts';
import type { Peer } from './connection.ts';
import { afterStep, type LoopRecord, UNUSED_LOOP } from './loops.ts';
import { Meter } from './meter.ts';
import { Poller } from './poller.ts';
import { readKerbs } from './sensors.ts';
import { loadableState } from '../state-file.ts';

const SAVED_STATE = 'saved-state.xml';

interface RunNetwork extends Network, Pick<Simulation, 'signals'> {
  /** SUMO's ids of the equipment's loops. */
  readonly loopIds: readonly string[];
  /** Set where SUMO has other clients. */
  readonly poller: Poller | undefined;
}

/** The last two are for a SUMO that Greenfork has not started. */
interface Setting extends Pick<Stage, 'generatorVersion' | 'equipment'> {
  readonly loopIds?: readonly string[];
  readonly isShared?: boolean;
}

/** Subscribes to the events of each step and to the vehicles, and gives those of now. */
async function watchAll(server: Peer): Promise<traci.StepReport> {
  const [present, events] = await server.send([traci.vehicleIds, traci.watchEvents]);
  return { ...events, vehicles: await server.send(present.map(traci.watchVehicle)) };
}

/** A run in one SUMO process, with what SUMO does not keep for it: the totals and the lights. */
export class Session {
  private constructor(
    readonly server: Peer,
    readonly network: RunNetwork,
    readonly meter: Meter,
    private readonly lights: Map<number, string>,
    private loops: readonly LoopRecord[],
  ) {}

  static async begin(server: Peer, setting: Setting): Promise<Session> {
    const { generatorVersion, equipment, isShared } = setting;
    const { loopIds = equipment.loops.map((_, place) => loopId(place)) } = setting;
    const poller = isShared ? new Poller(server) : undefined;
    const [ids, stepMs] = await server.send([traci.signalIds, traci.stepLengthMs]);
    const { timeMs, expected, vehicles } = await (poller ? poller.read() : watchAll(server));
    const programs = await server.send(ids.map(traci.programOf));
    const signals = ids.map((id, index) => ({ id, program: at(programs, index) }));
    const links = await linksOf(server, ids);
    const meter = new Meter(
      new Map(ids.map((id, index) => [id, index])),
      stepMs,
      generatorVersion,
      timeMs,
      expected,
    );
    meter.adopt(vehicles);
    const loops = equipment.loops.map(() => UNUSED_LOOP);
    const network = { signals, stepMs, links, equipment, loopIds, poller };
    return new Session(server, network, meter, new Map(), loops);
  }

  /** Goes on in another process, which has just been started and has yet to load `stateFile`. */
  async copyTo(server: Peer, stateFile: string): Promise<Session> {
    const copy = new Session(server, this.network, this.meter.copy(), new Map(), this.loops);
    await server.send([traci.loadState(stateFile)], LOADING_TIMEOUT_FACTOR);
    await server.send([traci.watchEvents, ...copy.show(this.lights)]);
    // SUMO refuses this if the state has lost a vehicle.
    copy.meter.adopt(await server.send(this.meter.vehicleIds.map(traci.watchVehicle)));
    return copy;
  }

  async advance({ untilMs, lights, observe, readsLoops = false }: Advance): Promise<Reading> {
    const { loopIds, poller } = this.network;
    const loopReads = readsLoops ? loopIds.map(traci.vehicleIdsOnLoop) : [];
    const settings = this.show(lights);
    if (poller || this.meter.timeMs >= untilMs) await this.server.send(settings);
    else await this.stepSubscribed(untilMs, settings, loopReads);
    while (poller && this.meter.timeMs < untilMs) {
      await this.server.send([traci.sharedStep]);
      const report = await poller.read();
      const pedestrians = await readKerbs(this.server, this.network.equipment.kerbs);
      this.record(report, pedestrians, await this.server.send(loopReads));
    }
    const loops = readsLoops ? this.loops : [];
    const approaches = await readApproaches(this.server, this.network, this.meter, observe, loops);
    return { ...this.meter.totals(), approaches };
  }

  async advanceThrough(requests: readonly Advance[]): Promise<Reading[]> {
    const readings: Reading[] = [];
    for (const request of requests) readings.push(await this.advance(request));
    return readings;
  }

  /** The text of a state file. `folder` is the one that SUMO runs in. */
  async state(folder: string): Promise<string> {
    await this.server.send([traci.saveState(SAVED_STATE)], LOADING_TIMEOUT_FACTOR);
    return loadableState(await readFile(join(folder, SAVED_STATE), 'utf8'));
  }

  /**
   * A step takes one round trip. The vehicles that it inserts are subscribed to in front of the next
   * step, and the reply to that completes its report. The loops are read there too.
   */
  private async stepSubscribed(
    untilMs: number,
    settings: readonly Command<void>[],
    loopReads: readonly Command<string[]>[],
  ): Promise<void> {
    let last = (await this.server.send([...settings, traci.step])).at(-1) as
      traci.StepReport | undefined;
    while (last) {
      const { departed, arrived, vehicles, timeMs } = last;
      const watches = departed.filter((id) => !arrived.includes(id)).map(traci.watchVehicle);
      const pedestrians = await readKerbs(this.server, this.network.equipment.kerbs);
      const reads = [...watches, ...loopReads];
      const replies = await this.server.send(timeMs < untilMs ? [...reads, traci.step] : reads);
      const entered = replies.slice(0, watches.length) as traci.VehicleSample[];
      const onLoops = replies.slice(watches.length, reads.length) as string[][];
      this.record({ ...last, vehicles: [...vehicles, ...entered] }, pedestrians, onLoops);
      last = replies[reads.length] as traci.StepReport | undefined;
    }
  }

  /** `onLoops` has the vehicles on each loop, and is empty where the loops are not read. */
  private record(
    report: traci.StepReport,
    pedestrians: readonly number[],
    onLoops: readonly string[][],
  ): void {
    const { stepMs, equipment } = this.network;
    this.meter.recordStep(report);
    this.meter.recordKerbs(equipment.kerbs, pedestrians);
    if (onLoops.length > 0)
      this.loops = this.loops.map((loop, place) =>
        afterStep(loop, at(onLoops, place), report.timeMs, stepMs),
      );
  }

  private show(lights: ReadonlyMap<number, string>): Command<void>[] {
    return [...lights].map(([signal, state]) => {
      this.lights.set(signal, state);
      return traci.setLights(at(this.network.signals, signal).id, state);
    });
  }
}
