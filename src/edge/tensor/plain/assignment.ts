/**
 * The ragged part of a step: where each task goes, who admits it, and what that sums to at each computer. As tensor
 * operations it takes dozens of gathers and scatters over every task, which cost as much as the plain loops' whole step.
 * So it is one pass over the batch's flat arrays that makes no object. `../../reference/flows.ts` is the readable form.
 */
import type { Actions, CalibratedSite } from '../../engine.ts';
import { NOWHERE, receiverOf } from '../../geometry.ts';
import { MEGA_IN_GIGA } from '../../objective.ts';
import { noiseWatts } from '../../site.ts';
import { LINKS, optionOf, type Sizes, UPLINK } from '../../sizes.ts';
import type { Slot } from '../../slots.ts';
import type { Route, Routes } from './routes.ts';

export type Flows = ReturnType<typeof noFlows>;

// eslint-disable-next-line @typescript-eslint/explicit-function-return-type -- A type would only repeat the names.
function noFlows({ computers, clients, offloading }: Sizes, batch: number) {
  const blank = (each: number): Float32Array => new Float32Array(batch * each);
  return {
    /** [environment, computer], in megabits, but `received` in watts and `busy` in GHz. */
    radioIn: blank(computers),
    received: blank(computers),
    wireIn: blank(computers),
    wireOut: blank(computers),
    kept: blank(computers),
    computed: blank(computers),
    busy: blank(computers),
    /** [environment, client, V2V or V2I], in watts. */
    power: blank(2 * clients),
    /** [environment, client]: its tasks, and the sums of their rates and of their types' mean sizes. */
    tasks: blank(clients),
    rates: blank(clients),
    meanMegabits: blank(clients),
    /** By environment. `haul` is the wires' part of the cost, and `work` is Σ share × GHz × megacycles. */
    admitted: blank(1),
    haul: blank(1),
    work: blank(1),
    /** By task, its place in [environment, computer]. That of padding is the one after the last. */
    destination: new Int32Array(batch * offloading),
  };
}

function add(values: Float32Array, place: number, amount: number): void {
  values[place] = (values[place] ?? 0) + amount;
}

/** For batches of one site and size. What it holds between calls is only room to work in. */
export class Assignment {
  private readonly flows: Flows;
  private readonly noise: number;
  /** By computer: its places that are taken, what a unit of its allocation is in GHz, and its latest sender. */
  private readonly taken: Int32Array;
  private readonly ghzPerShare: Float64Array;
  private readonly lastSender: Int32Array;
  /** By client: what its edge node receives of it in watts, and its rate there. */
  private readonly signals: Float64Array;
  private readonly uplinkRates: Float64Array;
  /** Pairs of a client and a computer that its tasks go on to by wire, and how many numbers of them are set. */
  private readonly forwards: Int32Array;
  private forwarded = 0;

  constructor(
    private readonly site: CalibratedSite,
    batch: number,
  ) {
    const { computers, clients, offloading } = site.sizes;
    this.flows = noFlows(site.sizes, batch);
    this.noise = noiseWatts(site.parameters);
    this.taken = new Int32Array(computers);
    this.ghzPerShare = new Float64Array(computers);
    this.lastSender = new Int32Array(computers);
    this.signals = new Float64Array(clients);
    this.uplinkRates = new Float64Array(clients);
    this.forwards = new Int32Array(2 * offloading);
  }

  /** Every call writes to the same arrays, because collecting fresh ones costs as much as the pass. */
  flowsOf(slot: Slot, { byOption, uplinkGroups }: Routes, actions: Actions): Flows {
    const { sizes } = this.site;
    const { flows } = this;
    for (const values of Object.values(flows)) values.fill(0);
    flows.destination.fill(slot.batch * sizes.computers);
    for (let environment = 0; environment < slot.batch; environment++) {
      this.taken.fill(0);
      this.lastSender.fill(NOWHERE);
      this.forwarded = 0;
      this.share(actions.allocation, environment);
      // Destinations admit in the order of clients, and then of their tasks.
      for (let client = 0; client < sizes.clients; client++)
        this.send(slot, byOption, actions, environment, client);
      for (const group of uplinkGroups) this.decode(slot.gains, environment, group);
      this.forward();
    }
    return flows;
  }

  /** Each CPU's values, and each client's two of power, count as shares of their sum. An all-zero group stays zero. */
  private share(allocation: Float32Array, environment: number): void {
    const { power } = this.flows;
    const { sizes, computers, watts } = this.site;
    let computer = 0;
    for (const { ghz, places, firstShare } of computers) {
      const first = environment * sizes.allocation + firstShare;
      let total = 0;
      for (let place = first; place < first + places; place++) total += allocation[place] ?? 0;
      this.ghzPerShare[computer] = total && ghz / total;
      if (computer < sizes.clients) {
        const v2v = allocation[first + places] ?? 0;
        const v2i = allocation[first + places + 1] ?? 0;
        const wattsPerShare = v2v + v2i && (watts[computer] ?? 0) / (v2v + v2i);
        const row = environment * sizes.clients + computer;
        power[2 * row] = v2v * wattsPerShare;
        power[2 * row + 1] = v2i * wattsPerShare;
      }
      computer++;
    }
  }

