import { join } from 'node:path';
import { filesInFolder } from '../nn/files/model-files.ts';
import { decodeScorer, scoring } from '../nn/scorer.ts';
import { SCORER_DEFAULTS } from '../settings.ts';
import { type FinishedCard, TEACHER_FOLDER } from './model-folder.ts';
import { fitScorer, planScorer, scorerId, type ScorerJob } from './scorer-trainer.ts';
import type { TrainingObserver } from './stage.ts';
import type { Objective } from './task.ts';
import type { Teacher } from './teacher.ts';
import type { TrainingJob } from './training-run.ts';

/** A fifth of an `mlp`'s own. The teacher stays nearer to where it starts, and controls better for it. */
const LEARNING_RATE = 0.001;

export interface TeacherPlan {
  /** It changes whenever the teacher's answers might. */
  readonly id: string;
  /** Fits the teacher, if it needs that. */
  prepare(observer: TrainingObserver): Promise<Teacher>;
}

/** The teacher learns from the same rows as the model of `job`, and is judged on the same ones. */
export async function planTeacher(
  job: Omit<TrainingJob<Objective, { seed: number; validationRows?: number }>, 'task' | 'device'>,
  teacher: Teacher,
): Promise<TeacherPlan> {
  const { task, scorer: start } = teacher;
  if (!teacher.needsFit) return { id: scorerId(start), prepare: () => Promise.resolve(teacher) };
  const { seed, validationRows } = job.settings;
  const settings = { ...SCORER_DEFAULTS, learningRate: LEARNING_RATE, seed, validationRows, start };
  // A network this small is quickest on wasm, whatever suits the language model.
  const plan = await planScorer({ ...job, task, settings, device: 'auto' });
  return {
    id: plan.card.runId,
    async prepare(observer) {
      await fitScorer(plan, { ...observer, runsOn: undefined });
      return { ...teacher, scorer: decodeScorer(filesInFolder(job.folder)) };
    },
  };
}

/** In log-odds. No option counts as further below the best, so that a few sure rows do not outweigh the rest. */
const WIDEST_GAP = 6;

/**
 * Fits a network to a teacher that sees more than it does. The teacher's answers have no noise, and
 * it also answers rows without labels.
 */
export async function trainStudent(
  job: ScorerJob,
  teacher: Teacher,
  observer: TrainingObserver,
): Promise<FinishedCard> {
  const teaching = await planTeacher({ ...job, folder: join(job.folder, TEACHER_FOLDER) }, teacher);
  const plan = await planScorer(job, { id: teaching.id, answerable: teacher.answerable });
  return fitScorer(plan, observer, async () => {
    const score = scoring((await teaching.prepare(observer)).scorer);
    return (example) => {
      const scores = score(teacher.task.features(example));
      const best = Math.max(...scores);
      return scores.map((score) => Math.max(score - best, -WIDEST_GAP));
    };
  });
}
