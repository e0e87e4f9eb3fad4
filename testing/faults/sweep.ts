import { AREAS, type Fault, STALLS } from './actor.ts';
import { GROWTH, type NewMedium, RIVALRIES, simulate } from './schedules.ts';
import { type Step, STEPS } from './simulation.ts';

/** The steps to strike with a kind of fault. Those left out make the same changes as one of these. */
export function stepsFor(kind: Fault['kind']): Step[] {
  const steps = STEPS.filter((step) => !['garbage', 'blob', 'retag'].includes(step));
  return STALLS.includes(kind) ? steps : [...steps, 'repair'];
}

export const SWEPT_KINDS = {
  folder: ['fail', 'lie', 'crash', 'stall'],
  s3: ['lie', 'late', 'outage', 'crash', 'stall', 'slow-lie', 'slow-read'],
} as const;

/** This leaves files to compact and to vacuum, a tag to keep, and events to materialise. */
const BEFORE: Step[] = [
  ...GROWTH,
  ...(['tag', 'compact', 'send', 'send', 'send', 'send', 'materialize'] as const),
  ...(['send', 'blob', 'garbage', 'send'] as const),
];

/**
 * Has a kind of fault strike each change that a step makes, or one in `stride` from `first`, each time
 * on a new store. A stall is filled by one of the `RIVALRIES`. Returns the operations that were struck.
 */
export async function sweep(
  newMedium: NewMedium,
  step: Step,
  kind: Fault['kind'],
  { first = 0, stride = 1, rivalry = 0 } = {},
) {
  const struck = new Set<string>();
  for (const area of AREAS) {
    let isOver = false;
    for (let at = first; !isOver; at += stride)
      await simulate(newMedium, 1, async (simulation) => {
        for (const earlier of BEFORE) await simulation.step(earlier);
        if (step === 'repair') await simulation.damage();
        const operation = await simulation.step(step, { kind, area, at }, async () => {
          for (const other of RIVALRIES[rivalry]!) await simulation.step(other);
        });
        isOver = operation === undefined;
        if (operation) struck.add(operation);
        if (kind === 'crash') await simulation.cutPower(() => 0);
        if (step !== 'materialize') await simulation.step(step);
        await simulation.finish();
      });
  }
  return struck;
}
