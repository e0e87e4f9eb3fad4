import { evaluate, type EvaluatedRun, summariesOf, type Summary } from '../../library/evaluate.ts';
import type { OfflineEvaluation } from '../../library/evaluation/offline.ts';
import { at } from '../../src/base/collections.ts';
import { percent } from '../../src/base/format.ts';
import { command } from '../command.ts';
import { evaluationTable } from '../text/evaluation.ts';
import { formatTable } from '../text/table.ts';
import { labelOfVersion } from '../text/versions.ts';

function offlineTable(results: readonly OfflineEvaluation[]): string {
  const first = at(results, 0);
  const cellsOf = (score: OfflineEvaluation['heldOutScores']): string[] =>
    score ? [percent(score.accuracy), score.regret.toFixed(1)] : ['-', '-'];
  return [
    `${labelOfVersion(first)}, ${first.rows} simulated rows under ${first.rules} rules`,
    formatTable(
      ['policy', 'accuracy', 'regret', 'held-out rows', 'held-out accuracy', 'held-out regret'],
      results.map((result) => [
        result.policy,
        ...cellsOf(result),
        String(result.heldOutScores?.rows ?? 0),
        ...cellsOf(result.heldOutScores),
      ]),
    ),
    "Regret is the vehicle-seconds that an action loses against the best, in the row's own future.",
  ].join('\n\n');
}

export default command({
  verb: evaluate,
  takes: { scenarios: '[scenario...]' },
  example: 'evaluate junction --policy fixed greedy models/first --seeds 101-110',
  text(result, { offline, summary, approaches }) {
    if (offline !== undefined) return offlineTable(result as OfflineEvaluation[]);
    const summaries = summary ? (result as Summary[]) : summariesOf(result as EvaluatedRun[]);
    return evaluationTable(summaries, approaches);
  },
});
