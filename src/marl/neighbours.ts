/** Who hears whom, from which side, and how far apart they are. */
import { group } from 'd3-array';
import { range } from 'es-toolkit';
import type { Team } from '../../schemas/teams.ts';
import { at } from '../base/collections.ts';
import type { Roads } from '../sumo/scenario/roads.ts';

/** Roads are followed this far, and the nearest signals kept. Each neighbour widens every input. */
const MAX_METRES = 1000;
const MAX_NEIGHBOURS = 6;

interface Position {
  readonly x: number;
  readonly y: number;
}

/** A link of a signal, and the metres of road before it. */
export interface UpstreamLink {
  readonly signal: string;
  readonly link: number;
  readonly metres: number;
}

/** The links of some signals that traffic can reach from a lane without passing one of those signals. */
export type Walk = (lane: string) => UpstreamLink[];

export function walkTo(ids: readonly string[], roads: Roads): Walk {
  const edgeOf = (lane: string): string => roads.lanes.get(lane)?.edge ?? '';
  // Vehicles change lanes, so the walk goes by edges.
  const leaving = group([...roads.leaving.values()].flat(), ({ from }) => edgeOf(from));
  const agents = new Set(ids);
  return (start) => {
    const reached: UpstreamLink[] = [];
    const metresTo = new Map<string, number>();
    const open = [{ lane: start, before: 0 }];
    for (const { lane, before } of open) {
      const metres = before + (roads.lanes.get(lane)?.length ?? Infinity);
      if (metres > MAX_METRES || metres >= (metresTo.get(edgeOf(lane)) ?? Infinity)) continue;
      metresTo.set(edgeOf(lane), metres);
      for (const { to, signal = '', link } of leaving.get(edgeOf(lane)) ?? []) {
        if (agents.has(signal)) reached.push({ signal, link, metres });
        else open.push({ lane: to, before: metres });
      }
    }
    return reached;
  };
}

/** For each signal, the metres to each other one that traffic can reach without passing a third. */
function reachesAmong(ids: readonly string[], roads: Roads): Map<string, number>[] {
  const walk = walkTo(ids, roads);
  return ids.map((id) => {
    const exits = new Set(roads.bySignal.get(id)?.map(({ to }) => to));
    const others = [...exits].flatMap(walk).filter(({ signal }) => signal !== id);
    // Of several entries for a signal, a map keeps the last.
    return new Map(
      others.sort((a, b) => b.metres - a.metres).map(({ signal, metres }) => [signal, metres]),
    );
  });
}

/** By signal, the nearest of those that it sends traffic to or gets traffic from. */
export function neighboursAlongRoads(ids: readonly string[], roads: Roads): string[][] {
  const reaches = reachesAmong(ids, roads);
  return ids.map((id, agent) =>
    ids
      .map((other, index) => ({
        other,
        metres: Math.min(
          at(reaches, agent).get(other) ?? Infinity,
          at(reaches, index).get(id) ?? Infinity,
        ),
      }))
      .filter(({ metres }) => metres < Infinity)
      .sort((a, b) => a.metres - b.metres)
      .slice(0, MAX_NEIGHBOURS)
      .map(({ other }) => other),
  );
}

/**
 * Gives each neighbour the free side that is nearest to its bearing. Agents that share weights then
 * hear like directions in like places. Every agent has as many sides as the one with most neighbours.
 */
export function bySide(
  neighbours: readonly (readonly number[])[],
  positions: readonly Position[],
): (number | null)[][] {
  const count = Math.max(1, ...neighbours.map(({ length }) => length));
  return neighbours.map((adjacent, agent) => {
    const { x, y } = at(positions, agent);
    const fits = adjacent.flatMap((neighbour) => {
      const bearing = Math.atan2(at(positions, neighbour).x - x, at(positions, neighbour).y - y);
      const fitOn = (side: number): number => Math.cos(bearing - (2 * Math.PI * side) / count);
      return range(count).map((side) => ({ neighbour, side, fit: fitOn(side) }));
    });
    const sides = range(count).map((): number | null => null);
    for (const { neighbour, side } of fits.sort((a, b) => b.fit - a.fit))
      if (sides[side] === null && !sides.includes(neighbour)) sides[side] = neighbour;
    return sides;
  });
}

/** [i][j]: the steps from agent i to agent j along the lists of neighbours, or `Infinity`. */
export function hopsIn({ agents }: Pick<Team, 'agents'>): number[][] {
  return agents.map((_, from) => {
    const hops = new Map([[from, 0]]);
    for (const [agent, steps] of hops)
      for (const next of at(agents, agent).neighbours)
        if (next !== null && !hops.has(next)) hops.set(next, steps + 1);
    return agents.map((_, to) => hops.get(to) ?? Infinity);
  });
}
