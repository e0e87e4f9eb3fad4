import { chunk } from 'es-toolkit';
import type { Trial } from '../../producers/evaluation-events.ts';
import type { Team } from '../../schemas/teams.ts';
import { at } from '../../src/base/collections.ts';
import type { Mode } from '../../src/marl/settings.ts';
import { type Estimates, type Scores, scoresOf } from '../../src/marl/scores.ts';
import type { Objective } from '../../src/marl/state.ts';
import type { World } from '../../src/signals/episode/world.ts';
import { runTrials } from '../evaluation/trials.ts';
import type { Workspace } from '../workspace.ts';

export function policyIn(folder: string, mode: Mode): string {
  return `${folder}#${mode}`;
}

export interface Candidate {
  readonly world: World;
  readonly team: Team;
  readonly objective: Objective;
  readonly policy: string;
}

/** By candidate, its scores on each seed. */
export async function scoreCandidates(
  workspace: Workspace,
  candidates: readonly Candidate[],
  { seeds, workers }: { readonly seeds: readonly number[]; readonly workers: number },
): Promise<Scores[][]> {
  const trials = candidates.flatMap(({ world, team, policy }) =>
    seeds.map((seed): Trial => ({ world, team, policy, seed, rules: 'free', resample: false })),
  );
  const runs = chunk(await runTrials(workspace, trials, { workers }), seeds.length);
  return candidates.map(({ objective }, index) =>
    at(runs, index).map((run) => scoresOf(run, objective)),
  );
}

/** A line of a table of results. */
export interface PolicyResult extends Estimates {
  readonly policy: string;
  /** Null for a policy that has no such choice. */
  readonly mode: Mode | null;
  /** Whether that is its folder's own, which validated better. */
  readonly isDefault: boolean;
  /** What it learned from. Null for a policy that was not trained here. */
  readonly simulatedSeconds: number | null;
  /** By baseline, its scores less the baseline's, seed by seed. */
  readonly against: Readonly<Record<string, Estimates>>;
}
