import { group } from 'd3-array';
import { at } from '../../src/base/collections.ts';
import { percent } from '../../src/base/format.ts';
import type { Summary } from '../../src/signals/episode/comparison.ts';
import type { EpochReport } from '../../src/workflows/search-folder.ts';
import type { Laboratory } from '../results/laboratory.ts';
import { comparisonTable, markdownTable, type Section, titled } from '../results/section.ts';
import type { Searched, Trio } from './trios.ts';

const TARGETS = { failureRate: 0.1, meanScore: 0.4, ofFixed: 0.85, minutes: 20, megabytes: 2000 };

const nameOf = ({ scenario, seed }: Trio): string => `${scenario}, ${seed}`;
const lastOf = ({ epochs }: Searched): EpochReport => at(epochs, epochs.length - 1);

function unmet(name: string, claims: Record<string, boolean>): string[] {
  return Object.entries(claims).flatMap(([claim, holds]) => (holds ? [] : `${name}: ${claim}`));
}

export function learningIn(trios: readonly Trio[]): Section {
  const rows = trios.map((trio) => {
    const { learning, frozen } = trio;
    const stages = [at(learning.epochs, 0), lastOf(frozen), lastOf(learning)];
    const across = (cell: (epoch: EpochReport) => string): string => stages.map(cell).join(' / ');
    return [
      nameOf(trio),
      across(({ failureRate }) => percent(failureRate)),
      across(({ meanScore }) => meanScore.toFixed(2)),
      across(({ negativeShare }) => percent(negativeShare)),
      ...[learning.evaluations, learning.megabytes].map((count) => count.toFixed(0)),
      (learning.seconds / 60).toFixed(1),
    ];
  });
  const header = ['Failed', 'Mean score', 'Negative rewards', 'Evaluations', 'MiB', 'Minutes'];
  return {
    text: `The first epoch / the last with frozen weights / the last under PPO:\n\n${markdownTable(['Scenario, seed', ...header], rows)}`,
    missed: trios.flatMap((trio) => {
      const own = lastOf(trio.learning);
      const frozen = lastOf(trio.frozen);
      return unmet(nameOf(trio), {
        'few failures': own.failureRate < TARGETS.failureRate,
        'a high mean score': own.meanScore > TARGETS.meanScore,
        'better than frozen':
          own.failureRate < frozen.failureRate && own.meanScore > frozen.meanScore,
        'in time': trio.learning.seconds <= 60 * TARGETS.minutes,
        'in memory': trio.learning.megabytes < TARGETS.megabytes,
      });
    }),
  };
}

export async function controlIn(laboratory: Laboratory, trios: readonly Trio[]): Promise<Section> {
  const summaries: Summary[] = [];
  const missed: string[] = [];
  const searchOf = ({ seed }: Trio): string => `Search, seed ${seed}`;
  for (const [scenario, own] of group(trios, (trio) => trio.scenario)) {
    const compared = await laboratory.compare(
      scenario,
      Object.fromEntries([
        ...['greedy', 'max-pressure', 'fixed'].map((name) => [`\`${name}\``, name] as const),
        ...own.map((trio) => [searchOf(trio), trio.learning.best.policy] as const),
        ...own.map(({ seed, random }) => [`Random, seed ${seed}`, random.best.policy] as const),
      ]),
    );
    const delayOf = (title: string): number => titled(compared, title).delay.mean;
    summaries.push(...compared);
    for (const trio of own)
      missed.push(
        ...unmet(nameOf(trio), {
          'less delay than max-pressure': delayOf(searchOf(trio)) < delayOf('`max-pressure`'),
          'well below the fixed plan':
            delayOf(searchOf(trio)) <= TARGETS.ofFixed * delayOf('`fixed`'),
        }),
      );
  }
  return { text: comparisonTable(summaries, 'Delay, s'), missed };
}

export function rulesIn(trios: readonly Trio[]): Section {
  const scores = ({ best }: Searched): string =>
    `${best.score.toFixed(3)} (${best.heldOutScore.toFixed(3)})`;
  const rows = trios.map((trio) => [
    nameOf(trio),
    `\`${trio.learning.best.code.replaceAll('\n', '`; `')}\``,
    scores(trio.learning),
    scores(trio.random),
  ]);
  const header = ['Scenario, seed', 'Winner', 'Score (held out)', "Random's"];
  return { text: markdownTable(header, rows), missed: [] };
}
