/** Takes a slot's tasks in the order of admission, and tells what each would meet in each mode. */
import { range } from 'es-toolkit';
import { type Mode, MODES, type Prospect, type TaskFacts } from '../../schemas/edge.ts';
import { at } from '../base/collections.ts';
import type { CalibratedSite, Outcome, Queues } from './engine.ts';
import { destinationOf, linkOf, NOWHERE, receiverOf } from './geometry.ts';
import { MEGA_IN_GIGA } from './objective.ts';
import { pathBacklog } from './reference/queues.ts';
import { scaled } from './reference/reward.ts';
import { noiseWatts, wireBetween } from './site.ts';
import { FIRST_WIRED_OPTION, LINKS, modeOf, SERVER_OPTIONS, UPLINK } from './sizes.ts';
import type { Slot } from './slots.ts';
import { haulCost, type Weights } from './weights.ts';

export interface Turn {
  /** Its place in the batch's offloading action. */
  readonly index: number;
  readonly facts: TaskFacts;
}

export class Dispatcher {
  /** By computer. */
  private readonly admitted: Int32Array;
  private readonly assigned: Float64Array;
  private readonly computed: Float64Array;
  private readonly radioLoads: Float64Array;
  private readonly senders: Set<number>[];

  constructor(
    readonly site: CalibratedSite,
    private readonly weights: Weights,
    private readonly slot: Slot,
    private readonly queues: Queues,
    private readonly environment: number,
    private readonly last: Outcome | undefined,
  ) {
    this.admitted = new Int32Array(site.sizes.computers);
    this.assigned = new Float64Array(site.sizes.computers);
    this.computed = new Float64Array(site.sizes.computers);
    this.radioLoads = new Float64Array(site.sizes.computers);
    this.senders = site.computers.map(() => new Set());
  }

  turns(): Turn[] {
    const { clients, tasksPerClient } = this.site.sizes;
    const { tasks, geometry } = this.slot;
    const size = clients * tasksPerClient;
    const taskMegabits = tasks.megabits.subarray(
      this.environment * size,
      (this.environment + 1) * size,
    );
    const count = taskMegabits.filter((megabits) => megabits > 0).length;
    return range(clients).flatMap((client) => {
      const first = (this.environment * clients + client) * tasksPerClient;
      const places = range(tasksPerClient).filter((place) => at(tasks.megabits, first + place) > 0);
      return places.map((place) => {
        const index = first + place;
        const megabits = at(tasks.megabits, first + place);
        const facts = {
          client,
          place,
          siblings: places.length,
          tasks: count,
          turn: client / clients,
          megabits,
          intensity: at(tasks.intensity, index),
          load: megabits * at(tasks.rate, index),
          edges_in_range: at(geometry.edgesInRange, client).length,
          last_cost: this.last?.cost[this.environment] ?? 0,
          last_drift: this.last?.drift[this.environment] ?? 0,
        };
        return { index, facts };
      });
    });
  }

  /** In the order of `MODES`. */
  prospects(task: TaskFacts): Prospect[] {
    return MODES.map((mode) => this.prospect(task, mode));
  }

  /**
   * Within a mode, a task goes to a computer that has room: the server with the least backlog, or the edge
   * node at the end of the shortest wire. A site without edge nodes has the cloud in their place.
   */
  optionIn(mode: Mode, client: number): number {
    const { sizes } = this.site;
    const { geometry } = this.slot;
    if (mode === 'local') return 0;
    if (mode === 'cloud') return sizes.options - 1;
    const [first, count] = mode === 'v2v' ? [1, SERVER_OPTIONS] : [FIRST_WIRED_OPTION, sizes.edges];
    let best = first;
    let least = Infinity;
    for (let option = first; option < first + count; option++) {
      const link = linkOf(geometry, client, option);
      const receiver = receiverOf(geometry, client, link);
      if (link === NOWHERE || receiver === NOWHERE) break;
      const destination = destinationOf(geometry, sizes.firstEdge, client, option);
      if (!this.hasRoom(destination)) continue;
      const badness =
        mode === 'v2v'
          ? pathBacklog(this.queues, this.placeOf(destination)) + at(this.assigned, destination)
          : wireBetween(this.site, receiver, destination).metres;
      if (badness < least) {
        best = option;
        least = badness;
      }
    }
    return best;
  }

