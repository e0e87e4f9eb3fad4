import { omit, union } from 'es-toolkit';
import type { Cluster } from 'kafkajs';
import { MAX_EVENT_BYTES } from '../../../schemas/envelope.ts';
import { messageOf } from '../../base/errors.ts';
import type { KafkaClient } from './client.ts';
import { anyBroker } from './cluster.ts';
import { errorCodeOf, RetriableError, unlessCode } from './errors.ts';
import { requestTopic } from './internals.ts';
import { type Metadata, requestMetadata } from './metadata.ts';

const DEFAULT_REPLICAS = 3;

/** Without these, records would be lost. */
const REQUIRED_SETTINGS = {
  'cleanup.policy': 'delete',
  'retention.ms': '-1',
  'retention.bytes': '-1',
};

/** Each of these is left to the cluster if its policy refuses it. */
function preferredSettings(replicas: number): Record<string, string> {
  return {
    'message.timestamp.type': 'LogAppendTime',
    // Room for an oversized event to arrive, and be rejected with a reason.
    'max.message.bytes': String(2 * MAX_EVENT_BYTES),
    // One broker may be down, and Confluent Cloud allows no more than two.
    'min.insync.replicas': replicas >= 3 ? '2' : '1',
  };
}

/**
 * What to try after the cluster has refused that many replicas: fewer only if it is too small, and
 * never because a broker is down. Metadata lists no such broker, but its replicas give it away.
 */
export function afterRefusal(replicas: number, seen: Metadata): 'fewer' | 'wait' | 'fail' {
  const up = seen.brokers.map(({ nodeId }) => nodeId);
  const holders = seen.topicMetadata.flatMap(({ partitionMetadata }) =>
    partitionMetadata.flatMap((partition) => partition.replicas),
  );
  const size = union(up, holders).length;
  if (up.length === 0) return 'wait';
  if (size < replicas) return 'fewer';
  if (up.length < size) return up.length < replicas ? 'wait' : 'fail';
  // Redpanda takes only odd numbers.
  return replicas === 2 ? 'fewer' : 'fail';
}

async function sendToController(
  cluster: Cluster,
  topic: Parameters<typeof requestTopic>[1],
): Promise<true | undefined> {
  await cluster.refreshMetadata();
  const controller = await cluster.findControllerBroker();
  return unlessCode('TOPIC_ALREADY_EXISTS', requestTopic(controller, topic));
}

/** The broker of `npm run kafka` is alone on purpose. */
function isTrialBroker({ brokers }: Metadata): boolean {
  return brokers.length === 1 && ['127.0.0.1', 'localhost', '::1'].includes(brokers[0]?.host ?? '');
}

/**
 * One try at making a topic, unless another client is quicker. It asks for all replicas even while
 * a broker is down: Kafka then places them on that broker too, which catches up when it is back.
 */
export async function createTopic(
  client: KafkaClient,
  name: string,
  partitions: number,
): Promise<void> {
  const { settings, warn } = client.cluster;
  const cluster = await client.connections();
  let replicas = settings.replication ?? DEFAULT_REPLICAS;
  const refused: string[] = [];
  const warnings = new Map<string, string>();
  for (;;) {
    const preferred = omit(preferredSettings(replicas), refused);
    const topic = { name, partitions, replicas, settings: { ...REQUIRED_SETTINGS, ...preferred } };
    try {
      if (await sendToController(cluster, topic)) for (const text of warnings.values()) warn(text);
      return;
    } catch (error) {
      const code = errorCodeOf(error) ?? '';
      const reason = messageOf(error);
      const named = Object.keys(preferred).find((setting) => reason.includes(setting));
      if (named && ['POLICY_VIOLATION', 'INVALID_CONFIG'].includes(code)) {
        refused.push(named);
        warnings.set(named, `${name} has the cluster's own ${named}. ${reason}`);
        continue;
      }
      if (code !== 'INVALID_REPLICATION_FACTOR') throw error;
      const seen = await requestMetadata(await anyBroker(cluster), 'all');
      const next = afterRefusal(replicas, seen);
      if (next === 'wait')
        throw new RetriableError(`too few brokers are up for ${replicas} replicas of ${name}`);
      if (next === 'fail' || settings.replication !== undefined) throw error;
      replicas -= 1;
      if (isTrialBroker(seen)) continue;
      warnings.set(
        'replicas',
        `${name} has a replication factor of only ${replicas}, since the cluster is too small for ${DEFAULT_REPLICAS}. If that is meant, set GREENFORK_KAFKA_REPLICATION=${replicas}.`,
      );
    }
  }
}
