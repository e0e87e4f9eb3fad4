import { mean } from '../../base/collections.ts';
import type { ChatMessage } from '../nn/tokenizer.ts';
import type { Column } from '../../store/dataset.ts';
import type { Row } from '../../store/query.ts';
import type { Group } from './split.ts';

export type Example = Row;

/** What to learn from the rows of a dataset's primary table, by any kind of model. */
export interface Objective {
  /** What shapes a model's inputs, and what shapes the rewards. A model records both. */
  readonly promptSettings: Readonly<Record<string, string | number>>;
  readonly rewardSettings: Readonly<Record<string, string | number>>;
  /** The columns that an example has. One named `weight` says how much it counts, about 1. */
  readonly columns: readonly Column[];
  /** A SQL condition for the rows that can teach. */
  readonly usable: string;
  readonly group: Group;
  readonly regretUnit: string;
}

export function weightIn({ weight }: Example): number {
  return typeof weight === 'number' ? weight : 1;
}

/** `regret` is what an answer loses against the best one, in `regretUnit`. */
export interface Grade {
  readonly isStrict: boolean;
  readonly isValid: boolean;
  /** The name of the option that a valid answer chose. */
  readonly choice?: string | undefined;
  readonly regret: number;
}

/** For a language model, which answers in text. */
export interface Task extends Objective {
  /** A SQL expression that grows with the length of a row's prompt. */
  readonly length: string;
  /** How long a reply may be, where it holds more than an answer. */
  readonly maxTokens?: number | undefined;
  chat(example: Example): ChatMessage[];
  /** Every well-formed answer. */
  answers(example: Example): readonly string[];
  reward(
    example: Example,
    text: string,
  ): { total: number; parts: Readonly<Record<string, number>> };
  grade(example: Example, text: string): Grade;
}

/** For a network that scores each option, of which an example may have any number. */
export interface ScoringTask extends Objective {
  readonly featureCount: number;
  /** [option, feature] */
  features(example: Example): Float32Array;
  /** By option. */
  rewards(example: Example): number[];
  /** Of the choice that some scores lead to. */
  grade(example: Example, scores: readonly number[]): Pick<Grade, 'choice' | 'regret'>;
}

/** Values under TRL's metric names. */
export type Metrics = Record<string, number>;

/** The mean of each metric, over the entries that have it. */
export function meanMetrics(entries: readonly Metrics[]): Metrics {
  const names = new Set(entries.flatMap((metrics) => Object.keys(metrics)));
  return Object.fromEntries(
    [...names].map((name) => [name, mean(entries.flatMap((m) => m[name] ?? []))]),
  );
}

export interface Validation {
  /** The share of valid answers that no other answer beats. */
  readonly accuracy: number;
  readonly regret: number;
  readonly strictFormatRate: number;
}

export function validationOf(grades: readonly Grade[]): Validation {
  return {
    accuracy: mean(grades.map(({ isValid, regret }) => Number(isValid && regret === 0))),
    regret: mean(grades.map(({ regret }) => regret)),
    strictFormatRate: mean(grades.map(({ isStrict }) => Number(isStrict))),
  };
}

export function validationMetrics(grades: readonly Grade[]): Metrics {
  const { accuracy, regret, strictFormatRate } = validationOf(grades);
  return {
    eval_accuracy: accuracy,
    eval_regret: regret,
    eval_strict_format_rate: strictFormatRate,
  };
}
