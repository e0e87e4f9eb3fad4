import { sum } from 'es-toolkit';
import type { Description } from '../../schemas/descriptions.ts';
import type { Agent, Detector, Stretch, Team } from '../../schemas/teams.ts';
import { at } from '../base/collections.ts';
import { GreenforkError } from '../base/errors.ts';
import type { World } from '../signals/episode/world.ts';
import { paceOf } from '../signals/control/free-rules.ts';
import { readRoads, type Roads } from '../sumo/scenario/roads.ts';
import { bySide, neighboursAlongRoads, type UpstreamLink, walkTo } from './neighbours.ts';

export interface TeamScenario {
  readonly world: World;
  readonly team: Team;
}

/** A car and the gap in front of it, in metres. */
const CAR_METRES = 7.5;

/** Without a description, a shorter lane is extended, for it cannot show a queue. */
const SHORTEST_METRES = 50;

/** The tensors of messages grow with the square of this. */
const MAX_AGENTS = 400;

/** The lanes that feed a short one, back to the signals before it. */
function extensionsOf(lane: string, roads: Roads): string[] {
  const covered = new Map([[lane, roads.lanes.get(lane)?.length ?? Infinity]]);
  for (const [each, metres] of covered) {
    if (metres >= SHORTEST_METRES) continue;
    for (const { from, signal } of roads.entering.get(each) ?? []) {
      const feeder = roads.lanes.get(from);
      if (feeder && !feeder.use && signal === undefined && !covered.has(from))
        covered.set(from, metres + feeder.length);
    }
  }
  return [...covered.keys()].slice(1);
}

/** Makes detectors, and lists each stretch that they read once. */
class Detectors {
  readonly stretches: Stretch[] = [];
  private readonly indices = new Map<string, number>();

  constructor(
    private readonly roads: Roads,
    private readonly fixed: Description['detector'],
  ) {}

  /** A link that no vehicle can take, such as a crossing, has one that reads nothing. */
  on(lane: string, extensions: readonly string[]): Detector {
    const found = this.roads.lanes.get(lane);
    if (found === undefined || found.use) return { stretches: [], capacity: 1 };
    const lengths = [lane, ...extensions].map((id) => this.roads.lanes.get(id)?.length ?? 0);
    const start = Math.max(0, found.length - (this.fixed?.metres ?? Infinity));
    const stretches = [{ lane, start }, ...extensions.map((id) => ({ lane: id, start: 0 }))];
    return {
      stretches: stretches.map((stretch) => this.indexOf(stretch)),
      capacity: this.fixed?.capacity ?? Math.max(1, sum(lengths) / CAR_METRES),
    };
  }

  private indexOf(stretch: Stretch): number {
    const key = JSON.stringify(stretch);
    const index = this.indices.get(key) ?? this.stretches.push(stretch) - 1;
    this.indices.set(key, index);
    return index;
  }
}

function nearestOf(
  reached: readonly UpstreamLink[],
  ids: readonly string[],
  neighbours: readonly number[],
): Agent['onward'][number] {
  const heard = reached.filter(({ signal }) => neighbours.includes(ids.indexOf(signal)));
  const [nearest] = heard.toSorted((a, b) => a.metres - b.metres);
  if (!nearest) return null;
  const links = heard.filter(
    ({ signal, metres }) => signal === nearest.signal && metres === nearest.metres,
  );
  return { agent: ids.indexOf(nearest.signal), links: [...new Set(links.map(({ link }) => link))] };
}

/** A world's controlled signals as agents, by its description if it has one, and else by its roads. */
export function teamOf({ scenario, signals }: World): Team {
  if (signals.length > MAX_AGENTS) {
    const message = `${scenario.name} has ${signals.length} signals, and a team can have ${MAX_AGENTS}. Pick some with --signals.`;
    throw new GreenforkError('bad-scenario', message);
  }
  const { description, files } = scenario;
  const roads = readRoads(files.find(({ option }) => option === 'net-file')?.bytes ?? Buffer.of());
  const ids = signals.map(({ plan }) => plan.id);
  const described = ids.map((id) => description?.signals.find((signal) => signal.id === id));
  const neighbours = neighboursAlongRoads(ids, roads).map((found, agent) =>
    (described[agent]?.neighbours ?? found).map((id) => ids.indexOf(id)).filter((i) => i >= 0),
  );
  const sides = bySide(
    neighbours,
    signals.map(({ position }) => position),
  );
  const detectors = new Detectors(roads, description?.detector);
  const walk = walkTo(ids, roads);
  const agents = signals.map(({ plan, entryLanes }, agent) => {
    const stated = new Map(Object.entries(described[agent]?.laneExtensions ?? {}));
    return {
      id: plan.id,
      phases: plan.greens.map(({ state }) => state),
      neighbours: at(sides, agent),
      onward: entryLanes.map((_, place) => {
        const exit = roads.bySignal.get(plan.id)?.find(({ link }) => link === place)?.to ?? '';
        return nearestOf(walk(exit), ids, at(neighbours, agent));
      }),
      detectors: entryLanes.map((lane) =>
        detectors.on(lane, described[agent] ? (stated.get(lane) ?? []) : extensionsOf(lane, roads)),
      ),
    };
  });
  const pace = paceOf(at(signals, 0).plan);
  return { agents, stretches: detectors.stretches, queuesExtend: description === undefined, pace };
}
