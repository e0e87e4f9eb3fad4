import { chunk, meanBy } from 'es-toolkit';
import { edgeEvaluate, type EdgeRun } from '../../library/edge/evaluate.ts';
import { LOOK_AHEAD_NAME } from '../../schemas/edge.ts';
import { at } from '../../src/base/collections.ts';
import { estimateOf } from '../../src/base/statistics.ts';
import { command } from '../command.ts';
import { formatTable, printable, withMargin } from '../text/table.ts';

/** With the digits that each is shown with. */
const SHOWN = { reward: 3, cost: 3, drift: 3, backlog: 0, admitted: 3 } as const;

/** Of the share of admitted tasks. A policy that is further below `greedy` is pointed out. */
const NOTICEABLE = 0.005;

/** By policy and seed, the two ends of the gap, unless they are among the policies. */
function endsOf(byPolicy: readonly EdgeRun[][]): EdgeRun[][] {
  const first = at(byPolicy, 0);
  const end = (policy: string, key: 'greedy' | 'lookAhead'): EdgeRun[] =>
    first.flatMap(({ seed, gap }) => (gap ? { policy, seed, ...gap[key], gap } : []));
  return [end('greedy', 'greedy'), end(LOOK_AHEAD_NAME, 'lookAhead')].filter(
    ([run]) => run && !byPolicy.some((policyRuns) => at(policyRuns, 0).policy === run.policy),
  );
}

/** The ends of the gap are at 0 and 100% by definition, and have no interval. */
function shareOf(policyRuns: readonly EdgeRun[]): string {
  const { policy } = at(policyRuns, 0);
  const shares = policyRuns.flatMap(({ gap }) => gap?.share ?? []);
  if (shares.length === 0) return '-';
  if (policy === 'greedy') return '0%';
  if (policy === LOOK_AHEAD_NAME) return '100%';
  const { mean, margin } = estimateOf(shares.map((share) => 100 * share));
  return `${Math.round(mean)}%${margin === null ? '' : ` ± ${Math.round(margin)}`}`;
}

function notesOnGap(byPolicy: readonly EdgeRun[][]): string[] {
  const { gap } = at(at(byPolicy, 0), 0);
  if (!gap) return [];
  const refusing = byPolicy
    .filter(
      (policyRuns) =>
        meanBy(policyRuns, (run) => (run.gap?.greedy.admitted ?? 0) - run.admitted) > NOTICEABLE,
    )
    .map((policyRuns) => at(policyRuns, 0).policy);
  return [
    gap.share === null
      ? 'The look-ahead found no better plan than greedy, so there is no gap to close.'
      : 'The gap runs from greedy to the look-ahead: the best plan that a search found, knowing the future and admitting no fewer tasks. It is no bound.',
    ...(refusing.length > 0
      ? [
          `These admit fewer tasks than greedy, which the reward can pay for: ${printable(refusing.join(', '))}.`,
        ]
      : []),
  ];
}

export default command({
  verb: edgeEvaluate,
  takes: { scenario: '[scenario]' },
  example: 'edge evaluate --policy models/offloader greedy random local edge cloud',
  text(runs, { seeds }) {
    const measures = Object.keys(SHOWN) as (keyof typeof SHOWN)[];
    const byPolicy = chunk(runs, seeds.length);
    const first = at(byPolicy, 0);
    const lines = [...byPolicy, ...endsOf(byPolicy)].map((policyRuns) => {
      const gains = policyRuns.map(({ reward }, index) => reward - at(first, index).reward);
      return [
        at(policyRuns, 0).policy,
        ...measures.map((name) =>
          withMargin(estimateOf(policyRuns.map((run) => run[name])), SHOWN[name]),
        ),
        shareOf(policyRuns),
        policyRuns === first ? '-' : withMargin(estimateOf(gains), SHOWN.reward, '+'),
      ];
    });
    const header = ['policy', ...measures, 'gap closed', `reward vs ${at(first, 0).policy}`];
    const notes = [
      'Means over the slots; backlog is megabits in all queues, and admitted a share of the tasks; ± is a 95% interval.',
      ...notesOnGap(byPolicy),
    ];
    return [formatTable(header, lines), notes.join('\n')].join('\n\n');
  },
});
