import type { ChatMessage } from '../nn/tokenizer.ts';
import type { Column } from '../store/dataset.ts';
import type { Row } from '../store/query.ts';

export type Example = Row;

/** What to learn from the rows of a dataset's primary table. */
export interface Task {
  /** What shapes the prompts, and what shapes the rewards. A model records both. */
  readonly promptSettings: Readonly<Record<string, string | number>>;
  readonly rewardSettings: Readonly<Record<string, string | number>>;
  /** The columns that an example has. */
  readonly columns: readonly Column[];
  /** A SQL condition for the rows that can teach. */
  readonly usable: string;
  /** A SQL expression. Rows with the same value are related, and stay on one side of the split. */
  readonly group: string;
  readonly regretUnit: string;
  chat(example: Example): ChatMessage[];
  /** Every well-formed answer. */
  answers(example: Example): readonly string[];
  reward(
    example: Example,
    text: string,
  ): { total: number; parts: Readonly<Record<string, number>> };
  /** `regret` is what the answer loses against the best one, in `regretUnit`. */
  judge(example: Example, text: string): { isStrict: boolean; isValid: boolean; regret: number };
}

/** Values under TRL's metric names. */
export type Metrics = Record<string, number>;
