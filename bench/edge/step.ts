// Times one engine at one size and batch, in a process of its own. Usage: step.js ENGINE FACTOR BATCH
import { meanBy, range } from 'es-toolkit';
import { GreenforkError } from '../../src/base/errors.ts';
import { seededRandom } from '../../src/base/random.ts';
import { actionChecker } from '../../src/edge/actions.ts';
import { randomActions } from '../../src/edge/calibration.ts';
import { emptyQueues, type EngineChoice } from '../../src/edge/engine.ts';
import { openEngine } from '../../src/edge/engines.ts';
import { openSite } from '../../src/edge/open-site.ts';
import { parametersOf } from '../../src/edge/parameters.ts';
import type { Span } from './gpu.ts';
import type { ShaderTiming } from './shaders.ts';

/**
 * Milliseconds for the whole batch. `step` goes from actions to an outcome and observations, all in the
 * host's memory. `ahead` draws and stages a slot, and `check` is the library's check of the actions.
 * A GPU only queues its drawing, so `step` waits for that too. All others are timed in processor time, which
 * counts every thread and no other program.
 */
export type Times = Readonly<Record<'step' | 'ahead' | 'check', number>>;

export interface Timing extends Times {
  readonly span: Span;
  readonly megabytes: number;
  readonly shaders?: ShaderTiming;
}

/** Steps go on until both are reached, once to warm up and once to be timed. */
const LEAST_STEPS = 2;
const LEAST_MS = 1500;

function processorTime(): number {
  const { user, system } = process.cpuUsage();
  return (user + system) / 1000;
}

async function timed(choice: EngineChoice, factor: number, batch: number): Promise<Timing> {
  const usual = parametersOf({});
  const site = await openSite({
    ...usual,
    vehicles: factor * usual.vehicles,
    edges: factor * usual.edges,
    roadMetres: factor * usual.roadMetres,
  });
  const engine = await openEngine(site, batch, choice);
  const seeds = range(batch);
  const rows = seeds.map((seed) => randomActions(site.sizes, 1, seededRandom('bench', seed)));
  const given = {
    offloading: rows.map(({ offloading }) => offloading),
    allocation: rows.map(({ allocation }) => allocation),
  };
  const check = actionChecker(site.sizes, batch, false);
  let queues = emptyQueues(site.sizes, batch);
  let slot = 0;
  const now = choice === 'webgpu' ? () => performance.now() : processorTime;

  async function someSteps(): Promise<Times[]> {
    const all: Times[] = [];
    const end = now() + LEAST_MS;
    while (all.length < LEAST_STEPS || now() < end) {
      const started = now();
      const actions = check(given);
      const checked = now();
      const staged = await engine.draw(seeds, slot++ % usual.slots);
      const ready = now();
      await staged.observe(queues);
      ({ queues } = await staged.step(queues, actions));
      await staged.dispose();
      all.push({
        check: checked - started,
        ahead: ready - checked,
        step: now() - ready,
      });
    }
    return all;
  }

  await someSteps();
  const from = Date.now();
  const times = await someSteps();
  const span = [from, Date.now()] as const;
  await engine.dispose();
  return {
    step: meanBy(times, ({ step }) => step),
    ahead: meanBy(times, ({ ahead }) => ahead),
    check: meanBy(times, ({ check }) => check),
    megabytes: process.resourceUsage().maxRSS / 1024,
    span,
    ...(choice === 'webgpu' && {
      shaders: await (
        await import('./shaders.ts')
      ).timeShaders(site, seeds, check(given), LEAST_MS),
    }),
  };
}

const [engine, factor, batch] = process.argv.slice(2);
const timing = await timed(engine as EngineChoice, Number(factor), Number(batch)).catch(
  (error: unknown) => {
    if (error instanceof GreenforkError) return { refused: error.message };
    throw error;
  },
);
// A GPU's driver may keep the process alive.
process.stdout.write(JSON.stringify(timing), () => process.exit());
