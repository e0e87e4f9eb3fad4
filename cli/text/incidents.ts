import type { Summary } from '../../library/evaluate.ts';
import { formatTable } from './table.ts';

/** `--json` has them all. */
const MOST_LISTED = 12;

const CAUSES: Record<Summary['locks'][number]['cause'], string> = {
  junction: 'stuck within a junction',
  ring: 'queues close a ring',
  'wrong-lane': 'cannot change lanes',
  'no-gap': 'finds no gap',
  'full-exit': 'finds no room ahead',
};

function listed(title: string, titles: string[], rows: (string | number)[][]): string[] {
  if (rows.length === 0) return [];
  const left = rows.length - MOST_LISTED;
  const more = left > 0 ? [`and ${left} more, which --json lists`] : [];
  return [[title, formatTable(titles, rows.slice(0, MOST_LISTED)), ...more].join('\n')];
}

/** A table of the longest locks and one of unsafe lights, where there are any. */
export function incidentTables(summaries: readonly Summary[]): string[] {
  const locks = summaries
    .flatMap(({ policy, locks: policyLocks }) => policyLocks.map((lock) => ({ policy, ...lock })))
    .sort((a, b) => b.seconds - a.seconds);
  const unsafe = summaries.flatMap(({ policy, unsafe: faults }) =>
    faults.map((fault) => ({ policy, ...fault })),
  );
  return [
    ...listed(
      'Locks, the longest first',
      ['policy', 'seed', 'time', 'seconds', 'vehicles', 'signal', 'metres away', 'cause'],
      locks.map((lock) => [
        lock.policy,
        lock.seed,
        lock.time.toFixed(0),
        lock.seconds.toFixed(0),
        lock.vehicles,
        lock.signal,
        lock.distance,
        CAUSES[lock.cause],
      ]),
    ),
    ...listed(
      'Unsafe lights',
      ['policy', 'seed', 'first at', 'signal', 'link', 'fault', 'seconds', 'times'],
      unsafe.map((fault) => [
        fault.policy,
        fault.seed,
        fault.time.toFixed(0),
        fault.signal,
        fault.link,
        fault.kind,
        fault.seconds.toFixed(0),
        fault.count,
      ]),
    ),
  ];
}
