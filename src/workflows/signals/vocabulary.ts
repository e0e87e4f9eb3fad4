import { type Action, CYCLE_ACTIONS } from '../../../schemas/signals.ts';
import type {
  Constant,
  Operator,
  MaybePromise,
  Value,
  Vocabulary,
} from '../language/vocabulary.ts';
import { type VehicleGroup, type Facts, GROUPS } from './facts.ts';

/** The operator that asks a trained policy. */
export const CONSULT = 'policy';

/** In seconds. A vehicle that is further off has no part in the next few decisions. */
const LATEST_ARRIVAL = 20;

export interface Decision extends Facts {
  /** Absent where no policy is consulted. */
  readonly advice?: (() => MaybePromise<Action>) | undefined;
}

function measure(
  takes: Operator<Decision>['takes'],
  meaning: string,
  of: (group: VehicleGroup, limit: number) => number,
): Operator<Decision> {
  return {
    takes: { group: 'group', ...takes },
    gives: 'number',
    meaning,
    run: ([group, limit], { groups }) =>
      of(groups[group as string] as VehicleGroup, limit as number),
  };
}

function countUpTo(values: readonly number[], limit: number): number {
  let count = 0;
  for (const value of values) if (value <= limit) count++;
  return count;
}

function ofSeveral(
  kind: 'number' | 'truth',
  meaning: string,
  run: (values: readonly number[]) => Value,
): Operator<Decision> {
  return {
    takes: { a: kind, b: kind },
    takesMore: true,
    gives: kind,
    meaning,
    run: (values) => run(values.map(Number)),
  };
}

const ACTION_MEANINGS = {
  extend: 'the action that keeps this green for 5 s more',
  switch: 'the action that goes on to the next green',
};

const constants = new Map<string, Constant<Decision>>([
  ...CYCLE_ACTIONS.map(
    (name) => [name, { kind: 'action', meaning: ACTION_MEANINGS[name], read: () => name }] as const,
  ),
  ...Object.entries(GROUPS).map(
    ([name, { meaning }]) =>
      [name, { kind: 'group', meaning: `a group: ${meaning}`, read: () => name }] as const,
  ),
  [
    'elapsed',
    { kind: 'number', meaning: 'seconds since this green began', read: ({ elapsed }) => elapsed },
  ],
  [
    'planned',
    {
      kind: 'number',
      meaning: 'seconds that the fixed plan gives this green',
      read: ({ planned }) => planned,
    },
  ],
]);

const operators = new Map<string, Operator<Decision>>([
  ['queue', measure({}, 'its halted vehicles', ({ halted }) => halted)],
  [
    'approaching',
    measure(
      { metres: 'number' },
      'its moving vehicles that are that near',
      ({ distances }, metres) => countUpTo(distances, metres),
    ),
  ],
  [
    'due',
    measure(
      { seconds: 'number' },
      'its vehicles that would pass that soon on green',
      ({ seconds }, limit) => countUpTo(seconds, limit),
    ),
  ],
  ['waited', measure({}, 'the longest wait in it, in seconds', ({ waited }) => waited)],
  [
    'pressure',
    measure({}, 'the vehicles on its links, less those downstream', ({ pressure }) => pressure),
  ],
  [
    'arrival',
    measure(
      {},
      `the seconds until its first vehicle would pass, up to ${LATEST_ARRIVAL}`,
      ({ seconds }) => Math.min(LATEST_ARRIVAL, ...seconds),
    ),
  ],
  [
    'buses',
    measure({ seconds: 'number' }, 'its buses that would pass that soon', ({ busSeconds }, limit) =>
      countUpTo(busSeconds, limit),
    ),
  ],
  [
    'pedestrians',
    measure({}, 'the people who stand at its crossings', ({ pedestrians }) => pedestrians),
  ],
  [
    'sqrt',
    {
      takes: { a: 'number' },
      gives: 'number',
      meaning: 'the square root',
      run: ([value]) => Math.sqrt(Math.max(0, value as number)),
    },
  ],
  ['min', ofSeveral('number', 'the least', (values) => Math.min(...values))],
  ['max', ofSeveral('number', 'the greatest', (values) => Math.max(...values))],
  [
    'vote',
    ofSeveral(
      'truth',
      'whether more than half of the conditions hold',
      (values) => 2 * values.filter(Boolean).length > values.length,
    ),
  ],
]);

const consult: Operator<Decision> = {
  takes: {},
  gives: 'action',
  meaning: 'the action of a trained policy',
  run(_, { advice }, meter) {
    meter.beforeCall();
    if (advice) return advice();
    throw new Error('A workflow was run without its policy');
  },
};

export function signalVocabulary(mayConsult: boolean): Vocabulary<Decision> {
  return {
    constants,
    operators: mayConsult ? new Map([...operators, [CONSULT, consult]]) : operators,
    gives: 'action',
  };
}
