import type { RulesName } from '../../schemas/signals.ts';
import { refuse } from '../../src/base/errors.ts';
import { withScratch } from '../../src/base/scratch.ts';
import { type Demonstrate, demonstrating, type Teacher } from '../../src/learning/train/teacher.ts';
import { readSignalModel, type SignalModel } from '../../src/signals/models/signal-model.ts';
import { type ObservedRows, signalTeacher } from '../../src/signals/models/signal-teacher.ts';
import type { DatasetVersion } from '../../src/store/dataset.ts';
import { modelFolderOf } from '../policy-names.ts';
import type { Reporter } from '../reporter.ts';

/** The model that `--teacher` names, if it is given. */
export async function teacherNamed(
  name: string | undefined,
  rules: RulesName,
): Promise<SignalModel | undefined> {
  if (name === undefined) return undefined;
  const folder =
    modelFolderOf(name, rules) ??
    refuse(`--teacher ${name} is no model. Give the folder of an mlp, or pretrained.`);
  return readSignalModel(folder);
}

/** For an export: the teacher that `train --reasoning` would have with its default seed. It is not kept. */
export async function prepareReasoningTeacher(
  version: DatasetVersion,
  rows: ObservedRows,
  name: string | undefined,
  report: Reporter,
): Promise<{ teacher: Teacher; demonstrate: Demonstrate }> {
  const teacher = await signalTeacher(rows, await teacherNamed(name, rows.view.rules), true);
  const { planTeacher } = await import('../../src/learning/train/teacher-stage.ts');
  const fitted = await withScratch(async (folder) => {
    const job = { version, folder, overwrite: false, settings: { seed: 0 } };
    const plan = await planTeacher(job, teacher);
    return plan.prepare({
      progress: (stage, step, steps) => report.progress(stage, step / steps),
      record: () => Promise.resolve(),
    });
  });
  return { teacher, demonstrate: demonstrating(fitted) };
}
