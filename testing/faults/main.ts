/** `npm run faults`: runs seeded schedules of faults in several processes. */
import { availableParallelism } from 'node:os';
import { fileURLToPath } from 'node:url';
import { Command, InvalidArgumentError, Option } from 'commander';
import { range } from 'es-toolkit';
import { messageOf } from '../../src/base/errors.ts';
import { WorkerProcess } from '../../src/base/process-pool.ts';
import { STALLS } from './actor.ts';
import { RIVALRIES } from './schedules.ts';
import { stepsFor, SWEPT_KINDS } from './sweep.ts';
import type { Job, Outcome } from './worker.ts';

const STORAGES = ['folder', 's3'] as const;
const REPORT_EVERY = 100;

/** A job takes seconds at most, so one that takes this long will never end. */
const HUNG_AFTER_MS = 300_000;

function seedsIn(text: string) {
  const [, first, last = first] = /^(\d+)(?:-(\d+))?$/.exec(text) ?? [];
  if (Number(first) <= Number(last)) return range(Number(first), Number(last) + 1);
  throw new InvalidArgumentError('Write FIRST-LAST, or one number.');
}

function countIn(text: string) {
  if (/^[1-9]\d*$/.test(text)) return Number(text);
  throw new InvalidArgumentError('Give a whole number from 1.');
}

const options = new Command('npm run faults --')
  .addOption(
    new Option('--seeds <FIRST-LAST>', 'the schedules to run on each storage')
      .argParser(seedsIn)
      .default(range(5000), '0-4999'),
  )
  .addOption(new Option('--storage <kind>', 'only this one').choices(STORAGES))
  .option('--processes <count>', 'how many work at once', countIn, availableParallelism())
  .option('--each-change', 'in place of the schedules, a fault at each change of each step')
  .parse()
  .opts<{ seeds: number[]; storage?: Job['storage']; processes: number; eachChange?: true }>();

const storages = options.storage ? [options.storage] : STORAGES;
const sweepsOf = (storage: Job['storage']) =>
  SWEPT_KINDS[storage].flatMap((kind) =>
    range(STALLS.includes(kind) ? RIVALRIES.length : 1).flatMap((rivalry) =>
      stepsFor(kind).map((step) => ({ storage, step, kind, rivalry })),
    ),
  );
const jobs: Job[] = options.eachChange
  ? storages.flatMap(sweepsOf)
  : options.seeds.flatMap((seed) => storages.map((storage) => ({ storage, seed })));
const isBrief = !options.eachChange && options.seeds.length > 1;
const waiting = jobs.values();
const failed: Job[] = [];
let done = 0;
let processorSeconds = 0;

async function outcomeOf(worker: WorkerProcess, job: Job) {
  const timer = setTimeout(() => void worker.end(), HUNG_AFTER_MS);
  try {
    return (await worker.run(job, () => undefined)) as Outcome;
  } catch (error) {
    return { processorSeconds: 0, failure: `It hung or crashed. ${messageOf(error)}` };
  } finally {
    clearTimeout(timer);
  }
}

function report(job: Job, outcome: Outcome) {
  done++;
  processorSeconds += outcome.processorSeconds;
  if (outcome.failure !== undefined) {
    failed.push(job);
    const said = isBrief ? outcome.failure.split('\n')[0] : outcome.failure;
    const which = 'seed' in job ? `--seeds ${job.seed}` : `${job.kind} in ${job.step}`;
    console.log(`FAILED --storage ${job.storage} ${which}: ${said}`);
  }
  if (isBrief && done % REPORT_EVERY > 0 && done < jobs.length) return;
  const each = `${(processorSeconds / done).toFixed(3)} s of processor time each`;
  console.log(`${done} of ${jobs.length} done, ${failed.length} failed, ${each}`);
}

async function drain() {
  const entry = fileURLToPath(new URL('worker.js', import.meta.url));
  let worker: WorkerProcess | undefined;
  for (const job of waiting) {
    if (!worker?.isAlive) worker = new WorkerProcess(entry, console.error);
    report(job, await outcomeOf(worker, job));
  }
  await worker?.end();
}

// Nearly all that a schedule makes is garbage at its end, so collecting it earlier is waste.
process.env.NODE_OPTIONS = `--max-semi-space-size=64 ${process.env.NODE_OPTIONS ?? ''}`;
await Promise.all(range(options.processes).map(drain));
if (failed.length > 0) {
  if (isBrief) console.log('Run one seed alone to see its steps.');
  process.exitCode = 1;
}
