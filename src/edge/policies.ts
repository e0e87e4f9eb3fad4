import type { Mode, Prospect, TaskFacts } from '../../schemas/edge.ts';
import { at } from '../base/collections.ts';
import type { Random } from '../base/random.ts';
import type { Dispatcher } from './dispatcher.ts';

/** Both agents. One that does not `allocate` divides every CPU and every client's power evenly. */
export interface Offloader {
  readonly name: string;
  /** What tells it from any other. */
  readonly id: string;
  /** The option of the task whose turn it is. */
  choose(task: TaskFacts, dispatcher: Dispatcher, random: Random): number;
  /** One value of the allocation. */
  readonly allocate?: (random: Random) => number;
}

type Rule = Omit<Offloader, 'name' | 'id'>;

function always(mode: Mode): Rule {
  return { choose: ({ client }, dispatcher) => dispatcher.optionIn(mode, client) };
}

function backlogOf(way: Prospect): number {
  return Math.max(way.radio_backlog, way.wire_backlog) + way.computing_backlog + way.assigned;
}

const RULES = {
  local: always('local'),
  v2v: always('v2v'),
  edge: always('edge'),
  cloud: always('cloud'),
  random: {
    choose: (_, { site }, random) => Math.floor(random() * site.sizes.options),
    allocate: (random) => random(),
  },
  /** Joins the shortest queue that would admit the task, counting what this slot has added to it. */
  greedy: {
    choose(task, dispatcher) {
      const open = dispatcher.prospects(task).filter(({ has_room }) => has_room);
      return open.length > 0
        ? at(
            open.toSorted((a, b) => backlogOf(a) - backlogOf(b)),
            0,
          ).option
        : 0;
    },
  },
} satisfies Record<string, Rule>;

export const BASELINES: readonly Offloader[] = Object.entries<Rule>(RULES).map(([name, rule]) => ({
  name,
  id: name,
  ...rule,
}));
