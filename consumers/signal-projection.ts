import { z } from 'zod';
import { faultsTable, type SimulationFault, simulationFault } from '../schemas/faults.ts';
import { IMPORT_KEY_PREFIX, importEvent, importsTable } from '../schemas/imports.ts';
import { failedJobsTable, type JobFailed, jobFailed } from '../schemas/job-failures.ts';
import { rejectedTable } from '../schemas/rejected.ts';
import {
  CYCLE_ACTIONS,
  decisionsTable,
  episodesTable,
  QUEUE_HORIZON,
  signalEvent,
} from '../schemas/signals.ts';
import { trafficRewardSql } from '../src/signals/rewards.ts';
import type { DatasetKind } from '../src/store/dataset.ts';
import { linesOf } from '../src/store/lines.ts';
import { episodeJoin } from './episode-join.ts';
import { importJoin } from './import-join.ts';
import type { Place, Projection, Unit } from './projection.ts';
import { recogniseRowPart, type RowPart } from './row-parts.ts';

const DECISION_KEYS = 'id, episode_id, scenario, signal_id, sim_time, phase';
const LABELS = ['queue_extend', 'queue_switch', 'delay_extend', 'delay_switch'];

const rewardsByAction = CYCLE_ACTIONS.map(
  (action) => `
    SELECT ${DECISION_KEYS}, '${action}' AS action,
      ${trafficRewardSql('delay', action)} AS delay,
      ${trafficRewardSql('queue-delta', action)} AS queue_delta,
      delay_${action} - least(delay_extend, delay_switch) AS regret
    FROM decisions WHERE failure IS NULL`,
);

const labelDiffers = CYCLE_ACTIONS.flatMap((action) =>
  Object.entries({ queue: QUEUE_HORIZON, delay: 'horizon' }).map(
    ([measure, horizon]) =>
      `${measure}_${action} IS DISTINCT FROM
       list_filter(outcomes, lambda o: o.action = '${action}' AND o.horizon = ${horizon})[1].${measure}`,
  ),
);

/** The units of a table whose rows in `decisions` are not as many as they say, or lack their unit. */
const miscounted = (table: string, size: string, link: string, where: string): string => `
  SELECT coalesce(id, '(none)') AS id
  FROM ${table} FULL JOIN (SELECT ${link} AS id, count(*) AS found FROM decisions WHERE ${where} GROUP BY 1) USING (id)
  WHERE ${size} IS DISTINCT FROM coalesce(found, 0)`;

const kind: DatasetKind = {
  primary: decisionsTable,
  others: [episodesTable, importsTable, failedJobsTable, faultsTable, rejectedTable],
  views: {
    outcomes: `SELECT ${DECISION_KEYS}, unnest(outcomes, recursive := true) FROM decisions`,
    rewards: rewardsByAction.join(' UNION ALL '),
  },
  fingerprinted: ['id', 'prompt', 'action', 'queue_current', ...LABELS],
  invariants: {
    'each episode has all of its decisions': miscounted(
      'episodes',
      'decisions',
      'episode_id',
      'import_id IS NULL',
    ),
    'each import has all of its entries': miscounted(
      'imports',
      'entries',
      'import_id',
      'import_id IS NOT NULL',
    ),
    'a row has a prompt, and its labels or a failure': `
      SELECT id FROM decisions WHERE prompt IS NULL OR queue_current IS NULL OR failure IS NULL AND
        (queue_extend + queue_switch IS NULL OR import_id IS NULL AND delay_extend + delay_switch IS NULL)`,
    'no queue is negative':
      'SELECT id FROM decisions WHERE least(queue_current, queue_extend, queue_switch) < 0',
    'labels equal their outcomes': `SELECT id FROM decisions WHERE import_id IS NULL AND (${labelDiffers.join(' OR ')})`,
  },
  blobsSql: `
    SELECT unnest(manifest.files).hash AS hash FROM episodes
    UNION SELECT state_file FROM decisions WHERE import_id IS NULL AND state_file IS NOT NULL
    UNION SELECT name[7:] FROM (SELECT unnest([policy, continuation]) AS name FROM episodes) WHERE name LIKE 'model:%'`,
};

const event = z.discriminatedUnion('type', [
  ...signalEvent.options,
  ...importEvent.options,
  jobFailed,
  simulationFault,
]);

/** An event that is a row by itself. The table's name keeps its key apart from the episodes'. */
function noteUnit(table: string, event: JobFailed | SimulationFault, { timestamp }: Place): Unit {
  const row = { ...event, episode_id: event.key, time: new Date(timestamp).toISOString() };
  return { key: `${table}/${event.id}`, rows: { [table]: linesOf([JSON.stringify(row)]) } };
}

export const signalProjection: Projection<z.infer<typeof event> | RowPart> = {
  kind,
  event,
  recognise: recogniseRowPart,
  keysSql: `SELECT id AS key FROM episodes UNION ALL SELECT id FROM imports
    UNION ALL SELECT 'failed_jobs/' || id FROM failed_jobs UNION ALL SELECT 'faults/' || id FROM faults`,
  choosesIds: (key) => key.startsWith(IMPORT_KEY_PREFIX),
  startJoin(context) {
    const [episodes, imports] = [episodeJoin(context), importJoin(context)];
    return {
      accept(event, place) {
        switch (event.type) {
          case 'job-failed':
            return noteUnit(failedJobsTable.name, event, place);
          case 'simulation-fault':
            return noteUnit(faultsTable.name, event, place);
          case 'import-started':
          case 'import-entry':
          case 'import-finished':
            return imports.accept(event, place);
          default:
            return episodes.accept(event, place);
        }
      },
    };
  },
};
