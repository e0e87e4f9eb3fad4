import { at, mean, sum } from '../src/base/collections.ts';
import type { Evaluation } from '../src/episode/evaluation.ts';
import { FIXED } from './policies.ts';
import { formatTable, percent } from './table.ts';

export interface EvaluatedRun extends Evaluation {
  readonly scenario: string;
  readonly policy: string;
  readonly seed: number;
}

const HEADER = [
  'policy',
  'delay',
  'vs fixed',
  'travel',
  'waiting',
  'queue',
  'arrived',
  'strict',
  'invalid',
];

const distinct = <T>(items: readonly T[]): T[] => [...new Set(items)];

function rowOf(runs: readonly EvaluatedRun[], fixedDelay: number): unknown[] {
  const average = (
    measure: 'delay' | 'travelTime' | 'waitingTime' | 'queue' | 'throughput',
  ): number => mean(runs.map((run) => run[measure]));
  const count = (format: keyof Evaluation['answers']): number =>
    sum(runs.map((run) => run.answers[format]));
  const answers = count('strict') + count('partial') + count('invalid');
  return [
    at(runs, 0).policy,
    average('delay').toFixed(1),
    fixedDelay > 0 ? (average('delay') / fixedDelay).toFixed(2) : '-',
    ...[average('travelTime'), average('waitingTime'), average('queue')].map((value) =>
      value.toFixed(1),
    ),
    average('throughput').toFixed(0),
    ...(answers > 0 ? [percent(count('strict') / answers), count('invalid')] : ['-', '-']),
  ];
}

/** For each scenario, a line for each policy with its means over the seeds. */
export function evaluationTable(runs: readonly EvaluatedRun[]): string {
  const tables = distinct(runs.map(({ scenario }) => scenario)).map((scenario) => {
    const own = runs.filter((run) => run.scenario === scenario);
    const of = (policy: string): EvaluatedRun[] => own.filter((run) => run.policy === policy);
    const fixedDelay = mean(of(FIXED).map(({ delay }) => delay));
    const rows = distinct(own.map(({ policy }) => policy)).map((policy) =>
      rowOf(of(policy), fixedDelay),
    );
    const seeds = distinct(own.map(({ seed }) => seed)).join(', ');
    return `${scenario}, mean of seeds ${seeds}\n\n${formatTable(HEADER, rows)}`;
  });
  const notes = ['Times are seconds a vehicle; queue is halted vehicles at a signal.'];
  if (runs.some(({ answers }) => answers.invalid > 0)) {
    notes.push("After an invalid answer, the signal kept to its own program's green time.");
  }
  return [...tables, notes.join('\n')].join('\n\n');
}
