/** All that is drawn once: the computers, what clients generate, and how vehicles move. */
import { range } from 'es-toolkit';
import { at } from '../base/collections.ts';
import { GreenforkError } from '../base/errors.ts';
import { contentId } from '../base/hash.ts';
import { between, seededRandom, weightedPicker } from '../base/random.ts';
import { drawSources, limitsFor, type Source } from './demand.ts';
import { geometriesOf, type Geometry } from './geometry.ts';
import { distance, type Mobility, type Point } from './mobility.ts';
import type { Parameters } from './parameters.ts';
import { type Sizes, sizesOf, type Tier } from './sizes.ts';

/** Rises when a change to Greenfork gives the same parameters and seeds other outcomes. */
const MODEL_VERSION = 1;

export interface ComputeNode {
  readonly tier: Tier;
  readonly ghz: number;
  /** The tasks that it admits in a slot. */
  readonly places: number;
  /** Where its shares begin in the allocation. A client's two shares of power follow those of its CPU. */
  readonly firstShare: number;
}

export interface WiredLink {
  readonly metres: number;
  /** What one task that is forwarded over it takes off the queue. */
  readonly megabits: number;
}

export interface Site {
  readonly id: string;
  readonly parameters: Parameters;
  readonly origin: Mobility['origin'];
  readonly sizes: Sizes;
  readonly computers: readonly ComputeNode[];
  /** By client. */
  readonly watts: readonly number[];
  readonly sources: readonly (readonly Source[])[];
  /** [edge node, edge node or cloud], counted from the first edge node. */
  readonly wires: readonly (readonly WiredLink[])[];
  /** By slot. */
  readonly geometries: readonly Geometry[];
}

export function noiseWatts({ noiseDbm }: Parameters): number {
  return 10 ** (noiseDbm / 10) / 1000;
}

/** R ÷ (1 + R·d/v), with R in bits a second. */
function wireOf(metres: number, mbps: number, speed: number): WiredLink {
  return { metres, megabits: mbps / (1 + (1e6 * mbps * metres) / speed) };
}

export function siteOf(parameters: Parameters, mobility: Mobility): Site {
  const { serverChance, vehicleGhz, vehicleMilliwatts, edgeCpus } = parameters;
  const random = seededRandom('edge site', parameters.site);
  const vehicles = range(parameters.vehicles).map((vehicle) => ({
    vehicle,
    isServer: random() < serverChance,
    ghz: between(...vehicleGhz, random),
    watts: between(...vehicleMilliwatts, random) / 1000,
  }));
  const clients = vehicles.filter(({ isServer }) => !isServer);
  const servers = vehicles.filter(({ isServer }) => isServer);
  if (clients.length === 0) {
    const message = `Every vehicle came out as a server, so none has tasks. Lower serverChance (${serverChance}), or raise vehicles (${vehicles.length}).`;
    throw new GreenforkError('bad-option', message);
  }
  const [[left, bottom], [right, top]] = mobility.map;
  const pickCpu = weightedPicker(edgeCpus, ({ chance }) => chance);
  const edges = range(parameters.edges).map(() => ({
    point: [between(left, right, random), between(bottom, top, random)] as Point,
    ghz: pickCpu(random).ghz,
  }));
  const sources = drawSources(parameters, clients.length, random);
  const sizes = sizesOf({
    clients: clients.length,
    servers: servers.length,
    edges: edges.length,
    ...limitsFor(sources, parameters.slots, random),
  });

  let nextShare = 0;
  const inTier = (tier: Tier, members: readonly { ghz: number }[]): ComputeNode[] =>
    members.map(({ ghz }) => {
      const firstShare = nextShare;
      const places = sizes.places[tier];
      nextShare += places + (tier === 'client' ? 2 : 0);
      return { tier, ghz, places, firstShare };
    });
  const centre: Point = [(left + right) / 2, (bottom + top) / 2];
  const { edgeWireMbps, edgeWireSpeed, cloudWireMbps, cloudWireSpeed } = parameters;
  const placed = (movers: typeof vehicles, slot: number): Point[] =>
    movers.map(({ vehicle }) => mobility.positionOf(vehicle, slot));
  return {
    id: contentId([MODEL_VERSION, parameters, mobility.identity]),
    parameters,
    origin: mobility.origin,
    sizes,
    computers: [
      ...inTier('client', clients),
      ...inTier('server', servers),
      ...inTier('edge', edges),
      ...inTier('cloud', [{ ghz: parameters.cloudGhz }]),
    ],
    watts: clients.map(({ watts }) => watts),
    sources,
    wires: edges.map(({ point }) => [
      ...edges.map((other) => wireOf(distance(point, other.point), edgeWireMbps, edgeWireSpeed)),
      wireOf(distance(point, centre), cloudWireMbps, cloudWireSpeed),
    ]),
    geometries: geometriesOf(
      (slot) => ({
        clients: placed(clients, slot),
        servers: placed(servers, slot),
        edges: edges.map(({ point }) => point),
      }),
      parameters,
    ),
  };
}

/** From an edge node to another or to the cloud, both by their numbers as computers. */
export function wireBetween({ wires, sizes }: Site, from: number, to: number): WiredLink {
  return at(at(wires, from - sizes.firstEdge), to - sizes.firstEdge);
}
