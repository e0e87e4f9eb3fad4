/** What one slot's geometry means for each client's options. All environments of a batch share it. */
import { group } from 'd3-array';
import { range } from 'es-toolkit';
import { at } from '../../../base/collections.ts';
import type { CalibratedSite } from '../../engine.ts';
import { destinationOf, type Geometry, linkOf, NOWHERE, receiverOf } from '../../geometry.ts';
import { wireBetween } from '../../site.ts';
import { UPLINK } from '../../sizes.ts';
import { haulCost, type Weights } from '../../weights.ts';

/** The first three are as in `geometry.ts`. */
export interface Route {
  readonly link: number;
  readonly receiver: number;
  readonly destination: number;
  /** Of the destination. It has no place for a client without coverage. */
  readonly places: number;
  readonly firstShare: number;
  /** What a forwarded task takes off the wire's queue. */
  readonly wireMegabits: number;
  /** What each megabit adds to the cost, over all edge nodes in range. */
  readonly haulCost: number;
}

export interface Routes {
  /** [client, option] */
  readonly byOption: readonly Route[];
  /** The clients that upload by each edge node. */
  readonly uplinkGroups: readonly (readonly number[])[];
}

export function routesOf(site: CalibratedSite, weights: Weights, geometry: Geometry): Routes {
  const { clients, options, firstEdge } = site.sizes;
  const byOption = range(clients * options).map((index): Route => {
    const client = Math.floor(index / options);
    const option = index % options;
    const link = linkOf(geometry, client, option);
    const receiver = receiverOf(geometry, client, link);
    const destination = destinationOf(geometry, firstEdge, client, option);
    const isForwarded = receiver !== NOWHERE && receiver !== destination;
    const inRange = link === UPLINK ? at(geometry.edgesInRange, client) : [];
    const { places, firstShare } = at(site.computers, destination);
    return {
      link,
      receiver,
      destination,
      places: receiver === NOWHERE ? 0 : places,
      firstShare,
      wireMegabits: isForwarded ? wireBetween(site, receiver, destination).megabits : 0,
      haulCost: haulCost(site, weights, inRange, destination),
    };
  });
  const receiverFor = (client: number): number => receiverOf(geometry, client, UPLINK);
  const covered = range(clients).filter((client) => receiverFor(client) !== NOWHERE);
  return { byOption, uplinkGroups: [...group(covered, receiverFor).values()] };
}
