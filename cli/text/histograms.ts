import { group } from 'd3-array';
import type { GapBand, Histograms, RewardBin } from '../../library/datasets/stats.ts';
import { percent } from '../../src/base/format.ts';
import { formatTable } from './table.ts';

const BAR_CHARACTERS = 30;

function bar(share: number, largest: number, mark = '#'): string {
  return mark.repeat(Math.round((BAR_CHARACTERS * share) / largest));
}

function rewardsText(name: string, bins: readonly RewardBin[]): string {
  const totals = new Map<string, number>();
  for (const { move, rows } of bins) totals.set(move, (totals.get(move) ?? 0) + rows);
  const sorted = bins.toSorted((a, b) => a.reward - b.reward);
  const lines = [...group(sorted, ({ reward }) => reward)].map(([reward, bins]) => ({
    reward,
    shares: ['extend', 'switch'].map((wanted) =>
      bins
        .filter(({ move }) => move === wanted)
        .reduce((share, { rows }) => share + rows / (totals.get(wanted) ?? 1), 0),
    ),
  }));
  const largest = Math.max(...lines.flatMap(({ shares }) => shares));
  return formatTable(
    [`${name} reward`, 'extend', '', 'switch', ''],
    lines.map(({ reward, shares }) => [
      reward.toFixed(1),
      ...shares.flatMap((share) => [percent(share), bar(share, largest)]),
    ]),
  );
}

function gapsText(unit: string, bands: readonly GapBand[]): string {
  const shareOf = (band: GapBand): number => band.extend_better + band.tie + band.switch_better;
  const largest = Math.max(...bands.map(shareOf));
  return formatTable(
    [`gap, ${unit}`, 'rows', '+ extend is better, = tie, x switch is better'],
    bands.map((band) => [
      band.size,
      percent(shareOf(band)),
      bar(band.extend_better, largest, '+') +
        bar(band.tie, largest, '=') +
        bar(band.switch_better, largest, 'x'),
    ]),
  );
}

export function histogramsText({ reward, bins, gapUnit, bands }: Histograms): string[] {
  return bins.length > 0 ? [rewardsText(reward, bins), gapsText(gapUnit, bands)] : [];
}