  commit({ client, load, intensity }: TaskFacts, option: number): void {
    const { link, receiver, destination } = this.routeOf(client, option);
    if (receiver === NOWHERE) return;
    const isAdmitted = this.hasRoom(destination);
    if (link === UPLINK || (isAdmitted && link !== NOWHERE)) {
      at(this.senders, receiver).add(client);
      this.radioLoads[receiver] = at(this.radioLoads, receiver) + load;
    }
    if (!isAdmitted) return;
    this.admitted[destination] = at(this.admitted, destination) + 1;
    this.assigned[destination] = at(this.assigned, destination) + load;
    this.computed[destination] =
      at(this.computed, destination) + this.speedOf(destination, intensity);
  }

  private prospect(task: TaskFacts, mode: Mode): Prospect {
    const { site, queues, weights } = this;
    const { client, intensity } = task;
    const option = this.optionIn(mode, client);
    const { link, receiver, destination } = this.routeOf(client, option);
    const { ghz, places } = at(site.computers, destination);
    const isOnAir = link !== NOWHERE && receiver !== NOWHERE;
    const gain = isOnAir
      ? at(this.slot.gains, (this.environment * site.sizes.clients + client) * LINKS + link)
      : 0;
    const senders = isOnAir ? at(this.senders, receiver) : undefined;
    const isForwarded = isOnAir && receiver !== destination;
    const hasRoom = receiver !== NOWHERE && this.hasRoom(destination);
    const inRange = link === UPLINK ? at(this.slot.geometry.edgesInRange, client) : [];
    return {
      mode,
      option,
      reachable: mode === 'local' || (isOnAir && modeOf(option, site.sizes) === mode),
      has_room: hasRoom,
      fill: at(this.admitted, destination) / places,
      speed: this.speedOf(destination, intensity),
      snr: (gain * at(site.watts, client)) / noiseWatts(site.parameters),
      rivals: senders ? senders.size - Number(senders.has(client)) : 0,
      wire_metres: isForwarded ? wireBetween(site, receiver, destination).metres : 0,
      radio_backlog: isOnAir ? at(queues.radio, this.placeOf(receiver)) : 0,
      wire_backlog: isForwarded ? at(queues.wire, this.placeOf(destination)) : 0,
      computing_backlog: at(queues.computing, this.placeOf(destination)),
      assigned: at(this.assigned, destination),
      radio_load: isOnAir ? at(this.radioLoads, receiver) : 0,
      added_cost:
        task.megabits * haulCost(site, weights, inRange, destination) +
        (hasRoom ? (ghz / places) * at(weights.cost.busy, destination) : 0),
      delay_drift: this.delayDrift(task, destination),
      computing_drift: hasRoom ? this.computingDrift(task, destination) : 0,
    };
  }

  /** The task's part of its client's ψ, at the backlogs before this slot. */
  private delayDrift({ client, load, siblings }: TaskFacts, destination: number): number {
    const queue = at(this.queues.delay, this.environment * this.site.sizes.clients + client);
    const gained = pathBacklog(this.queues, this.placeOf(destination)) / siblings;
    return this.driftOf('delay', client, (queue - load) * gained);
  }

  /** As if all that is admitted arrived within the slot. */
  private computingDrift({ load, intensity }: TaskFacts, computer: number): number {
    const left = at(this.queues.computing, this.placeOf(computer)) - at(this.computed, computer);
    const gained = at(this.assigned, computer);
    const later = (left - this.speedOf(computer, intensity)) * (gained + load);
    return (
      this.driftOf('computing', computer, later) -
      this.driftOf('computing', computer, left * gained)
    );
  }

  private driftOf(queue: keyof Weights['drift'], owner: number, psi: number): number {
    const largest = this.site.extremes[psi > 0 ? 'rise' : 'fall'][queue][owner];
    return at(this.weights.drift[queue], owner) * scaled(Math.abs(psi), largest);
  }

  private speedOf(computer: number, intensity: number): number {
    const { ghz, places } = at(this.site.computers, computer);
    return (ghz * MEGA_IN_GIGA) / places / intensity;
  }

  private routeOf(
    client: number,
    option: number,
  ): Record<'link' | 'receiver' | 'destination', number> {
    const { geometry } = this.slot;
    const link = linkOf(geometry, client, option);
    return {
      link,
      receiver: receiverOf(geometry, client, link),
      destination: destinationOf(geometry, this.site.sizes.firstEdge, client, option),
    };
  }

  private hasRoom(computer: number): boolean {
    return at(this.admitted, computer) < at(this.site.computers, computer).places;
  }

  private placeOf(computer: number): number {
    return this.environment * this.site.sizes.computers + computer;
  }
}
