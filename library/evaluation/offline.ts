import type { RulesName } from '../../schemas/signals.ts';
import { at } from '../../src/base/collections.ts';
import { HAS_LABELS, MEASURE_UNITS, UNDER_RULES } from '../../src/signals/control/labels.ts';
import { heldOutSql } from '../../src/learning/train/split.ts';
import { SPLIT_GROUP } from '../../src/signals/models/signal-objective.ts';
import {
  evaluateOffline,
  type JudgedPolicy,
  type OfflineScore,
} from '../../src/signals/models/offline.ts';
import { aggregates, conditionOf, rulesAmong } from '../../src/signals/models/row-choice.ts';
import type { DatasetVersion } from '../../src/store/dataset.ts';
import { labelOf } from '../../src/store/union.ts';
import { learningOf, seenIn } from '../training/seen.ts';
import type { Workspace } from '../workspace.ts';
import { recordMistakes } from './mistakes.ts';

export interface OfflineEvaluation extends OfflineScore {
  readonly dataset: string;
  readonly version: number;
  readonly rules: RulesName;
  readonly policy: string;
  /** On the rows that `train` holds out, or those that an earlier release's model did not see, if there are any. */
  readonly heldOutScores: OfflineScore | null;
}

/** The rows that a policy has not learned from, if a split of an earlier release makes them others than usual. */
async function unseenBy(
  workspace: Workspace,
  name: string,
  version: DatasetVersion,
  { rules, where }: { rules: RulesName; where: string },
): Promise<string | undefined> {
  const { runs, hasTodaysSplit } = await learningOf(workspace, name, rules);
  if (runs.length === 0) return undefined;
  const { notify } = workspace.report;
  const label = labelOf([version]);
  const seen = await seenIn(workspace, runs);
  if (seen.unknown !== undefined) {
    notify(
      `${name} learned from ${seen.unknown} under the split of an earlier release. This store lacks those rows, so nothing tells which of ${label} it saw, and it gets no held-out score. Evaluate it in its own store, or train it again.`,
    );
    return 'false';
  }
  // A model that was trained further has also seen the rows on today's training side.
  const unseen = `NOT ${seen.where} AND ${hasTodaysSplit ? heldOutSql(SPLIT_GROUP) : 'true'}`;
  const counts = { known: `count(*) FILTER (${seen.where})`, left: `count(*) FILTER (${unseen})` };
  const judged = `${HAS_LABELS} AND ${UNDER_RULES[rules]} AND ${where}`;
  const { known, left } = await aggregates(version, counts, judged);
  if (known === 0) return undefined;
  const outcome =
    left > 0
      ? `its held-out score is on the ${left} rows of ${label} that it did not see`
      : `no row of ${label} is left that it did not see. Add episodes of other seeds`;
  notify(`${name} learned under the split of an earlier release, so ${outcome}.`);
  return unseen;
}

/** Scores policies by the outcomes that a dataset's rows hold, without simulating. */
export async function evaluateOnRows(
  workspace: Workspace,
  reference: string,
  names: readonly string[],
  options: { readonly rules?: RulesName | undefined; readonly where?: string | undefined },
): Promise<OfflineEvaluation[]> {
  const version = await workspace.openDecisions(reference);
  const all = { source: version, label: labelOf([version]) };
  const where = await conditionOf(all, options.where);
  const rules = await rulesAmong(all, where, options.rules);
  const policies: JudgedPolicy[] = [];
  for (const name of names)
    policies.push({
      policy: await workspace.policies.named(name, rules),
      unseen: await unseenBy(workspace, name, version, { rules, where }),
    });
  const onProgress = workspace.report.stage('evaluate');
  const results = await evaluateOffline(version, { rules, where }, policies, onProgress);

  for (const [index, { rows, costliest }] of results.entries())
    await recordMistakes(workspace, version, {
      policy: at(names, index),
      key: [at(policies, index).policy.id, rules, where],
      rows,
      heldOut: false,
      unit: MEASURE_UNITS.delay,
      costliest,
    });
  return results.map(({ rows, accuracy, regret, heldOut }, index) => ({
    dataset: version.name,
    version: version.version,
    rules,
    policy: at(names, index),
    rows,
    accuracy,
    regret,
    heldOutScores: heldOut,
  }));
}
