import { chunk, clamp, range, sum } from 'es-toolkit';
import { at, mean } from '../base/collections.ts';
import { type Random, shuffled } from '../base/random.ts';
import { deviation, type Moments, NO_MOMENTS, withSamples } from '../base/statistics.ts';
import { type Device, onDevice } from '../learning/nn/devices/current.ts';
import type { Arrays } from '../learning/nn/files/safetensors.ts';
import { Adam, type Update, DEFAULT_ADAM } from '../learning/nn/optimizer.ts';
import { act, type ActResult, disposeOf, type Guidance, type Move, sampling } from './acting.ts';
import type { Advice, Environment, TaughtStep, Teacher } from './environment.ts';
import { oneHot, type TeamObservation } from './inputs.ts';
import { a2cGain, imitationGain, lossOn, type PolicyGain, ppoGain, type Segment } from './loss.ts';
import { hopsIn } from './neighbours.ts';
import type { Memories, Network } from './network.ts';
import { generalisedAdvantages, normalised } from '../learning/train/advantages.ts';
import { shared, spatialDiscount } from './returns.ts';
import type { Settings } from './settings.ts';

/** The papers' RMSprop adds 1e-5 under the root, which is about this much outside it. */
const RMSPROP = { beta1: 0, beta2: 0.99, epsilon: Math.sqrt(1e-5) };

const VALUE_WEIGHT = 0.25;

/** One step of all the episodes. */
export interface Transition {
  readonly before: TaughtStep;
  /** By episode. */
  readonly moves: readonly Move[];
  readonly after: TaughtStep;
}

interface Experience extends Transition, Pick<ActResult, 'values'> {
  readonly observations: readonly TeamObservation[];
  readonly advice: readonly Advice[] | undefined;
  /** Before the step. */
  readonly memories: Memories;
}

/** A round in which the agents learn to do as a teacher would, in place of learning from their rewards. */
export interface Imitation {
  readonly teacher: Teacher;
  /** Of the decisions, those that it takes. After the others it shows the way out of their mistakes, as in DAgger. */
  readonly teacherShare: number;
}

export interface Round {
  readonly imitation?: Imitation | undefined;
  readonly seeds: readonly number[];
  readonly random: Random;
  /** The round ends after this many steps, if its episodes last that long. */
  readonly maxSteps: number;
  /** Of the run's budget, the share that is left after some steps of this round. */
  shareLeft(steps: number): number;
  onStep(transition: Transition): void;
}

function observationsOf({ states }: TaughtStep, moves: readonly Move[]): TeamObservation[] {
  return moves.map((move, episode) => ({ ...move, states: at(states, episode) }));
}

/** An agent that must hold its phase cannot take other advice. */
function withinHolds(advice: Advice, { holds, states }: TeamObservation): Advice {
  return advice.map((probs, agent) =>
    at(holds, agent) > 0 ? oneHot(at(states, agent).phase) : probs,
  );
}

/** Plays rounds of episodes and learns from them, by imitation, by A2C or by PPO. */
export class Learner {
  readonly optimizer: Adam;
  private readonly discount: readonly (readonly number[])[];

  /** To be called on the device. */
  constructor(
    private readonly device: Device,
    private readonly network: Network,
    private readonly settings: Settings,
    saved: Arrays,
    updates = 0,
    /** Of the rewards so far, for a `running` divisor. */
    public rewardMoments: Moments = NO_MOMENTS,
  ) {
    const smoothing = settings.optimizer === 'rmsprop' ? RMSPROP : DEFAULT_ADAM;
    this.optimizer = new Adam(saved, updates, {
      ...smoothing,
      maxGradientNorm: settings.maxGradientNorm,
    });
    this.discount = spatialDiscount(hopsIn(network.team), settings);
  }

