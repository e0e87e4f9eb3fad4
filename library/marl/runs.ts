import { join } from 'node:path';
import { MARL_DATASET } from '../../schemas/marl.ts';
import { at } from '../../src/base/collections.ts';
import { TEACHER_FOLDER } from '../../src/learning/train/model-folder.ts';
import { planRun, type RunRequest } from '../../src/marl/plan.ts';
import { claimFolder } from '../../src/marl/run-folder.ts';
import type { TeamScenario } from '../../src/marl/team.ts';
import type { World } from '../../src/signals/episode/world.ts';
import { Recorder } from '../recorder.ts';
import { runOnWorkers, type TeamJob } from '../workers/jobs.ts';
import type { Workspace } from '../workspace.ts';
import type { CompareValues } from './options.ts';
import { type PlannedTeacher, planTeamTeacher } from './teacher.ts';
import { type TrainedRun, type ValidatedRun, validateRuns } from './validation.ts';

export type RunSpec = Pick<RunRequest, 'algorithm' | 'objective'> & Partial<RunRequest>;

export const slugOf = (name: string): string => name.replace(/^\.+|[^\p{L}\p{N}.]+/gu, '-');

/** The training runs of a comparison, each in a folder of its own. A finished one is not trained again. */
export class Runs {
  /** Two parts may want one run, and `--overwrite` must not train it twice. */
  private readonly claimed = new Set<string>();

  /** All runs on a scenario have one teacher, and so the same start. */
  private readonly teachers = new Map<World, PlannedTeacher>();

  constructor(
    private readonly workspace: Workspace,
    private readonly options: CompareValues,
  ) {}

  /** Fits the teachers first, so that a dataset that lacks a scenario is refused before any run. */
  async prepare(scenarios: readonly TeamScenario[]): Promise<void> {
    const { workspace, options } = this;
    // Like the runs, the teachers of other rows and seeds share `--out`.
    const name = `${TEACHER_FOLDER} from ${options.from ?? 'nothing'} seed ${options.seed}`;
    for (const scenario of scenarios) {
      const folder = join(options.out, slugOf(scenario.world.scenario.name), slugOf(name));
      const teacher = await planTeamTeacher(workspace, scenario, folder, options);
      if (teacher) this.teachers.set(scenario.world, teacher);
    }
    for (const teacher of this.teachers.values()) await teacher.fit();
  }

  async train({ world, team }: TeamScenario, specs: readonly RunSpec[]): Promise<ValidatedRun[]> {
    const teacher = this.teachers.get(world);
    const { out, steps, seed, preset, workers, overwrite } = this.options;
    const jobs: TeamJob[] = [];
    const known = new Map<string, TrainedRun['results']>();
    const planned = specs.map((spec) => {
      const plan = planRun(world, team, { steps, seed, preset, origin: teacher?.origin, ...spec });
      const { scenario, objective, learner, ...card } = plan.card;
      const start = card.origin ? ` from ${card.origin.dataset}` : '';
      const names = [scenario, objective, `${learner}${start} ${card.steps} seed ${card.seed}`];
      return { plan, folder: join(out, ...names.map(slugOf)) };
    });
    for (const { plan, folder } of planned) {
      this.workspace.report.signal.throwIfAborted();
      const { results } = await claimFolder(
        folder,
        plan.card,
        overwrite && !this.claimed.has(folder),
      );
      this.claimed.add(folder);
      if (results) known.set(folder, results);
      else if (!jobs.some((job) => job.folder === folder))
        jobs.push({ kind: 'team', plan, folder, teacher: teacher?.folder });
    }
    // The topic is made once, and not by each worker.
    await this.workspace.ownLog.append(MARL_DATASET, []);
    const results = await runOnWorkers(this.workspace, 'train', jobs, workers);
    for (const [index, { folder }] of jobs.entries()) known.set(folder, at(results, index));
    await new Recorder(this.workspace, MARL_DATASET).flush();
    const trained = planned.flatMap(({ plan, folder }) => {
      const knownRun = known.get(folder);
      return knownRun ? [{ ...plan, folder, results: knownRun }] : [];
    });
    return validateRuns(this.workspace, trained, this.options);
  }
}
