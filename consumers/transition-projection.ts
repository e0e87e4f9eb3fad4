import { rejectedTable } from '../schemas/rejected.ts';
import {
  type TransitionEpisode,
  transitionEpisodesTable,
  type TransitionEvent,
  transitionEvent,
  transitionsTable,
} from '../schemas/transitions.ts';
import { linesOf } from '../src/store/lines.ts';
import { UNKNOWN_START } from './pending-work.ts';
import type { Projection, Rejection, Unit } from './projection.ts';

interface Attempt {
  readonly key: string;
  readonly episode: TransitionEpisode;
  /** By step, a row for each agent. */
  readonly rows: Map<number, string[]>;
}

function rowsOf({
  key,
  step,
  sim_time,
  done,
  agents,
}: TransitionEvent & { type: 'transitions' }): string[] {
  return agents.map((own, agent) => {
    const id = `${key}-${String(step).padStart(6, '0')}-${String(agent).padStart(3, '0')}`;
    return JSON.stringify({ id, episode_id: key, step, sim_time, done, ...own });
  });
}

function unitOf({ key, episode, rows }: Attempt, steps: number): Unit | Rejection {
  const transitions: string[] = [];
  for (let step = 0; step < steps; step++) {
    const own = rows.get(step);
    if (!own) return { reason: `It finishes an episode that lacks its step ${step}.` };
    transitions.push(...own);
  }
  const summary = JSON.stringify({ id: key, ...episode, steps });
  return { key, rows: { episodes: linesOf([summary]), transitions: linesOf(transitions) } };
}

/** An episode's transitions become rows all together or not at all, and the first attempt to finish wins. */
export const transitionProjection: Projection<TransitionEvent> = {
  kind: {
    primary: transitionsTable,
    others: [transitionEpisodesTable, rejectedTable],
    views: {},
    fingerprinted: ['id', 'action', 'reward'],
    invariants: {
      'every transition has its episode':
        'SELECT id FROM transitions WHERE episode_id NOT IN (SELECT id FROM episodes)',
      'an action is the next phase': 'SELECT id FROM transitions WHERE action <> next_state.phase',
    },
  },
  event: transitionEvent,
  keysSql: 'SELECT id AS key FROM episodes',
  choosesIds: () => false,
  startJoin(context) {
    const attempts = context.pending<Attempt>();
    return {
      accept(event, place) {
        const [{ key }, id] = [event, `${event.key}/${event.attempt}`];
        if (context.isDone(key)) return undefined;
        if (event.type === 'transitions-started')
          attempts.open(id, place, { key, episode: event.episode, rows: new Map() });
        const attempt = attempts.find(id, place);
        if (event.type === 'transitions') attempt?.rows.set(event.step, rowsOf(event));
        if (event.type !== 'transitions-finished') return undefined;
        if (!attempt) return { reason: UNKNOWN_START };
        const unit = unitOf(attempt, event.steps);
        attempts.drop(place, (other) => ('key' in unit ? other.key === key : other === attempt));
        return unit;
      },
    };
  },
};
