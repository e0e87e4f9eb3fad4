import type { RulesName } from '../../../schemas/signals.ts';
import { IMPORTED } from '../control/imported-prompt.ts';
import { HAS_DELAYS } from '../control/labels.ts';
import { conditionOf, rulesAmong, rulesIn } from '../models/row-choice.ts';
import type { ObservedRows } from '../models/signal-teacher.ts';
import { requestedTask, type TaskRequest } from '../models/task-request.ts';
import type { DatasetVersion } from '../../store/dataset.ts';
import { labelOf } from '../../store/union.ts';
import type { Task } from '../../learning/train/task.ts';
import { columnsFor, type Demonstrate, type Teacher } from '../../learning/train/teacher.ts';

/** As for training. `template` is the text of one. */
export interface HfRequest extends Omit<
  TaskRequest,
  'reward' | 'weight' | 'formatWeight' | 'trafficWeight'
> {
  readonly reward?: string | undefined;
  readonly template?: string | undefined;
  /** For `reasoning`: gets a teacher ready to write the completions. */
  prepareTeacher(rows: ObservedRows): Promise<{ teacher: Teacher; demonstrate: Demonstrate }>;
}

export interface HfTask extends Task {
  /** Without it, a completion is the answer with the highest reward. */
  readonly demonstrate?: Demonstrate;
}

/** All rows, divided so that each keeps the system message of its view, and the best labels that it has. */
const KINDS_OF_ROW = [`view <> '${IMPORTED.name}'`, `view = '${IMPORTED.name}'`].flatMap((view) => [
  { condition: `${HAS_DELAYS} AND ${view}`, reward: 'delay' },
  { condition: `NOT ${HAS_DELAYS} AND ${view}`, reward: 'queue-delta' },
]);

/**
 * The tasks whose rows an export holds. No row is usable in two. A request for a prompt or a reward
 * gets the rows that training would use, and any other gets them all.
 */
export async function hfTasks(
  version: DatasetVersion,
  request: HfRequest,
): Promise<{ tasks: HfTask[]; notes: string[] }> {
  const { view = 'full', reasoning, template, reward, rewardSql, rewardScale } = request;
  const rows = { source: version, label: labelOf([version]) };
  const chosen = await conditionOf(rows, request.where);
  const takesAll =
    view === 'full' &&
    !reasoning &&
    [template, reward, rewardSql, rewardScale].every((v) => v === undefined);
  // A template is for one rule set. So is a teacher, whose held-out rows must be the export's.
  const only: RulesName | undefined =
    request.rules !== undefined || template !== undefined || reasoning
      ? await rulesAmong(rows, chosen, request.rules)
      : undefined;
  const kinds = takesAll ? KINDS_OF_ROW : [{ condition: 'true', reward: reward ?? 'delay' }];
  const tasks: HfTask[] = [];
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
        // The plain export holds the stored prompts.
        showsPeople: view === 'full' ? false : undefined,
        formatWeight: 1,
        trafficWeight: 1,
      });
      const task = requested.taskWith(template);
      if (reasoning && requested.observed) {
        const { teacher, demonstrate } = await request.prepareTeacher(requested.observed);
        tasks.push({ ...task, columns: columnsFor(task, teacher), demonstrate });
      } else tasks.push(task);
      if (!takesAll) notes.push(...requested.notes);
    }
  }
  return { tasks, notes };
}
