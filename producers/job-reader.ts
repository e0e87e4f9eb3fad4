import { JOB_FORMAT, jobHeader, type QueuedJob, queuedJob } from '../schemas/jobs.ts';
import { checkFormat, GreenforkError } from '../src/base/errors.ts';
import { parseJson } from '../src/base/text.ts';
import { type World, worldOf } from '../src/episode/world.ts';
import { VIEWS } from '../src/signals/prompt.ts';
import { type ScenarioFile, scenarioHash } from '../src/sumo/scenario.ts';
import type { Toolchain } from '../src/sumo/toolchain.ts';
import { episodeId, GENERATOR_VERSION } from './signal-jobs.ts';

/** Parses a job, and refuses one that this worker would not run as its publisher meant. */
export function readJob(text: string, { sumoVersion }: Toolchain): QueuedJob {
  const cure = 'Publish jobs with `greenfork generate --distribute`.';
  const source = { what: 'The job', code: 'corrupt', cure } as const;
  checkFormat('The job', parseJson(text, jobHeader, source).format, JOB_FORMAT);
  const job = parseJson(text, queuedJob, source);
  const { settings } = job;
  for (const [what, planned, own] of [
    ['SUMO', settings.sumo_version, sumoVersion],
    ["Greenfork's generator", settings.generator_version, GENERATOR_VERSION],
    ['the view', settings.view, VIEWS[settings.rules].name],
  ] as const) {
    if (planned === own) continue;
    const message = `The job was planned with ${what} ${planned}, and the worker has ${own}, which would give other rows. Install the same version on both machines.`;
    throw new GreenforkError('setup', message);
  }
  const isWhole =
    episodeId(settings) === job.episode_id && scenarioHash(job.manifest) === settings.scenario_hash;
  if (isWhole) return job;
  throw new GreenforkError('corrupt', `The job does not match its episode's id. ${cure}`);
}

/** Puts a job's scenario together from its files. */
export async function worldOfJob(
  toolchain: Toolchain,
  { scenario: name, manifest }: QueuedJob,
  fetch: (hash: string) => Promise<Buffer>,
): Promise<World> {
  const files: ScenarioFile[] = [];
  for (const { option, name: path, hash } of manifest.files)
    files.push({ option, path, bytes: await fetch(hash) });
  return worldOf(toolchain, { name, options: manifest.options, files });
}
