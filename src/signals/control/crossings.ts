/** The time that a signal's crossings must have, over all the phases that serve each. */
import { range, sum, sumBy } from 'es-toolkit';
import type { CrossingTime, Green } from '../../../schemas/signals.ts';
import { at, indexOfMax } from '../../base/collections.ts';
import { hasGreen } from './lights.ts';

/** Metres a second, a usual design speed for pedestrian signals. */
const WALKING_SPEED = 1.2;

export interface Link {
  /** Its place in a state. */
  readonly index: number;
  /** The length in metres, if it is a pedestrian crossing. */
  readonly crossing?: number | undefined;
}

/** An unbroken green of a crossing. Times are in seconds. */
interface Walk {
  /** The indices of the signal's greens that it takes in. */
  readonly greens: readonly number[];
  /** Its part in clearances, which no controller can shorten. */
  readonly fixed: number;
  readonly needed: number;
  /** From its end until any other link is let go. */
  readonly clearance: number;
}

/**
 * A green of a crossing needs the time to walk it, or what its program gives it if that is less. The
 * program is not trusted if it serves the crossing once, and too briefly even with the clearance.
 */
function walksOf(greens: readonly Green[], link: number, metres: number): Walk[] {
  const phases = greens.flatMap(({ state, duration, clearance }, green) => [
    { state, duration, green },
    ...clearance.map((phase) => ({ ...phase, green: undefined })),
  ]);
  const isServed = ({ state }: { state: string }): boolean => hasGreen(state, link);
  const starts = range(phases.length).filter(
    (turn) => isServed(at(phases, turn)) && !isServed(at(phases, (turn || phases.length) - 1)),
  );
  const toWalk = Math.ceil(metres / WALKING_SPEED);
  return starts.map((start) => {
    const onward = [...phases.slice(start), ...phases, ...phases];
    const end = onward.findIndex((phase) => !isServed(phase));
    const walkPhases = onward.slice(0, end);
    const releases = ({ state }: { state: string }, turn: number): boolean =>
      turn >= end &&
      range(state.length).some(
        (l) => hasGreen(state, l) && !hasGreen(at(onward, turn - 1).state, l),
      );
    const seconds = (some: typeof walkPhases): number => sumBy(some, ({ duration }) => duration);
    const clearance = seconds(onward.slice(end, onward.findIndex(releases)));
    const isTrusted =
      starts.length > 1 || seconds(walkPhases) + clearance >= metres / WALKING_SPEED;
    return {
      greens: walkPhases.flatMap(({ green }) => green ?? []),
      fixed: seconds(walkPhases.filter(({ green }) => green === undefined)),
      needed: isTrusted ? Math.min(toWalk, seconds(walkPhases)) : toWalk,
      clearance,
    };
  });
}

/** By green, the seconds below which it would cut a crossing short. */
export function crossingMinimums(greens: readonly Green[], links: readonly Link[]): number[] {
  const minimums = greens.map(() => 0);
  const walks = links.flatMap(({ index, crossing }) =>
    crossing ? walksOf(greens, index, crossing) : [],
  );
  for (const walk of walks.filter((candidate) => candidate.greens.length > 0)) {
    // Each green gives what its own minimum does anyway, and the longest gives the rest.
    const longest = indexOfMax(walk.greens.map((green) => at(greens, green).duration));
    const shares = walk.greens.map((green, place) =>
      place === longest ? 0 : Math.min(at(greens, green).min, walk.needed),
    );
    shares[longest] = walk.needed - walk.fixed - sum(shares);
    for (const [place, green] of walk.greens.entries())
      minimums[green] = Math.max(at(minimums, green), at(shares, place));
  }
  return minimums;
}

/** For rules that may show the greens in any order. */
export function crossingTimes(greens: readonly Green[], links: readonly Link[]): CrossingTime[] {
  return links.flatMap(({ index: link, crossing }) => {
    const walks = crossing ? walksOf(greens, link, crossing) : [];
    if (walks.length === 0) return [];
    const walk = Math.max(...walks.map(({ needed }) => needed));
    // A light that also stands for a road must end with the road's yellow.
    const isShared = links.some((other) => other.index === link && other.crossing === undefined);
    const clearance = isShared ? 0 : Math.min(...walks.map((walk) => walk.clearance));
    return [{ link, walk, clearance }];
  });
}
