/** The stored rows that `--from` names, and the teacher that is fitted to them. */
import type { Team } from '../../schemas/teams.ts';
import { refuse } from '../../src/base/errors.ts';
import type { Origin } from '../../src/marl/run-folder.ts';
import type { TeamScenario } from '../../src/marl/team.ts';
import { DEFAULT_PACE } from '../../src/signals/control/free-rules.ts';
import { viewFor } from '../../src/signals/control/prompt.ts';
import { rulesIn } from '../../src/signals/models/row-choice.ts';
import { surveyRows } from '../../src/signals/models/row-survey.ts';
import { signalTeacher } from '../../src/signals/models/signal-teacher.ts';
import { HAS_OBSERVATION, observationReader } from '../../src/signals/models/stored-observation.ts';
import type { DatasetVersion } from '../../src/store/dataset.ts';
import { literal } from '../../src/store/duckdb.ts';
import { labelOf } from '../../src/store/union.ts';
import { withTrainingHost } from '../training/host.ts';
import type { Workspace } from '../workspace.ts';
import { DEFAULT_IMITATION_SHARE, type TeamValues } from './options.ts';

export interface PlannedTeacher {
  readonly origin: Origin;
  readonly folder: string;
  /** A teacher that is already in the folder is kept. */
  fit(): Promise<void>;
}

/** A SQL condition for the rows of a team's signals, at its pace. Only `free` rules have one. */
function rowsOf({ agents, pace }: Team): string {
  const isSame = (name: keyof Team['pace']): string =>
    `coalesce(signals[1].pace."${name}", ${DEFAULT_PACE[name]}) = ${pace[name]}`;
  return `${HAS_OBSERVATION} AND signal_id IN (${agents.map(({ id }) => literal(id)).join(', ')})
    AND episode_id IN (SELECT id FROM episodes WHERE ${isSame('interval')} AND ${isSame('yellow')})`;
}

async function checkRows(version: DatasetVersion, { world, team }: TeamScenario): Promise<void> {
  if ((await rulesIn(version, rowsOf(team))).includes('free')) return;
  const { interval, yellow } = team.pace;
  refuse(
    `${labelOf([version])} has no labelled rows of the signals of ${world.scenario.name} under the agents' rules. Add some with \`greenfork generate SCENARIO --dataset ${version.name} --rules free --interval ${interval} --yellow ${yellow}\`.`,
  );
}

/** Looks at the rows, and writes nothing. Without `from` there is no teacher. */
export async function planTeamTeacher(
  workspace: Workspace,
  teamScenario: TeamScenario,
  folder: string,
  { from, imitationShare, seed, overwrite }: TeamValues,
): Promise<PlannedTeacher | undefined> {
  if (from === undefined) {
    if (imitationShare === undefined) return undefined;
    refuse('--imitation-share is for --from. Pass that too, or leave it out.');
  }
  const version = await workspace.openDecisions(from);
  await checkRows(version, teamScenario);
  const { trainingRows, answerable, notes } = await surveyRows([version], {
    rules: 'free',
    drawn: rowsOf(teamScenario.team),
    needsObservations: true,
    formatWeight: 0,
    trafficWeight: 1,
  });
  const observe = await observationReader(version, 'free');
  const rows = { trainingRows, answerable, observe, view: viewFor('free', 'full') };
  const { planTeacher } = await import('../../src/learning/train/teacher-stage.ts');
  const plan = await planTeacher(
    { version, folder, overwrite, settings: { seed } },
    await signalTeacher(rows, undefined, false),
  );
  return {
    origin: {
      dataset: version.name,
      version: version.version,
      teacher: plan.id,
      imitationShare: imitationShare ?? DEFAULT_IMITATION_SHARE,
    },
    folder,
    fit: () =>
      withTrainingHost(workspace, [version], { out: folder }, async (host) => {
        await host.begin(notes);
        await plan.prepare(host);
      }),
  };
}
