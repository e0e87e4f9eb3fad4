/** The tasks that clients generate. */
import { range, sum } from 'es-toolkit';
import { at, mean } from '../base/collections.ts';
import { between, type Random } from '../base/random.ts';
import type { Parameters } from './parameters.ts';
import type { Counts } from './sizes.ts';

export const MEGABITS_IN_MEGABYTE = 8;

/** A type of task, as one client generates it. */
export interface Source {
  readonly megabits: readonly [low: number, high: number];
  /** Cycles a bit. */
  readonly intensity: number;
  /** Tasks a second. */
  readonly rate: number;
}

/** By environment, client and place. A place is padding unless its size is above 0. */
export interface Tasks {
  readonly megabits: Float32Array;
  readonly intensity: Float32Array;
  readonly rate: Float32Array;
  /** The mean size of the task's type. */
  readonly meanMegabits: Float32Array;
}

export function noTasks(places: number): Tasks {
  const blank = (): Float32Array => new Float32Array(places);
  return { megabits: blank(), intensity: blank(), rate: blank(), meanMegabits: blank() };
}

/** By client. */
export function drawSources(parameters: Parameters, clients: number, random: Random): Source[][] {
  const { taskTypes, typesPerClient, taskMegabytes, cyclesPerBit, arrivalRate } = parameters;
  const size = (): number => MEGABITS_IN_MEGABYTE * between(...taskMegabytes, random);
  const types = range(taskTypes).map(() => {
    const one = size();
    const other = size();
    const megabits = [Math.min(one, other), Math.max(one, other)] as const;
    return { megabits, intensity: between(...cyclesPerBit, random) };
  });
  return range(clients).map(() => {
    const chosen = new Set<number>();
    while (chosen.size < typesPerClient) chosen.add(Math.floor(random() * taskTypes));
    return [...chosen].map((type) => {
      // A spread would give each source a shape of its own, and make drawing several times as slow.
      const { megabits, intensity } = at(types, type);
      return { megabits, intensity, rate: between(...arrivalRate, random) };
    });
  });
}

/** By inversion, with a single draw. */
export function poisson(rate: number, random: Random): number {
  let count = 0;
  let probability = Math.exp(-rate);
  for (let left = random() - probability; left > 0 && probability > 0; left -= probability)
    probability *= rate / ++count;
  return count;
}

/** `poisson` counts how many of these its draw is above. */
export function poissonBounds(rate: number, most: number): number[] {
  let probability = Math.exp(-rate);
  let bound = 0;
  return range(most).map((count) => {
    bound += probability;
    probability *= rate / (count + 1);
    return bound;
  });
}

/** Fills one environment's places, from `first` on, with one slot's tasks. A client's surplus is discarded. */
export function drawTasks(
  sources: readonly (readonly Source[])[],
  { tasksPerClient }: Counts,
  random: Random,
  tasks: Tasks,
  first: number,
): void {
  for (const [client, clientSources] of sources.entries()) {
    let place = first + client * tasksPerClient;
    const end = place + tasksPerClient;
    for (const { megabits, intensity, rate } of clientSources)
      for (let left = poisson(rate, random); left > 0 && place < end; left--, place++) {
        tasks.megabits[place] = between(megabits[0], megabits[1], random);
        tasks.meanMegabits[place] = (megabits[0] + megabits[1]) / 2;
        tasks.intensity[place] = intensity;
        tasks.rate[place] = rate;
      }
  }
}

/** How many tasks are kept and admitted, from the arrivals of one episode that is drawn for this alone. */
export function limitsFor(
  sources: readonly (readonly Source[])[],
  slots: number,
  random: Random,
): Pick<Counts, 'tasksPerClient' | 'places'> {
  let mostOfClient = 0;
  const totals = range(slots).map(() => {
    const counts = sources.map((clientSources) =>
      sum(clientSources.map(({ rate }) => poisson(rate, random))),
    );
    mostOfClient = counts.reduce((most, count) => Math.max(most, count), mostOfClient);
    return sum(counts);
  });
  const ofClient = mean(totals) / sources.length;
  const ofAll = mean(totals) + totals.reduce((most, total) => Math.max(most, total));
  const whole = (value: number): number => Math.max(1, Math.floor(value));
  return {
    tasksPerClient: whole((2 * ofClient + mostOfClient) / 3),
    places: {
      client: whole(0.5 * ofClient),
      server: whole(2 * ofClient),
      edge: whole(0.05 * ofAll),
      cloud: whole(0.1 * ofAll),
    },
  };
}
