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
    results.map((result) => [
      result.policy,
      `${result.mode ?? '-'}${result.isDefault ? ' *' : ''}`,
      result.simulatedSeconds?.toFixed(0) ?? '-',
      withMargin(result.reward, 0),
      withMargin(result.queue, 2),
      withMargin(result.intersectionDelay, 0),
      withMargin({ ...result.speed, margin: null }, 1),
      withMargin({ ...result.tripWait, margin: null }, 0),
      result.throughput.mean.toFixed(0),
      withMargin(result.delay, 0),
      ...baselines.map((baseline) =>
        result.against[baseline] ? withMargin(result.against[baseline].reward, 0, '+') : '-',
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
