import { group } from 'd3-array';
import type { Summary } from '../../library/evaluate.ts';
import { at } from '../../src/base/collections.ts';
import type { Estimate } from '../../src/base/statistics.ts';
import { percent } from '../../src/base/format.ts';
import { incidentTables } from './incidents.ts';
import { formatTable, runsHeading } from './table.ts';

/** A cell for a policy, or nothing where it has no such measure. */
type Columns = Record<string, (summary: Summary) => string | number | undefined>;

const tenths = (value: number | null | undefined): string | undefined => value?.toFixed(1);

function signed({ mean }: Estimate): string {
  return `${mean < 0 ? '' : '+'}${mean.toFixed(1)}`;
}

/** Leaves out the columns that no policy has a value in. */
function tableOf(
  summaries: readonly Summary[],
  columns: readonly (readonly [string, Columns[string]])[],
): string {
  const used = columns.filter(([, cell]) =>
    summaries.some((summary) => cell(summary) !== undefined),
  );
  return formatTable(
    ['policy', ...used.map(([title]) => title)],
    summaries.map((summary) => [summary.policy, ...used.map(([, cell]) => cell(summary) ?? '-')]),
  );
}

function worst(
  { approaches }: Summary,
  by: 'p95' | 'longest',
): Summary['approaches'][number] | undefined {
  return approaches.toSorted((a, b) => b[by] - a[by])[0];
}

function meansTable(summaries: readonly Summary[]): string {
  const answered = ({ answers: { strict, partial, invalid } }: Summary): number =>
    strict + partial + invalid;
  const hasPeople = summaries.some(
    (summary) => (summary.busDelay ?? summary.pedestrianDelay) !== null,
  );
  const hasTeleports = summaries.some(({ teleports }) => teleports > 0);
  return tableOf(summaries, [
    ['delay', ({ delay }) => tenths(delay.mean)],
    ['±', ({ delay }) => tenths(delay.margin)],
    ['vs first', ({ difference }) => (difference ? signed(difference) : undefined)],
    ['±', ({ difference }) => tenths(difference?.margin)],
    ['person', (summary) => (hasPeople ? tenths(summary.personDelay) : undefined)],
    ['bus', ({ busDelay }) => tenths(busDelay)],
    ['on foot', ({ pedestrianDelay }) => tenths(pedestrianDelay)],
    ['longest wait', (summary) => worst(summary, 'longest')?.longest.toFixed(0)],
    ['teleports', (summary) => (hasTeleports ? tenths(summary.teleports) : undefined)],
    ['travel', ({ travelTime }) => tenths(travelTime)],
    ['waiting', ({ waitingTime }) => tenths(waitingTime)],
    ['queue', ({ queue }) => tenths(queue)],
    ['arrived', ({ throughput }) => throughput.toFixed(0)],
    [
      'strict',
      (summary) =>
        answered(summary) > 0 ? percent(summary.answers.strict / answered(summary)) : undefined,
    ],
    ['invalid', (summary) => (answered(summary) > 0 ? summary.answers.invalid : undefined)],
  ]);
}

function tailsTable(summaries: readonly Summary[]): string {
  const columns: Columns = {
    'worst delay': (summary) => tenths(summary.worst.delay),
    'on seed': (summary) => summary.worst.seed,
    unfinished: ({ unfinished }) => unfinished.toFixed(0),
    'wait p95': (summary) => worst(summary, 'p95')?.p95.toFixed(0),
    'longest wait on': (summary) => worst(summary, 'longest')?.approach,
    'longest red': ({ longestRed }) => longestRed.toFixed(0),
    locks: ({ locks }) => locks.length,
    unsafe: ({ unsafe }) => unsafe.length,
  };
  return tableOf(summaries, Object.entries(columns));
}

function approachesTable(summaries: readonly Summary[]): string {
  const rows = summaries.flatMap(({ policy, approaches }) =>
    approaches.map((approach) => ({ policy, ...approach })),
  );
  const byPlace = group(rows, ({ signal, approach }) => JSON.stringify([signal, approach]));
  return formatTable(
    ['signal', 'approach', 'policy', 'vehicles', 'wait p95', 'longest'],
    [...byPlace.values()]
      .flat()
      .map(({ signal, approach, policy, vehicles, p95, longest }) => [
        signal,
        approach,
        policy,
        vehicles,
        p95.toFixed(0),
        longest.toFixed(0),
      ]),
  );
}

/** For each scenario, a line for each policy with its means, and another with what they hide. */
export function evaluationTable(summaries: readonly Summary[], byApproach = false): string {
  const tables = [...group(summaries, ({ scenario }) => scenario)].flatMap(
    ([scenario, ofScenario]) => [
      runsHeading(scenario, at(ofScenario, 0).seeds),
      meansTable(ofScenario),
      tailsTable(ofScenario),
      ...incidentTables(ofScenario),
      ...(byApproach ? [approachesTable(ofScenario)] : []),
    ],
  );
  const notes = [
    'Times are seconds a vehicle or person; queue is halted vehicles at a signal; ± is a 95% interval over seeds.',
    'A wait is one vehicle\'s time halted at one signal, and "wait p95" is that of the worst approach.',
  ];
  if (summaries.some(({ answers }) => answers.invalid > 0)) {
    notes.push("After an invalid answer, the signal kept to its own program's green time.");
  }
  return [...tables, notes.join('\n')].join('\n\n');
}
