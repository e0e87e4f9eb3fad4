import { range } from 'es-toolkit';
import type { PartitionAssigner } from 'kafkajs';
import { kafkajs } from './internals.ts';

export interface Subscription {
  readonly memberId: string;
  /** The partition of the job that it is running. */
  readonly activePartition: number | undefined;
}

/**
 * Divides partitions evenly, and in turn, so that neighbouring partitions go to different members.
 * A member keeps its active partition, which is why a rebalance interrupts no job.
 */
export function assignPartitions(
  partitions: number,
  subscriptions: readonly Subscription[],
): Map<string, number[]> {
  const assignments = new Map<string, number[]>();
  const free = new Set(range(partitions));
  for (const { memberId, activePartition } of subscriptions)
    assignments.set(
      memberId,
      activePartition !== undefined && free.delete(activePartition) ? [activePartition] : [],
    );
  for (const partition of free) {
    [...assignments.values()]
      .reduce((least, assigned) => (assigned.length < least.length ? assigned : least))
      .push(partition);
  }
  return assignments;
}

/** `assignPartitions` for kafkajs. Each join calls `onJoin`, which gives the active partition. */
export function stickyAssigner(topic: string, onJoin: () => number | undefined): PartitionAssigner {
  const { MemberAssignment, MemberMetadata } = kafkajs().AssignerProtocol;
  const name = 'greenfork';
  const version = 0;
  return ({ cluster }) => ({
    name,
    version,
    protocol({ topics }) {
      const userData = Buffer.from(String(onJoin() ?? ''));
      return { name, metadata: MemberMetadata.encode({ version, topics, userData }) };
    },
    assign({ members }) {
      const subscriptions = members.map(({ memberId, memberMetadata }) => {
        const text = String(MemberMetadata.decode(memberMetadata)?.userData ?? '');
        return { memberId, activePartition: text === '' ? undefined : Number(text) };
      });
      const count = cluster.findTopicPartitionMetadata(topic).length;
      const encoded = [...assignPartitions(count, subscriptions)].map(([memberId, partitions]) => ({
        memberId,
        memberAssignment: MemberAssignment.encode({
          version,
          assignment: { [topic]: partitions },
          userData: Buffer.alloc(0),
        }),
      }));
      return Promise.resolve(encoded);
    },
  });
}
