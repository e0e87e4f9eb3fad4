// The speed of `marl train`, and the share of its processor time that SUMO's own steps take.
// Usage: npm run bench:marl-training -- [ALGORITHM...] [--steps N] [--parallel-episodes N] [--from DATASET]
import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { parseArgs } from 'node:util';
import { sum } from 'es-toolkit';
import * as z from 'zod';
import { marlTrain } from '../../library/marl/train.ts';
import { scratchFolder } from '../../src/base/scratch.ts';
import { ALGORITHM_NAMES, type AlgorithmName } from '../../src/marl/design.ts';
import { report } from '../verdict.ts';

const TARGET_SHARE = 0.75;
/** Linux counts processor time in these. */
const TICKS_A_SECOND = 100;

const { values, positionals } = parseArgs({
  allowPositionals: true,
  options: {
    steps: { type: 'string', default: '3595' },
    'parallel-episodes': { type: 'string' },
    from: { type: 'string' },
  },
});
const steps = Number(values.steps);
const algorithms = z
  .array(z.enum(ALGORITHM_NAMES))
  .parse(positionals.length > 0 ? positionals : ['ia2c', 'ma2c', 'ic3net-plus']);

const clock = join(scratchFolder(), 'clock');
writeFileSync(clock, Buffer.alloc(8));
process.env.GREENFORK_STEP_CLOCK = clock;

/** Processor seconds so far: of SUMO's steps, and of this process with all the simulations that have ended. */
function used(): { sumo: number; all: number } {
  const fields = readFileSync('/proc/self/stat', 'latin1').split(') ').at(-1)?.split(' ') ?? [];
  return {
    sumo: Number(readFileSync(clock).readBigInt64LE()) / 1e9,
    all: sum(fields.slice(11, 15).map(Number)) / TICKS_A_SECOND,
  };
}

/** From the start of training to the start of validation, where the call is cancelled. */
async function timeTraining(algorithm: AlgorithmName): Promise<ReturnType<typeof used>> {
  const cancellation = new AbortController();
  let before: ReturnType<typeof used> | undefined;
  let after: ReturnType<typeof used> | undefined;
  await marlTrain({
    scenarios: ['grid'],
    algorithm,
    steps,
    out: scratchFolder(),
    ...(values.from === undefined ? { store: scratchFolder() } : { from: values.from }),
    ...(values['parallel-episodes'] && { parallelEpisodes: Number(values['parallel-episodes']) }),
    signal: cancellation.signal,
    onProgress(event) {
      if (event.type !== 'progress') return;
      if (event.stage === 'train') before ??= used();
      if (event.stage !== 'evaluate') return;
      after ??= used();
      cancellation.abort();
    },
  }).catch((error: unknown) => {
    if (error !== cancellation.signal.reason) throw error;
  });
  if (!before || !after) throw new Error('Training reported no progress');
  return { sumo: after.sumo - before.sumo, all: after.all - before.all };
}

for (const algorithm of algorithms) {
  const { sumo, all } = await timeTraining(algorithm);
  const share = sumo / all;
  report(
    share >= TARGET_SHARE,
    `${algorithm}: ${(steps / all).toFixed(0)} steps a second of one core, with ${(100 * share).toFixed(0)}% of it in SUMO's steps (target ${100 * TARGET_SHARE}%), and ${((1000 * (all - sumo)) / steps).toFixed(1)} ms a step outside them`,
  );
}
