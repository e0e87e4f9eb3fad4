import { GreenforkError } from '../../base/errors.ts';

/** The language has no loops, so these bound all work but the calls to models. */
export const LIMITS = { characters: 8000, lines: 12, terms: 200, depth: 12 } as const;

/** From 1. */
export interface Place {
  readonly line: number;
  readonly column: number;
}

/** From the loosest to the tightest. `not` and `negative` stand before their one operand. */
export const LEVELS = [
  ['or'],
  ['and'],
  ['not'],
  ['<', '<=', '>', '>=', '==', '!='],
  ['+', '-'],
  ['*', '/'],
  ['negative'],
] as const;
export type BinaryOperator = (typeof LEVELS)[number][number];

export function levelOf(sign: BinaryOperator): number {
  return LEVELS.findIndex((signs) => signs.some((candidate) => candidate === sign));
}

export type Term = { readonly place: Place; readonly parts: readonly Term[] } & (
  | { readonly kind: 'literal'; readonly value: number | string }
  | { readonly kind: 'name' | 'call'; readonly name: string }
  | { readonly kind: 'sign'; readonly sign: BinaryOperator }
);

export type Line =
  | { readonly kind: 'let'; readonly name: string; readonly place: Place; readonly value: Term }
  | { readonly kind: 'return'; readonly condition?: Term; readonly value: Term };

/** Its last line returns without a condition, and no other does. */
export type Workflow = readonly Line[];

/** What stands in for a workflow that could not be written. It calls nothing, and gives nothing. */
export const EMPTY_WORKFLOW: Workflow = [];

/** What is wrong with the text of a workflow. */
export class WorkflowFault extends GreenforkError {
  constructor(
    readonly place: Place,
    fault: string,
  ) {
    super('bad-workflow', `line ${place.line}, column ${place.column}: ${fault}`);
  }
}

/** Every term, the outer ones first. */
export function termsOf(workflow: Workflow): Term[] {
  const within = (term: Term): Term[] => [term, ...term.parts.flatMap(within)];
  return workflow.flatMap((line) => [
    ...(line.kind === 'return' && line.condition ? within(line.condition) : []),
    ...within(line.value),
  ]);
}

export function operatorsIn(workflow: Workflow): string[] {
  return [...new Set(termsOf(workflow).flatMap((term) => (term.kind === 'call' ? term.name : [])))];
}

export function textsIn(workflow: Workflow): string[] {
  return termsOf(workflow).flatMap((term) =>
    term.kind === 'literal' && typeof term.value === 'string' ? term.value : [],
  );
}
