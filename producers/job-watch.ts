import { readFileSync } from 'node:fs';
import { attempt } from 'es-toolkit';
import { GreenforkError } from '../src/base/errors.ts';
import type { WorkerProcess } from '../src/base/process-pool.ts';
import { LOADING_TIMEOUT_FACTOR } from '../src/sumo/simulator/watchdog.ts';

/** Time is counted in looks, so that a suspended worker or a sleeping laptop does not look hung. */
const LOOKS_PER_STALL = 20;

/** By a signal or a debugger. Without Linux's `/proc`, such a process only counts as silent. */
function isStopped(pid: number | undefined): boolean {
  const [, status] = attempt(() => readFileSync(`/proc/${String(pid)}/status`, 'utf8'));
  return /^State:\s+[Tt]/m.test(status ?? '');
}

/**
 * The result of a job that runs in `worker`, however long it takes. It fails if the process stays
 * stopped for `stallSeconds`, or gives no sign of life for ten times that: loading a model, or one
 * of its decisions, may take minutes. The caller then ends the process.
 */
export async function unlessHung<T>(
  worker: WorkerProcess,
  job: Promise<T>,
  stallSeconds: number,
): Promise<T> {
  let signs = worker.signsOfLife;
  let silentLooks = 0;
  let stoppedLooks = 0;
  const look = (): string | undefined => {
    silentLooks = worker.signsOfLife === signs ? silentLooks + 1 : 0;
    signs = worker.signsOfLife;
    stoppedLooks = silentLooks > 0 && isStopped(worker.pid) ? stoppedLooks + 1 : 0;
    if (stoppedLooks > LOOKS_PER_STALL) return `its process was stopped for ${stallSeconds} s.`;
    if (silentLooks <= LOOKS_PER_STALL * LOADING_TIMEOUT_FACTOR) return undefined;
    return `it made no progress for ${stallSeconds * LOADING_TIMEOUT_FACTOR} s. If it is only slow, raise GREENFORK_STALL_SECONDS where the workers run.`;
  };
  let timer: NodeJS.Timeout | undefined;
  const hang = new Promise<never>((_, reject) => {
    timer = setInterval(
      () => {
        const fault = look();
        if (fault) reject(new GreenforkError('simulation', `The job hung: ${fault}`));
      },
      (stallSeconds * 1000) / LOOKS_PER_STALL,
    );
  });
  return Promise.race([job, hang]).finally(() => clearInterval(timer));
}
