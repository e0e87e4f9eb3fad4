/** What helper/approaches.h reads, over TraCI. */
import { sum } from 'es-toolkit';
import { at } from '../../../base/collections.ts';
import type { Equipment } from '../../scenario/equipment.ts';
import {
  type Approach,
  APPROACH_RANGE,
  CREEPING_SPEED,
  HALTING_SPEED,
  type Motion,
} from '../simulator.ts';
import * as traci from './commands.ts';
import type { Peer } from './connection.ts';
import { type LoopRecord, readingOf } from './loops.ts';
import { type Meter, rounded, type StopLine } from './meter.ts';

export interface Link {
  /** The lane that it leads to, which may be empty, and its lanes within the junction. */
  readonly exit: string;
  readonly inside: readonly string[];
  /** Also those of the other connections that have its index. */
  readonly allInside: readonly string[];
}

export interface Network {
  readonly stepMs: number;
  /** By signal. */
  readonly links: readonly (readonly Link[])[];
  readonly equipment: Equipment;
}

export async function linksOf(server: Peer, signals: readonly string[]): Promise<Link[][]> {
  const links = await server.send(signals.map(traci.linksOf));
  const vias = links.flat(2).flatMap(({ via }) => via || []);
  const seconds = await server.send(vias.map(traci.laneAfter));
  const secondOf = new Map(vias.map((via, index) => [via, at(seconds, index)]));
  const lanesOf = ({ via }: { via: string }): string[] =>
    [via, secondOf.get(via) ?? ''].filter(Boolean);
  return links.map((signalLinks) =>
    signalLinks.map((sharing) => ({
      exit: sharing[0]?.exit ?? '',
      inside: sharing.slice(0, 1).flatMap(lanesOf),
      allInside: sharing.flatMap(lanesOf),
    })),
  );
}

/** `loopRecords` has one for each of the equipment's loops, or none where they are not read. */
export async function readApproaches(
  server: Peer,
  network: Network,
  meter: Meter,
  signals: readonly number[],
  loopRecords: readonly LoopRecord[],
): Promise<Approach[]> {
  const { timeMs, calls, pedestrians } = meter;
  const { kerbs, loops } = network.equipment;
  const all = signals.length > 0 ? meter.near() : [];
  const countAt = ({ signal, link }: StopLine): number =>
    all.filter(({ next }) => next.signal === signal && next.link === link).length;
  const motion = ({ link, distance }: StopLine, speed: number): Motion => ({
    link,
    distance: rounded(distance, 2),
    speed: rounded(speed, 1),
  });
  const seen = signals.map((signal) => ({
    signal,
    near: all.filter(({ next }) => next.signal === signal),
    links: at(network.links, signal),
  }));
  const replies = await server.send(
    seen.flatMap(({ near, links }) => [
      ...near.map(({ id }) => traci.laneOf(id)),
      ...links.flatMap(({ exit }) => (exit ? [traci.occupancyOf(exit)] : [])),
      ...links.flatMap(({ inside }) => inside.map(traci.vehicleNumberOn)),
      ...links.flatMap(({ inside }) => inside.map(traci.haltingNumberOn)),
      ...links.flatMap(({ allInside }) =>
        allInside.flatMap((lane) => [
          traci.vehicleNumberOn(lane),
          traci.haltingNumberOn(lane),
          traci.meanSpeedOn(lane),
        ]),
      ),
    ]),
  );
  let taken = 0;
  const nextNumber = (): number => at(replies, taken++) as number;
  const isNextClogged = (): boolean => {
    const vehicles = nextNumber();
    const halted = nextNumber();
    const speed = nextNumber();
    return vehicles > 0 && (halted > 0 || speed < CREEPING_SPEED);
  };
  return seen.map(({ signal, near, links }) => ({
    signal,
    vehicles: near.map(({ next, second, speed, haltedSteps, ...vehicle }) => ({
      ...motion(next, speed),
      lane: at(replies, taken++) as string,
      halted: speed < HALTING_SPEED,
      waitedMs: haltedSteps * network.stepMs,
      class: vehicle.class,
      riders: vehicle.riders,
      ...(second && { onward: { vehicles: countAt(second), isGreen: second.isGreen } }),
    })),
    upstream: all.flatMap(({ next, second, speed }) =>
      second?.signal === signal && second.distance <= APPROACH_RANGE
        ? [{ ...motion(second, speed), isHeld: !next.isGreen }]
        : [],
    ),
    exitOccupancy: links.map(({ exit }) => (exit ? rounded(nextNumber(), 3) : 0)),
    inside: links.map(({ inside }) => sum(inside.map(nextNumber))),
    insideHalted: links.map(({ inside }) => sum(inside.map(nextNumber))),
    isClogged: links.map(({ allInside }) => allInside.map(isNextClogged).includes(true)),
    pedestrians: links.map((_, link) =>
      sum(
        pedestrians.filter(
          (_, kerb) => at(kerbs, kerb).signal === signal && at(kerbs, kerb).link === link,
        ),
      ),
    ),
    calledMs: links.map((_, link) => calls.lastedMs(signal, link, timeMs)),
    loops: loopRecords
      .filter((_, place) => at(loops, place).signal === signal)
      .map((loop) => readingOf(loop, timeMs)),
  }));
}
