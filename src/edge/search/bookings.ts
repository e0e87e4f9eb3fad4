/** The flows of `../reference/flows.ts` under an even allocation, kept up to date as single tasks come and go. */
import { MEGA_IN_GIGA } from '../objective.ts';
import type { Parameters } from '../parameters.ts';
import type { Computer, Route, Task } from './network.ts';

/** 1 adds a task on its route, and −1 takes it off. */
export type Sign = 1 | -1;

/** Whether a count that has just changed by `sign` went from 0 to 1, or back. */
function hasFlipped(count: number, sign: Sign): boolean {
  return count === Math.max(0, sign);
}

/** What one of a computer's places computes of a task in a slot, in megabits. */
export function speedOf({ ghzEach }: Computer, { intensity }: Task): number {
  return (ghzEach * MEGA_IN_GIGA) / intensity;
}

export class Bookings {
  admitted = 0;
  /** What the tasks add to the slot's cost. */
  cost = 0;

  constructor(
    private readonly parameters: Parameters,
    /** Hears of each computer whose flows have changed. */
    private readonly onChange: (computer: Computer) => void,
  ) {}

  book(task: Task, sign: Sign): void {
    this.ask(task, sign);
    this.upload(task, sign);
  }

  move(task: Task, route: Route): void {
    if (route === task.route) return;
    // All of a client's uploads go by one edge node.
    const staysOnAir = route.isUpload && task.route.isUpload;
    this.ask(task, -1);
    if (!staysOnAir) this.upload(task, -1);
    task.route = route;
    this.ask(task, 1);
    if (!staysOnAir) this.upload(task, 1);
  }

  private ask(task: Task, sign: Sign): void {
    const { destination, receiver, haulCost } = task.route;
    destination.delayDrift += sign * task.client.delayDrift;
    this.cost += sign * task.megabits * haulCost;
    if (receiver) this.queueUp(task, sign);
    this.onChange(destination);
  }

  /** An upload loads the radio even if its task is refused. */
  private upload({ client, route, megabits, rate }: Task, sign: Sign): void {
    const { receiver, isUpload } = route;
    if (!receiver || !isUpload) return;
    receiver.radioIn += sign * megabits * rate;
    client.uploads += sign;
    if (hasFlipped(client.uploads, sign)) this.shareUplink(receiver);
    this.onChange(receiver);
  }

  /** A task that takes a place at a full computer displaces the last one there, and one that leaves lets the next in. */
  private queueUp(task: Task, sign: Sign): void {
    const { askers, places } = task.route.destination;
    const turn = sign > 0 ? insert(askers, task) : remove(askers, task);
    if (turn >= places) return;
    this.admit(task, sign);
    const other = sign > 0 ? places : places - 1;
    if (other < askers.length) this.admit(askers[other] as Task, -sign as Sign);
  }

  private admit(task: Task, sign: Sign): void {
    const { client, route } = task;
    const { destination } = route;
    const load = task.megabits * task.rate;
    this.admitted += sign;
    this.cost += sign * destination.costEach;
    destination.computed += sign * speedOf(destination, task);

    // A client sends once, however many tasks it has for one computer.
    route.admitted += sign;
    const isNewSender = hasFlipped(route.admitted, sign);
    if (route.option === 0) {
      destination.keptLocally += sign * load;
    } else if (!route.isUpload) {
      destination.radioIn += sign * load;
      if (isNewSender) this.shareServer(destination, route.snr, sign);
    } else if (route.receiver !== destination) {
      destination.wireOut += sign * route.wireMegabits;
      if (isNewSender) destination.wireIn += sign * client.uplinkRate;
    }
  }

  /** Under NOMA the senders' rates add up to that of one sender with all their power. */
  private shareServer(server: Computer, snr: number, sign: Sign): void {
    server.senders += sign;
    // A strong sender that leaves would leave its rounding behind.
    server.snr = server.senders === 0 ? 0 : Math.max(0, server.snr + sign * snr);
    server.radioOut = this.parameters.v2vMegahertz * Math.log2(1 + server.snr);
  }

  /** Only weaker senders interfere. A sender's rate is also what its wires gain. */
  private shareUplink(edge: Computer): void {
    const { v2iMegahertz } = this.parameters;
    let interference = 1;
    for (const client of edge.uploaders) {
      const snr = client.uploads > 0 ? client.uplinkSnr : 0;
      const rate = snr && v2iMegahertz * Math.log2(1 + snr / interference);
      const change = rate - client.uplinkRate;
      interference += snr;
      client.uplinkRate = rate;
      if (change === 0) continue;
      for (const { isUpload, admitted, destination } of client.routes) {
        if (!isUpload || admitted === 0 || destination === edge) continue;
        destination.wireIn += change;
        this.onChange(destination);
      }
    }
    edge.radioOut = v2iMegahertz * Math.log2(interference);
  }
}

// These two give the task's turn. They shift by hand, since `splice` would take half of a search's time.

function insert(askers: Task[], task: Task): number {
  let turn = askers.push(task) - 1;
  for (; turn > 0 && (askers[turn - 1] as Task).place > task.place; turn--)
    askers[turn] = askers[turn - 1] as Task;
  askers[turn] = task;
  return turn;
}

function remove(askers: Task[], task: Task): number {
  let turn = askers.length - 1;
  for (let held = askers.pop() as Task; held !== task;) {
    const earlier = askers[--turn] as Task;
    askers[turn] = held;
    held = earlier;
  }
  return turn;
}
