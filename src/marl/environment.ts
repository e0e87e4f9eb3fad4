import type { Team } from '../../schemas/teams.ts';
import { at } from '../base/collections.ts';
import { GreenforkError, refuse } from '../base/errors.ts';
import { Run } from '../signals/episode/run.ts';
import { equipmentOf, type World } from '../signals/episode/world.ts';
import { freeRules, phaseAction } from '../signals/control/free-rules.ts';
import type { Observation } from '../signals/control/observation.ts';
import type { Tracker } from '../signals/control/policy.ts';
import { toMs } from '../signals/control/rules.ts';
import { openSimulation } from '../sumo/simulator/simulation.ts';
import type { Simulation } from '../sumo/simulator/simulator.ts';
import { type AgentState, type Objective, rewardOf, statesOf } from './state.ts';

/** So that a lock does not take the rest of an episode. Evaluations never teleport. */
const TELEPORT_SECONDS = 600;

/** Each is a process. */
export const MAX_PARALLEL_EPISODES = 64;

/** Every list is by episode, and then by agent. */
export interface Step {
  /** Simulated seconds. */
  readonly time: number;
  readonly states: readonly (readonly AgentState[])[];
  readonly rewards: readonly (readonly number[])[];
  /** The time is up. Traffic would go on, so a learner should bootstrap from these states. */
  readonly done: boolean;
}

/** The probabilities that a teacher gives a signal's phases. It sees each vehicle, and agents do not. */
export type Teacher = (observation: Observation) => readonly number[];

/** By agent, a teacher's probabilities. */
export type Advice = readonly (readonly number[])[];

export interface TaughtStep extends Step {
  /** By episode, if the episodes have a teacher. */
  readonly advice?: readonly Advice[];
}

/** Episodes that run side by side, and all end at the same step. */
export interface Environment {
  readonly team: Team;
  /** In each episode. */
  readonly steps: number;
  /** Starts an episode for each seed, and plays them to their first decision. */
  reset(seeds: readonly number[], teacher?: Teacher): Promise<TaughtStep>;
  /** `actions` are indices of phases, by episode and agent. */
  step(actions: readonly (readonly number[])[]): Promise<TaughtStep>;
  /** Ends the simulations. `reset` may follow. */
  close(): Promise<void>;
}

/** The first interval passes in the first phase, and a last one that is cut short is left out. */
export function stepsIn({ window }: World, { pace }: Team): number {
  const steps = Math.floor(toMs(window.end - window.begin) / toMs(pace.interval)) - 1;
  if (steps > 0) return steps;
  const message = `The scenario lasts ${window.end - window.begin} s, which leaves no decision at an interval of ${pace.interval} s. Give it a later end.`;
  throw new GreenforkError('bad-scenario', message);
}

function checkActions(
  actions: readonly (readonly number[])[],
  { agents }: Team,
  episodes: number,
): void {
  const hasLength = (list: unknown, length: number): boolean =>
    Array.isArray(list) && list.length === length;
  if (!hasLength(actions, episodes) || !actions.every((chosen) => hasLength(chosen, agents.length)))
    refuse(
      `A step takes ${episodes} lists, one for each episode, of ${agents.length} actions each.`,
    );
  for (const episodeActions of actions)
    for (const [agent, { id, phases }] of agents.entries()) {
      const action = episodeActions[agent] ?? NaN;
      if (!Number.isInteger(action) || action < 0 || action >= phases.length)
        refuse(
          `The signal ${id} has the phases 0 to ${phases.length - 1}, and was given ${String(episodeActions[agent])}.`,
        );
    }
}

export class SumoEnvironment implements Environment {
  readonly steps: number;
  private readonly tracker: Tracker<readonly AgentState[]>;
  private simulations: Simulation[] = [];
  private runs: Run[] = [];
  private teacher: Teacher | undefined;
  private stepsLeft = 0;
  private isBusy = false;

  constructor(
    private readonly world: World,
    readonly team: Team,
    private readonly objective: Objective,
  ) {
    this.steps = stepsIn(world, team);
    this.tracker = {
      stretches: team.stretches,
      next: ({ readings, greens }) => statesOf(team, readings, greens),
    };
  }

