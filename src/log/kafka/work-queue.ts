import { sum } from 'es-toolkit';
import * as z from 'zod';
import { at } from '../../base/collections.ts';
import { hasCode } from '../../base/errors.ts';
import { readJson } from '../../base/text.ts';
import type { LogRecord, Message, Topic } from '../event-log.ts';
import type { KafkaClient } from './client.ts';
import { unlessCode } from './errors.ts';
import { kafkajs } from './internals.ts';
import { type Assignment, GroupMember } from './member.ts';
import type { Producer } from './producer.ts';
import { readPartitions } from './reader.ts';
import { FORBIDDEN_TOPIC, KafkaTopic } from './topics.ts';

/** How a job has fared. */
export const history = z.object({ tries: z.int().min(0), reason: z.string().optional() });
export type History = z.infer<typeof history>;

/** The metadata of a committed offset, which is about the job at that offset. */
const offsetNote = history.extend({ resume: z.int().optional() });

/** The jobs of one partition that are not done: that at `next`, and those from `resume` to below `end`. */
export interface Backlog {
  readonly partition: number;
  readonly next: number;
  /** The jobs between `next` and this have been handed over to other partitions. */
  readonly resume: number;
  readonly end: number;
  readonly history: History;
}

/** The start of a backlog, and the offset at which the rest begins. */
export interface FirstJob {
  /** Absent where only markers and aborted transactions are left. */
  readonly job?: LogRecord;
  readonly after: number;
}

async function* withoutHandedOver(
  batches: AsyncIterable<LogRecord[]>,
  backlogs: readonly Backlog[],
): AsyncGenerator<LogRecord[]> {
  const byPartition = new Map(backlogs.map((backlog) => [backlog.partition, backlog]));
  const isHeld = ({ partition, offset }: LogRecord): boolean => {
    const backlog = byPartition.get(partition);
    return backlog === undefined || offset === backlog.next || offset >= backlog.resume;
  };
  for await (const records of batches) {
    const held = records.filter(isHeld);
    if (held.length > 0) yield held;
  }
}

/** Jobs in a topic, and a consumer group whose offsets say which are done. */
export class WorkQueue {
  private readonly topic: KafkaTopic;
  private readonly groupId: string;

  constructor(
    readonly client: KafkaClient,
    private readonly producer: Producer,
    prefix: string,
  ) {
    this.topic = new KafkaTopic(client, `${prefix}.jobs`);
    this.groupId = `${prefix}.workers`;
  }

  /** Deals jobs to the partitions in turn, going on from where the last deal ended. */
  publish(jobs: readonly Message[]): Promise<void> {
    return this.producer.send(this.topic.name, async () => {
      const { partitions } = await this.ensure();
      const extents = await this.client.withRetries(() => this.topic.extents());
      const dealt = sum(extents.map(({ end }) => end));
      return jobs.map((job, index) => ({ ...job, partition: (dealt + index) % partitions }));
    });
  }

  publishTo(partition: number, job: Message): Promise<void> {
    return this.producer.send(this.topic.name, () => Promise.resolve([{ ...job, partition }]));
  }

  /** Of the partitions with jobs that wait or are running. */
  backlogs(): Promise<Backlog[]> {
    const { client, groupId, topic } = this;
    return client.withRetries(async () => {
      const request = topic.admin((admin) => admin.fetchOffsets({ groupId, topics: [topic.name] }));
      const [committed] = (await request) ?? [];
      // After the offsets, so that a job that is handed over meanwhile is seen in one place at least.
      const extents = await topic.extents();
      return (committed?.partitions ?? []).flatMap(({ partition, offset, metadata }) => {
        const { first = 0, end = 0 } = extents[partition] ?? {};
        const next = Math.max(first, Number(offset));
        const stored = next === Number(offset) ? readJson(metadata ?? '', offsetNote) : undefined;
        const { resume = next + 1, ...history } = stored ?? { tries: 0 };
        return next < end ? [{ partition, next, resume, end, history }] : [];
      });
    });
  }

  /** What `use` makes of the jobs of some backlogs, or nothing if those have changed meanwhile. */
  async read<T>(
    backlogs: readonly Backlog[],
    use: (batches: AsyncIterable<LogRecord[]>) => Promise<T>,
  ): Promise<T | undefined> {
    const { id } = await this.ensure();
    const { topic } = this;
    const from = new Map(backlogs.map(({ partition, next }) => [partition, next]));
    const until = new Map(backlogs.map(({ partition, end }) => [partition, end]));
    try {
      const batches = readPartitions({ topic, id, label: topic.name }, from, until);
      return await use(withoutHandedOver(batches, backlogs));
    } catch (error) {
      if (hasCode(error, 'log-expired', 'log-replaced')) return undefined;
      throw error;
    }
  }

  /** Nothing if the backlog has changed meanwhile. */
  first(backlog: Backlog): Promise<FirstJob | undefined> {
    return this.read([backlog], async (batches) => {
      for await (const [job] of batches)
        if (job) return { job, after: Math.max(job.offset + 1, backlog.resume) };
      return { after: backlog.end };
    });
  }

  /** Stores how a job has fared, and where its partition goes on. False if the member has lost that. */
  note(member: GroupMember, job: LogRecord, history: History, resume: number): Promise<boolean> {
    return member.commit(job.partition, job.offset, JSON.stringify({ ...history, resume }));
  }

  /** Marks all jobs below `next` as done. False if the member has lost the partition. */
  async finish(member: GroupMember, partition: number, next: number): Promise<boolean> {
    const isCommitted = await member.commit(partition, next, '');
    if (isCommitted) await this.deleteBefore(partition, next);
    return isCommitted;
  }

  /** Deletes jobs that are done, which would otherwise return when an idle group's offsets expire. */
  async deleteBefore(partition: number, offset: number): Promise<void> {
    const { client } = this;
    const topic = this.topic.name;
    const request = (): Promise<void> =>
      client.admin(topic, async (admin) => {
        // deleteTopicRecords needs the topic's metadata, and does not load it.
        await admin.fetchTopicOffsets(topic);
        await admin.deleteTopicRecords({
          topic,
          partitions: [{ partition, offset: String(offset) }],
        });
      });
    await client.withRetries(() => unlessCode(FORBIDDEN_TOPIC, request()));
  }

  /** One for each member of the group. During a rebalance they are empty. */
  async assignments(): Promise<Assignment[]> {
    const { client, groupId, topic } = this;
    const { MemberAssignment } = kafkajs().AssignerProtocol;
    const { groups } = await client.withRetries(() =>
      client.admin(undefined, (admin) => admin.describeGroups([groupId])),
    );
    return at(groups, 0).members.map(
      ({ memberAssignment }) =>
        MemberAssignment.decode(memberAssignment)?.assignment[topic.name] ?? [],
    );
  }

  /** How many jobs the group's members can run at once. */
  async slots(): Promise<number> {
    return (await this.assignments()).length;
  }

  async join(): Promise<GroupMember> {
    await this.ensure();
    return new GroupMember(this.client, this.groupId, this.topic.name);
  }

  /** Makes the topic if need be. */
  ensure(): Promise<Topic> {
    return this.client.withRetries(() =>
      this.topic.ensure(this.client.cluster.settings.jobPartitions),
    );
  }
}
