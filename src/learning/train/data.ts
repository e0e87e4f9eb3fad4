import { GreenforkError } from '../../base/errors.ts';
import type { DatasetVersion } from '../../store/dataset.ts';
import { fingerprint, narrowed, sample, select, type Selection } from '../../store/selection.ts';
import { labelOf, unionOf } from '../../store/union.ts';
import { DEFAULT_VALIDATION_ROWS } from '../settings.ts';
import { splitForValidation } from './split.ts';
import type { Example, Objective } from './task.ts';

/** A version as a task sees it. Training rows stay in their files. */
export interface TrainingData {
  readonly fingerprint: string;
  readonly training: Selection;
  /** Those, and the rows on their side of the split that only a teacher can answer. */
  readonly demonstrated: Selection;
  /** Those of several versions name their `dataset`. */
  readonly validation: readonly Example[];
  /** False when no unseen row is held out, so that validation has to use training rows. */
  readonly heldOut: boolean;
  readonly regretUnit: string;
}

/** Where a run's rows are. */
export interface TrainingSource {
  readonly version: DatasetVersion;
  /** Versions of other datasets, whose rows are learned with those of `version`. */
  readonly others?: readonly DatasetVersion[];
  /** A SQL condition for rows that the model or its teacher has learned from, which cannot judge it. */
  readonly seen?: string | undefined;
  /** A candidate is compared with the model that it starts from, which takes held-out rows. */
  readonly isCandidate?: boolean | undefined;
}

/** `answerable` is a SQL condition that all usable rows meet. */
export async function prepareData(
  { version, others = [], seen, isCandidate }: TrainingSource,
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
  if (kept.rows === 0) {
    const message = `All ${usable.rows} of those rows of ${labelOf(versions)} are held out for validation, which leaves none to train on. Add rows of other seeds or episodes, or widen --where.`;
    throw new GreenforkError('empty-dataset', message);
  }
  const unseen = heldOut && seen !== undefined ? await narrowed(heldOut, `NOT ${seen}`) : heldOut;
  const judged = unseen && unseen.rows > 0 ? unseen : kept;
  if (isCandidate && judged === kept) {
    const message = `${labelOf(versions)} has no held-out rows to judge a model by.`;
    throw new GreenforkError('empty-dataset', message);
  }
  const origin = others.length > 0 ? ['dataset'] : [];
  return {
    fingerprint: await fingerprint({ ...usable, where: answerable }),
    training: kept,
    demonstrated: await select({ ...usable, where: `(${answerable}) AND ${isKept}` }),
    validation: await sample(
      { ...judged, columns: [...judged.columns, ...origin] },
      validationRows,
    ),
    heldOut: judged !== kept,
    regretUnit: task.regretUnit,
  };
}
