/** One round of a training run: some episodes side by side, and what is reported of them. */
import { range, sum } from 'es-toolkit';
import type { RoundReport } from '../../schemas/marl.ts';
import { mean } from '../base/collections.ts';
import { seededRandom, seedFrom } from '../base/random.ts';
import type { Environment, Teacher } from './environment.ts';
import type { Imitation, Learner, Transition } from './learner.ts';
import type { RunPlan, Stage } from './plan.ts';
import { FIRST_TRAINING_SEED } from './settings.ts';

export interface RoundHost {
  readonly environment: Environment;
  /** For a run with a stage of imitation. */
  readonly teacher?: Teacher | undefined;
  progress(steps: number, lastRound: RoundReport | undefined): void;
}

/** Where a run stands, between two rounds. */
export interface Position {
  /** The number of the next. */
  readonly round: number;
  readonly steps: number;
  /** Unless the run has only just begun or resumed. */
  readonly last: RoundReport | undefined;
}

type Measures = Pick<RoundReport, 'reward' | 'queue' | 'wait' | 'entropy' | 'talk'>;

function measuresOf({ moves, after }: Transition): Measures {
  const total = (values: readonly number[]): number => sum(values) / moves.length;
  const states = after.states.flat();
  const entropyOf = (probs: readonly number[]): number =>
    -sum(probs.map((p) => p && p * Math.log(p)));
  return {
    reward: total(after.rewards.flat()),
    queue: total(states.map(({ queues }) => sum(queues))),
    wait: total(states.map(({ waits }) => sum(waits))),
    entropy: mean(moves.flatMap(({ fingerprints }) => fingerprints.map(entropyOf))),
    talk: mean(moves.flatMap(({ gates }) => gates)),
  };
}

/** The teacher takes all decisions of a stage's first round, and hands them over evenly until it takes none of the last. */
function imitationAt(steps: number, stage: Stage, host: RoundHost): Imitation | undefined {
  if (stage.name !== 'imitation') return undefined;
  const { teacher, environment } = host;
  if (!teacher) throw new Error('Imitation needs a teacher');
  const stepsARound = stage.settings.episodes * environment.steps;
  const rounds = Math.ceil((stage.end - stage.begin) / stepsARound);
  const played = (steps - stage.begin) / stepsARound;
  return { teacher, teacherShare: Math.max(0, 1 - played / Math.max(1, rounds - 1)) };
}

/** Each round has its own seeds and draws, so a resumed run plays what an unbroken one would. */
export async function playRound(
  learner: Learner,
  { card, team }: RunPlan,
  stage: Stage,
  host: RoundHost,
  { round, steps: before, last }: Position,
): Promise<RoundReport> {
  const random = seededRandom('marl round', card.seed, round);
  const episodes = Math.min(stage.settings.episodes, stage.end - before);
  const seeds = range(episodes).map(() => seedFrom(FIRST_TRAINING_SEED, random()));
  const measured: Measures[] = [];
  const { loss, gradientNorm } = await learner.play(host.environment, {
    seeds,
    random,
    maxSteps: Math.floor((stage.end - before) / episodes),
    shareLeft: (played) =>
      1 - (before - stage.begin + played * episodes) / (stage.end - stage.begin),
    imitation: imitationAt(before, stage, host),
    onStep: (transition) =>
      host.progress(before + episodes * measured.push(measuresOf(transition)), last),
  });
  await host.environment.close();
  const meanOf = (name: keyof Measures): number => mean(measured.map((each) => each[name]));
  const steps = before + episodes * measured.length;
  return {
    round,
    stage: stage.name,
    steps,
    simulated_seconds: steps * team.pace.interval,
    loss,
    gradient_norm: gradientNorm,
    reward: meanOf('reward'),
    queue: meanOf('queue'),
    wait: meanOf('wait'),
    entropy: meanOf('entropy'),
    talk: meanOf('talk'),
  };
}
