/** One slot of one environment, in plain loops and float64: where tasks go, and what each queue gains and loses. */
import { at } from '../../base/collections.ts';
import type { Actions } from '../engine.ts';
import { destinationOf, linkOf, NOWHERE, receiverOf } from '../geometry.ts';
import { MEGA_IN_GIGA } from '../objective.ts';
import { noiseWatts, type Site, wireBetween } from '../site.ts';
import { LINKS, optionOf, UPLINK } from '../sizes.ts';
import type { Slot } from '../slots.ts';

/** What a slot brings to one computer. Flows are megabits. */
class Ledger {
  admitted = 0;
  radioIn = 0;
  radioOut = 0;
  wireIn = 0;
  wireOut = 0;
  keptLocally = 0;
  computed = 0;
  busyGhz = 0;
  /** Megabit-metres, of the requests of all clients in an edge node's range. */
  haulToEdges = 0;
  haulToCloud = 0;
  readonly senders: Sender[] = [];
}

/** A client on one of its links. */
interface Sender {
  readonly gain: number;
  readonly watts: number;
  /** The computers that its tasks go on to by wire. */
  readonly forwardsTo: number[];
}

export interface Request {
  readonly destination: number;
  readonly rate: number;
  readonly meanMegabits: number;
}

export interface Flows {
  /** By computer. */
  readonly ledgers: readonly Ledger[];
  /** By client, all of its tasks, admitted or not. */
  readonly requests: readonly (readonly Request[])[];
  /** [client, V2V or V2I], in watts. */
  readonly power: Float64Array;
  /** Σ share × GHz × megacycles. */
  readonly work: number;
}

/** Divides each computer's values, and each client's two of power, by their sum. An all-zero group stays zero. */
function sharesOf({ computers }: Site, allocation: Float32Array): Float64Array {
  const shares = Float64Array.from(allocation);
  const normalise = (start: number, end: number): void => {
    let total = 0;
    for (let index = start; index < end; index++) total += shares[index] ?? 0;
    if (total === 0) return;
    for (let index = start; index < end; index++) shares[index] = (shares[index] ?? 0) / total;
  };
  for (const { tier, firstShare, places } of computers) {
    normalise(firstShare, firstShare + places);
    if (tier === 'client') normalise(firstShare + places, firstShare + places + 2);
  }
  return shares;
}

/** NOMA: the receiver decodes stronger senders first, so only weaker ones interfere. */
function transmit({ parameters, computers }: Site, ledgers: readonly Ledger[]): void {
  const noise = noiseWatts(parameters);
  for (const [receiver, ledger] of ledgers.entries()) {
    const isServer = at(computers, receiver).tier === 'server';
    const megahertz = isServer ? parameters.v2vMegahertz : parameters.v2iMegahertz;
    for (const { gain, watts, forwardsTo } of ledger.senders) {
      let interference = 0;
      for (const other of ledger.senders)
        if (other.gain < gain) interference += other.gain * other.watts;
      const rate = megahertz * Math.log2(1 + (gain * watts) / (noise + interference));
      ledger.radioOut += rate;
      for (const destination of forwardsTo) at(ledgers, destination).wireIn += rate;
    }
  }
}

export function flowsOf(site: Site, slot: Slot, actions: Actions, environment: number): Flows {
  const { sizes, computers } = site;
  const { geometry, tasks, gains } = slot;
  const shares = sharesOf(
    site,
    actions.allocation.subarray(
      environment * sizes.allocation,
      (environment + 1) * sizes.allocation,
    ),
  );
  const ledgers = computers.map(() => new Ledger());
  const power = new Float64Array(2 * sizes.clients);
  const requests: Request[][] = [];
  let work = 0;

  // Destinations admit in the order of clients, and then of their tasks.
  for (const [client, watts] of site.watts.entries()) {
    const computer = at(computers, client);
    const v2vWatts = watts * (shares[computer.firstShare + computer.places] ?? 0);
    const v2iWatts = watts * (shares[computer.firstShare + computer.places + 1] ?? 0);
    power[2 * client] = v2vWatts;
    power[2 * client + 1] = v2iWatts;
    const row = environment * sizes.clients + client;
    const senders: (Sender | undefined)[] = [];
    const made: Request[] = [];

    for (let task = row * sizes.tasksPerClient; task < (row + 1) * sizes.tasksPerClient; task++) {
      const megabits = tasks.megabits[task] ?? 0;
      if (megabits <= 0) continue;
      const rate = tasks.rate[task] ?? 0;
      const intensity = tasks.intensity[task] ?? 0;
      const option = optionOf(actions.offloading[task] ?? 0, sizes);
      const link = linkOf(geometry, client, option);
      const receiver = receiverOf(geometry, client, link);
      const destination = destinationOf(geometry, sizes.firstEdge, client, option);
      made.push({ destination, rate, meanMegabits: tasks.meanMegabits[task] ?? 0 });
      if (receiver === NOWHERE) continue;

      const { ghz, places, firstShare } = at(computers, destination);
      const ledger = at(ledgers, destination);
      const isAdmitted = ledger.admitted < places;
      if (isAdmitted) {
        const taken = ghz * (shares[firstShare + ledger.admitted++] ?? 0);
        ledger.busyGhz += taken;
        ledger.computed += (taken * MEGA_IN_GIGA) / intensity;
        work += taken * megabits * intensity;
        if (link === NOWHERE) ledger.keptLocally += rate * megabits;
      }

      // An upload loads the radio even if its task is then refused.
      if (link === NOWHERE || (link !== UPLINK && !isAdmitted)) continue;
      at(ledgers, receiver).radioIn += rate * megabits;
      let sender = senders[link];
      if (!sender) {
        const gain = gains[row * LINKS + link] ?? 0;
        sender = senders[link] = {
          gain,
          watts: link === UPLINK ? v2iWatts : v2vWatts,
          forwardsTo: [],
        };
        at(ledgers, receiver).senders.push(sender);
      }
      if (link !== UPLINK) continue;

      if (isAdmitted && destination !== receiver) {
        ledger.wireOut += wireBetween(site, receiver, destination).megabits;
        if (!sender.forwardsTo.includes(destination)) sender.forwardsTo.push(destination);
      }
      for (const edge of at(geometry.edgesInRange, client)) {
        const near = sizes.firstEdge + edge;
        const haul = megabits * wireBetween(site, near, destination).metres;
        if (destination === sizes.cloud) at(ledgers, near).haulToCloud += haul;
        else at(ledgers, near).haulToEdges += haul;
      }
    }
    requests.push(made);
  }
  transmit(site, ledgers);
  return { ledgers, requests, power, work };
}
