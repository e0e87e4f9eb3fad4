import type { Follower, LogRecord, Offsets } from '../event-log.ts';
import { GroupMember } from './member.ts';
import { readPartitions, type Source } from './reader.ts';
import { KafkaTopic } from './topics.ts';

const TICK_MS = 800;

/** The result of `work`, or nothing if that takes longer than a tick. */
async function withinTick<T>(work: Promise<T>): Promise<T | undefined> {
  let timer: NodeJS.Timeout | undefined;
  const tick = new Promise<undefined>((resolve) => {
    timer = setTimeout(() => resolve(undefined), TICK_MS);
  });
  return Promise.race([work, tick]).finally(() => clearTimeout(timer));
}

/** The group only divides the partitions. It stores no offsets, since the dataset has them. */
export class KafkaFollower implements Follower {
  private readonly member: GroupMember;

  constructor(
    private readonly source: Source,
    groupId: string,
  ) {
    this.member = new GroupMember(source.topic.client, groupId, source.topic.name);
  }

  async *read(start: () => Promise<Offsets>): AsyncGenerator<LogRecord[]> {
    const share = await this.member.share();
    const stored = await start();
    const from = new Map(share.partitions.map((index) => [index, stored.get(index) ?? 0]));
    const client = this.source.topic.client.branch();
    try {
      const topic = new KafkaTopic(client, this.source.topic.name);
      const batches = readPartitions({ ...this.source, topic }, from);
      let awaited: Promise<IteratorResult<LogRecord[], unknown>> | undefined;
      while (!share.ended.aborted) {
        // Ticks go on while a broker is away.
        const result = await withinTick((awaited ??= batches.next()));
        if (result) awaited = undefined;
        yield result?.done === false ? result.value : [];
      }
    } finally {
      client.close();
    }
  }

  close(): Promise<void> {
    return this.member.leave();
  }
}
