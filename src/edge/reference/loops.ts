/** The reference as an engine. It takes the environments of a batch one by one. */
import {
  type Actions,
  type CalibratedSite,
  emptyQueues,
  type Engine,
  type Outcome,
  type Queues,
  REAL_QUEUES,
} from '../engine.ts';
import { taskMaxima } from '../objective.ts';
import { COMPONENTS } from '../sizes.ts';
import { drawSlot, type Slot } from '../slots.ts';
import { advance } from './queues.ts';
import { measuresOf, scaled } from './reward.ts';

function step(site: CalibratedSite, slot: Slot, before: Queues, actions: Actions): Outcome {
  const blank = (): Float64Array => new Float64Array(slot.batch);
  const queues = emptyQueues(site.sizes, slot.batch);
  const { computers } = site.sizes;
  const reward = blank();
  const cost = blank();
  const rawCost = blank();
  const drift = blank();
  const admitted = blank();
  const backlog = blank();
  for (let environment = 0; environment < slot.batch; environment++) {
    const environmentMeasures = measuresOf(
      site,
      advance(site, slot, actions, environment, before, queues),
    );
    reward[environment] = environmentMeasures.reward;
    cost[environment] = environmentMeasures.cost;
    rawCost[environment] = environmentMeasures.rawCost;
    drift[environment] = environmentMeasures.drift;
    admitted[environment] = environmentMeasures.admitted;
    let megabits = 0;
    for (const name of REAL_QUEUES)
      for (const queue of queues[name].subarray(
        environment * computers,
        (environment + 1) * computers,
      ))
        megabits += queue;
    backlog[environment] = megabits;
  }
  return { queues, reward, cost, rawCost, drift, admitted, backlog };
}

function observe(
  site: CalibratedSite,
  { batch, tasks, geometry }: Slot,
  queues: Queues,
): Float64Array {
  const { offloading, clients, firstEdge, cloud, computers, observation } = site.sizes;
  const values = new Float64Array(batch * observation);
  const most = taskMaxima(site.parameters);
  let next = 0;
  for (let environment = 0; environment < batch; environment++) {
    const addQueues = (
      start: number,
      end: number,
      ...names: (typeof REAL_QUEUES)[number][]
    ): void => {
      for (let computer = start; computer < end; computer++)
        for (const name of names) {
          const queue = queues[name][environment * computers + computer] ?? 0;
          values[next++] = scaled(queue, site.extremes.backlog[name][computer]);
        }
    };
    const addComponents = (first: number): void => {
      values.set(geometry.components.subarray(first, first + COMPONENTS), next);
      next += COMPONENTS;
    };
    for (let task = environment * offloading; task < (environment + 1) * offloading; task++) {
      const megabits = tasks.megabits[task] ?? 0;
      values[next++] = megabits / most.megabits;
      values[next++] = (megabits * (tasks.intensity[task] ?? 0)) / most.megacycles;
    }
    addQueues(0, clients, 'computing');
    addComponents(0);
    addQueues(clients, firstEdge, 'radio', 'computing');
    addComponents(COMPONENTS);
    addQueues(firstEdge, cloud, 'radio', 'wire', 'computing');
    addQueues(cloud, computers, 'wire', 'computing');
  }
  return values;
}

export function loopEngine(site: CalibratedSite): Engine {
  const dispose = (): Promise<void> => Promise.resolve();
  const stage: Engine['stage'] = (slot) =>
    Promise.resolve({
      slot,
      step: (queues, actions) => Promise.resolve(step(site, slot, queues, actions)),
      observe: (queues) => Promise.resolve(observe(site, slot, queues)),
      dispose,
    });
  return {
    name: 'loops',
    stage,
    draw: (seeds, slot) => stage(drawSlot(site, seeds, slot)),
    dispose,
  };
}
