/** A version's rows as the trainers see them: their choice of rows, split, prompts, features and rewards. */
import { uniq } from 'es-toolkit';
import * as z from 'zod';
import { GreenforkError, refuse } from '../../src/base/errors.ts';
import type { Row } from '../../src/base/json.ts';
import { splitForValidation } from '../../src/learning/train/split.ts';
import { featuresOf } from '../../src/signals/control/features.ts';
import {
  actionsIn,
  COSTS_SQL,
  type LabelledRow,
  labelsOf,
} from '../../src/signals/control/labels.ts';
import { trafficRewardOf } from '../../src/signals/control/rewards.ts';
import { aggregates } from '../../src/signals/models/row-choice.ts';
import { OBSERVATION_COLUMN } from '../../src/signals/models/stored-observation.ts';
import { requestedTask } from '../../src/signals/models/task-request.ts';
import { narrowed } from '../../src/signals/control/observability.ts';
import type { DatasetVersion } from '../../src/store/dataset.ts';
import { select, type Selection } from '../../src/store/selection.ts';
import { labelOf } from '../../src/store/union.ts';
import { choice } from '../options/kinds.ts';
import { peopleIn, peopleOptions } from '../options/shared.ts';
import type { Reporter } from '../reporter.ts';
import { trainOptions } from '../train.ts';
import type { Message } from './channel.ts';

export const exampleOptions = z
  .strictObject(trainOptions)
  .pick({ rules: true, where: true, view: true, reward: true, rewardSql: true, rewardScale: true })
  .extend({ split: choice('train', 'validation', 'all'), ...peopleOptions });

export interface Examples {
  readonly selection: Selection;
  /** The most that any row has, on either side of the split. */
  readonly mostActions: number;
  /** The floats are the rows' features, as [row, action, feature]. */
  messageOf(rows: readonly Row[], withPrompts: boolean): Message;
}

export async function examplesOf(
  version: DatasetVersion,
  options: z.output<typeof exampleOptions>,
  report: Reporter,
): Promise<Examples> {
  const label = labelOf([version]);
  if (options.reward !== undefined && options.rewardSql !== undefined)
    refuse('reward and reward_sql both set the reward. Leave one out.');
  const { observed, notes, taskWith } = await requestedTask([version], {
    ...options,
    people: peopleIn(options),
    needsObservations: true,
    formatWeight: 1,
    trafficWeight: 1,
  });
  const task = taskWith(undefined);
  const columns = uniq([...task.columns, OBSERVATION_COLUMN]);
  const all = await select({ version, columns, where: task.usable });
  if (observed === undefined || all.rows === 0) {
    const message = `${label} has no labelled rows. Add some with \`greenfork generate\`.`;
    throw new GreenforkError('empty-dataset', message);
  }
  for (const note of notes) report.notifyOnce(note);
  const { kept, heldOut } = await splitForValidation(all, task.group);
  if (options.split === 'validation' && heldOut === undefined)
    report.notifyOnce(
      `${label} has no held-out rows, so its validation rows are its training rows.`,
    );

  const { observe, view, trainingRows } = observed;
  const describe = (row: Row, withPrompts: boolean): object => {
    const labels = labelsOf(row as LabelledRow);
    const actions = actionsIn(labels);
    return {
      id: row.id,
      actions,
      rewards: actions.map((action) => trafficRewardOf(labels, action, trainingRows.rewards)),
      delays: labels.costs.map(({ delay }) => delay),
      queues: labels.costs.map(({ queue }) => queue),
      ...(withPrompts && { prompt: task.chat(row), answers: task.answers(row) }),
    };
  };
  const actionCount = `max(len(${COSTS_SQL[trainingRows.rules]}))`;
  const { mostActions } = await aggregates(version, { mostActions: actionCount }, task.usable);
  return {
    mostActions,
    selection: { train: kept, validation: heldOut ?? kept, all }[options.split],
    messageOf: (rows, withPrompts) => ({
      body: rows.map((row) => describe(row, withPrompts)),
      floats: rows.map((row) => featuresOf(narrowed(observe(row), view.observability))),
    }),
  };
}
