import type { PolicyResult } from '../../library/marl/scoring.ts';
import { formatTable, withMargin } from './table.ts';

export function resultsTable(results: readonly PolicyResult[]): string {
  const baselines = [...new Set(results.flatMap(({ against }) => Object.keys(against)))];
  const header = [
    'policy',
    'actions',
    'simulated',
    'reward',
    'queue',
    'int. delay',
    'speed',
    'trip wait',
    'arrived',
    'delay',
  ];
  return formatTable(
    [...header, ...baselines.map((baseline) => `reward vs ${baseline}`)],
    results.map((own) => [
      own.policy,
      `${own.mode ?? '-'}${own.isDefault ? ' *' : ''}`,
      own.simulatedSeconds?.toFixed(0) ?? '-',
      withMargin(own.reward, 0),
      withMargin(own.queue, 2),
      withMargin(own.intersectionDelay, 0),
      withMargin({ ...own.speed, margin: null }, 1),
      withMargin({ ...own.tripWait, margin: null }, 0),
      own.throughput.mean.toFixed(0),
      withMargin(own.delay, 0),
      ...baselines.map((baseline) =>
        own.against[baseline] ? withMargin(own.against[baseline].reward, 0, '+') : '-',
      ),
    ]),
  );
}

export const RESULTS_KEY = [
  "Reward is summed over the agents at a decision, and queue is halted vehicles on a link's lane.",
  'Times are seconds, and speed is metres a second; "simulated" is what a learner learned from; ± is a 95% interval.',
  "* marks a folder's own way of acting, which validated better.",
  'A gridlock can have a short queue, so read it with the arrivals and the delay.',
].join('\n');
