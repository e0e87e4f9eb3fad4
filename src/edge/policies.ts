import type { Mode, Prospect, TaskFacts } from '../../schemas/edge.ts';
import { at, indexOfMax } from '../base/collections.ts';
import type { OnProgress } from '../base/process-pool.ts';
import type { Random } from '../base/random.ts';
import type { Dispatcher } from './dispatcher.ts';
import type { CalibratedSite, Queues } from './engine.ts';
import { relativeRise, REWARD_WEIGHTS } from './objective.ts';
import type { Plan } from './search/draft.ts';

/** Decides each task as its turn comes. One that does not `allocate` divides every CPU and every client's power evenly. */
interface Rule {
  /** The option of the task whose turn it is. */
  choose(task: TaskFacts, dispatcher: Dispatcher, random: Random): number;
  /** One value of the allocation. */
  readonly allocate?: (random: Random) => number;
}

/** Decides all the tasks of a slot together, under an even allocation. It is asked for each slot of one episode in turn. */
export type Planner = (slot: number, before: Queues) => Promise<Plan>;

/** A planner that works far ahead of the episode tells `onProgress` what share of it is planned. */
export type StartPlanner = (site: CalibratedSite, seed: number, onProgress: OnProgress) => Planner;

/** Both agents. */
export type Offloader = {
  readonly name: string;
  /** What tells it from any other. */
  readonly id: string;
} & (Rule | { readonly startPlanner: StartPlanner; readonly allocate?: undefined });

function always(mode: Mode): Rule {
  return { choose: ({ client }, dispatcher) => dispatcher.optionIn(mode, client) };
}

/** Takes the mode with the highest score, and of equal ones the first. */
function bestBy(scoreOf: (way: Prospect, task: TaskFacts) => number): Rule {
  return {
    choose(task, dispatcher) {
      const ways = dispatcher.prospects(task);
      const scores = ways.map((way) => scoreOf(way, task));
      return at(ways, indexOfMax(scores)).option;
    },
  };
}

/** Lyapunov's drift-plus-penalty: what a task adds to this slot's reward, to first order about the slot before. */
function gainOf(way: Prospect, task: TaskFacts): number {
  return (
    (REWARD_WEIGHTS.admitted * Number(way.has_room)) / task.tasks -
    REWARD_WEIGHTS.cost * relativeRise(way.added_cost, task.last_cost) -
    REWARD_WEIGHTS.drift * relativeRise(way.delay_drift + way.computing_drift, task.last_drift)
  );
}

/** With what this slot has added. */
function backlogOf(way: Prospect): number {
  return Math.max(way.radio_backlog, way.wire_backlog) + way.computing_backlog + way.assigned;
}

export const GREEDY: Offloader = { name: 'greedy', id: 'greedy', ...bestBy(gainOf) };

const RULES = {
  local: always('local'),
  v2v: always('v2v'),
  edge: always('edge'),
  cloud: always('cloud'),
  random: {
    choose: (_, { site }, random) => Math.floor(random() * site.sizes.options),
    allocate: (random) => random(),
  },
  'shortest-queue': bestBy((way) => (way.has_room ? -backlogOf(way) : -Infinity)),
} satisfies Record<string, Rule>;

/** Those that take no time to speak of, and that an evaluation compares by default. */
export const BASELINES: readonly Offloader[] = [
  ...Object.entries<Rule>(RULES).map(([name, rule]) => ({ name, id: name, ...rule })),
  GREEDY,
];