  private send(
    { geometry, tasks, gains }: Slot,
    routes: readonly Route[],
    { offloading, allocation }: Actions,
    environment: number,
    client: number,
  ): void {
    const { sizes } = this.site;
    const { flows, taken, lastSender } = this;
    const row = environment * sizes.clients + client;
    const first = environment * sizes.computers;
    // Sums in variables are far faster than sums in the arrays.
    let count = 0;
    let rates = 0;
    let meanMegabits = 0;
    let uploaded = 0;
    let uploads = 0;
    let haul = 0;
    let admitted = 0;
    let work = 0;
    for (let task = row * sizes.tasksPerClient; task < (row + 1) * sizes.tasksPerClient; task++) {
      const megabits = tasks.megabits[task] ?? 0;
      if (megabits <= 0) continue;
      const rate = tasks.rate[task] ?? 0;
      const route = routes[
        client * sizes.options + optionOf(offloading[task] ?? 0, sizes)
      ] as Route;
      const { link, destination } = route;
      const target = first + destination;
      const isUpload = Number(link === UPLINK);
      flows.destination[task] = target;
      count++;
      rates += rate;
      meanMegabits += tasks.meanMegabits[task] ?? 0;
      // An upload loads the radio even if its task is then refused.
      uploads += isUpload;
      uploaded += isUpload * rate * megabits;
      haul += megabits * route.haulCost;

      const place = taken[destination] ?? 0;
      if (place >= route.places) continue;
      taken[destination] = place + 1;
      const intensity = tasks.intensity[task] ?? 0;
      const share = allocation[environment * sizes.allocation + route.firstShare + place] ?? 0;
      const ghz = share * (this.ghzPerShare[destination] ?? 0);
      admitted++;
      work += ghz * megabits * intensity;
      add(flows.busy, target, ghz);
      add(flows.computed, target, (ghz * MEGA_IN_GIGA) / intensity);

      // A client sends once, however many tasks it has for one computer.
      const isNewSender = Number(lastSender[destination] !== client);
      lastSender[destination] = client;
      if (isUpload) {
        add(flows.wireOut, target, route.wireMegabits);
        this.forwards[this.forwarded] = client;
        this.forwards[this.forwarded + 1] = target;
        this.forwarded += 2 * isNewSender * Number(route.receiver !== destination);
      } else if (link === NOWHERE) {
        add(flows.kept, target, rate * megabits);
      } else {
        const signal = (gains[row * LINKS + link] ?? 0) * (flows.power[2 * row] ?? 0);
        add(flows.radioIn, target, rate * megabits);
        add(flows.received, target, isNewSender * signal);
      }
    }
    flows.tasks[row] = count;
    flows.rates[row] = rates;
    flows.meanMegabits[row] = meanMegabits;
    add(flows.admitted, environment, admitted);
    add(flows.haul, environment, haul);
    add(flows.work, environment, work);

    const edge = receiverOf(geometry, client, UPLINK);
    if (edge === NOWHERE) return;
    const signal = uploads && (gains[row * LINKS + UPLINK] ?? 0) * (flows.power[2 * row + 1] ?? 0);
    this.signals[client] = signal;
    add(flows.radioIn, first + edge, uploaded);
    add(flows.received, first + edge, signal);
  }

  /** NOMA at one edge node: only weaker senders interfere. */
  private decode(gains: Float64Array, environment: number, clients: readonly number[]): void {
    const { signals, site } = this;
    const first = environment * site.sizes.clients * LINKS + UPLINK;
    for (const client of clients) {
      const gain = gains[first + client * LINKS] ?? 0;
      let interference = this.noise;
      for (const other of clients)
        interference += Number((gains[first + other * LINKS] ?? 0) < gain) * (signals[other] ?? 0);
      const sinr = (signals[client] ?? 0) / interference;
      this.uplinkRates[client] = site.parameters.v2iMegahertz * Math.log2(1 + sinr);
    }
  }

  /** A sender's rate is also what each of its wires gains. */
  private forward(): void {
    const { flows, forwards, uplinkRates } = this;
    for (let pair = 0; pair < this.forwarded; pair += 2)
      add(flows.wireIn, forwards[pair + 1] ?? 0, uplinkRates[forwards[pair] ?? 0] ?? 0);
  }
}
