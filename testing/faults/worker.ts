import { messageOf } from '../../src/base/errors.ts';
import { serveJobs } from '../../src/base/process-pool.ts';
import type { Fault } from './actor.ts';
import { MEDIA, runSchedule } from './schedules.ts';
import type { Step } from './simulation.ts';
import { sweep } from './sweep.ts';

export type Job = { readonly storage: keyof typeof MEDIA } & (
  | { readonly seed: number }
  | { readonly step: Step; readonly kind: Fault['kind']; readonly rivalry: number }
);

export interface Outcome {
  readonly processorSeconds: number;
  readonly failure?: string;
}

function describeFailure(error: unknown) {
  const { cause } = error as Error;
  return `${messageOf(error)}\n${(cause instanceof Error && cause.stack) || ''}`;
}

function run(job: Job): Promise<unknown> {
  const newMedium = MEDIA[job.storage];
  return 'seed' in job
    ? runSchedule(newMedium, job.seed)
    : sweep(newMedium, job.step, job.kind, job);
}

serveJobs(async (job): Promise<Outcome> => {
  const before = process.cpuUsage();
  const failure = await run(job as Job).then(() => undefined, describeFailure);
  const { user, system } = process.cpuUsage(before);
  return { processorSeconds: (user + system) / 1e6, failure };
});
