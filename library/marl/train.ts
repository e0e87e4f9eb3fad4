import { join } from 'node:path';
import { pick } from 'es-toolkit';
import { transitionProjection } from '../../consumers/transition-projection.ts';
import { MARL_DATASET } from '../../schemas/marl.ts';
import { at } from '../../src/base/collections.ts';
import { refuse } from '../../src/base/errors.ts';
import { counted } from '../../src/base/format.ts';
import { TEACHER_FOLDER } from '../../src/learning/train/model-folder.ts';
import { ALGORITHM_NAMES, CHANGES } from '../../src/marl/design.ts';
import { MAX_PARALLEL_EPISODES, stepsIn } from '../../src/marl/environment.ts';
import { planRun, type RunPlan } from '../../src/marl/plan.ts';
import { claimFolder, type FinishedTeamCard, type Validation } from '../../src/marl/run-folder.ts';
import { estimatesOf } from '../../src/marl/scores.ts';
import { type Mode, MODES } from '../../src/marl/settings.ts';
import { DEFAULT_WAIT_WEIGHT, OBJECTIVE_NAMES } from '../../src/marl/state.ts';
import { teamOf } from '../../src/marl/team.ts';
import { onlyScenario } from '../../src/sumo/scenario/locate.ts';
import { summarise, type VersionSummary } from '../datasets/summary.ts';
import { catchUp } from '../materialization/catch-up.ts';
import {
  choice,
  integer,
  names,
  number,
  outputPath,
  positive,
  someOf,
  text,
  toggle,
  type ValuesOf,
} from '../options/kinds.ts';
import { Recorder } from '../recorder.ts';
import { loadScenarios } from '../scenarios/load.ts';
import { storeVerb, type Workspace } from '../workspace.ts';
import { teamOptions, WAIT_WEIGHT } from './options.ts';
import { policyIn, type PolicyResult, scoreCandidates } from './scoring.ts';
import { type PlannedTeacher, planTeamTeacher } from './teacher.ts';
import { validateRuns } from './validation.ts';

const marlTrainOptions = {
  scenarios: names(1),
  out: outputPath('<dir>').describe('the folder for the model and its checkpoint'),
  algorithm: choice(...ALGORITHM_NAMES)
    .default('ic3net-plus')
    .describe('what learns'),
  objective: choice(...OBJECTIVE_NAMES)
    .default('queue')
    .describe('what it is paid for'),
  waitWeight: WAIT_WEIGHT.optional().describe(
    `in the combined objective, the halted vehicles that a second of waiting is worth (default: ${DEFAULT_WAIT_WEIGHT})`,
  ),
  without: someOf(...CHANGES)
    .optional()
    .describe(`changes to leave out of ic3net-plus: ${CHANGES.join(', ')}`),
  observeAll: toggle().describe('observe waits and lights, as ic3net-plus does'),
  ...teamOptions,
  parallelEpisodes: integer(1, MAX_PARALLEL_EPISODES)
    .optional()
    .describe('episodes side by side (default: by --preset)'),
  learningRate: positive(1).optional().describe('the rate at the start (default: by --preset)'),
  gamma: number(0, 0.9999).optional().describe('the discount for each step (default: by --preset)'),
  spatialDiscount: number(0, 1)
    .optional()
    .describe('the discount for each hop (default: by --preset)'),
  record: text('<dataset>').optional().describe('also add every transition to this dataset'),
  noEvaluation: toggle().describe('end once the model is validated'),
};

type MarlTrainValues = ValuesOf<typeof marlTrainOptions>;

export type MarlTrainResult = FinishedTeamCard['results'] &
  Pick<RunPlan['card'], 'scenario' | 'learner' | 'objective' | 'steps'> & {
    readonly out: string;
    /** The rows that it started from, if any. */
    readonly from: { readonly dataset: string; readonly version: number } | null;
    readonly validation: Validation;
    readonly recorded: VersionSummary | null;
    readonly seeds: readonly number[];
    readonly standings: readonly PolicyResult[];
  };

function checkOptions({ algorithm, without, from, objective, waitWeight }: MarlTrainValues): void {
  if (without && algorithm !== 'ic3net-plus')
    refuse(`--without is for ic3net-plus, and ${algorithm} has none of its changes. Leave it out.`);
  if (from !== undefined && without?.includes('hold'))
    refuse('With --from, ic3net-plus has no hold. Take it out of --without.');
  if (waitWeight !== undefined && objective !== 'combined')
    refuse('--wait-weight is for --objective combined. Pass that too, or leave it out.');
}

async function planOf(
  options: MarlTrainValues,
  workspace: Workspace,
): Promise<{ plan: RunPlan; teacher: PlannedTeacher | undefined }> {
  checkOptions(options);
  const worlds = await loadScenarios(
    options.scenarios,
    { ...options, rules: 'free', unguarded: true },
    workspace.report,
  );
  const world = onlyScenario(options.scenarios[0], worlds);
  const team = teamOf(world);
  const folder = join(options.out, TEACHER_FOLDER);
  const teacher = await planTeamTeacher(workspace, { world, team }, folder, options);
  const { parallelEpisodes: episodes, learningRate, gamma, spatialDiscount: alpha } = options;
  const overrides = { episodes, learningRate, gamma, alpha };
  return {
    plan: planRun(world, team, { ...options, origin: teacher?.origin, overrides }),
    teacher,
  };
}

/** Trains a scenario's signals as a team of agents, and evaluates it. */
export const marlTrain = storeVerb(
  'marlTrain',
  marlTrainOptions,
  async (options, workspace): Promise<MarlTrainResult> => {
    const { report } = workspace;
    const { out, record, seeds } = options;
    const { plan, teacher } = await planOf(options, workspace);
    const { card, team, world } = plan;
    const transitions =
      record === undefined ? undefined : await workspace.userFeed(record, transitionProjection);
    const perEpisode = stepsIn(world, team);
    report.signal.throwIfAborted();
    const claimed = await claimFolder(out, card, options.overwrite);
    report.notify(
      claimed.results
        ? `${out} is already trained${transitions ? ', so nothing more is recorded' : ''}. --overwrite trains it again.`
        : `Training ${card.learner} on ${card.scenario}: ${counted(team.agents.length, 'agent')}, ${perEpisode} steps an episode.`,
    );
    if (!claimed.results) await teacher?.fit();
    const job = { plan, folder: out, teacher: teacher?.folder, record };
    const { trainTeamIn } = await import('./team-job.ts');
    const results = claimed.results ?? (await trainTeamIn(workspace, job, report.stage('train')));
    await new Recorder(workspace, MARL_DATASET).flush();
    const recorded = transitions ? summarise(await catchUp(transitions, report)) : null;

    const trained = { ...plan, folder: out, results };
    const { validation } = at(await validateRuns(workspace, [trained], options), 0);
    const modes: readonly Mode[] = options.noEvaluation ? [] : MODES;
    const candidates = modes.map((mode) => ({ ...plan, policy: policyIn(out, mode) }));
    const scores = await scoreCandidates(workspace, candidates, options);
    const standings = modes.map((mode, index): PolicyResult => ({
      policy: card.learner,
      mode,
      isDefault: mode === validation.mode,
      simulatedSeconds: results.simulatedSeconds,
      against: {},
      ...estimatesOf(at(scores, index)),
    }));
    const { scenario, learner, objective, steps } = card;
    const from = card.origin ? pick(card.origin, ['dataset', 'version']) : null;
    return {
      out,
      scenario,
      learner,
      objective,
      steps,
      from,
      ...results,
      validation,
      recorded,
      seeds,
      standings,
    };
  },
);
