/** Who can reach whom in each slot. All environments of a site share it. */
import { range } from 'es-toolkit';
import { at } from '../base/collections.ts';
import { distance, type Point } from './mobility.ts';
import type { Parameters } from './parameters.ts';
import { fitPca } from './pca.ts';
import { COMPONENTS, FIRST_WIRED_OPTION, LINKS, SERVER_OPTIONS, UPLINK } from './sizes.ts';

/** The work of a fit grows with the cube of its slots, so a longer episode gives this many, evenly spaced. */
export const MOST_FITTED_SLOTS = 256;

export const NOWHERE = -1;

/** In one slot. */
export type Positions = Readonly<Record<'clients' | 'servers' | 'edges', readonly Point[]>>;

export interface Geometry {
  /** [client, link]: the computer at the other end, or `NOWHERE`. */
  readonly receivers: Int32Array;
  /** [client, link]: the gain before fading. */
  readonly pathGains: Float64Array;
  /** By client, the edge nodes in its range, counted from the first of them. */
  readonly edgesInRange: readonly (readonly number[])[];
  /** The principal components of the distances to servers, and then of those to edge nodes. */
  readonly components: Float32Array;
}

/** [client, other] */
function distancesTo(others: readonly Point[], { clients }: Positions): Float64Array {
  const metres = new Float64Array(clients.length * others.length);
  let place = 0;
  for (const client of clients)
    for (const other of others) metres[place++] = distance(client, other);
  return metres;
}

/** For each slot, and for the one after the last, which is only observed. */
export function geometriesOf(
  positionsIn: (slot: number) => Positions,
  { slots, v2vMetres, v2iMetres, pathLoss }: Parameters,
): Geometry[] {
  const fitted = Math.min(slots, MOST_FITTED_SLOTS);
  const samples = range(fitted).map((index) => positionsIn(Math.floor((index * slots) / fitted)));
  const fit = (kind: keyof Positions): ReturnType<typeof fitPca> =>
    fitPca(
      samples.map((positions) => distancesTo(positions[kind], positions)),
      COMPONENTS,
    );
  const ofServers = fit('servers');
  const ofEdges = fit('edges');

  return range(slots + 1).map((slot) => {
    const positions = positionsIn(slot);
    const { clients, servers, edges } = positions;
    const toServers = distancesTo(servers, positions);
    const toEdges = distancesTo(edges, positions);
    const receivers = new Int32Array(clients.length * LINKS).fill(NOWHERE);
    const pathGains = new Float64Array(receivers.length);
    const serverNumbers = range(servers.length);
    const edgeNumbers = range(edges.length);
    const edgesInRange = clients.map((_, client) => {
      const connect = (link: number, computer: number, metres: number): void => {
        receivers[client * LINKS + link] = computer;
        pathGains[client * LINKS + link] = Math.max(1, metres) ** -pathLoss;
      };
      const toServer = (server: number): number => toServers[client * servers.length + server] ?? 0;
      const toEdge = (edge: number): number => toEdges[client * edges.length + edge] ?? 0;
      serverNumbers
        .filter((server) => toServer(server) <= v2vMetres)
        .slice(0, SERVER_OPTIONS)
        .forEach((server, link) => connect(link, clients.length + server, toServer(server)));
      const near = edgeNumbers.filter((edge) => toEdge(edge) <= v2iMetres);
      if (near.length > 0)
        connect(UPLINK, clients.length + servers.length + at(near, 0), toEdge(at(near, 0)));
      return near;
    });
    const components = Float32Array.of(...ofServers(toServers), ...ofEdges(toEdges));
    return { receivers, pathGains, edgesInRange, components };
  });
}

/** The radio link that an option needs, or `NOWHERE` for a task that stays local. */
export function linkOf({ receivers }: Geometry, client: number, option: number): number {
  if (option >= FIRST_WIRED_OPTION) return UPLINK;
  return option === 0 || receivers[client * LINKS + option - 1] === NOWHERE ? NOWHERE : option - 1;
}

/** The computer that an option names, whether or not the client can reach it. */
export function destinationOf(
  geometry: Geometry,
  firstEdge: number,
  client: number,
  option: number,
): number {
  const link = linkOf(geometry, client, option);
  if (link === NOWHERE) return client;
  if (link === UPLINK) return firstEdge + option - FIRST_WIRED_OPTION;
  return geometry.receivers[client * LINKS + link] ?? NOWHERE;
}

/** The first computer on a task's way: the client itself, a link's receiver, or `NOWHERE` without coverage. */
export function receiverOf({ receivers }: Geometry, client: number, link: number): number {
  return link === NOWHERE ? client : (receivers[client * LINKS + link] ?? NOWHERE);
}
