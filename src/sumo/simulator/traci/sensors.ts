/** What helper/sensors.h reads, over TraCI. */
import { sum } from 'es-toolkit';
import type { Stretch, StretchReadings } from '../../../../schemas/teams.ts';
import { at } from '../../../base/collections.ts';
import type { Kerb } from '../../scenario/equipment.ts';
import { type Fleet, HALTING_SPEED, LEADER_RANGE, type StandingVehicle } from '../simulator.ts';
import * as traci from './commands.ts';
import type { Peer } from './connection.ts';

export async function readStretches(
  server: Peer,
  stretches: readonly Stretch[],
): Promise<StretchReadings> {
  const byLane = await server.send(stretches.map(({ lane }) => traci.vehicleIdsOn(lane)));
  const replies = await server.send(
    byLane
      .flat()
      .flatMap((id) => [traci.lanePositionOf(id), traci.speedOf(id), traci.waitingTimeOf(id)]),
  );
  let taken = 0;
  const next = (): number => at(replies, taken++);
  const present = stretches.map(({ start }, index) =>
    at(byLane, index)
      .map(() => ({ place: next(), speed: next(), wait: next() }))
      .filter(({ place }) => place >= start),
  );
  return {
    vehicles: present.map(({ length }) => length),
    halted: present.map(
      (onDetector) => onDetector.filter(({ speed }) => speed < HALTING_SPEED).length,
    ),
    wait: present.map((onDetector) => onDetector.at(-1)?.wait ?? 0),
  };
}

export async function readFleet(server: Peer): Promise<Fleet> {
  const [ids] = await server.send([traci.vehicleIds]);
  return {
    vehicles: ids.length,
    speed: sum(await server.send(ids.map(traci.speedOf))),
    wait: sum(await server.send(ids.map(traci.waitingTimeOf))),
  };
}

export async function readStanding(server: Peer, seconds: number): Promise<StandingVehicle[]> {
  const [ids] = await server.send([traci.vehicleIds]);
  const waits = await server.send(ids.map(traci.waitingTimeOf));
  const standing: StandingVehicle[] = [];
  for (const [place, id] of ids.entries()) {
    const wait = at(waits, place);
    if (wait < seconds) continue;
    const [lane, position, leader, [next], toLeft, toRight] = await server.send([
      traci.laneOf(id),
      traci.positionOf(id),
      traci.leaderOf(id, LEADER_RANGE),
      traci.stopLinesOf(id),
      traci.mustChangeLane(id, 1),
      traci.mustChangeLane(id, -1),
    ]);
    const hasLeader = leader.id !== '' && leader.gap <= LEADER_RANGE;
    const [isAtStop] = hasLeader ? await server.send([traci.isAtStop(leader.id)]) : [];
    standing.push({
      id,
      lane,
      wait,
      ...position,
      mustChangeLane: toLeft || toRight,
      ...(isAtStop !== undefined && { leader: { id: leader.id, isAtStop } }),
      ...(next && { next: { signal: next.signal, link: next.link, distance: next.distance } }),
    });
  }
  return standing;
}

/** By kerb, the people who stand there and want its crossing. */
export async function readKerbs(server: Peer, kerbs: readonly Kerb[]): Promise<number[]> {
  if (kerbs.length === 0) return [];
  const byKerb = await server.send(kerbs.map(({ walkingArea }) => traci.personIdsOn(walkingArea)));
  const people = [...new Set(byKerb.flat())];
  const replies = await server.send(
    people.flatMap((id) => [traci.personSpeedOf(id), traci.nextEdgeOf(id)]),
  );
  const wanted = new Map(
    people.map((id, place) => {
      const isStanding = (at(replies, 2 * place) as number) < HALTING_SPEED;
      return [id, isStanding ? at(replies, 2 * place + 1) : undefined];
    }),
  );
  return kerbs.map(
    ({ crossing }, kerb) => at(byKerb, kerb).filter((id) => wanted.get(id) === crossing).length,
  );
}
