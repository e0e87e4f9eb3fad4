// Mends, through private parts, how kafkajs's admins, producers and consumers see a cluster.
import type { Broker, Cluster, Kafka } from 'kafkajs';
import type { Endpoint } from './address.ts';
import { checkCode } from './internals.ts';
import { requestMetadata } from './metadata.ts';

interface BrokerPool {
  readonly brokers: Record<string, Broker>;
  createBroker: (options: object) => Broker;
  withBroker: (use: (found: { broker: Broker }) => Promise<unknown>) => Promise<unknown>;
  findConnectedBroker(): Promise<Broker>;
}

type CreateCluster = (options: { metadataMaxAge: number }) => Cluster;

function poolOf(cluster: Cluster): BrokerPool {
  return (cluster as unknown as { brokerPool: BrokerPool }).brokerPool;
}

/** The object and the key under which kafkajs keeps what makes the cluster of each of its clients. */
function factoryOf(kafka: Kafka): [Record<symbol, CreateCluster>, symbol] {
  const key = Object.getOwnPropertySymbols(kafka).find(
    ({ description }) => description === 'private:Kafka:createCluster',
  );
  if (key === undefined) throw new Error('This release of kafkajs makes its clusters elsewhere.');
  return [kafka as unknown as Record<symbol, CreateCluster>, key];
}

function mendPool(pool: BrokerPool, onBrokers: (brokers: readonly Endpoint[]) => void): void {
  const { createBroker } = pool;
  pool.createBroker = (options) => {
    const broker = createBroker(options);
    // kafkajs's own asks about all topics when it needs none, and fails if any partition is offline.
    broker.metadata = async (topics) => {
      const metadata = await requestMetadata(broker, topics);
      onBrokers(metadata.brokers);
      for (const { topicErrorCode, topic } of metadata.topicMetadata)
        checkCode(topicErrorCode, `topic ${topic}`);
      return metadata as Awaited<ReturnType<Broker['metadata']>>;
    };
    return broker;
  };
  // kafkajs's own swallows the brokers' errors, and gives up at the first broker that is down.
  pool.withBroker = async (use) => use({ broker: await pool.findConnectedBroker() });
}

/** Affects only the clients of this `Kafka`. `onBrokers` is told each list of brokers that comes. */
export function mendClusters(
  kafka: Kafka,
  onBrokers: (brokers: readonly Endpoint[]) => void,
): void {
  const [owner, key] = factoryOf(kafka);
  const create = owner[key] as CreateCluster;
  owner[key] = (options) => {
    const cluster = create(options);
    mendPool(poolOf(cluster), onBrokers);
    return cluster;
  };
}

/** Metadata and connections, for the requests that kafkajs's clients cannot make. */
export function newCluster(kafka: Kafka, metadataMaxAge: number): Cluster {
  const [owner, key] = factoryOf(kafka);
  return (owner[key] as CreateCluster)({ metadataMaxAge });
}

export function anyBroker(cluster: Cluster): Promise<Broker> {
  return poolOf(cluster).findConnectedBroker();
}

export function connectedBrokers(cluster: Cluster): Broker[] {
  return Object.values(poolOf(cluster).brokers).filter((broker) => broker.isConnected());
}
