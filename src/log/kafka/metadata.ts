import type { Broker, PartitionMetadata } from 'kafkajs';
import { type Decoder, newEncoder, newestVersion, send } from './internals.ts';

const METADATA_KEY = 3;

/** The first version with topic ids (KIP-516). kafkajs stops at version 6. */
const WITH_IDS = 10;

/** For brokers without those. It is the first that can forbid making the topics that it names. */
const WITHOUT_IDS = 4;

const ID_BYTES = 16;
const NO_ID = Buffer.alloc(ID_BYTES);

/** The fields have kafkajs's names, since its producer and consumer read them too. */
export interface TopicMetadata {
  readonly topicErrorCode: number;
  readonly topic: string;
  /** As Kafka's tools print it. The broker makes a new one whenever it makes a topic. */
  readonly topicId: string | undefined;
  readonly partitionMetadata: PartitionMetadata[];
}

export interface Metadata {
  /** Only those that are up. */
  readonly brokers: { nodeId: number; host: string; port: number; rack: string | null }[];
  /** -1 while there is none. */
  readonly controllerId: number;
  readonly topicMetadata: TopicMetadata[];
}

function encodeRequest(version: number, topics: readonly string[] | 'all'): object {
  const encoder = newEncoder();
  const names = topics === 'all' ? [] : topics;
  if (version === WITHOUT_IDS) {
    encoder.writeInt32(topics === 'all' ? -1 : names.length);
    for (const name of names) encoder.writeString(name);
    // No topic is to be made.
    return encoder.writeBoolean(false);
  }
  // The header, each topic and the body end with a count of tagged fields.
  const noTags = 0;
  encoder.writeUVarInt(noTags).writeUVarInt(topics === 'all' ? 0 : names.length + 1);
  for (const name of names)
    encoder.writeBuffer(NO_ID).writeUVarIntString(name).writeUVarInt(noTags);
  // No topic is to be made, and the rights to neither the cluster nor the topics are wanted.
  return encoder.writeBoolean(false).writeBoolean(false).writeBoolean(false).writeUVarInt(noTags);
}

/** The version with ids is a flexible one: it has varints for lengths, and tagged fields. */
function decodeResponse(version: number, decoder: Decoder): Metadata {
  const isFlexible = version === WITH_IDS;
  const text = (): string => (isFlexible ? decoder.readUVarIntString() : decoder.readString());
  const array = <T>(item: () => T): T[] =>
    isFlexible ? decoder.readUVarIntArray(item) : decoder.readArray(item);
  const nodeIds = (): number[] => array(() => decoder.readInt32());
  const skipTags = (): void => {
    for (let left = isFlexible ? decoder.readUVarInt() : 0; left > 0; left--) {
      decoder.readUVarInt();
      decoder.forward(decoder.readUVarInt());
    }
  };

  const broker = (): Metadata['brokers'][number] => {
    const address = { nodeId: decoder.readInt32(), host: text(), port: decoder.readInt32() };
    const rack = text();
    skipTags();
    return { ...address, rack };
  };
  const partition = (): PartitionMetadata => {
    const partitionErrorCode = decoder.readInt16();
    const partitionId = decoder.readInt32();
    const leader = decoder.readInt32();
    // The leader's epoch.
    if (isFlexible) decoder.forward(4);
    const replicas = nodeIds();
    const isr = nodeIds();
    const offlineReplicas = isFlexible ? nodeIds() : [];
    skipTags();
    return { partitionErrorCode, partitionId, leader, replicas, isr, offlineReplicas };
  };
  const topic = (): TopicMetadata => {
    const head = { topicErrorCode: decoder.readInt16(), topic: text() };
    const id = (isFlexible ? decoder.readBytes(ID_BYTES) : null) ?? NO_ID;
    // Whether it is internal.
    decoder.forward(1);
    const partitionMetadata = array(partition);
    // The rights to it.
    if (isFlexible) decoder.forward(4);
    skipTags();
    const topicId = id.equals(NO_ID) ? undefined : id.toString('base64url');
    return { ...head, topicId, partitionMetadata };
  };

  skipTags();
  // The throttle time.
  decoder.forward(4);
  const brokers = array(broker);
  // The cluster's id.
  text();
  return { brokers, controllerId: decoder.readInt32(), topicMetadata: array(topic) };
}

/** What one broker knows of the cluster and of some topics. Their errors are left in the answer. */
export function requestMetadata(
  broker: Broker,
  topics: readonly string[] | 'all',
): Promise<Metadata> {
  const apiVersion = newestVersion(broker, METADATA_KEY) >= WITH_IDS ? WITH_IDS : WITHOUT_IDS;
  const request = {
    apiKey: METADATA_KEY,
    apiName: 'Metadata',
    apiVersion,
    encode: () => encodeRequest(apiVersion, topics),
  };
  return send(broker, request, (decoder) => decodeResponse(apiVersion, decoder));
}
