import { maxBy, uniq } from 'es-toolkit';
import { at } from '../../../../base/collections.ts';
import { InputError } from '../../../../base/text-file.ts';
import type { Edge, RoadNetwork } from '../network.ts';
import {
  directionName,
  headingOf,
  isTotal,
  movementOf,
  parseDirection,
  type Turn,
} from './cells.ts';
import type { Entry } from './table.ts';

/** An edge, or the two edges of a turn. */
export type Place = readonly string[];

/** In degrees, between the direction that is given and the road's own. */
const TOLERANCE = 67.5;

/** By the `dir` of a connection in SUMO. */
const TURNS: Record<string, Turn | undefined> = {
  l: 'left',
  L: 'left',
  s: 'through',
  r: 'right',
  R: 'right',
  t: 'back',
};

function heads(edge: Edge, wanted: number): boolean {
  return Math.abs(((edge.heading - wanted + 540) % 360) - 180) <= TOLERANCE;
}

function heading(
  edges: readonly Edge[],
  wanted: ReturnType<typeof parseDirection>,
  road: string,
): readonly Edge[] {
  if (typeof wanted !== 'number') return edges;
  const matching = edges.filter((edge) => heads(edge, wanted));
  if (matching.length > 0) return matching;
  const found = uniq(edges.map((edge) => directionName(edge.heading))).join(' or ');
  const cure = road.startsWith('edge')
    ? 'Correct the direction, or name the opposite edge, or title the column "way".'
    : 'Correct the direction.';
  throw new InputError(
    `there, traffic on ${road} heads ${found}, not ${directionName(wanted)}. ${cure}`,
  );
}

/** A data frame writes a column of ids that has gaps as decimals. */
const idIn = (cell = ''): string => cell.replace(/^(-?\d+)[.,]0+$/, '$1');

/**
 * Prepares to find what a row counts. Its count is the sum over the places.
 * There are none for a turn such as `left` that the network lacks.
 */
export function placeFinder({ edges }: RoadNetwork): (cells: Entry['cells']) => Place[] {
  const edgeNamed = (id: string): Edge => {
    const found = edges.get(id);
    if (found) return found;
    const way = /\d+/.exec(id)?.[0];
    const near = [...edges.values()]
      .filter(({ ways }) => way && ways.includes(way))
      .map((edge) => edge.id);
    const hint =
      near.length > 0
        ? `That way has the edges ${near.slice(0, 8).join(', ')}.`
        : 'Create the scenario without --traffic-counts, and take the ids from its network.';
    throw new InputError(`the network has no edge "${id}". ${hint}`);
  };
  const edgesOfWay = (cell: string): Edge[] => {
    const way = cell.replace(/^(way[/ ]?|w)/i, '');
    const found = [...edges.values()].filter(({ ways }) => ways.includes(way));
    if (found.length > 0) return found;
    throw new InputError(
      `the network has no way "${cell}". It is not in the extract, is closed to cars or cut off, or lies within a junction. Name a way nearby.`,
    );
  };
  const oppositesOf = ({ from, to }: Edge): Edge[] =>
    [...edges.values()].filter((other) => other.from === to && other.to === from).slice(0, 1);

  return (cells) => {
    const edge = idIn(cells.edge);
    const way = idIn(cells.way);
    if (!edge === !way) throw new InputError('give either an edge or a way.');
    const road = edge ? `edge ${edge}` : `way ${way}`;
    const candidates = edge ? [edgeNamed(edge)] : edgesOfWay(way);
    const { direction = '', approach = '' } = cells;
    const turnAsDirection = movementOf(direction);
    const to = idIn(cells.to) || idIn(cells.turn) || (turnAsDirection ? direction : '');
    const movement = movementOf(to);
    const wanted =
      parseDirection(turnAsDirection?.direction ?? direction) ??
      parseDirection(approach, true) ??
      parseDirection(movement?.direction ?? '');
    if (!to || isTotal(to)) {
      // A way may run past several junctions, and is counted on its longest stretch.
      const longest =
        maxBy(heading(candidates, wanted, road), ({ length }) => length) ?? at(candidates, 0);
      const isBoth = wanted === 'both' || (wanted === undefined && !edge);
      const opposites = isBoth
        ? oppositesOf(longest).filter((one) => edge || candidates.includes(one))
        : [];
      return [longest, ...opposites].map(({ id }) => [id]);
    }
    const towards = /^\d+$/.test(to) ? undefined : headingOf(to.replace(/ (arm|leg)$/i, ''));
    const named = movement || towards !== undefined ? [] : edge ? [edgeNamed(to)] : edgesOfWay(to);
    const exitsOf = (from: Edge): Edge[] =>
      [...from.next].flatMap(([exit, dir]) => {
        if (movement) return TURNS[dir] === movement.turn ? [exit] : [];
        return (towards === undefined ? named.includes(exit) : heads(exit, towards)) ? [exit] : [];
      });
    const turning = movement ? candidates : candidates.filter((from) => exitsOf(from).length > 0);
    if (turning.length === 0)
      throw new InputError(
        `no turn leads from ${edge || way} to ${to}. Check their order, and that they meet.`,
      );
    const turns = heading(turning, wanted, road).flatMap((from) =>
      exitsOf(from).map((exit) => [from.id, exit.id]),
    );
    if (turns.length <= 1) return turns;
    const choices = turns
      .slice(0, 8)
      .map((turn) => turn.join(' to '))
      .join(', ');
    throw new InputError(
      `several turns lead from ${road} to ${to} (${choices}). Give a direction, or name the edges.`,
    );
  };
}
