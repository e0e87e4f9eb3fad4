// Districts against the whole city: their speed, how it holds up as a city grows, and their labels.
// Usage: npm run bench:districts -- CITY [--parts speed,sizes,agreement]
import { cpus } from 'node:os';
import { join } from 'node:path';
import { parseArgs } from 'node:util';
import * as z from 'zod';
import { formatTable } from '../../cli/text/table.ts';
import { Reporter } from '../../library/reporter.ts';
import { loadScenarios } from '../../library/scenarios/load.ts';
import { at } from '../../src/base/collections.ts';
import { scratchFolder } from '../../src/base/scratch.ts';
import { generate, GREENFORK, measure } from '../generation/measure.ts';
import { report } from '../verdict.ts';
import { AGREEMENT_COLUMNS, agreement } from './agreement.ts';

const TARGETS = { speedUp: 15, costRatio: 1.5, megabytes: 1000 };

/** In seconds: how long a city fills, and how long it is then recorded for. */
const WARMUP = 300;
const DURATION = 900;

/** About how many of a whole city's decisions are labelled, at one decision in 7 s of a signal. */
const WHOLE_CITY_ROWS = { speed: 60, agreement: 200 };

const GRID_SECONDS = 120;

const { positionals, values } = parseArgs({
  allowPositionals: true,
  options: { parts: { type: 'string', default: 'speed,sizes,agreement' } },
});
const [city] = z.tuple([z.string('Name a city.')]).parse(positionals);
const world = at(await loadScenarios([city], { backend: 'fork' }, new Reporter()), 0);

function sampleFor(rows: number): number {
  return Math.min(1, (7 * rows) / (DURATION * world.signals.length));
}

/**
 * Every decision of the whole city would take hours. So a few, from all through the episode, are timed
 * less the episode itself, which flatters the whole city. The districts pay for everything.
 */
async function speed(): Promise<void> {
  const episode = [city, '--warmup', String(WARMUP), '--duration', String(DURATION)];
  const sampled = (share: number): string[] => [...episode, '--sample', share.toPrecision(2)];
  const unlabelled = await generate(sampled(0.0001));
  const whole = await generate(sampled(sampleFor(WHOLE_CITY_ROWS.speed)));
  const wholeSpeed = (whole.rows - unlabelled.rows) / (whole.seconds - unlabelled.seconds);
  const { rows, rowsPerSecond } = await generate([...episode, '--districts']);
  const ratio = rowsPerSecond / wholeSpeed;
  report(
    ratio >= TARGETS.speedUp,
    `${world.scenario.name}: districts ${rowsPerSecond.toFixed(1)} rows/s (${rows} rows), whole ${wholeSpeed.toFixed(2)} (${whole.rows} rows), ratio ${ratio.toFixed(1)} (target ${TARGETS.speedUp})`,
  );
}

async function onGrid(side: number): Promise<{ milliseconds: number; megabytes: number }> {
  const folder = join(scratchFolder(), 'grid');
  const shape = ['--size', `${side}x${side}`, '--uniform', '--load', '0.3', '--duration', '600'];
  await measure([...GREENFORK, 'scenario', 'create', folder, ...shape, '--json']);
  const run = await generate([folder, '--duration', String(GRID_SECONDS), '--districts']);
  const milliseconds = 1000 / run.rowsPerSecond;
  const megabytes = Math.max(...run.megabytes);
  console.log(
    `       ${side ** 2} signals: ${run.rows} rows, ${milliseconds.toFixed(1)} ms each, ${megabytes.toFixed(0)} MiB a worker`,
  );
  return { milliseconds, megabytes };
}

async function sizes(): Promise<void> {
  const small = await onGrid(5);
  const large = await onGrid(20);
  const ratio = large.milliseconds / small.milliseconds;
  report(
    ratio <= TARGETS.costRatio && large.megabytes < TARGETS.megabytes,
    `a row at 400 signals costs ${ratio.toFixed(2)} of one at 25 (target ${TARGETS.costRatio}, in ${TARGETS.megabytes} MiB)`,
  );
}

async function labels(): Promise<void> {
  const sample = sampleFor(WHOLE_CITY_ROWS.agreement);
  const { rows, cityRows, lines } = await agreement(world, {
    warmup: WARMUP,
    duration: DURATION,
    sample,
  });
  console.log(
    `The ${rows} of ${cityRows} decisions of ${world.scenario.name} that districts met too:`,
  );
  console.log(formatTable(AGREEMENT_COLUMNS, lines));
}

const PARTS = { speed, sizes, agreement: labels };
const parts = z.array(z.enum(['speed', 'sizes', 'agreement'])).parse(values.parts.split(','));
console.log(`SUMO ${world.toolchain.sumoVersion} on ${at(cpus(), 0).model}`);
for (const part of parts) await PARTS[part]();
