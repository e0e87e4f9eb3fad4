import type { Command } from './codec.ts';
import * as traci from './commands.ts';
import type { Peer } from './connection.ts';

/**
 * Reads the traffic without subscribing to anything. SUMO's clients share their subscriptions: another
 * client would get the results of ours, add its variables to them, and end them with its own.
 */
export class Poller {
  /** By vehicle. Encoding its commands anew in every step would take longer than SUMO's answers. */
  private reads = new Map<string, Command<unknown>[]>();

  constructor(private readonly sumo: Peer) {}

  async read(): Promise<traci.StepReport> {
    const [timeMs, present, arrived, pending, teleported, expected] = await this.sumo.send([
      traci.timeMs,
      traci.vehicleIds,
      traci.arrivedIds,
      traci.pendingIds,
      traci.teleportedIds,
      traci.expectedCount,
    ]);
    this.reads = new Map(present.map((id) => [id, this.reads.get(id) ?? traci.vehicleReads(id)]));
    const replies = await this.sumo.send([...this.reads.values()].flat());
    const each = replies.length / present.length;
    const vehicles = present.map((id, place) =>
      traci.sampleFrom(id, replies.slice(place * each, (place + 1) * each)),
    );
    // SUMO's list of departures lacks a vehicle that another client has put on the road, and the
    // meter passes over those that it knows.
    const departed = present;
    return { timeMs, departed, arrived, pending: pending.length, teleported, expected, vehicles };
  }
}
