import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { expect, onTestFinished, test } from 'vitest';
import { packagePath } from '../src/base/paths.ts';
import { WorkerProcess } from '../src/base/process-pool.ts';
import { temporaryFolder } from '../testing/fixtures.ts';
import { unlessHung } from './job-watch.ts';

const STALL_SECONDS = 0.15;

/** Twice as long as a job may be silent. */
const LONG_MS = 20 * STALL_SECONDS * 1000;

const built = (path: string) => pathToFileURL(packagePath('dist', 'src', path));

async function run(work: string) {
  const entry = join(temporaryFolder(), 'worker.mjs');
  writeFileSync(
    entry,
    `import { setTimeout as sleep } from 'node:timers/promises';
    import { serveJobs } from '${built('base/process-pool.js')}';
    import { giveSignOfLife } from '${built('base/signs-of-life.js')}';
    import { Watchdog } from '${built('sumo/simulator/watchdog.js')}';
    serveJobs(async ({ isReal }) => { if (isReal) { ${work} } return 'done'; });`,
  );
  const worker = new WorkerProcess(entry, () => undefined);
  onTestFinished(() => void process.kill(worker.pid!, 'SIGKILL'));
  // Its start is not what is measured.
  await worker.run({}, () => undefined);
  const job = worker.run({ isReal: true }, () => undefined);
  return unlessHung(worker, job, STALL_SECONDS).catch((error: Error) => error.message);
}

test('a job that is stopped, spins or waits for ever is hung, and a long one is not', async () => {
  const silent = expect.stringMatching(/hung: it made no progress for 1.5 s.*STALL_SECONDS/);
  const outcomes = await Promise.all([
    run(`process.kill(process.pid, 'SIGSTOP');`),
    run(`for (;;);`),
    run(`await new Promise(() => {});`),
    run(`await new Watchdog(() => {}, 0.1).watch(new Promise(() => {}));`),
    run(`for (const end = Date.now() + ${LONG_MS}; Date.now() < end; ) giveSignOfLife();`),
    run(`await new Watchdog(() => {}, 1).watch(sleep(${LONG_MS}), 100);`),
  ]);
  expect(outcomes).toEqual([
    'The job hung: its process was stopped for 0.15 s.',
    silent,
    silent,
    silent,
    'done',
    'done',
  ]);
});