  async play(environment: Environment, round: Round): Promise<Update> {
    const { device, network, optimizer } = this;
    const { imitation } = round;
    const choose = sampling(round.random);
    const updates: Update[] = [];
    const experiences: Experience[] = [];
    let before = await environment.reset(round.seeds, imitation?.teacher);
    let observations = before.states.map((states) => network.firstObservation(states));
    let memories: Memories = {};
    const decide = (guidance?: Guidance): Promise<ActResult> =>
      onDevice(device, () =>
        act(network, optimizer.weights, observations, memories, choose, guidance),
      );
    let acted: ActResult | undefined;
    try {
      for (let steps = 1, isOver = false; !isOver; steps++) {
        const advice = before.advice?.map((episodeAdvice, episode) =>
          withinHolds(episodeAdvice, at(observations, episode)),
        );
        acted = await decide(imitation && advice && { advice, share: imitation.teacherShare });
        const { moves, values } = acted;
        const after = await environment.step(moves.map(({ actions }) => actions));
        experiences.push({ before, observations, advice, memories, moves, values, after });
        round.onStep({ before, moves, after });
        isOver = after.done || steps === round.maxSteps;
        before = after;
        observations = observationsOf(after, moves);
        memories = acted.memories;
        if (!isOver && experiences.length < this.settings.horizon) continue;

        const ahead = await decide();
        await this.free([ahead]);
        const segments = this.segmentsOf(experiences, ahead.values);
        const shareLeft = round.shareLeft(steps - experiences.length);
        updates.push(...(await this.learnFrom(segments, shareLeft, round)));
        await this.free(experiences.splice(0));
      }
    } finally {
      await this.free([...experiences, { memories }, { memories: acted?.memories ?? {} }]);
    }
    const meanOf = (name: keyof Update): number => mean(updates.map((update) => update[name]));
    return { loss: meanOf('loss'), gradientNorm: meanOf('gradientNorm') };
  }

  private ownGain(): PolicyGain {
    return this.network.design.algorithm === 'ppo' ? ppoGain(this.settings.clip) : a2cGain;
  }

  private free(holders: readonly { memories: Memories }[]): Promise<void> {
    return onDevice(this.device, () => {
      for (const { memories } of holders) disposeOf(memories);
    });
  }

  /** By step, and then by episode × agent. */
  private paid(experiences: readonly Experience[]): number[][] {
    const { differences, divisor, gamma, maxReward } = this.settings;
    const rewards = experiences.map(({ before, after }) =>
      after.rewards.flatMap((episodeRewards, episode) => {
        const earlier = at(before.rewards, episode);
        return shared(
          differences
            ? episodeRewards.map((reward, agent) => reward - at(earlier, agent))
            : episodeRewards,
          this.discount,
        );
      }),
    );
    this.rewardMoments = withSamples(this.rewardMoments, rewards.flat());
    const { rewardMoments: moments } = this;
    // Changes mostly cancel in a return, and rewards add up.
    const typicalReturn =
      Math.hypot(moments.mean, deviation(moments)) / (differences ? 1 : 1 - gamma);
    const unit = divisor === 'running' ? typicalReturn || 1 : divisor;
    return rewards.map((stepRewards) =>
      stepRewards.map((reward) => clamp(reward / unit, -maxReward, maxReward)),
    );
  }

  private segmentsOf(
    experiences: readonly Experience[],
    lastValues: ActResult['values'],
  ): Segment[] {
    const { settings, network } = this;
    const values = [...experiences.map((each) => each.values), lastValues].map((stepValues) =>
      stepValues.flat(),
    );
    // The last value is used at the time limit too, because traffic does not end there.
    const { advantages: raw, returns } = generalisedAdvantages(
      this.paid(experiences),
      values,
      settings,
    );
    const advantages = settings.normalisesAdvantages ? normalised(raw) : raw;
    const ofEpisode = (all: readonly number[][], step: number, episode: number): number[] =>
      at(all, step).slice(episode * network.sizes.agents, (episode + 1) * network.sizes.agents);
    return chunk(range(experiences.length), settings.segment).map((steps) => ({
      memories: at(experiences, at(steps, 0)).memories,
      samples: steps.map((step) =>
        at(experiences, step).observations.map((obs, episode) => ({
          obs,
          move: at(at(experiences, step).moves, episode),
          advice: at(experiences, step).advice?.[episode],
          advantages: ofEpisode(advantages, step, episode),
          returns: ofEpisode(returns, step, episode),
        })),
      ),
    }));
  }

  private async learnFrom(
    segments: readonly Segment[],
    shareLeft: number,
    { random, imitation }: Round,
  ): Promise<Update[]> {
    const { network, optimizer, settings } = this;
    const factor = settings.anneals ? shareLeft : 1;
    const terms = {
      gain: imitation ? imitationGain : this.ownGain(),
      // The papers' returns are so large that their errors would drown the teacher.
      valueWeight: imitation && settings.divisor !== 'running' ? 0 : VALUE_WEIGHT,
      entropyWeight: factor * settings.entropyWeight,
      sumsAgents: settings.sumsAgents,
    };
    const updates: Update[] = [];
    for (let epoch = 0; epoch < settings.epochs; epoch++) {
      for (const segment of shuffled(segments, random)) {
        const count = sum(segment.samples.map(({ length }) => length));
        updates.push(
          await onDevice(this.device, () =>
            optimizer.update(
              [(weights) => ({ loss: lossOn(network, weights, segment, terms), count })],
              factor * settings.learningRate,
            ),
          ),
        );
      }
    }
    return updates;
  }
}
