import { setMaxListeners } from 'node:events';
import { range } from 'es-toolkit';
import { readJob } from '../producers/job-reader.ts';
import { EpisodeSlot } from '../producers/job-worker.ts';
import { EpisodeToolchains } from '../producers/stored-world.ts';
import { takeJobs } from '../src/log/kafka/job-taker.ts';
import { prepareToolchain } from '../src/sumo/simulator/toolchain.ts';
import { stallLimit } from '../src/sumo/simulator/watchdog.ts';
import { several } from './options/kinds.ts';
import { TRUST_HELP } from './options/policies.ts';
import { deviceOption, workersOption } from './options/shared.ts';
import { type JobMessage, jobMessage, WORKER_ENTRY } from './workers/jobs.ts';
import { storeVerb } from './workspace.ts';

/** Runs the episodes that `generate` publishes on Kafka. Cancelling hands a running job back. */
export const worker = storeVerb(
  'worker',
  {
    trust: several('policy').optional().describe(TRUST_HELP),
    workers: workersOption,
    device: deviceOption,
  },
  async (options, workspace): Promise<{ stopped: true }> => {
    const { notify, signal } = workspace.report;
    const log = workspace.kafkaFor('greenfork worker');
    const stallSeconds = stallLimit();
    await workspace.policies.checkTrusted();
    await log.jobs.ensure();
    // Most jobs are for this SUMO, and a worker that has none should not take any.
    await prepareToolchain(workspace.report);
    const toolchains = new EpisodeToolchains(workspace.report);
    const orderFor = async (text: string): Promise<JobMessage> =>
      jobMessage(workspace, { kind: 'queued', ...(await readJob(text, toolchains)) });
    notify(`Taking jobs from ${options.log}, ${options.workers} at a time.`);

    workspace.report.runUntilCancelled();
    const failure = new AbortController();
    const ending = AbortSignal.any([signal, failure.signal]);
    setMaxListeners(0, ending);
    const slots = range(options.workers).map(async () => {
      const slot = new EpisodeSlot({ log, entry: WORKER_ENTRY, orderFor, stallSeconds, notify });
      await takeJobs(log.jobs, slot, ending).catch((error: unknown) => failure.abort(error));
      await slot.close();
    });
    await Promise.all(slots);
    failure.signal.throwIfAborted();
    return { stopped: true };
  },
);
