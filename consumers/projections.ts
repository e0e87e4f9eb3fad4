import { ACTIONS, decisionsTable, episodesTable } from '../schemas/signals.ts';
import { metricsTable, trainingEvent } from '../schemas/training.ts';
import { trafficRewardSql } from '../src/signals/rewards.ts';
import { EpisodeJoin } from './episode-join.ts';
import { parseEvent, type Projection } from './projection.ts';

/** The dataset, and topic, that holds the metrics of every training run in a store. */
export const TRAINING_DATASET = '_training';

const DECISION_KEYS = 'id, episode_id, scenario, signal_id, sim_time, phase';

const rewardsByAction = ACTIONS.map(
  (action) => `
    SELECT ${DECISION_KEYS}, '${action}' AS action,
      ${trafficRewardSql('delay', action)} AS delay,
      ${trafficRewardSql('queue-delta', action)} AS queue_delta,
      delay_${action} - least(delay_extend, delay_switch) AS regret
    FROM decisions WHERE failure IS NULL`,
);

export const signalProjection: Projection = {
  kind: {
    primary: decisionsTable,
    others: [episodesTable],
    views: {
      outcomes: `SELECT ${DECISION_KEYS}, unnest(outcomes, recursive := true) FROM decisions`,
      rewards: rewardsByAction.join(' UNION ALL '),
    },
  },
  keysSql: 'SELECT id AS key FROM episodes',
  startJoin: (isDone) => new EpisodeJoin(isDone),
};

const trainingProjection: Projection = {
  kind: { primary: metricsTable, others: [], views: {} },
  keysSql: 'SELECT DISTINCT report_id AS key FROM metrics',
  startJoin: (isDone) => ({
    heldOffset: () => undefined,
    accept(record) {
      const { id, report, metrics } = parseEvent(record, trainingEvent);
      if (isDone(id)) return undefined;
      const rows = Object.entries(metrics).map(([name, value]) => ({
        report_id: id,
        ...report,
        name,
        value,
      }));
      return { key: id, rows: { metrics: rows } };
    },
  }),
};

/** Names that start with an underscore belong to Greenfork. All others hold signal decisions. */
export function projectionFor(dataset: string): Projection {
  return dataset === TRAINING_DATASET ? trainingProjection : signalProjection;
}
