import type { Consumer } from 'kafkajs';
import { GreenforkError } from '../../base/errors.ts';
import { pause } from '../../base/pacing.ts';
import { stickyAssigner } from './assigner.ts';
import { KafkaClient } from './client.ts';
import { errorCodeOf, RetriableError, unlessCode } from './errors.ts';
import { UNKNOWN_TOPIC } from './topics.ts';

const ASSIGNMENT_POLL_MS = 50;
const RESTART_POLL_MS = 500;
const LEAVE_TIMEOUT_MS = 2000;

const CONSUMER_SETTINGS = {
  sessionTimeout: 10_000,
  rebalanceTimeout: 20_000,
  heartbeatInterval: 500,
  // A paused consumer sleeps this long before it sends a heartbeat, or notices that it must stop.
  maxWaitTimeInMs: 250,
  // How soon new partitions are noticed.
  metadataMaxAge: 1000,
  allowAutoTopicCreation: false,
  // For 5 s it keeps its place in the group. Then it crashes, and `stayInGroup` joins anew.
  retry: {
    retries: 20,
    initialRetryTime: 250,
    maxRetryTime: 250,
    restartOnFailure: () => Promise.resolve(false),
  },
};

/** A member's partitions, from one rebalance to the next. */
export type Assignment = readonly number[];

/**
 * Membership of a consumer group that reads one topic. Its consumer is always paused, so that it only
 * sends heartbeats and rejoins: slow work neither times out nor holds a rebalance up.
 */
export class GroupMember {
  /** A partition that a rebalance must leave with this member. Take it from the current assignment. */
  activePartition: number | undefined;
  /** It outlives `client` for as long as it takes to leave the group. */
  private readonly ownClient: KafkaClient;
  private readonly consumer: Consumer;
  private readonly stopping = new AbortController();
  private readonly running: Promise<void>;
  private current: Assignment | undefined;
  private state: 'stopped' | 'running' | Error = 'stopped';

  constructor(
    private readonly client: KafkaClient,
    groupId: string,
    private readonly topic: string,
  ) {
    client.closed.throwIfAborted();
    client.children.add(this);
    this.ownClient = new KafkaClient(client.cluster);
    const assigner = stickyAssigner(topic, () => {
      this.current = undefined;
      return this.activePartition;
    });
    const consumer = this.ownClient
      .kafka()
      .consumer({ ...CONSUMER_SETTINGS, groupId, partitionAssigners: [assigner] });
    consumer.on(consumer.events.GROUP_JOIN, ({ payload }) => {
      consumer.pause([{ topic }]);
      this.current = payload.memberAssignment[topic] ?? [];
    });
    consumer.on(consumer.events.CRASH, ({ payload }) => (this.state = payload.error));
    this.consumer = consumer;
    this.running = this.stayInGroup()
      .catch((error: unknown) => this.stopping.abort(error))
      .then(() => consumer.disconnect());
  }

  /** Waits until a rebalance is over. It fails after `close`, or if the group cannot be joined. */
  async assignment(): Promise<Assignment> {
    for (;;) {
      this.client.closed.throwIfAborted();
      this.stopping.signal.throwIfAborted();
      if (this.current) return this.current;
      await this.client.pause(ASSIGNMENT_POLL_MS);
    }
  }

  isCurrent(assignment: Assignment): boolean {
    return assignment === this.current && !this.stopping.signal.aborted;
  }

  /** Stores the group's position in a partition, unless that has gone to another member. */
  commit(partition: number, offset: number, metadata: string): Promise<boolean> {
    const { consumer, topic } = this;
    return this.client.withRetries(async () => {
      if (!(await this.assignment()).includes(partition)) return false;
      // A consumer that is not running makes no commit, and may or may not say so.
      const commits: unknown[] = [];
      const removeListener = consumer.on(consumer.events.COMMIT_OFFSETS, (event) => {
        commits.push(event);
      });
      await consumer
        .commitOffsets([{ topic, partition, offset: String(offset), metadata }])
        .catch((error: unknown) => {
          if (errorCodeOf(error) !== undefined) throw error;
        })
        .finally(removeListener);
      if (commits.length > 0) return true;
      throw new RetriableError('no connection to the group');
    });
  }

  /** Leaves the group. If the broker does not hear that, it finds out when the session times out. */
  async close(): Promise<void> {
    this.stopping.abort(new GreenforkError('log-unreachable', 'The group has been left.'));
    const timeout = setTimeout(() => void this.ownClient.close(), LEAVE_TIMEOUT_MS);
    await this.running;
    clearTimeout(timeout);
    await this.ownClient.close();
    this.client.children.delete(this);
  }

  private async stayInGroup(): Promise<void> {
    const { signal } = this.stopping;
    while (!signal.aborted) {
      const hasTopic = await this.ownClient.withRetries(() =>
        unlessCode(UNKNOWN_TOPIC, this.restart()),
      );
      if (!hasTopic) this.current = [];
      await pause(RESTART_POLL_MS, signal);
    }
  }

  /** Runs the consumer unless it is running. Its last crash is thrown once, for `withRetries` to judge. */
  private async restart(): Promise<true> {
    const { consumer, topic } = this;
    if (this.state === 'stopped' && !this.stopping.signal.aborted) {
      await consumer.connect();
      await consumer.subscribe({ topic });
      this.state = 'running';
      await consumer.run({ autoCommit: false });
    }
    const { state } = this;
    if (!(state instanceof Error)) return true;
    this.state = 'stopped';
    throw state;
  }
}
