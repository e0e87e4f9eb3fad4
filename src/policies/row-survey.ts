import { at } from '../base/collections.ts';
import { GreenforkError } from '../base/errors.ts';
import { IMPORTED } from '../signals/imported-prompt.ts';
import { VIEWS } from '../signals/prompt.ts';
import { HAS_DELAYS, HAS_LABELS, type RewardName, TRAFFIC_REWARDS } from '../signals/rewards.ts';
import type { DatasetVersion } from '../store/dataset.ts';
import { query } from '../store/query.ts';
import type { RowTraits } from './signal-task.ts';

type Counts = Record<'labelled' | 'rows' | 'withDelays' | 'foreign' | 'horizons', number>;

/** Looks at the rows that a reward can use. `notes` are what the user should know before training. */
export async function surveyRows(
  version: DatasetVersion,
  reward: RewardName,
): Promise<RowTraits & { notes: string[] }> {
  const { usable } = TRAFFIC_REWARDS[reward];
  const counts = await query(
    version,
    `SELECT count(*) AS labelled, count(*) FILTER (${usable}) AS rows,
       count(*) FILTER (${HAS_DELAYS}) AS withDelays, count(DISTINCT horizon) AS horizons,
       count(*) FILTER (${usable} AND view = '${IMPORTED.name}') AS "foreign"
     FROM decisions WHERE ${HAS_LABELS}`,
  );
  const { labelled, rows, withDelays, foreign, horizons } = at(counts.rows, 0) as Counts;
  const { name } = version;
  if (rows === 0 && labelled > 0) {
    const message = `${name}@${version.version} has no delay labels: its rows were imported, and have only queues. Train with --reward queue-delta.`;
    throw new GreenforkError('bad-option', message);
  }
  const notes = [
    horizons > 1 &&
      `${name} mixes ${horizons} longest horizons, so its delay labels differ in size.`,
    rows < labelled &&
      `${labelled - rows} imported rows have no delay labels, and are left out. --reward queue-delta uses them.`,
    foreign > 0 &&
      `${foreign} imported prompts are not ${VIEWS.cycle.name} states, so the model will answer \`predict\` but cannot drive a simulation.`,
  ];
  return {
    view: foreign > 0 ? IMPORTED : VIEWS.cycle,
    measure: withDelays === rows ? 'delay' : 'queue',
    notes: notes.filter((note) => note !== false),
  };
}
