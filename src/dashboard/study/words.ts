// A study's names and figures, as its reader meets them.
import type { Study, StudyApproach, StudyPolicy, StudySignal } from '../../../schemas/studies.ts';
import { clockName } from '../../base/format.ts';

/** SUMO names a joined signal after all its junctions, which may fill several lines. */
const MOST_NAME_CHARACTERS = 32;

/** These would turn round the figures that follow a name. */
const DIRECTION_MARKS = /[\u202A-\u202E\u2066-\u2069]/g;

const SIDES: Record<StudyApproach['from'], string> = {
  N: 'north',
  NE: 'north-east',
  E: 'east',
  SE: 'south-east',
  S: 'south',
  SW: 'south-west',
  W: 'west',
  NW: 'north-west',
};

const list = new Intl.ListFormat('en-GB');

export function listed(items: readonly string[]): string {
  return list.format(items);
}

/** A user's name for something, fit to stand in a sentence. */
export function plain(name: string): string {
  return name.replace(DIRECTION_MARKS, '');
}

export function fixed(value: number | null, decimals = 0): string {
  if (value === null) return '–';
  const digits = { minimumFractionDigits: decimals, maximumFractionDigits: decimals };
  return value
    .toLocaleString('en', digits)
    .replace(/^-(?=[0.]+$)/, '')
    .replace('-', '−');
}

/** The decimals that give a number of hours two or three digits. */
export function decimalsOf(hours: number): number {
  if (Math.abs(hours) >= 100) return 0;
  return Math.abs(hours) >= 1 ? 1 : 2;
}

export function hours(value: number): string {
  return fixed(value, decimalsOf(value));
}

export function counted(count: number, one: string, many = `${one}s`): string {
  return `${fixed(count)} ${count === 1 ? one : many}`;
}

export function period({ begin, end }: Study['window']): string {
  return `from ${clockName(Math.round(begin))} to ${clockName(Math.round(end))}`;
}

export function policyName({ policy }: StudyPolicy): string {
  return plain(policy);
}

/** In a sentence, where `fixed` alone would read as an adjective. */
export function quoted(policy: StudyPolicy): string {
  return `“${policyName(policy)}”`;
}

export function rankOf({ signals }: Study, id: string): number {
  return signals.findIndex((signal) => signal.id === id) + 1;
}

export function signalName({ id, name }: StudySignal): string {
  const characters = Array.from(plain(id));
  const isLong = characters.length > MOST_NAME_CHARACTERS;
  const short = `${characters.slice(0, MOST_NAME_CHARACTERS).join('')}${isLong ? '…' : ''}`;
  return name === null ? `id ${short}` : plain(name);
}

/** A signal's rank and name, as a heading. */
export function signalTitle(study: Study, signal: StudySignal): string {
  return `Signal ${rankOf(study, signal.id)} · ${signalName(signal)}`;
}

export function sideOf({ from }: StudyApproach): string {
  return SIDES[from];
}
