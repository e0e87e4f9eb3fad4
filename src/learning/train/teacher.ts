/** A small network learns from noisy outcomes in seconds, and a language model then learns from it. */
import { uniqBy } from 'es-toolkit';
import type { Column } from '../../store/dataset.ts';
import { type Scorer, scoring } from '../nn/scorer.ts';
import type { Example, ScoringTask, Task } from './task.ts';

export interface Reply {
  readonly text: string;
  readonly probability: number;
}

/** The replies that SFT teaches for an example. Their probabilities add up to 1. */
export type Demonstrate = (example: Example) => readonly Reply[];

export interface Teacher {
  readonly task: ScoringTask;
  readonly scorer: Scorer;
  /** A SQL condition for the rows that it can answer, with labels or without. */
  readonly answerable: string;
  /** Whether the scorer is only where a fit to the rows starts. */
  readonly needsFit: boolean;
  /** The replies that stand for some scores, which are log-odds by option. */
  replies(example: Example, scores: readonly number[]): readonly Reply[];
}

export function demonstrating(teacher: Teacher): Demonstrate {
  const score = scoring(teacher.scorer);
  return (example) => teacher.replies(example, score(teacher.task.features(example)));
}

/** Teaches the format alone. */
export function atRandom(task: Task): Demonstrate {
  return (example) =>
    task.answers(example).map((text, _, all) => ({ text, probability: 1 / all.length }));
}

/** What an example needs for a task and its teacher. */
export function columnsFor(task: Task, teacher: Teacher | undefined): Column[] {
  const columns = [...task.columns, ...(teacher?.task.columns ?? [])];
  return uniqBy(columns, (column) => (typeof column === 'string' ? column : column.name));
}
