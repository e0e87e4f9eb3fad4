/**
 * An option for every task of a slot, with the reward that the slot would then have. Moving one task updates only the
 * computers that it touches, which is hundreds of times as fast as a step.
 */
import { meanBy, sum } from 'es-toolkit';
import { at } from '../../base/collections.ts';
import { type CalibratedSite, emptyQueues, type Queues } from '../engine.ts';
import { FLOOR, rewardOf, REWARD_WEIGHTS } from '../objective.ts';
import { scaled } from '../reference/reward.ts';
import type { Slot } from '../slots.ts';
import type { Weights } from '../weights.ts';
import { Bookings } from './bookings.ts';
import {
  type Client,
  type Computer,
  networkOf,
  POWER_SHARE,
  type Route,
  type Task,
} from './network.ts';

/** By place in the offloading action. */
export type Plan = Int32Array;

/** One episode's slot, and the queues before it. */
export interface Situation {
  readonly site: CalibratedSite;
  readonly weights: Weights;
  readonly slot: Slot;
  readonly before: Queues;
}

/** Megabits. What is less is the rounding that moved tasks have left. */
const TRACE = 1e-9;

/**
 * ψ = (Q − out) · in is 0 where the backlog is what the computer serves in a slot, so an empty queue makes later drift
 * just as a long one does. The most negative ψ is about a busy slot's `out` squared, and this share of its root did best.
 */
const READY_BACKLOG = 0.9;

/** A computer's queues. Object literals with these keys share their shape with arrays of queues, and would box each number. */
class Backlogs {
  radio = 0;
  wire = 0;
  computing = 0;

  /** The megabits that wait on the way into the computer, and in it. */
  get path(): number {
    const megabits = Math.max(this.radio, this.wire) + this.computing;
    return megabits < TRACE ? 0 : megabits;
  }
}

/** A computer's part in the drifts. */
export interface Account {
  readonly before: Backlogs;
  readonly after: Backlogs;
  /** Its share of the drift, and the extremes of its ψ. */
  readonly weight: number;
  readonly rise: number;
  readonly fall: number;
  /** Its part of `Draft.unreadiness`. */
  unreadiness: number;
  /** The computer in this slot and in each later one, with what it adds to that slot's drift. */
  readonly slots: readonly { readonly flows: Computer; drift: number }[];
}

export class Draft {
  readonly tasks: readonly Task[];
  readonly bookings: Bookings;
  /** How far the backlogs that the slot leaves are from those that suit a later one, weighted as the drift is. */
  unreadiness = 0;
  /** What the slot costs without any task. */
  private readonly idleCost: number;
  private readonly computers: readonly Computer[];
  private readonly clients: readonly Client[];
  private readonly accounts: readonly Account[];
  /** Of this slot and of each later one, without the part of `unscaled`. */
  private readonly drifts: Float64Array;
  /** Clients whose delay queue has no extreme to be divided by. Any backlog on their paths gives the whole weight. */
  private readonly unscaled: { readonly client: Client; readonly weight: number }[] = [];
  private readonly laterUnscaled: readonly number[];

  /** `later` has drafts of the slots that follow. Their tasks stay where they are, and meet the queues that this one leaves. */
  constructor(
    readonly situation: Situation,
    plan: Plan,
    later: readonly Draft[] = [],
  ) {
    const { site, weights, slot, before } = situation;
    const network = networkOf(site, weights, slot);
    this.computers = network.computers;
    this.clients = network.clients;
    this.tasks = network.tasks;
    this.drifts = new Float64Array(1 + later.length);
    this.laterUnscaled = later.map((draft) => draft.unscaledDrift());
    this.accounts = this.computers.map(({ index }) => ({
      before: Object.assign(new Backlogs(), {
        radio: at(before.radio, index),
        wire: at(before.wire, index),
        computing: at(before.computing, index),
      }),
      after: new Backlogs(),
      weight: at(weights.drift.computing, index),
      rise: at(site.extremes.rise.computing, index),
      fall: at(site.extremes.fall.computing, index),
      unreadiness: 0,
      slots: [this, ...later].map(({ computers }) => ({ flows: at(computers, index), drift: 0 })),
    }));
    this.clients.forEach((client, index) => this.weighDelay(client, index));

    const powerCost = sum(
      weights.cost.power.map((each, link) => each * POWER_SHARE * at(site.watts, link >> 1)),
    );
    this.idleCost = weights.constantCost + powerCost;
    this.bookings = new Bookings(site.parameters, (computer) => this.settle(computer));
    for (const task of this.tasks) {
      const option = plan[task.place];
      task.route = task.client.routes.find((route) => route.option === option) ?? task.route;
      this.bookings.book(task, 1);
    }
    for (const computer of this.computers) this.settle(computer);
  }

