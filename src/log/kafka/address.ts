import { refuse } from '../../base/errors.ts';
import { checkName, isName } from '../../base/names.ts';

const MAX_TOPIC_LENGTH = 249;
const ADDRESS = /^kafka:\/\/([^/]+)(?:\/([\w-]{1,40}))?\/?$/;
const ENDPOINT = /^(?:([\w.-]+)|\[([\da-f:.]+)\]):(\d{1,5})$/i;

export interface Endpoint {
  readonly host: string;
  readonly port: number;
}

export interface KafkaAddress {
  readonly brokers: readonly Endpoint[];
  /** Starts the names of all topics and groups, so that several logs can share a cluster. */
  readonly prefix: string;
}

/** Its errors never quote the text, which might hold a password. */
export function parseAddress(text: string): KafkaAddress {
  if (text.includes('@')) {
    refuse(
      '--log must not hold credentials, because other users can see a command line. Set GREENFORK_KAFKA_USERNAME and GREENFORK_KAFKA_PASSWORD.',
    );
  }
  const [, list = '', prefix = 'greenfork'] = ADDRESS.exec(text) ?? [];
  const brokers = list.split(',').map((item) => {
    const [, name, ipv6, digits] = ENDPOINT.exec(item) ?? [];
    const host = name ?? ipv6;
    const port = Number(digits);
    if (host !== undefined && port >= 1 && port <= 65535) return { host, port };
    return refuse(
      '--log must be file, or kafka://HOST:PORT[,HOST:PORT…][/PREFIX] with a prefix of up to 40 ASCII letters, digits, "_" and "-".',
    );
  });
  return { brokers, prefix };
}

export function formatEndpoint({ host, port }: Endpoint): string {
  return host.includes(':') ? `[${host}]:${port}` : `${host}:${port}`;
}

/**
 * Kafka's names are ASCII, and it confuses "." with "_". So a name with a dot or another script is
 * escaped, and marked by a leading "-", which no dataset's name has.
 */
export function encodeName(name: string): string {
  if (/^[\w-]+$/.test(checkName(name))) return name;
  return `-${name.replace(/\W/g, (unit) => `-${unit.charCodeAt(0).toString(16).padStart(4, '0')}`)}`;
}

export function eventsTopic(prefix: string, name: string): string {
  const topic = `${prefix}.events.${encodeName(name)}`;
  if (topic.length <= MAX_TOPIC_LENGTH) return topic;
  const message = `${name} is too long for a Kafka topic, where each dot or non-ASCII character counts as five. Choose a shorter name.`;
  return refuse(message);
}

/** The inverse of `eventsTopic`, or nothing for a topic that it cannot have named. */
export function nameOfTopic(prefix: string, topic: string): string | undefined {
  const encoded = topic.slice(`${prefix}.events.`.length);
  const unit = (_: string, hex: string): string => String.fromCharCode(parseInt(hex, 16));
  const name = encoded.startsWith('-') ? encoded.slice(1).replace(/-([\da-f]{4})/g, unit) : encoded;
  return isName(name) && topic === `${prefix}.events.${encodeName(name)}` ? name : undefined;
}
