/** A row of the `hf` export, from the columns of `decisions` and from the task that it belongs to. */
import { groupBy, pick, sortBy } from 'es-toolkit';
import * as z from 'zod';
import { type DecisionRow, decisionRow } from '../../../schemas/signals.ts';
import { at } from '../../base/collections.ts';
import { viewNamed } from '../control/prompt.ts';
import { RULES } from '../control/rule-sets.ts';
import { identifier } from '../../store/duckdb.ts';
import type { Example, Task } from '../../learning/train/task.ts';
import { ENTRY_SQL, entryOf, FIELDS, type FlatEntry } from './entry.ts';
import type { HfTask } from './hf-tasks.ts';

const messages = z.array(z.object({ role: z.string(), content: z.string() }));

export const hfRow = z.object({
  id: z.string(),
  prompt: messages,
  completion: messages,
  ...decisionRow.pick({ queue_current: true, queue_extend: true, queue_switch: true }).shape,
  ...decisionRow.pick({ delay_extend: true, delay_switch: true, horizon: true }).shape,
  ...decisionRow.pick({ outcomes: true, state_file: true, metadata: true }).shape,
  answers: z.array(z.string()),
  rewards: z.array(z.number()),
  /** The row's own prompt, where a view or a template words the user's message otherwise. */
  stored_prompt: z.string().nullable(),
});

// As JSON text, `outcomes` would cross from DuckDB faster, but the sort then runs out of memory.
const STORED = ['view', 'phase', 'delay_extend', 'delay_switch', 'horizon', 'outcomes'];

type HfRow = z.infer<typeof hfRow>;

/** `task` is a place among the export's tasks. */
export type StoredRow = Example &
  FlatEntry &
  Pick<DecisionRow, 'view' | 'phase'> & { readonly task: number };

/** In SQL, the columns of a `StoredRow`. It has those of its task's examples too. */
export function storedRowSql(tasks: readonly Task[]): string {
  const selected: readonly string[] = [...FIELDS, ...STORED];
  const values = tasks.flatMap(({ columns, usable }, place) =>
    [{ name: 'task', sql: String(place) }, ...columns].map((column) =>
      typeof column === 'string'
        ? { name: column, sql: identifier(column), usable }
        : { ...column, usable },
    ),
  );
  const byTask = Object.entries(groupBy(values, ({ name }) => name))
    .filter(([name]) => !selected.includes(name))
    .map(([name, sources]) => {
      const cases = sources.map(({ usable, sql }) => `WHEN ${usable} THEN ${sql}`);
      return `CASE ${cases.join(' ')} END AS ${identifier(name)}`;
    });
  return [ENTRY_SQL, ...STORED, ...byTask].join(', ');
}

export function hfRowOf(row: StoredRow, task: HfTask): HfRow {
  const { rules } = viewNamed(row.view, `The row ${row.id} has`);
  const keep = RULES[rules].actionFor(row.phase, row.phase);
  const graded = task.answers(row).map((answer) => {
    const { regret, choice } = task.grade(row, answer);
    return { answer, reward: task.reward(row, answer).total, regret, keeps: choice === keep };
  });
  // Rewards tie at their bound, where regret still tells the answers apart.
  const ranked = sortBy(graded, [({ reward }) => -reward, 'regret', ({ keeps }) => Number(!keeps)]);
  const completion = task.demonstrate?.(row)[0]?.text ?? at(ranked, 0).answer;
  const prompt = task.chat(row);
  return {
    ...(pick(row, Object.keys(hfRow.shape)) as HfRow),
    prompt,
    stored_prompt: prompt.at(-1)?.content === row.prompt ? null : row.prompt,
    completion: [{ role: 'assistant', content: completion }],
    metadata: JSON.stringify(entryOf(row).metadata),
    answers: graded.map(({ answer }) => answer),
    rewards: graded.map(({ reward }) => reward),
  };
}
