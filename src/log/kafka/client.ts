import { setMaxListeners } from 'node:events';
import type { Socket } from 'node:net';
import { once, union } from 'es-toolkit';
import type { Admin, Cluster, Kafka } from 'kafkajs';
import { GreenforkError } from '../../base/errors.ts';
import { pause } from '../../base/pacing.ts';
import { type Endpoint, formatEndpoint } from './address.ts';
import { patchClusters, newCluster } from './cluster.ts';
import {
  explain,
  isConnectionError,
  isRetriable,
  reasonOf,
  RetriableError,
  rootCause,
  unreachable,
} from './errors.ts';
import { kafkajs } from './internals.ts';
import type { KafkaSettings } from './settings.ts';
import { openSocket } from './socket.ts';

/** How long a cluster that has answered before may stay away. */
const RETRY_TIMEOUT_MS = 90_000;
const WARN_AFTER_MS = 12_000;
const MAX_BACKOFF_MS = 1000;

/** How soon it is noticed that a broker has joined or left. */
const METADATA_MAX_AGE_MS = 10_000;

/** What all clients of one cluster share. */
export interface ClusterState {
  readonly seeds: readonly Endpoint[];
  readonly settings: KafkaSettings;
  readonly warn: (message: string) => void;
  /** Until it has answered, a failure is more likely a wrong address than a restart. */
  hasAnswered: boolean;
  /** The brokers that have answered, the latest first, and those that they have named. */
  knownBrokers: readonly string[];
  warnedAt?: number;
}

/** kafkajs splits an address at its first colon, so an IPv6 host is escaped. */
function brokerAddress({ host, port }: Endpoint): string {
  return `${encodeURIComponent(host)}:${port}`;
}

/**
 * A kafkajs client that can be closed at any moment. kafkajs can cancel neither a request nor the
 * wait for a retry, so this class owns the sockets and does the retrying.
 */
export class KafkaClient {
  /** What closes with this client. */
  readonly children = new Set<{ close(reason?: unknown): Promise<void> }>();
  readonly kafka = once(() => this.createKafka());
  private readonly ownCluster = once(() => newCluster(this.kafka(), METADATA_MAX_AGE_MS));
  private readonly admins = new Map<string | undefined, Admin>();
  private readonly sockets = new Set<Socket>();
  private readonly closing = new AbortController();
  readonly closed: AbortSignal = this.closing.signal;

  constructor(
    readonly cluster: ClusterState,
    private readonly parent?: KafkaClient,
  ) {
    setMaxListeners(Infinity, this.closed);
    parent?.closed.throwIfAborted();
    parent?.children.add(this);
  }

  /** A client with connections of its own, which closes with this one at the latest. */
  child(): KafkaClient {
    return new KafkaClient(this.cluster, this);
  }

  /** The calls under way, and all later ones, reject with `reason`. */
  async close(reason?: unknown): Promise<void> {
    const error = new GreenforkError(
      'log-unreachable',
      `The connection to ${this.where} was closed.`,
    );
    this.closing.abort(reason ?? error);
    // With an error, because only then does kafkajs fail its requests and clear its timers.
    for (const socket of this.sockets) socket.destroy(new Error(error.message));
    this.parent?.children.delete(this);
    await Promise.all([...this.children].map((child) => child.close(reason)));
  }

  /** Sleeps, but no longer than the client is open. */
  pause(ms: number): Promise<void> {
    return pause(ms, this.closed);
  }

  /** Repeats `work` while its errors are retriable. All requests are made within this. */
  async withRetries<T>(work: () => Promise<T>): Promise<T> {
    const { cluster, closed } = this;
    const startedAt = performance.now();
    let reason = 'no answer';
    // This timer is also what keeps the process alive during a request. The sockets do not.
    const warning = setInterval(() => this.warn(reason), WARN_AFTER_MS);
    try {
      for (let backoffMs = 20; ; backoffMs = Math.min(2 * backoffMs, MAX_BACKOFF_MS)) {
        closed.throwIfAborted();
        try {
          return await work();
        } catch (thrown) {
          closed.throwIfAborted();
          const error = rootCause(thrown);
          if (!isRetriable(error)) throw explain(this.where, error);
          const isWrongAddress = isConnectionError(error) && !cluster.hasAnswered;
          if (isWrongAddress || performance.now() - startedAt > RETRY_TIMEOUT_MS)
            throw unreachable(this.where, error);
          reason = reasonOf(error);
        }
        await this.pause(backoffMs);
      }
    } finally {
      clearInterval(warning);
    }
  }

  /**
   * One try of a request about `topic`, or about the cluster. Each topic has an admin of its own,
   * because an admin fails every request once a topic that it has seen is deleted.
   */
  async admin<T>(topic: string | undefined, request: (admin: Admin) => Promise<T>): Promise<T> {
    const admin = this.admins.get(topic) ?? this.kafka().admin();
    this.admins.set(topic, admin);
    await admin.connect();
    return request(admin).catch((error: unknown) => {
      // Some of its methods swallow a lost connection, and then trip over the missing response.
      throw rootCause(error) instanceof TypeError ? new RetriableError('no answer') : error;
    });
  }

  /** One try. For the requests that an admin cannot make. */
  async connections(): Promise<Cluster> {
    const cluster = this.ownCluster();
    await cluster.connect();
    await cluster.refreshMetadataIfNecessary();
    return cluster;
  }

  private get where(): string {
    return this.cluster.seeds.map(formatEndpoint).join(',');
  }

  private createKafka(): Kafka {
    const { cluster } = this;
    const brokers = (): string[] => union(cluster.knownBrokers, cluster.seeds.map(brokerAddress));
    const { Kafka } = kafkajs();
    const kafka = new Kafka({
      clientId: 'greenfork',
      brokers,
      sasl: cluster.settings.sasl,
      // Each retry of a connection goes to the next broker in the list.
      retry: { retries: brokers().length - 1, initialRetryTime: 0 },
      // A log level would not do, since KAFKAJS_LOG_LEVEL overrides it.
      logCreator: () => () => undefined,
      // The sockets time out first.
      connectionTimeout: 60_000,
      enforceRequestTimeout: false,
      socketFactory: ({ host, port, onConnect }) =>
        this.connect({ host: decodeURIComponent(host), port }, onConnect),
    });
    patchClusters(kafka, (named) => {
      cluster.hasAnswered = true;
      cluster.knownBrokers = union(cluster.knownBrokers, named.map(brokerAddress));
    });
    return kafka;
  }

  private connect(endpoint: Endpoint, onConnect: () => void): Socket {
    this.closed.throwIfAborted();
    const { cluster, sockets } = this;
    const socket = openSocket(endpoint, cluster.settings.tls, onConnect);
    sockets.add(socket);
    socket.once('close', () => sockets.delete(socket));
    socket.once('data', () => {
      cluster.knownBrokers = union([brokerAddress(endpoint)], cluster.knownBrokers);
    });
    return socket;
  }

  private warn(reason: string): void {
    const { cluster } = this;
    if (performance.now() - (cluster.warnedAt ?? -Infinity) < RETRY_TIMEOUT_MS) return;
    cluster.warnedAt = performance.now();
    try {
      cluster.warn(
        `Kafka at ${this.where} cannot be reached (${reason}). Trying again for up to ${RETRY_TIMEOUT_MS / 1000} s.`,
      );
    } catch (error) {
      // A callback cancels by throwing.
      void this.close(error);
    }
  }
}
