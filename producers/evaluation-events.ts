import { isEqual, maxBy, minBy, sumBy } from 'es-toolkit';
import { EVENT_VERSION } from '../schemas/envelope.ts';
import type { Conditions, Evaluation, EvaluationEvent, Outline } from '../schemas/evaluations.ts';
import type { RulesName } from '../schemas/signals.ts';
import type { Team } from '../schemas/teams.ts';
import { contentId } from '../src/base/hash.ts';
import { DEFAULT_PEOPLE } from '../src/signals/control/people.ts';
import type { RunConditions } from '../src/signals/episode/evaluation.ts';
import { isPolicy, type SumoControl } from '../src/signals/episode/sumo-control.ts';
import type { World } from '../src/signals/episode/world.ts';
import type { Policy } from '../src/signals/control/policy.ts';
import { scaleOf } from '../src/sumo/scenario/scenario.ts';
import { GENERATOR_VERSION, plansHashOf } from './signal-jobs.ts';

/** One run in closed loop. `policy` is a name. */
export interface Trial extends RunConditions {
  readonly world: World;
  readonly policy: string;
  readonly rules: RulesName;
  readonly seed: number;
  readonly resample: boolean;
  /** Also take the measures of the multi-agent papers, for these agents. */
  readonly team?: Team;
}

export function conditionsOf(
  { world, rules, seed, resample, team, teleport, faults, people }: Trial,
  control: Policy | SumoControl,
): Conditions {
  return {
    generator_version: GENERATOR_VERSION,
    scenario_hash: world.hash,
    plans_hash: plansHashOf(world),
    sumo_version: world.toolchain.sumoVersion,
    backend: world.toolchain.backend,
    rules: isPolicy(control) ? rules : null,
    policy_id: typeof control === 'string' ? control : control.id,
    seed,
    resampled: resample,
    ...(team && { team_hash: contentId(team) }),
    ...(teleport !== undefined && { teleport }),
    ...(world.maxRed !== undefined && { max_red: world.maxRed }),
    ...(faults && { dead_loops: faults.deadLoops, missed_counts: faults.missedCounts }),
    ...(people && !isEqual(people, DEFAULT_PEOPLE) && { people }),
  };
}

export function trialId(trial: Trial, control: Policy | SumoControl): string {
  return contentId(conditionsOf(trial, control));
}

function outlineOf({ window, signals }: World): Outline {
  const plans = signals.map(({ plan }) => plan);
  const greens = plans.flatMap((plan) => plan.greens);
  return {
    begin: window.begin,
    end: window.end,
    signals: plans.length,
    loops: sumBy(plans, ({ loops }) => loops?.length ?? 0),
    shortest_green: minBy(greens, ({ min }) => min)?.min ?? 0,
    longest_green: maxBy(greens, ({ max }) => max)?.max ?? 0,
    pace: plans[0]?.pace ?? null,
    guarded: plans.some(({ guards }) => guards),
  };
}

export function evaluationEventOf(
  trial: Trial,
  control: Policy | SumoControl,
  evaluation: Evaluation,
): EvaluationEvent {
  const id = trialId(trial, control);
  const { scenario } = trial.world;
  const names = { scenario: scenario.name, scale: scaleOf(scenario), policy: trial.policy };
  const run = { ...conditionsOf(trial, control), ...names, outline: outlineOf(trial.world) };
  return { type: 'evaluation', schema_version: EVENT_VERSION, id, key: id, run, evaluation };
}
