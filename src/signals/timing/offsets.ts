/** A first guess at the offsets of a group: those at which platoons wait least. In seconds. */
import { range, sumBy } from 'es-toolkit';
import { at, indexOfMax, mean } from '../../base/collections.ts';
import { hasGreen } from '../control/lights.ts';
import type { Adjustable } from './adjustable.ts';
import type { Movement, Turn } from './neighbours.ts';
import { cycleTime, type FixedProgram, within } from './program.ts';

/** What a platoon takes beyond the time at the speed limits: to move off, and to cross the junction. */
const START_UP = 4;

/** Each further pass lets every signal suit all of its neighbours. */
const PASSES = 4;

/** For each second of a cycle from the first phase, whether a turn has green. */
function greenSeconds({ phases }: FixedProgram, { links }: Turn, cycle: number): boolean[] {
  const signalCycle = cycleTime({ phases });
  return range(cycle).map((second) => {
    let left = second % signalCycle;
    const shown = phases.find(({ duration }) => (left -= duration) < 0);
    return links.some((link) => hasGreen(shown?.state ?? '', link));
  });
}

/** By the seconds that the second signal's offset is after the first's, a platoon's mean wait there. */
function waitsByLag(
  leaving: readonly boolean[],
  passing: readonly boolean[],
  travel: number,
): number[] {
  const cycle = leaving.length;
  const waits = range(cycle).map((second) =>
    Math.max(0, [...passing, ...passing].indexOf(true, second) - second),
  );
  const departures = range(cycle).filter((second) => leaving[second]);
  return range(cycle).map((lag) =>
    departures.length === 0
      ? 0
      : mean(departures.map((second) => at(waits, within(cycle, second + travel - lag)))),
  );
}

interface Platoon {
  /** Indices of programs. */
  readonly from: number;
  readonly to: number;
  /** Person-seconds an hour, by lag. */
  readonly waits: readonly number[];
}

/** Each program runs `cycle` or half of it, and any but the first follows a neighbour. A pinned one keeps its offset. */
export function offsetsForTraffic(
  programs: readonly (FixedProgram & Pick<Adjustable, 'isPinned'>)[],
  cycle: number,
  movements: readonly Movement[],
): number[] {
  const indexOf = ({ signal }: Turn): number => programs.findIndex(({ id }) => id === signal);
  const platoons = movements.flatMap((movement): Platoon[] => {
    const way = movement.from;
    if (!way || indexOf(way) < 0 || indexOf(movement) < 0) return [];
    const from = indexOf(way);
    const to = indexOf(movement);
    const waits = waitsByLag(
      greenSeconds(at(programs, from), way, cycle),
      greenSeconds(at(programs, to), movement, cycle),
      Math.round(way.seconds + START_UP),
    );
    return [{ from, to, waits: waits.map((wait) => wait * movement.people) }];
  });

  const offsets = programs.map(({ isPinned, offset }) =>
    isPinned ? Math.round(offset) : undefined,
  );
  const free = range(programs.length).filter((signal) => offsets[signal] === undefined);
  const waitOf = ({ from, to, waits }: Platoon): number => {
    const first = offsets[from];
    const second = offsets[to];
    if (first === undefined || second === undefined) return 0;
    return at(waits, within(cycle, second - first));
  };
  for (const signal of range(PASSES).flatMap(() => free)) {
    const signalPlatoons = platoons.filter(({ from, to }) => from === signal || to === signal);
    const gains = range(cycle).map((offset) => {
      offsets[signal] = offset;
      return -sumBy(signalPlatoons, waitOf);
    });
    offsets[signal] = indexOfMax(gains);
  }
  return offsets.map((offset) => offset ?? 0);
}
