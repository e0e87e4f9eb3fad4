import { range } from 'es-toolkit';
import { CYCLE_ACTIONS } from '../../../schemas/signals.ts';
import { pick, type Random } from '../../base/random.ts';
import type { TaskDescription } from '../task.ts';
import { GROUPS } from './facts.ts';
import { CONSULT, signalVocabulary } from './vocabulary.ts';

/** The numbers that random workflows use. */
const WEIGHTS = [2, 3, 4, 6, 8];
const SECONDS = [4, 6, 8, 12, 20];
const METRES = [30, 60, 100];
const DIVISORS = [2, 4, 10, 20];

/**
 * Each condition weighs one sum against another. No group, measure, side or action is preferred to
 * another, and `<` would only say the same in a second way.
 */
function sampleRule(random: Random, mayConsult: boolean): string {
  const any = <T>(...items: T[]): T => pick(items, random);
  const one = (...makers: (() => string)[]): string => any(...makers)();
  const group = (): string => any(...Object.keys(GROUPS));
  const count = (): string =>
    one(
      () => `${any('queue', 'pressure')}(${group()})`,
      () => `approaching(${group()}, ${any(...METRES)})`,
      () => `due(${group()}, ${any(...SECONDS)})`,
      () => any(`buses(${group()}, ${any(...SECONDS)})`, `pedestrians(${group()})`),
    );
  const time = (): string => any('elapsed', 'planned', `waited(${group()})`, `arrival(${group()})`);
  const term = (): string =>
    one(
      count,
      () => `${any(...WEIGHTS)} * ${count()}`,
      () => `${any(...WEIGHTS)} * sqrt(${count()})`,
      () => `${count()} / ${any(...DIVISORS)}`,
      () => `${time()} / ${any(...DIVISORS)}`,
    );
  const side = (): string =>
    random() < 0.1
      ? String(any(0, 1, ...WEIGHTS))
      : range(any(1, 1, 2, 2, 3))
          .map(term)
          .join(' + ');
  const condition = (): string => `${side()} > ${side()}`;
  const actions = range(any(1, 1, 1, 2)).map(() => any(...CYCLE_ACTIONS));
  const last =
    mayConsult && random() < 0.3
      ? `${CONSULT}()`
      : CYCLE_ACTIONS.find((action) => action !== actions.at(-1));
  return [
    ...actions.map((action) => `if ${condition()} return ${action}`),
    `return ${last ?? ''}`,
  ].join('\n');
}

export function signalSubject(mayConsult: boolean): TaskDescription {
  return {
    name: 'signals',
    goal: 'Every 5 s, a workflow tells a traffic signal to extend its green or to switch. It should keep the time that people lose low.',
    vocabulary: signalVocabulary(mayConsult),
    root: 'if elapsed < planned return extend\nreturn switch',
    sample: (random) => sampleRule(random, mayConsult),
  };
}
