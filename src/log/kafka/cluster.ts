// Patches, through private parts, how kafkajs's admins, producers and consumers see a cluster.
import { compact, union } from 'es-toolkit';
import type { Broker, Cluster, Kafka } from 'kafkajs';
import type { Endpoint } from './address.ts';
import { checkCode } from './internals.ts';
import { requestMetadata } from './metadata.ts';

interface BrokerPool {
  readonly brokers: Record<string, Broker>;
  /** Its versions are those that it gave when it was first connected. */
  readonly seedBroker: (Broker & { readonly versions: object | null }) | undefined;
  hasConnectedBrokers(): boolean;
  /** Moves on to the next address in the list. */
  createSeedBroker(): Promise<void>;
  connect: () => Promise<void>;
  createBroker: (options: object) => Broker;
  withBroker: (use: (found: { broker: Broker }) => Promise<unknown>) => Promise<unknown>;
  findConnectedBroker: () => Promise<Broker>;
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

function connectedIn(pool: BrokerPool): Broker[] {
  const brokers = union(compact([pool.seedBroker]), Object.values(pool.brokers));
  return brokers.filter((broker) => broker.isConnected());
}

function patchMetadata(pool: BrokerPool, onBrokers: (brokers: readonly Endpoint[]) => void): void {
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
}

/**
 * A broker that hangs still accepts connections, so kafkajs would go back to it for ever. When it has
 * no connection left, it gets a new seed instead, which counts only once it has answered.
 */
function patchChoiceOfBroker(pool: BrokerPool): void {
  const connect = pool.connect.bind(pool);
  const reconnect = async (): Promise<void> => {
    if (pool.seedBroker?.versions && !pool.hasConnectedBrokers()) await pool.createSeedBroker();
    await connect();
  };
  let connecting: Promise<void> | undefined;
  pool.connect = () => (connecting ??= reconnect().finally(() => (connecting = undefined)));
  let turn = 0;
  // In turn, since a broker that is cut off from the others goes on giving old metadata.
  pool.findConnectedBroker = async () => {
    await pool.connect();
    const connected = connectedIn(pool);
    return connected[turn++ % connected.length] ?? (pool.seedBroker as Broker);
  };
  // kafkajs's own swallows the brokers' errors, and gives up at the first broker that is down.
  pool.withBroker = async (use) => use({ broker: await pool.findConnectedBroker() });
}

/** Affects only the clients of this `Kafka`. `onBrokers` is told each list of brokers that comes. */
export function patchClusters(
  kafka: Kafka,
  onBrokers: (brokers: readonly Endpoint[]) => void,
): void {
  const [owner, key] = factoryOf(kafka);
  const create = owner[key] as CreateCluster;
  owner[key] = (options) => {
    const cluster = create(options);
    patchMetadata(poolOf(cluster), onBrokers);
    patchChoiceOfBroker(poolOf(cluster));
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
  return connectedIn(poolOf(cluster));
}
