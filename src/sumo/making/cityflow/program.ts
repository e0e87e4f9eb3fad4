/** A CityFlow light as a SUMO program, with the yellows and the right of way that it lacks. */
import { clamp } from 'es-toolkit';
import { at } from '../../../base/collections.ts';
import type { MustYield } from './right-of-way.ts';
import type { Intersection, LaneLink, Phase } from './roadnet.ts';

/** In seconds. A longer phase is one that a controller may want to cut short. */
const LONGEST_CLEARANCE = 10;

/** In seconds, the usual limits. Stating them marks a phase as a green, whatever its lights are. */
const GREEN_LIMITS = { min: 5, max: 90 };

/** A yellow leaves a driver the seconds to react, and to brake at so many metres a second squared. */
const YELLOW = { reaction: 1, braking: 3, min: 3, max: 6 };

/** The attributes of SUMO's `<phase>`. */
type ProgramPhase = Readonly<{
  duration: number;
  state: string;
  minDur?: number;
  maxDur?: number;
}>;

export interface Program {
  readonly phases: readonly ProgramPhase[];
  readonly offset: number;
}

function yellowSeconds(links: readonly LaneLink[]): number {
  const speed = Math.max(...links.map(({ from, fromLane }) => at(from.lanes, fromLane).maxSpeed));
  return clamp(Math.ceil(YELLOW.reaction + speed / (2 * YELLOW.braking)), YELLOW.min, YELLOW.max);
}

function around<T>(cycle: readonly T[], index: number): T {
  return at(cycle, (index + cycle.length) % cycle.length);
}

function opensSame({ open }: Phase, other: Phase): boolean {
  return open.size === other.open.size && [...open].every((link) => other.open.has(link));
}

/**
 * Phases in a row that open the same links are one. If the last goes on in the first, the cycle
 * begins with it, and `offset` gives the time at which that was.
 */
function withoutRepeats(phases: readonly Phase[]): { phases: Phase[]; offset: number } {
  const merged: Phase[] = [];
  for (const phase of phases) {
    const last = merged.at(-1);
    if (last && opensSame(last, phase))
      merged.splice(-1, 1, { ...last, seconds: last.seconds + phase.seconds });
    else merged.push(phase);
  }
  const first = at(merged, 0);
  const last = around(merged, -1);
  if (first === last || !opensSame(first, last)) return { phases: merged, offset: 0 };
  const joined = { ...first, seconds: last.seconds + first.seconds };
  return { phases: [joined, ...merged.slice(1, -1)], offset: -Math.ceil(last.seconds) };
}

/**
 * In place of a yellow, CityFlow's files have a phase that opens nothing, or a short one that only
 * leaves open the right turns and what goes on in the next phase.
 */
function isClearance(phases: readonly Phase[], index: number): boolean {
  const phase = at(phases, index);
  const before = around(phases, index - 1);
  const after = around(phases, index + 1);
  if (phase.open.size === 0) return true;
  const staysOpen = (link: LaneLink): boolean =>
    before.open.has(link) && (link.turn === 'turn_right' || after.open.has(link));
  const isShort = phase.seconds <= LONGEST_CLEARANCE;
  return phases.length > 1 && isShort && [...phase.open].every(staysOpen);
}

/** By phase, a letter for each link. */
function lightsOf(
  phases: readonly Phase[],
  links: readonly LaneLink[],
  mustYield: MustYield,
): string[][] {
  const greens = phases.filter((_, index) => !isClearance(phases, index));
  const yieldsIn = ({ open }: Phase, link: LaneLink): boolean =>
    [...open].some((other) => mustYield(link, other));
  // A free right turn would otherwise have to be stopped each time that it loses its protection.
  const alwaysYielding = new Set(
    links.filter(
      (link) =>
        greens.every(({ open }) => open.has(link)) && greens.some((green) => yieldsIn(green, link)),
    ),
  );
  const letterIn = (index: number, link: LaneLink): string => {
    const phase = around(phases, index);
    if (!phase.open.has(link)) return 'r';
    if (!greens.includes(phase)) return letterIn(index - 1, link);
    return alwaysYielding.has(link) || yieldsIn(phase, link) ? 'g' : 'G';
  };
  return phases.map((_, index) => links.map((link) => letterIn(index, link)));
}

/** Each green keeps its time. Its yellow is taken from the clearance after it, or else added. */
export function programOf(intersection: Intersection, mustYield: MustYield): Program {
  const { links } = intersection;
  const { phases, offset } = withoutRepeats(intersection.phases);
  const lights = lightsOf(phases, links, mustYield);
  const yellow = yellowSeconds(links);
  const yellowsAfter = (index: number): ProgramPhase[] => {
    const next = around(lights, index + 1);
    const letters = around(lights, index).map((now, link) =>
      now === 'r' || now === next[link] || next[link] === 'G' ? now : 'y',
    );
    return letters.includes('y') ? [{ duration: yellow, state: letters.join('') }] : [];
  };
  const shown = phases.flatMap(({ seconds }, index): ProgramPhase[] => {
    const state = at(lights, index).join('');
    // A run has steps of a second.
    const duration = Math.ceil(seconds);
    if (!isClearance(phases, index)) {
      const minDur = Math.min(GREEN_LIMITS.min, duration);
      const maxDur = Math.max(GREEN_LIMITS.max, duration);
      return [{ duration, state, minDur, maxDur }, ...yellowsAfter(index)];
    }
    const rest = duration - yellow * yellowsAfter(index - 1).length;
    return [...(rest > 0 ? [{ duration: rest, state }] : []), ...yellowsAfter(index)];
  });
  return { phases: shown, offset };
}
