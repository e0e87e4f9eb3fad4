import type { RulesName } from '../../../schemas/signals.ts';
import { IMPORTED } from '../control/imported-prompt.ts';
import { HAS_DELAYS } from '../control/labels.ts';
import { conditionOf, rulesAmong, rulesIn } from '../models/row-choice.ts';
import { requestedTask, type TaskRequest } from '../models/task-request.ts';
import type { DatasetVersion } from '../../store/dataset.ts';
import { labelOf } from '../../store/union.ts';
import type { Task } from '../../learning/train/task.ts';

/** As for training. `template` is the text of one. */
export interface HfRequest extends Omit<
  TaskRequest,
  'reward' | 'weight' | 'formatWeight' | 'trafficWeight'
> {
  readonly reward?: string | undefined;
  readonly template?: string | undefined;
}

/** All rows, divided so that each keeps the system message of its view, and the best labels that it has. */
const KINDS_OF_ROW = [
  { condition: HAS_DELAYS, reward: 'delay' },
  { condition: `NOT (${HAS_DELAYS}) AND view <> '${IMPORTED.name}'`, reward: 'queue-delta' },
  { condition: `NOT (${HAS_DELAYS}) AND view = '${IMPORTED.name}'`, reward: 'queue-delta' },
];

/**
 * The tasks whose rows an export holds. No row is usable in two. A request for a prompt or a reward
 * gets the rows that training would use, and any other gets them all.
 */
export async function hfTasks(
  version: DatasetVersion,
  request: HfRequest,
): Promise<{ tasks: Task[]; notes: string[] }> {
  const { view = 'full', reasoning, template, reward, rewardSql, rewardScale } = request;
  const rows = { source: version, label: labelOf([version]) };
  const chosen = await conditionOf(rows, request.where);
  const takesAll =
    view === 'full' &&
    !reasoning &&
    [template, reward, rewardSql, rewardScale].every((v) => v === undefined);
  // A template words the states and answers of one rule set.
  const only: RulesName | undefined =
    request.rules !== undefined || template !== undefined
      ? await rulesAmong(rows, chosen, request.rules)
      : undefined;
  const kinds = takesAll ? KINDS_OF_ROW : [{ condition: 'true', reward: reward ?? 'delay' }];
  const tasks: Task[] = [];
  const notes: string[] = [];
  for (const kind of kinds) {
    const where = `${chosen} AND ${kind.condition}`;
    for (const rules of await rulesIn(version, where)) {
      if (only !== undefined && rules !== only) continue;
      const requested = await requestedTask([version], {
        ...request,
        rules,
        where,
        reward: kind.reward,
        formatWeight: 1,
        trafficWeight: 1,
      });
      tasks.push(requested.taskWith(template));
      if (!takesAll) notes.push(...requested.notes);
    }
  }
  return { tasks, notes };
}
