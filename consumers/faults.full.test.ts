import { range } from 'es-toolkit';
import { describe, expect, test, vi } from 'vitest';
import { seededRandom } from '../src/base/random.ts';
import { AREAS, type Fault } from '../testing/faults/disk.ts';
import { Simulation, type Step, STEPS } from '../testing/faults/simulation.ts';
import { GROWTH, runSchedule, traced } from '../testing/faults/schedules.ts';

vi.mock('node:fs/promises', async (real) =>
  (await import('../testing/faults/disk.ts')).faultyFs(await real()),
);

/** The seeds to run, as FIRST-LAST or one number. */
const [FIRST = 0, LAST = FIRST] = (process.env.GREENFORK_SCHEDULES ?? '1-5').split('-').map(Number);

/** `npm run faults` sets the seeds, and has the time for every kind of fault at every change. */
const IS_THOROUGH = process.env.GREENFORK_SCHEDULES !== undefined;

/** Otherwise each kind strikes one change in so many, in the steps that make the most. */
const STRIDES: Partial<Record<Step, number>> = { materialize: 7, compact: 7, rebuild: 3 };

describe('seeded schedules', () => {
  test.for(range(LAST - FIRST + 1).map((index) => FIRST + index))('%i', (seed) =>
    runSchedule(seed),
  );
});

describe('a fault at each change to the disk', () => {
  // This leaves files to compact and to vacuum, and events to materialise.
  const BEFORE: Step[] = [
    ...GROWTH,
    ...(['compact', 'send', 'send', 'send', 'send', 'materialize'] as const),
    ...(['send', 'blob', 'garbage', 'send'] as const),
  ];

  test.for(STEPS.filter((step) => step !== 'garbage' && step !== 'blob'))('of %s', async (step) => {
    const simulation = new Simulation(seededRandom('each', 1));
    const struck = new Set<string>();
    await traced(simulation, async () => {
      // Every version is read again after each fault, and a rebuild has by far the most changes.
      const history = step === 'rebuild' && !IS_THOROUGH ? GROWTH : BEFORE;
      for (const earlier of history) await simulation.step(earlier);
      const goBack = simulation.mark();
      // These two make so many changes that they get only the harshest fault.
      const kinds: Fault['kind'][] = ['trim', 'rebuild'].includes(step)
        ? ['crash']
        : ['fail', 'lie', 'crash'];
      for (const [kind, area] of kinds.flatMap((k) => AREAS.map((a) => [k, a] as const))) {
        const stride = IS_THOROUGH ? 1 : (STRIDES[step] ?? kinds.length);
        for (let at = kinds.indexOf(kind) % stride; ; at += stride) {
          goBack();
          const operation = await simulation.step(step, { kind, area, at });
          if (operation === undefined) break;
          struck.add(operation);
          if (kind === 'crash') await simulation.cutPower(() => 0);
          if (step !== 'materialize') await simulation.step(step);
          await simulation.finish();
        }
      }
    });
    expect([...struck]).toEqual(expect.arrayContaining(['write', 'sync', 'link', 'delete']));
  });
});
