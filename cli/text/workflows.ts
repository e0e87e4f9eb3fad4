import type { Spending } from '../../library/workflows/executors.ts';
import type { SearchResult } from '../../library/workflows/search-result.ts';
import { percent, shellWord } from '../../src/base/format.ts';
import { formatTable, printableLines } from './table.ts';

const EPOCHS_SHOWN = 10;

export function spendingText(
  { calls, promptTokens, replyTokens, cachedCalls }: Spending,
  role = 'executor',
): string {
  return `The ${role} answered ${calls} calls, with ${promptTokens} tokens in and ${replyTokens} out. The cache answered ${cachedCalls}.`;
}

function epochsTable({ epochs }: SearchResult): string {
  const every = Math.ceil(epochs.length / EPOCHS_SHOWN);
  return formatTable(
    ['epoch', 'mode', 'generations', 'failed', 'negative rewards', 'mean score', 'best'],
    epochs
      .filter(({ epoch }) => epoch === 1 || (epochs.length - epoch) % every === 0)
      .map((report) => [
        report.epoch,
        report.mode,
        report.generations,
        percent(report.failureRate),
        percent(report.negativeShare),
        report.meanScore.toFixed(3),
        report.bestScore.toFixed(3),
      ]),
  );
}

function leadersTable({ leaders, task }: SearchResult): string {
  const isSignals = task === 'signals';
  return formatTable(
    [
      'rank',
      'node',
      'score',
      ...(isSignals ? ['held-out score', 'delay'] : ['test score', 'tokens']),
    ],
    leaders.map((leader, index) => [
      index + 1,
      leader.node,
      leader.score.toFixed(3),
      leader.heldOutScore?.toFixed(3) ?? '-',
      isSignals ? (leader.delay?.toFixed(1) ?? '-') : leader.tokens,
    ]),
  );
}

export function searchText(result: SearchResult, validationSeeds: readonly number[]): string {
  const { best, plain, greedyDelay, spent, writerSpent } = result;
  const indented = (code: string): string => printableLines(code).replace(/^/gm, '  ');
  return [
    epochsTable(result),
    leadersTable(result),
    result.task === 'signals' && 'A score is 0.5 for greedy, and 1 for the teacher.',
    greedyDelay !== undefined &&
      `Delay is in seconds a person, on the seeds ${validationSeeds.join(', ')}, which chose the winner. There greedy has ${greedyDelay.toFixed(1)}.`,
    `${best.file}:\n\n${indented(best.code)}`,
    plain && `${plain.file}, which asks no policy:\n\n${indented(plain.code)}`,
    writerSpent && spendingText(writerSpent, 'writer'),
    spent && spendingText(spent),
    best.policy &&
      `Try it on other seeds:\n\n  npx greenfork evaluate SCENARIO --policy fixed greedy ${shellWord(best.policy)}`,
  ]
    .filter(Boolean)
    .join('\n\n');
}
