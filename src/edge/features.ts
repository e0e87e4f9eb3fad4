/** What a trained policy reads. None of it depends on the size of a site, so a model runs on any. */
import { MODES, type Prospect, type Revision, type TaskFacts } from '../../schemas/edge.ts';
import { relativeRise } from './objective.ts';

export interface Features<Way, Task> {
  /** A model records this. Any change to the features needs another name. */
  readonly name: string;
  readonly count: number;
  /** [way, feature] */
  of(task: Task, ways: readonly Way[]): Float32Array;
}

type Feature<Way, Task> = (way: Way, task: Task, all: readonly Way[]) => number | boolean;

function featuresOf<Way, Task>(
  name: string,
  features: readonly Feature<Way, Task>[],
): Features<Way, Task> {
  return {
    name,
    count: features.length,
    of(task, ways) {
      const values = new Float32Array(ways.length * features.length);
      let place = 0;
      for (const way of ways)
        for (const feature of features) values[place++] = Number(feature(way, task, ways));
      return values;
    },
  };
}

export type RevisedTask = Pick<TaskFacts, 'tasks' | 'load' | 'intensity'>;

/** How far a revision's gain is behind the best, in a slot's reward × its tasks. */
const behind = ({ gain }: Revision, { tasks }: RevisedTask, all: readonly Revision[]): number =>
  tasks * (all.reduce((best, other) => Math.max(best, other.gain), gain) - gain);

/** Megabits in units of what the destination computes in a slot, at 300 cycles a bit. */
const inSlots = (megabits: number, way: Revision, task: RevisedTask): number =>
  Math.asinh((300 * megabits) / (way.places * way.speed * task.intensity));

/** What a backlog would take from the reward of a later slot that brings the destination a task like this. */
const later = (megabits: number, price: number, { tasks, load }: RevisedTask): number =>
  Math.asinh(5 * megabits * load * price * tasks);

/** Each is a ratio, so that a sparse city and a crowded road look alike. */
export const REVISION_FEATURES = featuresOf<Revision, RevisedTask>('edge@2', [
  ...MODES.map((mode) => (way: Revision) => way.mode === mode),
  (way, task, all) => Math.asinh(10 * behind(way, task, all)),
  (way, task, all) => Math.min(3, behind(way, task, all)),
  (way) => way.reachable,
  (way) => way.added_tasks,
  (way, task) => Math.asinh(way.cost_rise * task.tasks),
  (way, task) => Math.asinh((way.drift_rise * task.tasks) / 4),
  (way) => Math.min(way.fill, 1.5),
  (way, task) => task.load / (task.load + way.speed),
  (way, task) => inSlots(way.computing_backlog, way, task),
  (way, task) => inSlots(way.arrived, way, task),
  (way, task) => inSlots(way.computed, way, task),
  (way) => Math.asinh((way.computing_backlog - way.computed) / way.speed),
  (way) => Math.asinh(way.added_backlog / way.speed),
  (way) => Math.asinh(way.added_path / way.speed),
  (way, task) => later(way.speed, way.rise_price, task),
  (way, task) => later(way.speed, way.fall_price, task),
  (way, task) => later(way.added_backlog, way.rise_price, task),
  (way, task) => later(way.added_backlog, way.fall_price, task),
]);

/** Brings an amount of about `typical` to about 1, and keeps far larger ones in reach. */
const squeezed = (amount: number, typical: number): number =>
  Math.log1p(amount) / Math.log1p(typical);

/** What an addition to the cost or the drift does to its logarithm, for each of a slot's tasks. It may be negative. */
const felt = (added: number, last: number, { tasks }: TaskFacts): number =>
  Math.asinh(relativeRise(added, last) * tasks);

/** For rows without revisions, and the models that were trained on them. */
export const PROSPECT_FEATURES = featuresOf<Prospect, TaskFacts>('edge@1', [
  ...MODES.map((mode) => (way: Prospect) => way.mode === mode),
  (way) => way.reachable,
  (way) => way.has_room,
  (way) => way.fill,
  (way) => squeezed(way.speed, 30),
  (way) => squeezed(way.snr, 1e7),
  (way) => squeezed(way.rivals, 10),
  (way) => squeezed(way.wire_metres, 200),
  (way) => squeezed(way.radio_backlog, 1000),
  (way) => squeezed(way.wire_backlog, 1000),
  (way) => squeezed(way.computing_backlog, 1000),
  (way) => squeezed(way.assigned, 300),
  (way) => squeezed(way.radio_load, 300),
  (way, task) => felt(way.added_cost, task.last_cost, task),
  (way, task) => felt(way.delay_drift, task.last_drift, task),
  (way, task) => felt(way.computing_drift, task.last_drift, task),
  (way, task) => task.load / (task.load + way.speed),
  (_, task) => squeezed(task.megabits, 20),
  (_, task) => squeezed(task.load, 20),
  (_, task) => squeezed(task.intensity / 300, 1),
  (_, task) => squeezed(task.place, 5),
  (_, task) => squeezed(task.siblings - 1, 5),
  (_, task) => task.turn,
  (_, task) => squeezed(task.edges_in_range, 4),
  (_, task) => 4 * task.last_cost,
  (_, task) => 4 * task.last_drift,
]);
