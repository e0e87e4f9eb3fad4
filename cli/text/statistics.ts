import type { Statistics } from '../../library/datasets/label-statistics.ts';
import type { Histograms, StatsResult } from '../../library/datasets/stats.ts';
import { percent } from '../../src/base/format.ts';
import { histogramsText } from './histograms.ts';
import { formatTable } from './table.ts';
import { labelOfVersion } from './versions.ts';

function summaryText({ scenarios, imported, unlabelled, inexact }: Statistics): string[] {
  const table = formatTable(
    [
      'scenario',
      'rules',
      'episodes',
      'signals',
      'rows',
      'imported',
      ...(unlabelled > 0 ? ['unlabelled'] : []),
      'inexact',
      'failed',
      'extend better',
      'switch better',
      'ties',
      'median gap',
      'regret',
    ],
    scenarios.map((s) => [
      s.scenario ?? '(not named)',
      s.rules,
      s.episodes,
      s.signals,
      s.rows,
      s.imported,
      ...(unlabelled > 0 ? [s.unlabelled] : []),
      s.inexact,
      s.failures,
      ...[s.extendBetter, s.switchBetter, s.ties].map((share) =>
        share === null ? '-' : percent(share),
      ),
      ...[s.medianGap, s.policyRegret].map((seconds) => seconds?.toFixed(1) ?? '-'),
    ]),
  );
  const notes = [
    'The gap between the actions, and the regret of the action taken, are in vehicle-seconds.',
    scenarios.some(({ rules }) => rules === 'free') &&
      'Under free rules, to extend is to keep the green, and to switch is to take the best other one.',
    imported > 0 &&
      'Those figures and the shares leave out the rows that were imported without delays.',
    unlabelled > 0 &&
      'Unlabelled rows have no outcomes, so those figures and the shares leave them out.',
    inexact > 0 && 'Inexact rows have approximate labels, and count like the others.',
  ];
  return [table, notes.filter(Boolean).join('\n')];
}

function flipsText({ scenarios }: Statistics): string[] {
  const lines = scenarios.flatMap(({ scenario, rules, flips }) => {
    if (!flips) return [];
    const shares = [flips.futuresFlipped, flips.rowsFlipped, flips.pairsDisagreeing];
    return [[scenario, rules, flips.rows, ...shares.map(percent)]];
  });
  const titles = ['rows with futures', 'futures flipped', 'rows flipped', 'pairs disagreeing'];
  const note =
    'A future flips if another action beats the best by the mean there, and a row if any of its futures does.\nEach future is part of that mean, which hides flips. Pairs of futures have no such bias.';
  return lines.length > 0 ? [formatTable(['scenario', 'rules', ...titles], lines), note] : [];
}

function rewardsText({ rewards }: Statistics): string {
  return formatTable(
    ['reward', 'action', 'mean', 'std', 'min', 'max'],
    rewards.map(({ reward, action, mean, std, min, max }) => [
      reward,
      action,
      ...[mean, std, min, max].map((value) => value.toFixed(3)),
    ]),
  );
}

function faultsText({ faults }: Statistics): string[] {
  const lines = faults.map((f) => [f.part, f.faults, f.episodes, f.lastReason.split('\n')[0]]);
  const table = formatTable(['crashed or hung', 'times', 'episodes', 'last reason'], lines);
  const note = 'The table `faults` lists them, whether or not a later try did better.';
  return lines.length > 0 ? [table, note] : [];
}

export function statisticsText(statistics: StatsResult, histograms: Histograms): string {
  const ofRows = [
    ...summaryText(statistics),
    ...flipsText(statistics),
    rewardsText(statistics),
    ...histogramsText(histograms),
  ];
  return [
    `${labelOfVersion(statistics)} has ${statistics.rows} rows.`,
    ...(statistics.rows > 0 ? ofRows : []),
    ...faultsText(statistics),
    ...statistics.warnings.map((warning) => `Warning: ${warning}`),
  ].join('\n\n');
}
