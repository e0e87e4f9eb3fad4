import { randomUUID } from 'node:crypto';
import {
  type BlobPlace,
  JOB_FORMAT,
  type JobHeader,
  jobHeader,
  type QueuedJob,
} from '../schemas/jobs.ts';
import { sha256 } from '../src/base/hash.ts';
import { readJson } from '../src/base/text.ts';
import { hasId, type LogRecord, replacedTopic } from '../src/log/event-log.ts';
import type { KafkaLog } from '../src/log/kafka/kafka-log.ts';
import { sendBlobs } from './job-blobs.ts';
import { type EpisodeJob, plansOf, scenarioFiles } from './signal-jobs.ts';

/** Job ids, by episode id. */
export type JobIds = Map<string, string>;

/** The `id` of the job's `job-failed` event, if it comes to one. */
export function jobIdOf({ publication, episode_id }: JobHeader): string {
  return `${episode_id}/${publication}`;
}

/** The jobs of a dataset that wait or are running. */
export async function queuedJobs(log: KafkaLog, dataset: string): Promise<JobIds> {
  const topic = await log.describe(dataset);
  const gather = async (batches: AsyncIterable<LogRecord[]>): Promise<JobIds> => {
    const ids: JobIds = new Map();
    for await (const records of batches) {
      for (const { value } of records) {
        const job = readJson(value.toString(), jobHeader);
        if (job?.dataset === dataset && hasId(topic, job.topic_id))
          ids.set(job.episode_id, jobIdOf(job));
      }
    }
    return ids;
  };
  for (;;) {
    const ids = await log.jobs.read(await log.jobs.backlogs(), gather);
    if (ids) return ids;
  }
}

/** Jobs that share their policies. Each file is sent once, and workers keep it loaded from job to job. */
export class Publication {
  private readonly id = randomUUID();
  private readonly places = new Map<string, BlobPlace>();
  private readonly policyFiles: ReadonlyMap<string, Uint8Array>;

  constructor(
    private readonly log: KafkaLog,
    private readonly dataset: string,
    policyFiles: readonly Uint8Array[],
  ) {
    this.policyFiles = new Map(policyFiles.map((bytes) => [sha256(bytes), bytes]));
  }

  /** Sends the files that some episodes need, and then a job for each. */
  async publish(episodes: readonly EpisodeJob[]): Promise<JobIds> {
    if (episodes.length === 0) return new Map();
    const { log, dataset } = this;
    await this.sendFiles(episodes);
    const topic = await log.describe(dataset);
    if (topic === undefined) throw replacedTopic(dataset);
    const common = { format: JOB_FORMAT, publication: this.id, dataset, topic_id: topic.id };
    const places = [...this.places];
    const jobs = episodes.map(({ id, settings, world, earlierRuns }): QueuedJob => {
      const { scenario, manifest } = world;
      const needed = [...manifest.files.map(({ hash }) => hash), ...this.policyFiles.keys()];
      const blobs = Object.fromEntries(places.filter(([hash]) => needed.includes(hash)));
      const described = { settings, scenario: scenario.name, manifest, signals: plansOf(world) };
      return { ...common, episode_id: id, ...described, earlier_runs: earlierRuns, blobs };
    });
    await log.jobs.publish(
      jobs.map((job) => ({ key: job.episode_id, value: JSON.stringify(job) })),
    );
    return new Map(jobs.map((job) => [job.episode_id, jobIdOf(job)]));
  }

  private async sendFiles(episodes: readonly EpisodeJob[]): Promise<void> {
    const isUnsent = (hash: string): boolean => !this.places.has(hash);
    const lacking = episodes.filter(({ world }) =>
      world.manifest.files.some(({ hash }) => isUnsent(hash)),
    );
    const files = [
      ...scenarioFiles(lacking).filter((bytes) => isUnsent(sha256(bytes))),
      ...[...this.policyFiles].flatMap(([hash, bytes]) => (isUnsent(hash) ? [bytes] : [])),
    ];
    if (files.length === 0) return;
    for (const [hash, place] of await sendBlobs(this.log, this.dataset, files))
      this.places.set(hash, place);
  }
}
