/** From a slot's flows to one environment's next queues. */
import { at } from '../../base/collections.ts';
import { type Actions, type Extremes, type Queues } from '../engine.ts';
import type { Site } from '../site.ts';
import type { Slot } from '../slots.ts';
import { flowsOf } from './flows.ts';

/** What a step of one environment gave, before anything is normalised. */
export interface Tally {
  readonly cost: Extremes['cost'];
  /** ψ = (Q − out) · in, with Q before the step. */
  readonly drift: Extremes['rise'];
  readonly work: number;
  readonly tasks: number;
  readonly admitted: number;
}

/** Writes one environment's part of `after`. */
export function advance(
  site: Site,
  slot: Slot,
  actions: Actions,
  environment: number,
  before: Queues,
  after: Queues,
): Tally {
  const { computers, clients, firstEdge, edges } = site.sizes;
  const { ledgers, requests, power, work } = flowsOf(site, slot, actions, environment);
  const drift = { delay: new Float64Array(clients), computing: new Float64Array(computers) };
  const cost = { power, busy: new Float64Array(computers), haul: new Float64Array(2 * edges) };
  let tasks = 0;
  let admitted = 0;

  /** Q ← max(Q + in − out, 0). Returns ψ. */
  const update = (
    from: Queues['wire'],
    to: Queues['wire'],
    place: number,
    gained: number,
    lost: number,
  ): number => {
    const queue = from[place] ?? 0;
    to[place] = Math.max(queue + gained - lost, 0);
    return (queue - lost) * gained;
  };

  for (const [computer, ledger] of ledgers.entries()) {
    const { radioIn, radioOut, wireIn, wireOut, keptLocally, computed, busyGhz } = ledger;
    const place = environment * computers + computer;
    const arrived = keptLocally + Math.min(radioIn, radioOut) + Math.min(wireIn, wireOut);
    update(before.radio, after.radio, place, radioIn, radioOut);
    update(before.wire, after.wire, place, wireIn, wireOut);
    drift.computing[computer] = update(before.computing, after.computing, place, arrived, computed);
    update(before.resource, after.resource, place, busyGhz, at(site.computers, computer).ghz);
    cost.busy[computer] = busyGhz;
    admitted += ledger.admitted;
  }
  for (let edge = 0; edge < edges; edge++) {
    const { haulToEdges, haulToCloud } = at(ledgers, firstEdge + edge);
    cost.haul[2 * edge] = haulToEdges;
    cost.haul[2 * edge + 1] = haulToCloud;
  }

  for (const [client, clientRequests] of requests.entries()) {
    let backlog = 0;
    let rate = 0;
    let megabits = 0;
    for (const request of clientRequests) {
      backlog +=
        pathBacklog(after, environment * computers + request.destination) / clientRequests.length;
      rate += request.rate / clientRequests.length;
      megabits += request.meanMegabits / clientRequests.length;
    }
    const place = environment * clients + client;
    drift.delay[client] = update(before.delay, after.delay, place, backlog, rate * megabits);
    tasks += clientRequests.length;
  }
  return { cost, drift, work, tasks, admitted };
}

/** The megabits that wait on the way into a computer, and in it. */
export function pathBacklog({ radio, wire, computing }: Queues, place: number): number {
  return Math.max(radio[place] ?? 0, wire[place] ?? 0) + (computing[place] ?? 0);
}
