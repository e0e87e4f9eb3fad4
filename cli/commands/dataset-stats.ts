import { at } from '../../src/base/collections.ts';
import { GreenforkError } from '../../src/base/errors.ts';
import { command } from '../command.ts';
import { formatTable, percent } from '../table.ts';

interface Summary {
  /** Null for imported rows that name none. */
  scenario: string | null;
  rows: number;
  imported: number;
  episodes: number;
  signals: number;
  failures: number;
  /** Shares of the rows that have delays, and gaps between the actions in vehicle-seconds. */
  extendBetter: number | null;
  switchBetter: number | null;
  ties: number | null;
  medianGap: number | null;
  policyRegret: number | null;
}

/** The total over all scenarios comes first. */
const SUMMARY_SQL = `
  SELECT scenario, count(*) AS rows, count(import_id) AS imported, count(DISTINCT episode_id) AS episodes,
    count(DISTINCT (scenario, signal_id)) FILTER (signal_id IS NOT NULL) AS signals, count(failure) AS failures,
    avg((gap > 0)::INT) AS extendBetter, avg((gap < 0)::INT) AS switchBetter, avg((gap = 0)::INT) AS ties,
    median(abs(gap)) AS medianGap,
    avg(greatest(0, if(action = 'extend', -gap, gap))) FILTER (gap IS NOT NULL) AS policyRegret
  FROM (SELECT *, delay_switch - delay_extend AS gap FROM decisions)
  GROUP BY ROLLUP (scenario) ORDER BY grouping(scenario) DESC, scenario NULLS LAST`;

const REWARDS_SQL = `
  SELECT reward, action, avg(value) AS mean, coalesce(stddev_samp(value), 0) AS std, min(value) AS min, max(value) AS max
  FROM (SELECT action, unnest(['delay', 'queue-delta']) AS reward, unnest([delay, queue_delta]) AS value FROM rewards)
  WHERE value IS NOT NULL GROUP BY reward, action ORDER BY reward, action`;

function summaryTable(scenarios: readonly Summary[]): string {
  return formatTable(
    [
      'scenario',
      'episodes',
      'signals',
      'rows',
      'imported',
      'failed',
      'extend better',
      'switch better',
      'ties',
      'median gap',
      'regret',
    ],
    scenarios.map((s) => [
      ...[s.scenario ?? '(not named)', s.episodes, s.signals, s.rows, s.imported, s.failures],
      ...[s.extendBetter, s.switchBetter, s.ties].map((share) =>
        share === null ? '-' : percent(share),
      ),
      ...[s.medianGap, s.policyRegret].map((seconds) => seconds?.toFixed(1) ?? '-'),
    ]),
  );
}

export const datasetStats = command({
  name: 'dataset stats',
  takes: '<name[@ref]>',
  summary: "summarise a version's labels and rewards",
  example: 'dataset stats first',
  flags: {},
  async run(args, options) {
    const { Workspace } = await import('../workspace.ts');
    const { query } = await import('../../src/store/query.ts');
    const opened = await new Workspace(options).openDecisions(at(args, 0));
    const { name: dataset, version } = opened;
    if (opened.rows === 0) {
      const message = `${dataset}@${version} is empty: its episodes had no decisions. Generate with a longer --duration.`;
      throw new GreenforkError('empty-dataset', message);
    }
    const [total, ...scenarios] = (await query(opened, SUMMARY_SQL)).rows as unknown as Summary[];
    const rewards = await query(opened, REWARDS_SQL);
    const rounded = rewards.rows.map((row) =>
      Object.values(row).map((v) => (typeof v === 'number' ? v.toFixed(3) : v)),
    );
    return {
      json: { dataset, version, ...total, scenario: undefined, scenarios, rewards: rewards.rows },
      text: [
        `${dataset}@${version} has ${opened.rows} rows.`,
        summaryTable(scenarios),
        'The gap between the actions, and the regret of the action taken, are in vehicle-seconds.' +
          (total?.imported
            ? '\nImported rows have no delays, so those figures and the shares leave them out.'
            : ''),
        formatTable(rewards.columns, rounded),
      ].join('\n\n'),
    };
  },
});
