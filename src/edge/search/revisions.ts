/** What moving one task of a draft would do. The rows of a dataset and a trained policy see the same. */
import type { Revision } from '../../../schemas/edge.ts';
import { FLOOR, REWARD_WEIGHTS } from '../objective.ts';
import { speedOf } from './bookings.ts';
import type { Draft } from './draft.ts';
import type { Route, Task } from './network.ts';

export interface Candidate {
  readonly route: Route;
  readonly score: number;
}

/** Tries a task on all its routes, and gives the best of each mode that it has. It leaves the task on any of them. */
export function candidatesFor(draft: Draft, task: Task, scoreNow: () => number): Candidate[] {
  const candidates: Candidate[] = [];
  let last: Candidate | undefined;
  // Routes are in the order of the modes.
  for (const route of task.client.routes) {
    draft.move(task, route);
    const score = scoreNow();
    if (last?.route.mode !== route.mode) candidates.push((last = { route, score }));
    else if (score > last.score) candidates[candidates.length - 1] = last = { route, score };
  }
  return candidates;
}

/** Compares the draft with the task on a route to the draft without the task. It leaves the task there. */
export function revisionOf(draft: Draft, task: Task, { route, score }: Candidate): Revision {
  const { bookings } = draft;
  const { destination } = route;
  const { before, after, weight, rise, fall } = draft.accountOf(destination);
  bookings.book(task, -1);
  const { admitted } = bookings;
  const cost = Math.max(draft.cost(), FLOOR);
  const drift = Math.max(draft.drift(), FLOOR);
  const { computing: backlog, path } = after;
  task.route = route;
  bookings.book(task, 1);

  const priceOver = (largest: number): number =>
    largest && (REWARD_WEIGHTS.drift * weight) / largest / drift;
  return {
    mode: route.mode,
    option: route.option,
    gain: score,
    reachable: route.receiver !== undefined,
    added_tasks: bookings.admitted - admitted,
    cost_rise: (draft.cost() - cost) / cost,
    drift_rise: (draft.drift() - drift) / drift,
    places: destination.places,
    fill: destination.askers.length / destination.places,
    speed: speedOf(destination, task),
    computing_backlog: before.computing,
    arrived: destination.arrived,
    computed: destination.computed,
    added_backlog: after.computing - backlog,
    added_path: after.path - path,
    rise_price: priceOver(rise),
    fall_price: priceOver(fall),
  };
}

/** Each `gain` is over the draft as it stands, and the task goes back to its route. */
export function revisionsOf(draft: Draft, task: Task): Revision[] {
  const { route } = task;
  const reward = draft.reward();
  const revisions = candidatesFor(draft, task, () => draft.reward() - reward).map((candidate) =>
    revisionOf(draft, task, candidate),
  );
  draft.move(task, route);
  return revisions;
}
