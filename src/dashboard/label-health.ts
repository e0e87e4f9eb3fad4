import { at } from '../base/collections.ts';
import { percent } from '../base/format.ts';
import { HAS_FAILED, HAS_INEXACT_LABELS, IS_UNLABELLED } from '../signals/control/labels.ts';
import type { Data } from './page.ts';

/** Above these shares of its labelled rows, a dataset gets a warning. */
const MOST_TIES = 0.5;
const MOST_ONE_SIDED = 0.95;
const MOST_FAILED = 0.05;

/** The column of the view `gaps` that compares the actions. Imported rows may have only the second. */
export type Gap = 'gap' | 'queue_gap';

export interface Health {
  readonly rows: number;
  readonly with_delays: number;
  /** Shares of the rows that have the gap. */
  readonly extend_better: number | null;
  readonly tie: number | null;
  readonly switch_better: number | null;
  readonly unlabelled: number;
  readonly inexact: number;
  readonly failed: number;
}

export function balanceSql(gap: Gap): string {
  return `avg((${gap} > 0)::INT) AS extend_better, avg((${gap} = 0)::INT) AS tie, avg((${gap} < 0)::INT) AS switch_better`;
}

function healthSql(gap: Gap): string {
  return `
    SELECT count(*) AS rows, count(gap) AS with_delays, avg(abs(${gap})) AS mean_gap,
      ${balanceSql(gap)},
      count(*) FILTER (${IS_UNLABELLED}) AS unlabelled,
      count(*) FILTER (${HAS_INEXACT_LABELS}) AS inexact,
      count(*) FILTER (${HAS_FAILED}) AS failed
    FROM gaps`;
}

/** Judges by delay if any row has it, and else by queue, as training does on such rows. */
export async function healthOf<Result extends Pick<Data, 'rows'>>(
  ask: (sql: string) => Promise<Result>,
): Promise<{ gap: Gap; result: Result; health: Health }> {
  const byDelay = await ask(healthSql('gap'));
  const gap = at(byDelay.rows, 0).with_delays === 0 ? 'queue_gap' : 'gap';
  const result = gap === 'gap' ? byDelay : await ask(healthSql(gap));
  return { gap, result, health: at(result.rows, 0) as unknown as Health };
}

/** Why a dataset may not teach, each with what to do about it. */
export function warningsFor(health: Health): string[] {
  const { unlabelled, inexact, failed } = health;
  const labelled = health.rows - unlabelled;
  const rows = unlabelled > 0 ? 'labelled rows' : 'rows';
  const tie = health.tie ?? 0;
  const extend = health.extend_better ?? 0;
  const change = health.switch_better ?? 0;
  const oneSided = extend + change > 0 ? Math.max(extend, change) / (extend + change) : 0;
  return [
    labelled === 0 &&
      unlabelled > 0 &&
      'No row is labelled. Generate with a larger --sample, or a longer --duration.',
    tie > MOST_TIES &&
      `The actions tie in ${percent(tie)} of the ${rows}, and a tie teaches nothing. Generate with more traffic, or with longer --horizons.`,
    oneSided > MOST_ONE_SIDED &&
      `To ${extend > change ? 'extend' : 'switch'} is best in ${percent(oneSided)} of the ${rows} that are no tie, so a model will learn to do that always. Generate with another --policy, or with longer --horizons.`,
    inexact > 0 &&
      `${inexact} of ${labelled} ${rows} have inexact labels, from TraCI or from shared branches. Train with --where exact to leave them out.`,
    failed > MOST_FAILED * labelled &&
      `${failed} of ${labelled} ${rows} have a failure, and training leaves them out. Their column \`failure\` says why.`,
  ].filter((warning) => warning !== false);
}
