import type { PeopleWeights } from '../../../schemas/evaluations.ts';
import { MAX_HORIZON } from '../../../schemas/signals.ts';
import { outcomesAtSql } from './labels.ts';
import { DEFAULT_PEOPLE, personSecondsSql } from './people.ts';

/** What a mix can weigh, and whether more of it is better. */
const SIGNS = {
  delay: -1,
  person_delay: -1,
  bus_delay: -1,
  pedestrian_delay: -1,
  local_delay: -1,
  queue: -1,
  waiting: -1,
  throughput: 1,
} as const;
export const MIXED_MEASURES = Object.keys(SIGNS) as (keyof typeof SIGNS)[];

const NUMBER = String.raw`(\d+(?:\.\d*)?|\.\d+)`;
const TERM = new RegExp(`^(${MIXED_MEASURES.join('|')})(?:@${NUMBER})?(?:=${NUMBER})?$`);
const MAX_TERMS = 64;

export interface MixTerm {
  readonly measure: (typeof MIXED_MEASURES)[number];
  /** In seconds. Without it, the longest. */
  readonly horizon: number | undefined;
  /** Negative where less of the measure is better. */
  readonly weight: number;
}

function termOf(text: string): MixTerm | undefined {
  const [, name, seconds, weight = 1] = TERM.exec(text.replace(/\s*([@=])\s*/g, '$1').trim()) ?? [];
  const measure = MIXED_MEASURES.find((known) => known === name);
  if (measure === undefined || Number(seconds ?? 0) > MAX_HORIZON) return undefined;
  const horizon = seconds === undefined ? undefined : Number(seconds);
  return { measure, horizon, weight: SIGNS[measure] * Number(weight) };
}

/** The terms of a mix such as `delay=1,queue@30=5`, or `undefined` if it is none. */
export function termsOf(mix: string): MixTerm[] | undefined {
  const terms = mix.split(',').map(termOf);
  if (terms.length > MAX_TERMS || !terms.every((term) => term !== undefined)) return undefined;
  return terms.some(({ weight }) => weight !== 0) ? terms : undefined;
}

/** A mix as an expression for `gainsSql`, or `undefined` if it is none. */
export function mixSql(mix: string, people: PeopleWeights = DEFAULT_PEOPLE): string | undefined {
  const terms = termsOf(mix)?.map(({ measure, horizon, weight }) => {
    const outcome = horizon === undefined ? '' : `after[${horizon}].`;
    const value =
      measure === 'person_delay' ? personSecondsSql(outcome, people) : outcome + measure;
    return `'${weight}'::DOUBLE * ${value}`;
  });
  return terms?.join(' + ');
}

/** The horizons that an expression names, in seconds. */
export function horizonsIn(expression: string): number[] {
  return [...expression.matchAll(/\bafter\s*\[\s*([\d.]+)\s*\]/gi)].map(([, seconds]) =>
    Number(seconds),
  );
}

/**
 * In SQL, a row's list of what an expression gives each action. The expression sees the action's
 * outcome at the longest horizon, `after[SECONDS]` for the others, and the columns of the row.
 */
export function gainsSql(expression: string): string {
  const actionOutcomes = 'list_filter(outcomes, lambda o: o.action = final.action)';
  const after = `map_from_entries(list_transform(${actionOutcomes}, lambda o: (o.horizon, o)))`;
  const options = `list_transform(${outcomesAtSql('outcomes', 'horizon')},
    lambda final, place: struct_insert(final, option_place := place, after := ${after}))`;
  return `(SELECT list((${expression}\n)::DOUBLE ORDER BY option_place)
    FROM (SELECT unnest(${options}, max_depth := 2)))`;
}