  reset(seeds: readonly number[], teacher?: Teacher): Promise<TaughtStep> {
    return this.alone(async () => {
      const isSeed = (seed: number): boolean =>
        Number.isInteger(seed) && seed >= 0 && seed < 2 ** 31;
      const fits = seeds.length > 0 && seeds.length <= MAX_PARALLEL_EPISODES;
      if (!fits || !seeds.every(isSeed))
        refuse(
          `Give a list of 1 to ${MAX_PARALLEL_EPISODES} seeds, each a whole number below 2^31.`,
        );
      await this.close();
      this.teacher = teacher;
      const started = await Promise.allSettled(seeds.map((seed) => this.start(seed)));
      this.runs = started.map((each) => {
        if (each.status === 'rejected') throw each.reason;
        return each.value;
      });
      this.stepsLeft = this.steps;
      return this.toNextDecision();
    });
  }

  step(actions: readonly (readonly number[])[]): Promise<TaughtStep> {
    return this.alone(() => {
      if (this.stepsLeft === 0) refuse('No episode is under way. Call reset.');
      checkActions(actions, this.team, this.runs.length);
      for (const [episode, run] of this.runs.entries())
        for (const [agent, { index }] of this.world.signals.entries())
          run.act({ signal: index }, phaseAction(at(at(actions, episode), agent)));
      this.stepsLeft -= 1;
      return this.toNextDecision();
    });
  }

  async close(): Promise<void> {
    this.runs = [];
    this.stepsLeft = 0;
    await Promise.all(this.simulations.splice(0).map((simulation) => simulation.dispose()));
  }

  /** Two calls at once would read each other's replies. */
  private async alone(work: () => Promise<TaughtStep>): Promise<TaughtStep> {
    if (this.isBusy) refuse('The last reset or step has not ended. Await it first.');
    this.isBusy = true;
    try {
      return await work();
    } finally {
      this.isBusy = false;
    }
  }

  private async start(seed: number): Promise<Run> {
    const { world, team } = this;
    // A list of trips would be the same traffic for every seed. A description's flows are a benchmark's.
    const demand = world.scenario.description?.flowGroups.length
      ? {}
      : { varyWithin: world.demand };
    // Following each vehicle slows a step, and only a teacher needs it.
    const isTaught = this.teacher !== undefined;
    const sensors = isTaught ? { equipment: equipmentOf(world) } : { unmetered: true };
    const settings = { seed, teleportAfter: TELEPORT_SECONDS, ...sensors, ...demand };
    const simulation = await openSimulation(world, settings);
    this.simulations.push(simulation);
    if (toMs(team.pace.interval) % simulation.stepMs !== 0) {
      await this.close();
      refuse(
        `The interval is ${team.pace.interval} s. Give a multiple of SUMO's step, ${simulation.stepMs / 1000} s.`,
      );
    }
    const sensing = { trackers: [this.tracker], approaches: isTaught, riders: world.hasRiders };
    return Run.start(simulation, world.signals, seed, freeRules, sensing);
  }

  private async toNextDecision(): Promise<TaughtStep> {
    const states = await Promise.all(
      this.runs.map(async (run) => {
        const last = run.stateOf(this.tracker);
        let next = last;
        while (!next || next === last) {
          await run.advanceToChoice();
          next = run.stateOf(this.tracker);
        }
        return next;
      }),
    );
    const { teacher } = this;
    return {
      time: at(this.runs, 0).reading.timeMs / 1000,
      states,
      done: this.stepsLeft === 0,
      rewards: states.map((episodeStates) =>
        episodeStates.map((state) => rewardOf(state, this.objective)),
      ),
      ...(teacher && { advice: this.runs.map((run) => this.adviceIn(run, teacher)) }),
    };
  }

  /** Without guards, every signal has a decision at every step. */
  private adviceIn(run: Run, teacher: Teacher): Advice {
    const open = new Map(
      run.openDecisions().map(({ signal, observation }) => [signal, observation]),
    );
    return this.world.signals.map(({ index, plan }) => {
      const observation = open.get(index);
      if (observation) return teacher(observation);
      throw new Error(`The signal ${plan.id} has no decision at ${run.reading.timeMs} ms`);
    });
  }
}