  move(task: Task, route: Route): void {
    this.bookings.move(task, route);
  }

  accountOf({ index }: Computer): Account {
    return this.accounts[index] as Account;
  }

  cost(): number {
    return this.idleCost + this.bookings.cost;
  }

  drift(): number {
    return (this.drifts[0] ?? 0) + this.unscaledDrift();
  }

  reward(): number {
    const share = this.bookings.admitted / Math.max(1, this.tasks.length);
    return rewardOf(share, this.cost(), this.drift(), this.situation.site.parameters);
  }

  /** What the drifts of the later slots add to their rewards. Nothing else in those depends on this slot. */
  laterReward(): number {
    const { drifts, laterUnscaled } = this;
    if (drifts.length === 1) return 0;
    let product = 1;
    for (let slot = 1; slot < drifts.length; slot++)
      product *= Math.max((drifts[slot] ?? 0) + (laterUnscaled[slot - 1] ?? 0), FLOOR);
    return -REWARD_WEIGHTS.drift * Math.log(product);
  }

  plan(): Plan {
    const plan = new Int32Array(this.situation.site.sizes.offloading);
    for (const { place, route } of this.tasks) plan[place] = route.option;
    return plan;
  }

  after(): Queues {
    const { site, before } = this.situation;
    const queues = emptyQueues(site.sizes, 1);
    for (const [index, { after }] of this.accounts.entries()) {
      queues.radio[index] = after.radio;
      queues.wire[index] = after.wire;
      queues.computing[index] = after.computing;
    }
    for (const [index, { tasks }] of this.clients.entries()) {
      const change = tasks.length && meanBy(tasks, (task) => this.pathFor(task)) - delayOut(tasks);
      queues.delay[index] = Math.max(at(before.delay, index) + change, 0);
    }
    return queues;
  }

  /** ψ = (Q − out) · in, and only `in` depends on the options: it is the mean backlog on the tasks' paths. */
  private weighDelay(client: Client, index: number): void {
    const { site, weights, before } = this.situation;
    if (client.tasks.length === 0) return;
    const left = at(before.delay, index) - delayOut(client.tasks);
    const largest = at(site.extremes[left > 0 ? 'rise' : 'fall'].delay, index);
    const weight = at(weights.drift.delay, index);
    if (largest === 0) this.unscaled.push({ client, weight });
    else client.delayDrift = (weight * Math.abs(left)) / largest / client.tasks.length;
  }

  private unscaledDrift(): number {
    let drift = 0;
    for (const { client, weight } of this.unscaled)
      if (client.tasks.some((task) => this.pathFor(task) > 0)) drift += weight;
    return drift;
  }

  private pathFor({ route }: Task): number {
    return this.accountOf(route.destination).after.path;
  }

  /** Takes a computer's queues through this slot and the later ones. */
  private settle(computer: Computer): void {
    const account = this.accountOf(computer);
    const { before, after, weight, rise, fall, slots } = account;
    let { radio, wire, computing } = before;
    let slot = 0;
    for (const drafted of slots) {
      const { radioIn, radioOut, wireIn, wireOut, computed, arrived, delayDrift } = drafted.flows;
      const left = computing - computed;
      const psi = arrived < TRACE || Math.abs(left) < TRACE ? 0 : left * arrived;
      radio = Math.max(radio + radioIn - radioOut, 0);
      wire = Math.max(wire + wireIn - wireOut, 0);
      computing = Math.max(left + arrived, 0);
      const drift =
        weight * scaled(Math.abs(psi), psi > 0 ? rise : fall) +
        delayDrift * (Math.max(radio, wire) + computing);
      this.drifts[slot] = (this.drifts[slot] ?? 0) + drift - drafted.drift;
      drafted.drift = drift;
      if (slot++ > 0) continue;
      after.radio = radio;
      after.wire = wire;
      after.computing = computing;
    }
    const unreadiness =
      fall && weight * Math.abs(after.computing / Math.sqrt(fall) - READY_BACKLOG);
    this.unreadiness += unreadiness - account.unreadiness;
    account.unreadiness = unreadiness;
  }
}

/** What a client's delay queue loses in a slot. */
function delayOut(tasks: readonly Task[]): number {
  return meanBy(tasks, ({ rate }) => rate) * meanBy(tasks, ({ meanMegabits }) => meanMegabits);
}
