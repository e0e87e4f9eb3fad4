/** What a training run is to do. It is plain data, and needs no TensorFlow.js. */
import type { RoundReport } from '../../schemas/marl.ts';
import type { Team } from '../../schemas/teams.ts';
import { withDefaults } from '../base/collections.ts';
import { contentId } from '../base/hash.ts';
import type { World } from '../signals/episode/world.ts';
import { type Design, designOf, type DesignRequest } from './design.ts';
import type { Origin, TeamCard } from './run-folder.ts';
import {
  afterImitation,
  inImitation,
  isUniform,
  type Preset,
  type Settings,
  settingsOf,
} from './settings.ts';
import { type Objective, type ObjectiveName, objectiveNamed } from './state.ts';

/** Rises when a change to Greenfork gives the same plan other weights. */
const LEARNER_VERSION = 1;

export interface RunRequest extends Omit<DesignRequest, 'isTaught'> {
  readonly objective: ObjectiveName;
  readonly waitWeight?: number | undefined;
  readonly preset: Preset;
  readonly steps: number;
  readonly seed: number;
  /** Without it, training starts from nothing. */
  readonly origin?: Origin | undefined;
  /** In place of the preset's values. */
  readonly overrides?: { readonly [Name in keyof Settings]?: Settings[Name] | undefined };
}

/** A part of a run, which has an optimiser of its own. */
export interface Stage {
  readonly name: NonNullable<RoundReport['stage']>;
  readonly settings: Settings;
  /** The steps of the run before it, and by its end. */
  readonly begin: number;
  readonly end: number;
  /** Whether all agents learn one set of weights, of which each then gets a copy. */
  readonly isTied: boolean;
}

export interface RunPlan {
  readonly world: World;
  readonly team: Team;
  readonly design: Design;
  readonly objective: Objective;
  readonly stages: readonly Stage[];
  readonly card: Omit<TeamCard, 'format' | 'results' | 'validation'>;
}

function learnerName({ algorithm, without = [], observeAll }: DesignRequest): string {
  const lacks = without.length > 0 && `without ${without.join(', ')}`;
  return [algorithm, lacks, observeAll && 'observing all'].filter(Boolean).join(' ');
}

function stagesOf(settings: Settings, team: Team, { steps, origin }: RunRequest): Stage[] {
  const taught = Math.ceil(steps * (origin?.imitationShare ?? 0));
  const stages: Stage[] = [
    // Where all signals are alike, what one is shown holds for the others.
    {
      name: 'imitation',
      settings: inImitation(settings),
      begin: 0,
      end: taught,
      isTied: isUniform(team),
    },
    { name: 'reinforcement', settings, begin: taught, end: steps, isTied: false },
  ];
  return stages.filter(({ begin, end }) => end > begin);
}

export function planRun(world: World, team: Team, request: RunRequest): RunPlan {
  const { preset, steps, seed, origin } = request;
  const objective = objectiveNamed(request.objective, request.waitWeight);
  const design = designOf({ ...request, isTaught: origin !== undefined }, objective.wait > 0);
  const usual = settingsOf(preset, design, team);
  const defaults = origin ? afterImitation(usual, design) : usual;
  const settings = withDefaults(request.overrides ?? {}, defaults);
  const stages = stagesOf(settings, team, request);
  const simulation = [world.hash, world.toolchain.sumoVersion];
  const identity = [LEARNER_VERSION, simulation, team, design, objective, settings, steps, seed];
  const card = {
    runId: contentId(origin ? [...identity, origin, stages] : identity),
    scenario: world.scenario.name,
    teamHash: contentId(team),
    learner: learnerName(request),
    objective: request.objective === 'combined' ? `combined ${objective.wait}` : request.objective,
    preset,
    seed,
    steps,
    settings: { ...settings },
    ...(origin && { origin }),
  };
  return { world, team, design, objective, stages, card };
}
