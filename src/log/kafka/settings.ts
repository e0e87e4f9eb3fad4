import { readFileSync } from 'node:fs';
import { createSecureContext, type SecureContext } from 'node:tls';
import type { SASLOptions } from 'kafkajs';
import { GreenforkError, messageOf, systemCode } from '../../base/errors.ts';

const MECHANISMS = ['plain', 'scram-sha-256', 'scram-sha-512'] as const;

export interface KafkaSettings {
  readonly tls: SecureContext | undefined;
  readonly sasl: SASLOptions | undefined;
  /** These three apply to topics that Greenfork makes. */
  readonly partitions: number;
  readonly jobPartitions: number;
  /** Without it, three, unless the cluster is too small even with all its brokers up. */
  readonly replication: number | undefined;
}

type Lookup = (name: string) => string | undefined;

function badSetting(name: string, fault: string): GreenforkError {
  return new GreenforkError('bad-option', `GREENFORK_KAFKA_${name} ${fault}.`);
}

function checkPair(get: Lookup, one: string, other: string): void {
  if ((get(one) === undefined) === (get(other) === undefined)) return;
  throw badSetting(one, `and GREENFORK_KAFKA_${other} go together. Set both, or neither`);
}

function count(get: Lookup, name: string): number | undefined {
  const text = get(name);
  if (text === undefined) return undefined;
  if (/^[1-9]\d{0,3}$/.test(text)) return Number(text);
  throw badSetting(name, `must be a whole number from 1 to 9999, not ${JSON.stringify(text)}`);
}

/** The value is never quoted, in case it is the key itself rather than its path. */
function pemFile(get: Lookup, name: string): string | undefined {
  const path = get(name);
  if (path === undefined) return undefined;
  let text: string;
  try {
    text = readFileSync(path, 'utf8');
  } catch (error) {
    throw badSetting(
      name,
      `must be the path of a file that can be read (${systemCode(error) ?? ''})`,
    );
  }
  if (text.includes('-----BEGIN ')) return text;
  throw badSetting(name, 'must name a file in PEM format');
}

function tlsOf(get: Lookup): KafkaSettings['tls'] {
  checkPair(get, 'CERT', 'KEY');
  const [ca, cert, key] = ['CA', 'CERT', 'KEY'].map((name) => pemFile(get, name));
  const hasFiles = (ca ?? cert) !== undefined;
  const wanted = get('TLS')?.toLowerCase() ?? String(hasFiles);
  if (['0', 'false'].includes(wanted) && !hasFiles) return undefined;
  if (!['1', 'true'].includes(wanted))
    throw badSetting('TLS', 'must be true or false, and not false while a certificate is given');
  try {
    return createSecureContext({ ca, cert, key, passphrase: get('KEY_PASSWORD') });
  } catch (error) {
    const fault = `and its certificate cannot be used (${messageOf(error)}). Check that they match, and GREENFORK_KAFKA_KEY_PASSWORD`;
    throw badSetting('KEY', fault);
  }
}

function saslOf(get: Lookup): KafkaSettings['sasl'] {
  checkPair(get, 'USERNAME', 'PASSWORD');
  const username = get('USERNAME');
  const password = get('PASSWORD');
  if (username === undefined || password === undefined) {
    checkPair(get, 'SASL', 'USERNAME');
    return undefined;
  }
  const mechanism = MECHANISMS.find((known) => known === get('SASL')?.toLowerCase());
  if (mechanism) return { mechanism, username, password };
  throw badSetting('SASL', `must be one of ${MECHANISMS.join(', ')}`);
}

export function readSettings(environment: NodeJS.ProcessEnv): KafkaSettings {
  const get: Lookup = (name) => environment[`GREENFORK_KAFKA_${name}`] || undefined;
  return {
    tls: tlsOf(get),
    sasl: saslOf(get),
    partitions: count(get, 'PARTITIONS') ?? 8,
    jobPartitions: count(get, 'JOB_PARTITIONS') ?? 48,
    replication: count(get, 'REPLICATION'),
  };
}
