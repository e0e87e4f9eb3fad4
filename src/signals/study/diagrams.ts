/** A study's corridors, with a time–space diagram of each under each policy. */
import { greatest, group } from 'd3-array';
import { clamp, sumBy } from 'es-toolkit';
import type { Corridor, Playback } from '../../../schemas/studies.ts';
import { at } from '../../base/collections.ts';
import { readCityNetwork } from '../../sumo/making/districts/city-network.ts';
import type { Span } from '../../sumo/scenario/demand.ts';
import type { World } from '../episode/world.ts';
import { cycleTime } from '../timing/program.ts';
import { movementsOf, passesAt, tiesOf } from '../timing/neighbours.ts';
import { type Chain, chainsOf, pairKey } from './corridors.ts';
import { directionOf, drivesIn, progressionOf } from './progression.ts';
import { HOUR, type RouteCount } from './run.ts';
import type { Streets } from './streets.ts';

const MOST_CORRIDORS = 12;

/** A diagram shows this many of the longest cycle, within these seconds. */
const CYCLES = 4;
const SHORTEST = 300;
const LONGEST = 600;

/** The pairs of signals that `retime` would coordinate. */
function tiesIn(
  { scenario }: World,
  { network, signals }: Streets,
  routes: readonly RouteCount[],
  hours: number,
): Set<string> {
  const city = readCityNetwork(
    at(
      scenario.files.filter(({ option }) => option === 'net-file'),
      0,
    ),
  );
  const flows = routes.map(({ roads, vehicles }) => ({
    roads: roads.flatMap((road) => city.roads.get(at(network.roads, road).id) ?? []),
    vehicles: vehicles / hours,
    people: 0,
  }));
  const ties = tiesOf(movementsOf(flows, passesAt(city, [...signals.keys()])));
  return new Set(ties.map((tie) => pairKey(tie.signals)));
}

/** In the middle of the demand, as far as all the playbacks have it. */
function spanOf({ signals, demand }: World, playbacks: readonly Playback[]): Span {
  const first = Math.max(...playbacks.map(({ begin }) => begin));
  const last = Math.min(...playbacks.map(({ end }) => end));
  const cycle = Math.max(...signals.map(({ program }) => cycleTime({ phases: program })));
  const length = Math.min(last - first, clamp(Math.round(CYCLES * cycle), SHORTEST, LONGEST));
  const begin = clamp(Math.round((demand.begin + demand.end - length) / 2), first, last - length);
  return { begin, end: begin + length };
}

function streetOf({ network, lengths }: Streets, { outbound }: Chain): string | null {
  const byName = group(outbound, (road) => at(network.roads, road).name);
  return greatest(byName, ([, roads]) => sumBy(roads, (road) => at(lengths, road)))?.[0] ?? null;
}

/** `routes` are those of the baseline in so many `seconds`, and `playbacks` are by policy. */
export async function corridorsOf(
  world: World,
  streets: Streets,
  { routes, seconds }: { readonly routes: readonly RouteCount[]; readonly seconds: number },
  playbacks: readonly Playback[],
): Promise<Corridor[]> {
  const hours = seconds / HOUR;
  const traffic = ({ signals, vehicles }: Chain): number => vehicles * (signals.length - 1);
  const chains = chainsOf(streets, routes, tiesIn(world, streets, routes, hours))
    .sort((a, b) => traffic(b) - traffic(a))
    .slice(0, MOST_CORRIDORS);
  if (chains.length === 0) return [];

  const span = spanOf(world, playbacks);
  const drives = await Promise.all(playbacks.map((playback) => drivesIn(playback, span)));
  return chains.flatMap((chain): Corridor[] => {
    const outbound = directionOf(streets, chain.outbound, chain.signals);
    const inbound =
      chain.inbound && directionOf(streets, chain.inbound, chain.signals.toReversed());
    if (!outbound) return [];
    const start = at(outbound.stopLines, 0).metres;
    const distances = outbound.stopLines.map(({ metres }) => Math.round(metres - start));
    const results = playbacks.map((playback, policy) => {
      const shown = [playback, at(drives, policy), span] as const;
      return {
        outbound: progressionOf(outbound, distances, ...shown),
        inbound: inbound ? progressionOf(inbound, distances.toReversed(), ...shown) : null,
      };
    });
    const signals = chain.signals.map((id, index) => ({ id, distance: at(distances, index) }));
    const name = streetOf(streets, chain);
    return [{ ...span, name, signals, volume: chain.vehicles / hours, results }];
  });
}
