import { setImmediate as yieldToEvents } from 'node:timers/promises';
import { chunk } from 'es-toolkit';
import type { RulesName } from '../../../schemas/signals.ts';
import { at } from '../../base/collections.ts';
import { GreenforkError } from '../../base/errors.ts';
import type { Row } from '../../base/json.ts';
import type { OnProgress } from '../../base/process-pool.ts';
import { HAS_LABELS, type LabelledRow, labelsOf, UNDER_RULES } from '../control/labels.ts';
import type { Policy, Situation } from '../control/policy.ts';
import { regretOf } from '../control/rewards.ts';
import type { DatasetVersion } from '../../store/dataset.ts';
import { select, type Selection, shuffledPass } from '../../store/selection.ts';
import { labelOf } from '../../store/union.ts';
import { heldOutSql, splitForValidation } from '../../learning/train/split.ts';
import { withoutDoubles } from './doubles.ts';
import { type Choice, costliestOf } from './mistakes.ts';
import { labelColumns, SPLIT_GROUP } from './signal-objective.ts';
import {
  HAS_OBSERVATION,
  OBSERVATION_COLUMN,
  type ObservationReader,
  observationReader,
} from './stored-observation.ts';

const BATCH_ROWS = 200;

/** A model answers so many together. Progress and a cancel wait for all of them. */
const ASKED_AT_ONCE = 25;

/** `accuracy` is the share of rows where no action beats the policy's. Regret is in vehicle-seconds. */
export interface OfflineScore {
  readonly rows: number;
  readonly accuracy: number;
  readonly regret: number;
}

export interface OfflineResult extends OfflineScore {
  /** On the rows that it has not learned from, if there are any. */
  readonly heldOut: OfflineScore | null;
  readonly costliest: readonly Choice[];
}

class Tally {
  rows = 0;
  private right = 0;
  private regret = 0;

  add(regret: number, isValid: boolean): void {
    this.rows += 1;
    this.right += Number(isValid && regret === 0);
    this.regret += regret;
  }

  get score(): OfflineScore {
    return { rows: this.rows, accuracy: this.right / this.rows, regret: this.regret / this.rows };
  }
}

interface RowChoice {
  readonly rules: RulesName;
  /** A SQL condition. */
  readonly where: string;
}

export interface JudgedPolicy {
  readonly policy: Policy;
  /** A SQL condition for the rows that count as held out of it, where those are not the usual ones. */
  readonly unseen?: string | undefined;
}

/** The rows that a policy can be asked about, and how `train` divides them. */
export async function offlineRows(
  version: DatasetVersion,
  { rules, where }: RowChoice,
): Promise<{ all: Selection; kept: Selection; heldOut: Selection | undefined }> {
  const { where: once } = await withoutDoubles(version, where);
  const all = await select({
    version,
    columns: ['id', 'seed', 'sim_time', OBSERVATION_COLUMN, ...labelColumns(rules)],
    where: `${HAS_LABELS} AND ${HAS_OBSERVATION} AND ${UNDER_RULES[rules]} AND ${once}`,
  });
  if (all.rows === 0) {
    const message = `${labelOf([version])} has no such rows with an observation for a policy to read; imported rows have only a prompt. Add some with \`greenfork generate\`.`;
    throw new GreenforkError('empty-dataset', message);
  }
  const { kept, heldOut } = await splitForValidation(all, SPLIT_GROUP);
  return { all, kept, heldOut };
}

export function situationIn(row: Row, observe: ObservationReader): Situation {
  return { observation: observe(row), time: Number(row.sim_time), seed: Number(row.seed) };
}

/** Asks each policy about the stored rows that meet a SQL condition, and looks up what its actions cost. */
export async function evaluateOffline(
  version: DatasetVersion,
  { rules, where }: RowChoice,
  policies: readonly JudgedPolicy[],
  onProgress: OnProgress,
): Promise<OfflineResult[]> {
  const { all } = await offlineRows(version, { rules, where });
  const observe = await observationReader(version, rules);
  const sides = policies.map(({ unseen }, index) => ({
    name: `unseen_${index}`,
    sql: unseen ?? heldOutSql(SPLIT_GROUP),
  }));
  const judged = { ...all, columns: [...all.columns, ...sides] };
  const tallies = policies.map(({ policy }, index) => ({
    policy,
    side: at(sides, index).name,
    total: new Tally(),
    apart: new Tally(),
    worst: [] as Choice[],
  }));
  let done = 0;
  for await (const rows of shuffledPass(judged, 'offline', BATCH_ROWS)) {
    for (const asked of chunk(rows, ASKED_AT_ONCE)) {
      const situations = asked.map((row) => situationIn(row, observe));
      for (const { policy, side, total, apart, worst } of tallies) {
        const choices = await Promise.all(situations.map(async (each) => policy.decide(each)));
        for (const [index, { action }] of choices.entries()) {
          const row = at(asked, index);
          const regret = regretOf(labelsOf(row as LabelledRow), action, 'delay');
          for (const tally of row[side] === true ? [total, apart] : [total])
            tally.add(regret, action !== undefined);
          worst.push({ id: row.id as string, action, regret });
        }
      }
      done += asked.length;
      onProgress(done / all.rows);
      // Answers may come at once, and this lets a cancel through.
      await yieldToEvents();
    }
    for (const tally of tallies) tally.worst = costliestOf(tally.worst);
  }
  return tallies.map(({ total, apart, worst }) => ({
    ...total.score,
    heldOut: apart.rows > 0 ? apart.score : null,
    costliest: worst,
  }));
}
