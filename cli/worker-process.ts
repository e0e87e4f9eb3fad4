import { fetchBlob } from '../producers/job-blobs.ts';
import { readJob, worldOfJob } from '../producers/job-reader.ts';
import { produceEpisode } from '../producers/signal-producer.ts';
import type { RulesName } from '../schemas/signals.ts';
import { GreenforkError } from '../src/base/errors.ts';
import { type OnProgress, serveJobs } from '../src/base/process-pool.ts';
import { evaluate } from '../src/episode/evaluation.ts';
import type { World } from '../src/episode/world.ts';
import type { EventLog } from '../src/log/event-log.ts';
import type { Policy } from '../src/signals/policy.ts';
import { RULES } from '../src/signals/rule-sets.ts';
import { openLog } from './event-log.ts';
import type { Job, QueueOrder } from './jobs.ts';
import { FIXED, policyNamed, policyWithId } from './policies.ts';

/** An episode's id holds its policy's id, so the model must still be the one that was planned with. */
async function unchanged(name: string, id: string, rules: RulesName): Promise<Policy> {
  const policy = await policyNamed(name, rules);
  if (policy.id === id) return policy;
  throw new GreenforkError(
    'bad-model',
    `${name} changed while it was in use. Run the same command again.`,
  );
}

/** All jobs of a process go to one log. */
let opened: EventLog | undefined;
let lastWorld: World | undefined;

async function runQueued(
  { job: text, toolchain }: QueueOrder,
  log: EventLog,
  onProgress: OnProgress,
): Promise<number> {
  const job = readJob(text, toolchain);
  const { settings } = job;
  const fetch = (hash: string): Promise<Buffer> => fetchBlob(log, job, hash);
  if (lastWorld?.hash !== settings.scenario_hash)
    lastWorld = await worldOfJob(toolchain, job, fetch);
  return produceEpisode(
    { id: job.episode_id, world: lastWorld, settings },
    {
      log,
      topic: job.dataset,
      policy: await policyWithId(settings.policy, settings.rules, fetch),
      continuation: await policyWithId(settings.continuation, settings.rules, fetch),
      onProgress,
    },
  );
}

async function work(job: Job | QueueOrder, onProgress: OnProgress): Promise<unknown> {
  if (job.kind === 'evaluate') {
    const policy = job.policy === FIXED ? undefined : await policyNamed(job.policy, job.rules);
    return evaluate(job.world, policy, job.seed, onProgress, RULES[job.rules]);
  }
  const log = (opened ??= openLog(job, { isProven: true }));
  if (job.kind === 'queued') return runQueued(job, log, onProgress);
  const { settings } = job.episode;
  return produceEpisode(job.episode, {
    log,
    topic: job.dataset,
    policy: await unchanged(job.policy, settings.policy, settings.rules),
    continuation: await unchanged(job.continuation, settings.continuation, settings.rules),
    onProgress,
  });
}

serveJobs((job, onProgress) => work(job as Job | QueueOrder, onProgress));
