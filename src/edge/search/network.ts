/** One slot of one episode, as objects that a search can change a task at a time. */
import { range } from 'es-toolkit';
import type { Mode } from '../../../schemas/edge.ts';
import { at } from '../../base/collections.ts';
import type { CalibratedSite } from '../engine.ts';
import { destinationOf, linkOf, NOWHERE, receiverOf } from '../geometry.ts';
import { noiseWatts, wireBetween } from '../site.ts';
import { LINKS, modeOf, UPLINK } from '../sizes.ts';
import type { Slot } from '../slots.ts';
import { haulCost, type Weights } from '../weights.ts';

/** An even allocation gives each of a client's two kinds of link this share of its power. */
export const POWER_SHARE = 0.5;

/** What the tasks bring to a computer. Flows are megabits, as in `../reference/flows.ts`. */
export class Computer {
  /** In the order of admission. The first `places` are admitted. */
  readonly askers: Task[] = [];
  /** The clients that upload by this edge node, from the weakest to the strongest. */
  readonly uploaders: Client[] = [];
  /** At a server, its senders and the sum of their signal-to-noise ratios. */
  senders = 0;
  snr = 0;
  radioIn = 0;
  radioOut = 0;
  wireIn = 0;
  wireOut = 0;
  keptLocally = 0;
  computed = 0;
  /** What each megabit on the way into it adds to the drift of the delay queues. */
  delayDrift = 0;

  constructor(
    readonly index: number,
    readonly places: number,
    /** What an admitted task takes of its CPU, and adds to the cost. */
    readonly ghzEach: number,
    readonly costEach: number,
  ) {}

  get arrived(): number {
    const byRadio = Math.min(this.radioIn, this.radioOut);
    return this.keptLocally + byRadio + Math.min(this.wireIn, this.wireOut);
  }
}

/** What one option means for one client. */
export interface Route {
  readonly option: number;
  readonly mode: Mode;
  readonly destination: Computer;
  /** The first computer on the way. An upload without coverage has none. */
  readonly receiver: Computer | undefined;
  readonly isUpload: boolean;
  readonly snr: number;
  /** What each megabit adds to the cost, and what each forwarded task takes off the wire's queue. */
  readonly haulCost: number;
  readonly wireMegabits: number;
  /** How many of the client's tasks the destination has admitted. */
  admitted: number;
}

export class Client {
  readonly tasks: Task[] = [];
  /** How many of its tasks it uploads, and at what rate. */
  uploads = 0;
  uplinkRate = 0;
  /** Each task's part of `Computer.delayDrift`. */
  delayDrift = 0;

  constructor(
    /** The first is local. A server that is absent has none. */
    readonly routes: readonly Route[],
    readonly uplinkSnr: number,
  ) {}
}

export interface Task {
  /** In the offloading action, which is also the order of admission. */
  readonly place: number;
  readonly client: Client;
  readonly megabits: number;
  readonly intensity: number;
  readonly rate: number;
  readonly meanMegabits: number;
  route: Route;
}

export interface Network {
  readonly computers: readonly Computer[];
  readonly clients: readonly Client[];
  readonly tasks: readonly Task[];
}

function clientOf(
  site: CalibratedSite,
  weights: Weights,
  { geometry, gains }: Slot,
  computers: readonly Computer[],
  client: number,
): Client {
  const { sizes } = site;
  const snrPerGain = (POWER_SHARE * at(site.watts, client)) / noiseWatts(site.parameters);
  const snrOn = (link: number): number => snrPerGain * at(gains, client * LINKS + link);
  const routes = range(sizes.options)
    .filter((option) => option === 0 || linkOf(geometry, client, option) !== NOWHERE)
    .map((option): Route => {
      const link = linkOf(geometry, client, option);
      const receiver = receiverOf(geometry, client, link);
      const destination = destinationOf(geometry, sizes.firstEdge, client, option);
      const isUpload = link === UPLINK;
      const isForwarded = receiver !== NOWHERE && receiver !== destination;
      const inRange = isUpload ? at(geometry.edgesInRange, client) : [];
      return {
        option,
        mode: modeOf(option, sizes),
        destination: at(computers, destination),
        receiver: receiver === NOWHERE ? undefined : at(computers, receiver),
        isUpload,
        snr: link === NOWHERE ? 0 : snrOn(link),
        haulCost: haulCost(site, weights, inRange, destination),
        wireMegabits: isForwarded ? wireBetween(site, receiver, destination).megabits : 0,
        admitted: 0,
      };
    });
  return new Client(routes, snrOn(UPLINK));
}

/** No task is booked yet. */
export function networkOf(site: CalibratedSite, weights: Weights, slot: Slot): Network {
  const { sizes } = site;
  const computers = site.computers.map(({ ghz, places }, index) => {
    const ghzEach = ghz / places;
    return new Computer(index, places, ghzEach, ghzEach * at(weights.cost.busy, index));
  });
  const clients = range(sizes.clients).map((client) =>
    clientOf(site, weights, slot, computers, client),
  );
  const uplinkGain = (client: number): number => at(slot.gains, client * LINKS + UPLINK);
  for (const client of range(sizes.clients).sort((a, b) => uplinkGain(a) - uplinkGain(b))) {
    const receiver = receiverOf(slot.geometry, client, UPLINK);
    if (receiver !== NOWHERE) at(computers, receiver).uploaders.push(at(clients, client));
  }
  const { megabits, intensity, rate, meanMegabits } = slot.tasks;
  const tasks = range(sizes.offloading)
    .filter((place) => at(megabits, place) > 0)
    .map((place): Task => {
      const client = at(clients, Math.floor(place / sizes.tasksPerClient));
      return {
        place,
        client,
        megabits: at(megabits, place),
        intensity: at(intensity, place),
        rate: at(rate, place),
        meanMegabits: at(meanMegabits, place),
        route: at(client.routes, 0),
      };
    });
  for (const task of tasks) task.client.tasks.push(task);
  return { computers, clients, tasks };
}
