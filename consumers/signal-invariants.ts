import { CYCLE_ACTIONS, type Outcome, QUEUE_HORIZON } from '../schemas/signals.ts';
import { doublesSql } from '../src/signals/models/doubles.ts';
import {
  HAS_DELAYS,
  HAS_LABELS,
  HAS_OUTCOMES,
  UNDER_RULES,
} from '../src/signals/control/labels.ts';
import type { DatasetKind } from '../src/store/dataset.ts';

export const NO_DOUBLES = 'each decision counts once';

/** The units of a table whose rows are not as many as they say. `rows` selects the `id` of each row's unit. */
const miscounted = (table: string, size: string, rows: string): string => `
  SELECT coalesce(id, '(none)') AS id
  FROM ${table} FULL JOIN (SELECT id, count(*) AS found FROM (${rows}) GROUP BY 1) USING (id)
  WHERE ${size} IS DISTINCT FROM coalesce(found, 0)`;

const labelDiffers = CYCLE_ACTIONS.flatMap((action) =>
  Object.entries({ queue: QUEUE_HORIZON, delay: 'horizon' }).map(
    ([measure, horizon]) =>
      `${measure}_${action} IS DISTINCT FROM
       list_filter(outcomes, lambda o: o.action = '${action}' AND o.horizon = ${horizon})[1].${measure}`,
  ),
);

const LACKS_A_PHASE = `
  SELECT id FROM (
    SELECT id, episode_id, signal_id, list_transform(outcomes, lambda o: concat(o.action, ' ', o.horizon)) AS found
    FROM decisions WHERE ${HAS_LABELS} AND ${UNDER_RULES.free} AND import_id IS NULL
  ) LEFT JOIN (
    SELECT id AS episode_id, signal.id AS signal_id, horizons, len(signal.greens) AS greens
    FROM (SELECT id, horizons, unnest(signals) AS signal FROM episodes WHERE ${UNDER_RULES.free})
  ) USING (episode_id, signal_id)
  WHERE greens IS NULL OR found IS DISTINCT FROM flatten(list_transform(range(greens),
    lambda green: list_transform(horizons, lambda seconds: concat('phase-', green, ' ', seconds))))`;

/** By measure, how far below and above the mean a rounded value may lie. Teleports are rounded up. */
const ROUNDING: Record<Exclude<keyof Outcome, 'action' | 'horizon'>, [number, number]> = {
  queue: [0.5, 0.5],
  throughput: [0.5, 0.5],
  teleports: [0, 0.9999],
  delay: [0.001, 0.001],
  local_delay: [0.001, 0.001],
  waiting: [0.001, 0.001],
  bus_delay: [0.001, 0.001],
  rider_delay: [0.001, 0.001],
  pedestrian_delay: [0.001, 0.001],
};

const means = Object.keys(ROUNDING).map((measure) => `avg(${measure}) AS mean_${measure}`);
const areNear = Object.entries(ROUNDING).map(
  ([measure, [below, above]]) =>
    `coalesce(${measure} - mean_${measure} BETWEEN -${below} AND ${above}, ${measure} IS NULL AND mean_${measure} IS NULL)`,
);

const IS_NOT_THE_MEAN = `
  SELECT DISTINCT id FROM (
    SELECT id, replicates, unnest(outcomes, recursive := true) FROM decisions WHERE replicates > 1
  ) FULL JOIN (
    SELECT id, action, horizon, count(*) AS found, ${means.join(', ')} FROM futures GROUP BY ALL
  ) USING (id, action, horizon)
  WHERE (found = replicates AND ${areNear.join(' AND ')}) IS NOT TRUE`;

export const signalInvariants: DatasetKind['invariants'] = {
  'each episode has all of its decisions': miscounted(
    'episodes',
    'decisions',
    `SELECT episode_id AS id FROM decisions WHERE import_id IS NULL
     UNION ALL SELECT episode_id FROM doubles`,
  ),
  'each import has all of its entries': miscounted(
    'imports',
    'entries',
    'SELECT import_id AS id FROM decisions WHERE import_id IS NOT NULL',
  ),
  [NO_DOUBLES]: doublesSql(),
  'a row has a prompt, and its labels or a failure': `
    SELECT id FROM decisions WHERE prompt IS NULL OR queue_current IS NULL OR ${HAS_LABELS} AND ${UNDER_RULES.cycle} AND
      (queue_extend + queue_switch IS NULL OR ${HAS_DELAYS} AND delay_extend + delay_switch IS NULL)`,
  // Rows from before the column `backend` kept the outcomes of the branches that did not fail.
  'a row with outcomes has a failure for a teleport, and for nothing else': `
    SELECT id FROM decisions WHERE backend IS NOT NULL AND len(outcomes) + len(futures) > 0 AND
      (failure IS NOT NULL) <> (len(list_filter(outcomes, lambda o: o.teleports > 0)) > 0)`,
  'under free rules each phase has its outcomes': LACKS_A_PHASE,
  'no queue is negative': `
    SELECT id FROM decisions WHERE least(queue_current, queue_extend, queue_switch) < 0
    UNION SELECT id FROM decisions WHERE ${UNDER_RULES.free} AND list_min(list_transform(outcomes, lambda o: o.queue)) < 0`,
  'labels equal their outcomes': `SELECT id FROM decisions WHERE (import_id IS NULL OR ${HAS_OUTCOMES}) AND (${labelDiffers.join(' OR ')})`,
  'outcomes are the means of their futures': IS_NOT_THE_MEAN,
};
