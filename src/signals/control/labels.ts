import {
  type Action,
  CYCLE_ACTIONS,
  type CycleAction,
  type DecisionRow,
  type Outcome,
  QUEUE_HORIZON,
  type RulesName,
  UNLABELLED,
} from '../../../schemas/signals.ts';

/** What actions are compared by, and its unit. */
export const MEASURE_UNITS = { delay: 'vehicle-seconds', queue: 'vehicles' } as const;
export type Measure = keyof typeof MEASURE_UNITS;

/** An action's queue after 5 s, and its delay at the longest horizon. Imported rows may have no delays. */
export interface Cost {
  readonly action: Action;
  readonly queue: number;
  readonly delay: number | null;
}

/** What rewards are looked up in, under any rules. */
export interface Labels {
  readonly queue_current: number;
  readonly costs: readonly Cost[];
  /** By action, what a mix or the user's SQL gives it, if that is the reward. */
  readonly gains?: readonly number[] | undefined;
}

/** The columns that hold the costs under `cycle` rules. */
export const CYCLE_LABELS = [
  'queue_extend',
  'queue_switch',
  'delay_extend',
  'delay_switch',
] as const;

/** `horizon` is the longest. They are null where the outcomes are of `free` rules, or missing. */
export function cycleLabelsIn(
  outcomes: readonly Outcome[],
  horizon: number,
): Pick<DecisionRow, (typeof CYCLE_LABELS)[number]> {
  const outcomeOf = (action: CycleAction, seconds: number): Outcome | undefined =>
    outcomes.find((outcome) => outcome.action === action && outcome.horizon === seconds);
  return {
    queue_extend: outcomeOf('extend', QUEUE_HORIZON)?.queue ?? null,
    queue_switch: outcomeOf('switch', QUEUE_HORIZON)?.queue ?? null,
    delay_extend: outcomeOf('extend', horizon)?.delay ?? null,
    delay_switch: outcomeOf('switch', horizon)?.delay ?? null,
  };
}

/** A row without a failure, which has `costs` as `COSTS_SQL` gives them, or else `CYCLE_LABELS`. */
export type LabelledRow = Pick<DecisionRow, 'queue_current'> &
  Partial<Pick<DecisionRow, (typeof CYCLE_LABELS)[number]>> & {
    costs?: Cost[] | null;
    gains?: number[];
  };

export function labelsOf(row: LabelledRow): Labels {
  const costs =
    row.costs ??
    CYCLE_ACTIONS.map((action) => ({
      action,
      queue: row[`queue_${action}`] ?? NaN,
      delay: row[`delay_${action}`] ?? null,
    }));
  return { queue_current: row.queue_current, costs, gains: row.gains };
}

export function actionsIn({ costs }: Labels): Action[] {
  return costs.map(({ action }) => action);
}

/** SQL conditions on `decisions`. An imported row that names no rules counts under `cycle`. */
export const UNDER_RULES: Readonly<Record<RulesName, string>> = {
  cycle: "rules IS DISTINCT FROM 'free'",
  free: "rules = 'free'",
};
export const HAS_LABELS = 'failure IS NULL';
export const IS_UNLABELLED = `(failure IS NOT DISTINCT FROM '${UNLABELLED}')`;
export const HAS_FAILED = `failure <> '${UNLABELLED}'`;
export const HAS_INEXACT_LABELS = `NOT exact AND NOT ${IS_UNLABELLED}`;
export const HAS_DELAYS = '(import_id IS NULL OR horizon IS NOT NULL)';
export const HAS_OUTCOMES = 'outcomes IS NOT NULL';
export const HAS_PEOPLE =
  'list_bool_or(list_transform(outcomes, lambda o: o.bus_delay > 0 OR o.pedestrian_delay > 0))';

/** In SQL, those of a list of outcomes that are at a horizon. They are in the order of the actions. */
export function outcomesAtSql(outcomes: string, horizon: number | 'horizon'): string {
  return `list_filter(${outcomes}, lambda o: o.horizon = ${horizon})`;
}

/** In SQL, a row's list of `Cost`. */
export const COSTS_SQL: Readonly<Record<RulesName, string>> = {
  cycle: `[${CYCLE_ACTIONS.map((a) => `{action: '${a}', queue: queue_${a}, delay: delay_${a}}`).join(', ')}]`,
  free: `list_transform(
    list_zip(${outcomesAtSql('outcomes', QUEUE_HORIZON)}, ${outcomesAtSql('outcomes', 'horizon')}),
    lambda pair: {action: pair[1].action, queue: pair[1].queue, delay: pair[2].delay})`,
};
