import { range } from 'es-toolkit';
import { at } from '../../base/collections.ts';
import { parseTime, type XmlElement } from './xml.ts';

type Phase = XmlElement['attributes'];

/** Where two rings give one link different letters, the earlier in this list shows. */
const PRECEDENCE = 'GgsyuOor';

function overlay(states: readonly string[]): string {
  return at(states, 0).replace(
    /./g,
    (original, link: number) =>
      PRECEDENCE.split('').find((letter) => states.some((state) => state[link] === letter)) ??
      original,
  );
}

/** The longest time that any of `phases` gives an attribute. */
function longest(phases: readonly Phase[], attribute: string): number {
  return Math.max(0, ...phases.map((phase) => parseTime(phase[attribute]) ?? 0));
}

/** The phases that run together, in order: on each side of the barrier, the two rings step in pairs. */
function pairsOf({ children }: XmlElement): Phase[][] {
  const list = (key: string): string[] | undefined =>
    children
      .find(({ name, attributes }) => name === 'param' && attributes.key === key)
      ?.attributes.value?.match(/\d+/g) ?? undefined;
  const barriers = [list('barrierPhases'), list('barrier2Phases') ?? list('coordinatePhases')];
  const rings = [list('ring1'), list('ring2')].map((names = [], ring) => {
    const phases = names.flatMap((name) =>
      children.filter((child) => child.name === 'phase' && child.attributes.name === name),
    );
    const ends = barriers.map((pair) =>
      phases.findIndex((p) => p.attributes.name === pair?.[ring]),
    );
    const first = Math.min(...ends) + 1;
    const second = Math.max(...ends) + 1;
    const sides = [
      [...phases.slice(second), ...phases.slice(0, first)],
      phases.slice(first, second),
    ];
    // Both rings must list the same side of the barrier first, wherever their own lists begin.
    return { sides, isSwapped: at(ends, 0) < at(ends, 1) };
  });
  return [0, 1].flatMap((side) => {
    const runs = rings.map(({ sides, isSwapped }) =>
      at(sides, isSwapped === at(rings, 0).isSwapped ? side : 1 - side),
    );
    return range(Math.max(...runs.map((run) => run.length))).map((step) =>
      runs
        .map((run) => (run[step] ?? run.at(-1))?.attributes)
        .filter((phase) => phase !== undefined),
    );
  });
}

/** A NEMA `<tlLogic>` as ordinary phases, with the yellow and all-red that it gives as attributes. */
export function stagesOfRings(logic: XmlElement): Phase[] {
  const pairs = pairsOf(logic);
  return pairs.flatMap((pair, index) => {
    const ending = pair.filter((phase) => !at(pairs, (index + 1) % pairs.length).includes(phase));
    const lights = (letter: string): string =>
      overlay(
        pair.map((phase) =>
          (phase.state ?? '').replace(/[Gg]/g, (original) =>
            ending.includes(phase) ? letter : original,
          ),
        ),
      );
    const minDur = String(longest(pair, 'minDur'));
    const maxDur = String(longest(pair, 'maxDur'));
    const clearance = [
      { state: lights('y'), duration: String(longest(ending, 'yellow')) },
      { state: lights('r'), duration: String(longest(ending, 'red')) },
    ];
    return [
      { state: overlay(pair.map(({ state = '' }) => state)), duration: maxDur, minDur, maxDur },
      ...clearance.filter(({ duration }) => duration !== '0'),
    ];
  });
}
