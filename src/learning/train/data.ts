import { GreenforkError } from '../../base/errors.ts';
import type { DatasetVersion } from '../../store/dataset.ts';
import {
  fingerprint,
  sample,
  select,
  type Selection,
  splitByGroup,
} from '../../store/selection.ts';
import { labelOf, unionOf } from '../../store/union.ts';
import { DEFAULT_VALIDATION_ROWS } from '../settings.ts';
import type { Example, Objective } from './task.ts';

const VALIDATION_SHARE = 0.1;

/** A version as a task sees it. Training rows stay in their files. */
export interface TrainingData {
  readonly fingerprint: string;
  readonly training: Selection;
  /** Those, and the rows on their side of the split that only a teacher can answer. */
  readonly demonstrated: Selection;
  /** Those of several versions name their `dataset`. */
  readonly validation: readonly Example[];
  /** False when there is a single group, so that validation has to use training rows. */
  readonly heldOut: boolean;
  readonly regretUnit: string;
}

export function splitForValidation(
  usable: Selection,
  group: Objective['group'],
): ReturnType<typeof splitByGroup> {
  return splitByGroup(usable, group, VALIDATION_SHARE);
}

/** `answerable` is a SQL condition that all usable rows meet. */
export async function prepareData(
  { version, others = [] }: { version: DatasetVersion; others?: readonly DatasetVersion[] },
  task: Objective,
  validationRows = DEFAULT_VALIDATION_ROWS,
  answerable = task.usable,
): Promise<TrainingData> {
  const versions = [version, ...others];
  const usable = await select({
    version: unionOf(versions),
    columns: task.columns,
    where: task.usable,
  });
  if (usable.rows === 0) {
    const message = `${labelOf(versions)} is empty: it has no rows to train on. Add some with \`greenfork generate\` and a longer --duration.`;
    throw new GreenforkError('empty-dataset', message);
  }
  const { kept, heldOut, isKept } = await splitForValidation(usable, task.group);
  const judged = heldOut ?? kept;
  const origin = others.length > 0 ? ['dataset'] : [];
  return {
    fingerprint: await fingerprint({ ...usable, where: answerable }),
    training: kept,
    demonstrated: await select({ ...usable, where: `(${answerable}) AND ${isKept}` }),
    validation: await sample(
      { ...judged, columns: [...judged.columns, ...origin] },
      validationRows,
    ),
    heldOut: heldOut !== undefined,
    regretUnit: task.regretUnit,
  };
}
