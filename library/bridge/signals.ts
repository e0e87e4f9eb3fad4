/** A scenario's signals as agents, under the same rules as any policy. */
import { planEpisodes, warmupWithin } from '../../producers/signal-jobs.ts';
import type { EpisodeJob } from '../../producers/signal-jobs.ts';
import { type Action, MAX_HORIZON } from '../../schemas/signals.ts';
import { at } from '../../src/base/collections.ts';
import { refuse } from '../../src/base/errors.ts';
import { FEATURE_COUNT, FEATURES_NAME, featuresOf } from '../../src/signals/control/features.ts';
import { publicSituation } from '../../src/signals/control/public-situation.ts';
import { RULES } from '../../src/signals/control/rule-sets.ts';
import { inThousandths } from '../../src/signals/episode/outcome-recorder.ts';
import type { DecisionPoint } from '../../src/signals/episode/run.ts';
import { type StepReward, stepReward } from '../../src/signals/episode/step-reward.ts';
import { SteppedEpisode } from '../../src/signals/episode/stepped-episode.ts';
import type { World } from '../../src/signals/episode/world.ts';
import { onlyScenario } from '../../src/sumo/scenario/locate.ts';
import type { Reading } from '../../src/sumo/simulator/simulator.ts';
import { APPROXIMATE_LABELS } from '../../src/sumo/simulator/toolchain.ts';
import { peopleIn } from '../options/shared.ts';
import type { NamedPolicy } from '../policies.ts';
import type { Reporter } from '../reporter.ts';
import { loadScenariosToLabel } from '../scenarios/load.ts';
import { Workspace } from '../workspace.ts';
import type { Message } from './channel.ts';
import { checkedKeywords } from './keywords.ts';
import { recordEpisode } from './recording.ts';
import type { Service } from './service.ts';
import { type SignalOptions, signalOptions } from './signal-options.ts';

/** An agent is a place among the world's signals, and a choice is a place among its actions. */
interface Step {
  readonly time: number;
  /** Vehicle-seconds lost in the whole network since the first decision. */
  readonly delay: number;
  readonly isOver: boolean;
  /** The agents that the next step asks. The message's floats are their features. */
  readonly deciding: readonly number[];
  /** By agent, or by turns only one for them all. */
  readonly rewards: readonly number[];
}

interface Question {
  /** Seconds. */
  readonly horizon: number | null;
  /** The places, among the deciding agents, of those to ask about. */
  readonly asked: readonly number[];
  /** For each deciding agent, its choice while another's are tried. Null leaves it to the continuation. */
  readonly others: readonly (number | null)[];
}

interface Playing {
  readonly job: EpisodeJob;
  readonly episode: SteppedEpisode;
  readonly first: Reading;
}

/** By turns all signals share one action space, so a signal may lack the green. It then keeps its own. */
function actionAt({ observation: { rules, plan, phase } }: DecisionPoint, choice: number): Action {
  return rules.actions(plan)[choice] ?? rules.actionFor(phase, phase);
}

function actionsOf({ observation: { rules, plan } }: DecisionPoint): readonly Action[] {
  return rules.actions(plan);
}

class SignalEnvironment {
  private playing: Playing | undefined;
  private readonly reward: StepReward;
  /** By the simulator's index of its signal. */
  private readonly agents: ReadonlyMap<number, number>;
  /** For each reward, the signals whose own measures count in it. */
  private readonly rewarded: readonly (readonly number[])[];

  constructor(
    private readonly options: SignalOptions,
    private readonly workspace: Workspace,
    private readonly world: World,
    private readonly continuation: NamedPolicy,
  ) {
    const signals = world.signals.map(({ index }) => index);
    this.agents = new Map(signals.map((signal, agent) => [signal, agent]));
    this.rewarded = options.byTurns ? [signals] : signals.map((signal) => [signal]);
    this.reward = stepReward(options.reward, peopleIn(options), world.hasRiders);
  }

  /** The first episode that `generate` has for a seed. It throws if the times leave no traffic. */
  plan(seed: number): EpisodeJob {
    const { options, world } = this;
    const { id } = this.continuation.policy;
    const warmup = options.warmup ?? warmupWithin(world, 0);
    const request = { ...options, warmup, seed, episodes: 1, exploration: 0, policyId: id };
    return at(planEpisodes(world, request), 0);
  }

  async reset(seed: number): Promise<Message<Step>> {
    await this.end();
    const job = this.plan(seed);
    const episode = await SteppedEpisode.start(this.world, job.settings, {
      continuation: this.continuation.policy,
      readsLoops: this.options.loops !== undefined,
    });
    if (episode.isOver) {
      await episode.dispose();
      refuse(`No signal has a decision within ${job.settings.duration} s. Give a longer duration.`);
    }
    this.playing = { job, episode, first: episode.reading };
    return this.stepSince(episode.reading, this.playing);
  }

