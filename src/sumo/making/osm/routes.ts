import { clamp, range } from 'es-toolkit';
import { at } from '../../../base/collections.ts';
import { pick, type Random, seedFrom, weightedPicker } from '../../../base/random.ts';
import { element, parseXml, xmlFile } from '../../scenario/xml.ts';
import type { Tools } from '../tools.ts';
import type { Edge, RoadNetwork } from './network.ts';

export interface Route {
  readonly edges: readonly string[];
  /** How likely it is, against other routes. */
  readonly weight: number;
}

/** Traffic for each lane, against a residential street's. */
const CLASS_WEIGHTS: Record<string, number | undefined> = {
  motorway: 20,
  trunk: 16,
  primary: 12,
  secondary: 9,
  tertiary: 5,
  unclassified: 2,
};
/** So many metres of street start or end as many trips as a residential street's way out. */
const METRES_PER_WEIGHT = 300;
/** Routes forced through a counted place, and the weight of each against a free one. */
const FORCED_ROUTES = 24;
const FORCED_WEIGHT = 0.05;

function weightOf(edge: Edge, isFringe: boolean): number {
  if (isFringe) return edge.lanes * (CLASS_WEIGHTS[edge.highway] ?? 1);
  const isStreet = edge.length >= 20 && !['motorway', 'trunk'].includes(edge.highway);
  return isStreet ? edge.length / METRES_PER_WEIGHT : 0;
}

/**
 * Candidate routes between random places, mostly on the fringe and on major roads. Some are made
 * to pass each of `places` (an edge, or the two of a turn), so that a count there can be met.
 */
export async function sampleRoutes(
  tools: Tools,
  xml: string,
  network: RoadNetwork,
  places: readonly (readonly string[])[],
  random: Random,
): Promise<Route[]> {
  const edges = [...network.edges.values()];
  const origin = weightedPicker(edges, (edge) => weightOf(edge, edge.previous.size === 0));
  const destination = weightedPicker(edges, (edge) => weightOf(edge, edge.next.size === 0));
  const free = range(clamp(20 * edges.length, 2000, 20_000)).map(() => ({
    stops: [origin(random).id, destination(random).id],
    weight: 1,
  }));
  const forced = places.flatMap((place) => [
    ...range(FORCED_ROUTES).map(() => {
      const before = [origin(random).id];
      const after = [destination(random).id];
      const stops = pick(
        [
          [...before, ...place, ...after],
          [...before, ...place],
          [...place, ...after],
        ],
        random,
      );
      return { stops, weight: FORCED_WEIGHT };
    }),
    { stops: [...place], weight: FORCED_WEIGHT ** 2 },
  ]);
  const requests = [...free.filter(({ stops }) => stops[0] !== stops[1]), ...forced];
  const trips = requests.map(({ stops }, id) =>
    element('trip', {
      id,
      depart: 0,
      from: stops[0],
      to: stops.at(-1),
      via: stops.slice(1, -1).join(' ') || undefined,
    }),
  );
  const routed = await tools({
    tool: 'duarouter',
    inputs: { 'net-file': xml, 'route-files': xmlFile('routes', trips) },
    // Drivers differ on which way is the fastest.
    options: [
      '--ignore-errors',
      '--no-step-log',
      '--weights.random-factor',
      '1.5',
      '--seed',
      String(seedFrom(0, random())),
    ],
  });
  const merged = new Map<string, number>();
  for (const { attributes, children } of parseXml(Buffer.from(routed), ['vehicle']).children) {
    const path = at(children, 0).attributes.edges ?? '';
    merged.set(path, (merged.get(path) ?? 0) + at(requests, Number(attributes.id)).weight);
  }
  const hasNoLoop = ({ edges: ids }: Route): boolean => {
    const nodes = [
      network.edges.get(at(ids, 0))?.from,
      ...ids.map((id) => network.edges.get(id)?.to),
    ];
    return ids.length <= 2 || new Set(nodes).size === nodes.length;
  };
  return [...merged]
    .map(([path, weight]) => ({ edges: path.split(' '), weight }))
    .filter(hasNoLoop);
}

/** By edge or turn, the indices of the routes that pass it. */
export function indexRoutes(keysOfRoutes: readonly (readonly string[])[]): Map<string, number[]> {
  const passing = new Map<string, number[]>();
  for (const [route, keys] of keysOfRoutes.entries()) {
    for (const key of keys) {
      const routes = passing.get(key) ?? [];
      passing.set(key, routes);
      routes.push(route);
    }
  }
  return passing;
}
