/** Who yields to whom, where CityFlow opens lane links that cross or merge. */
import { group } from 'd3-array';
import { memoize } from 'es-toolkit';
import { at } from '../../../base/collections.ts';
import { parseXml } from '../../scenario/xml.ts';
import type { LaneLink, Road } from './roadnet.ts';

/** CityFlow's order. The lower yields. */
const RANKS = { go_straight: 3, turn_left: 2, turn_right: 1, turn_u: 0 };

export type MustYield = (link: LaneLink, other: LaneLink) => boolean;

/** A link's row in its junction's table. Each mask has a digit for every link, the first at its end. */
interface Request {
  readonly index: number;
  readonly foes: string;
  readonly response: string;
}

/** SUMO numbers lanes from the right. */
export function sumoLane({ lanes }: Road, lane: number): number {
  return lanes.length - 1 - lane;
}

/** By the ids of the two lanes that a link joins. */
function requestsIn(network: string): Map<string, Request> {
  const { children } = parseXml(Buffer.from(network), ['junction', 'connection']);
  const connections = group(
    children.filter(({ name }) => name === 'connection').map(({ attributes }) => attributes),
    ({ from = '', fromLane = '' }) => `${from}_${fromLane}`,
  );
  const requests = new Map<string, Request>();
  for (const junction of children) {
    const rows = junction.children.filter(({ name }) => name === 'request');
    if (rows.length === 0) continue;
    const links = (junction.attributes.incLanes ?? '')
      .split(' ')
      .flatMap((lane) =>
        (connections.get(lane) ?? []).map(({ to = '', toLane = '' }) => `${lane} ${to}_${toLane}`),
      );
    for (const [index, link] of links.entries()) {
      const { foes = '', response = '' } = at(rows, index).attributes;
      requests.set(link, { index, foes, response });
    }
  }
  return requests;
}

/**
 * Takes the conflicts from a network that netconvert has built. CityFlow's order settles them where
 * it can, and otherwise SUMO's own: between like turns, and between the lanes of one road.
 */
export function rightOfWayIn(network: string): MustYield {
  const requests = requestsIn(network);
  const requestOf = memoize(({ from, fromLane, to, toLane }: LaneLink) =>
    requests.get(`${from.id}_${sumoLane(from, fromLane)} ${to.id}_${sumoLane(to, toLane)}`),
  );
  const marks = (mask: 'foes' | 'response', link: LaneLink, other: LaneLink): boolean => {
    const column = requestOf(other)?.index;
    return column !== undefined && requestOf(link)?.[mask].at(-1 - column) === '1';
  };
  return (link, other) => {
    if (!marks('foes', link, other) && !marks('foes', other, link)) return false;
    if (link.from !== other.from && link.turn !== other.turn)
      return RANKS[link.turn] < RANKS[other.turn];
    return marks('response', link, other) || !marks('response', other, link);
  };
}