  async step(choices: readonly number[]): Promise<Message<Step>> {
    const playing = this.underWay();
    const { episode } = playing;
    const before = episode.reading;
    try {
      await episode.take(
        this.deciding(episode).map((point, place) => actionAt(point, at(choices, place))),
      );
    } catch (error) {
      await this.end();
      throw error;
    }
    return this.stepSince(before, playing);
  }

  /** [asked agent, choice]: the reward that it leads to over the horizon, negated. */
  async whatIf({ horizon, asked, others }: Question): Promise<number[][]> {
    const { episode } = this.underWay();
    const { byTurns, horizons } = this.options;
    const seconds = horizon ?? Math.max(...horizons);
    if (!(seconds > 0 && seconds <= MAX_HORIZON))
      refuse(`The horizon must be above 0 and at most ${MAX_HORIZON} s, and is ${seconds}.`);
    if (this.world.toolchain.backend !== 'fork')
      this.workspace.report.notifyOnce(`what_if is not exact here. ${APPROXIMATE_LABELS}`);
    const given = others.flatMap((choice, place): [DecisionPoint, Action][] => {
      const point = at(episode.open, place);
      return choice === null ? [] : [[point, actionAt(point, choice)]];
    });
    const widest = Math.max(...this.actions.map(({ length }) => length));
    const all: number[][] = [];
    for (const point of asked.map((place) => at(episode.open, place))) {
      const signals = byTurns ? at(this.rewarded, 0) : [point.signal];
      const costs = new Map<Action, number>();
      for (const action of actionsOf(point)) {
        this.workspace.report.signal.throwIfAborted();
        const end = await episode.tryOut(new Map(given).set(point, action), seconds);
        costs.set(action, -this.reward(episode.reading, end, signals));
      }
      const length = byTurns ? widest : costs.size;
      all.push(Array.from({ length }, (_, choice) => costs.get(actionAt(point, choice)) ?? NaN));
    }
    return all;
  }

  /** For each deciding agent, the continuation's choice. */
  suggest(): Promise<number[]> {
    const { episode } = this.underWay();
    return Promise.all(
      this.deciding(episode).map(async (point) =>
        actionsOf(point).indexOf(await episode.continued(point)),
      ),
    );
  }

  situations(): unknown[] {
    return this.deciding(this.underWay().episode).map(publicSituation);
  }

  async record(dataset: string): Promise<unknown> {
    const { playing, workspace, continuation } = this;
    if (!playing?.episode.isOver)
      refuse(
        'Only a whole episode can be recorded. Step until it is truncated, and record before the next reset. The option duration makes episodes shorter.',
      );
    const actions = await playing.episode.actions();
    return recordEpisode(workspace, dataset, { ...playing.job, actions }, continuation);
  }

  /** By agent. */
  get actions(): (readonly Action[])[] {
    return this.world.signals.map(({ plan }) => RULES[this.options.rules].actions(plan));
  }

  async end(): Promise<void> {
    const { playing } = this;
    this.playing = undefined;
    await playing?.episode.dispose();
  }

  private underWay(): Playing {
    if (this.playing?.episode.isOver === false) return this.playing;
    return refuse('No episode is under way. Call reset.');
  }

  private deciding({ open }: SteppedEpisode): readonly DecisionPoint[] {
    return this.options.byTurns ? open.slice(0, 1) : open;
  }

  private stepSince(before: Reading, { episode, first }: Playing): Message<Step> {
    const { reading, isOver } = episode;
    const deciding = this.deciding(episode);
    return {
      body: {
        time: reading.timeMs / 1000,
        delay: inThousandths(reading.timeLost - first.timeLost),
        isOver,
        deciding: deciding.map(({ signal }) => this.agents.get(signal) ?? -1),
        rewards: this.rewarded.map((signals) => this.reward(before, reading, signals)),
      },
      floats: deciding.map(({ observation }) => featuresOf(observation)),
    };
  }
}

export async function openSignals(given: unknown, report: Reporter): Promise<Service> {
  const options = checkedKeywords(signalOptions, given);
  const { scenario, rules, record } = options;
  const workspace = new Workspace(options, report);
  // A bad name must not cost a whole episode.
  if (record !== undefined) await workspace.userFeed(record);
  const continuation = await workspace.policies.continuation(options.continuation, rules);
  const world = onlyScenario(scenario, await loadScenariosToLabel([scenario], options, report));
  continuation.policy.checkFit?.(world.signals, world.scenario.name);
  const environment = new SignalEnvironment(options, workspace, world, continuation);
  environment.plan(0);
  return {
    description: {
      signals: world.signals.map(({ plan }) => plan.id),
      actions: environment.actions,
      features: FEATURES_NAME,
      featureCount: FEATURE_COUNT,
    },
    methods: {
      reset: (seed: number) => environment.reset(seed),
      step: (choices: number[]) => environment.step(choices),
      whatIf: async (question: Question) => ({ body: await environment.whatIf(question) }),
      suggest: async () => ({ body: await environment.suggest() }),
      situations: () => ({ body: environment.situations() }),
      record: async (dataset: string) => ({ body: await environment.record(dataset) }),
    },
    async close() {
      await environment.end();
      await workspace.close();
    },
  };
}
