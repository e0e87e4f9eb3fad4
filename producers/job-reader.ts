import { JOB_FORMAT, type QueuedJob, queuedJob } from '../schemas/jobs.ts';
import { GreenforkError } from '../src/base/errors.ts';
import { parseStored } from '../src/base/text.ts';
import { scenarioHash } from '../src/sumo/scenario/scenario.ts';
import type { Toolchain } from '../src/sumo/simulator/toolchain.ts';
import { episodeId } from './signal-jobs.ts';
import type { EpisodeToolchains } from './stored-world.ts';

export interface RunnableJob {
  readonly published: QueuedJob;
  readonly toolchain: Toolchain;
}

/** Parses a job and gets its SUMO. It refuses one that this worker would not run as its publisher meant. */
export async function readJob(text: string, toolchains: EpisodeToolchains): Promise<RunnableJob> {
  const hint = 'Publish jobs with `greenfork generate --distribute`.';
  const source = { what: 'The job', code: 'corrupt', hint } as const;
  const job = parseStored(text, queuedJob, JOB_FORMAT, source);
  const { settings } = job;
  const toolchain = await toolchains.of(settings, 'The job was planned');
  const isWhole =
    episodeId(settings) === job.episode_id && scenarioHash(job.manifest) === settings.scenario_hash;
  if (isWhole) return { published: job, toolchain };
  throw new GreenforkError('corrupt', `The job does not match its episode's id. ${hint}`);
}
