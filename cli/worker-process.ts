import { produceEpisode } from '../producers/signal-producer.ts';
import { GreenforkError } from '../src/base/errors.ts';
import { type OnProgress, serveJobs } from '../src/base/process-pool.ts';
import { evaluate } from '../src/episode/evaluation.ts';
import type { EventLog } from '../src/log/event-log.ts';
import type { Policy } from '../src/signals/policy.ts';
import { openLog } from './event-log.ts';
import type { Job } from './jobs.ts';
import { FIXED, policyNamed } from './policies.ts';

/** An episode's id holds its policy's id, so the model must still be the one that was planned with. */
async function unchanged(name: string, id: string): Promise<Policy> {
  const policy = await policyNamed(name);
  if (policy.id === id) return policy;
  throw new GreenforkError(
    'bad-model',
    `${name} changed while it was in use. Run the same command again.`,
  );
}

/** All jobs of a process go to one log. */
let log: EventLog | undefined;

async function work(job: Job, onProgress: OnProgress): Promise<unknown> {
  if (job.kind === 'evaluate') {
    const policy = job.policy === FIXED ? undefined : await policyNamed(job.policy);
    return evaluate(job.world, policy, job.seed, onProgress);
  }
  const { settings } = job.episode;
  return produceEpisode(job.episode, {
    log: (log ??= openLog(job, { isProven: true })),
    topic: job.dataset,
    policy: await unchanged(job.policy, settings.policy),
    continuation: await unchanged(job.continuation, settings.continuation),
    onProgress,
  });
}

serveJobs((job, onProgress) => work(job as Job, onProgress));
