import { range } from 'es-toolkit';
import { messageOf } from '../../src/base/errors.ts';
import { pick, type Random, seededRandom } from '../../src/base/random.ts';
import type { Medium } from './actor.ts';
import { FaultyBucket, passRaces } from './bucket.ts';
import { FaultyFolder } from './folder.ts';
import { onSimulatedMachine } from './machine.ts';
import { Simulation, type Step, STEPS } from './simulation.ts';

export type NewMedium = (random: Random) => Medium;

export const MEDIA = {
  folder: () => new FaultyFolder(),
  s3: (random) => new FaultyBucket(random),
} satisfies Record<string, NewMedium>;

const WEIGHTED: Step[] = [
  ...STEPS,
  ...Array<Step>(5).fill('send'),
  ...Array<Step>(3).fill('materialize'),
  ...(['compact', 'vacuum', 'tag'] as const),
];
export const GROWTH: Step[] = [
  ...(['send', 'send', 'send', 'materialize'] as const),
  ...(['send', 'send', 'garbage', 'materialize'] as const),
];

/** What others may do while a step stalls, to take from under it what it has read. */
export const RIVALRIES: Step[][] = [
  ['send', 'send', 'materialize'],
  ['send', 'materialize', 'compact', 'vacuum', 'trim'],
  ['rebuild', 'upkeep'],
  ['tag', 'retag', 'compact', 'vacuum'],
];

/** Of those that are drawn at random, without those that are taken while another stalls. */
const STEPS_IN_SCHEDULE = 23;

/** Lends a new store. A failure tells the steps that led to it. */
export async function simulate(
  newMedium: NewMedium,
  seed: number,
  work: (simulation: Simulation) => Promise<void>,
) {
  await passRaces();
  await onSimulatedMachine(seededRandom('ids', seed), async () => {
    const medium = newMedium(seededRandom('medium', seed));
    const simulation = new Simulation(medium, seededRandom('steps', seed));
    try {
      await work(simulation);
    } catch (error) {
      throw new Error(`${messageOf(error)}\nafter:\n${simulation.trace.join('\n')}`, {
        cause: error,
      });
    } finally {
      medium.close();
    }
  });
}

export function runSchedule(newMedium: NewMedium, seed: number) {
  const random = seededRandom('schedule', seed);
  const take = async (simulation: Simulation, depth: number, step = pick(WEIGHTED, random)) => {
    const { medium } = simulation;
    const kind = pick(medium.kinds, random);
    const onLog = ['send', 'garbage', 'blob', 'trim'].includes(step);
    const changes = onLog ? 8 : step === 'rebuild' ? 80 : 30;
    const at = Math.floor(random() ** 2 * changes * medium.shareOfOperations(kind));
    const fault = { kind, area: onLog ? 'log' : 'rest', at } as const;
    await simulation.step(step, depth < 2 && random() < 0.55 ? fault : undefined, async () => {
      const drawn = range(pick([1, 3, 6], random)).map(() => pick(WEIGHTED, random));
      for (const other of random() < 0.5 ? drawn : pick(RIVALRIES, random))
        await take(simulation, depth + 1, other);
    });
    // Half of the cuts lose all that was not synced.
    if (random() < 0.15) await simulation.cutPower(random() < 0.5 ? () => 0 : random);
  };
  return simulate(newMedium, seed, async (simulation) => {
    // Most schedules start with some versions, so that every step has something to work on.
    for (const step of seed % 4 === 0 ? [] : GROWTH) await simulation.step(step);
    for (let steps = 0; steps < STEPS_IN_SCHEDULE; steps++) await take(simulation, 0);
    await simulation.finish();
  });
}
