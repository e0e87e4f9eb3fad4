import { GreenforkError, messageOf } from '../../base/errors.ts';
import { brokerCommand } from '../../base/paths.ts';

/** A failure that may pass, such as while a broker restarts or a leader is elected. */
export class RetriableError extends Error {}

/** kafkajs calls these final, though they pass once a broker is back or a group has rebalanced. */
const ALSO_RETRIABLE = [
  'KafkaJSGroupCoordinatorNotFound',
  'KafkaJSLockTimeout',
  'BROKER_NOT_AVAILABLE',
  'REBALANCE_IN_PROGRESS',
  'ILLEGAL_GENERATION',
  'UNKNOWN_MEMBER_ID',
];

/** The error inside the wrappers that kafkajs adds for retries, and for requests with many parts. */
export function rootCause(error: unknown): unknown {
  if (!(error instanceof Error)) return error;
  const { cause, errors, partitions } = error as {
    cause?: unknown;
    errors?: unknown[];
    partitions?: { error: unknown }[];
  };
  const inner = cause ?? errors?.[0] ?? partitions?.[0]?.error;
  return inner === undefined ? error : rootCause(inner);
}

/** The name of the broker's error code, such as `OFFSET_OUT_OF_RANGE`. */
export function errorCodeOf(error: unknown): string | undefined {
  return (rootCause(error) as { type?: string } | undefined)?.type;
}

/** Resolves to `undefined` where the broker answers with that error code. */
export async function unlessCode<T>(code: string, request: Promise<T>): Promise<T | undefined> {
  try {
    return await request;
  } catch (error) {
    if (errorCodeOf(error) === code) return undefined;
    throw error;
  }
}

/** By the message, since kafkajs reports a connection lost during a login as a failed login. */
export function isConnectionError(error: unknown): boolean {
  return /Connection (error|timeout)|Closed connection|Not connected/.test(messageOf(error));
}

export function isRetriable(error: unknown): boolean {
  if (error instanceof RetriableError) return true;
  if (!(error instanceof Error) || !('retriable' in error)) return false;
  if (error.retriable === true || isConnectionError(error)) return true;
  return ALSO_RETRIABLE.includes(errorCodeOf(error) ?? error.name);
}

export function reasonOf(error: unknown): string {
  const message = messageOf(error);
  // Metadata gives -1 for a leader or controller that there is not.
  return message.startsWith('Broker -1 not found')
    ? 'a partition has no leader, or the cluster no controller'
    : message;
}

function connectionHint(reason: string): string {
  if (/certificate|SSL|TLS/i.test(reason))
    return 'Check that the port speaks TLS, that GREENFORK_KAFKA_CA names the authority behind its certificate, and whether it needs GREENFORK_KAFKA_CERT.';
  return /closed|ECONNRESET/i.test(reason)
    ? 'If it needs TLS or a login, set GREENFORK_KAFKA_TLS or GREENFORK_KAFKA_SASL.'
    : `Check --log, and that the broker runs; \`${brokerCommand()}\` starts one.`;
}

export function unreachable(where: string, error: unknown): GreenforkError {
  const reason = reasonOf(error);
  const hint = isConnectionError(error)
    ? connectionHint(reason)
    : 'Check that all its brokers are up, and then run the same command again.';
  const message = `Kafka at ${where} cannot be reached (${reason}). ${hint}`;
  return new GreenforkError('log-unreachable', message);
}

const BY_HAND = 'Make the topic by hand with settings that the cluster allows';

const HINTS: Readonly<Record<string, string | undefined>> = {
  INVALID_REPLICATION_FACTOR:
    'Set GREENFORK_KAFKA_REPLICATION to a number that the cluster allows, at most that of its brokers.',
  POLICY_VIOLATION: `${BY_HAND}, or set GREENFORK_KAFKA_REPLICATION, _PARTITIONS or _JOB_PARTITIONS.`,
  INVALID_CONFIG: `${BY_HAND}.`,
  MESSAGE_TOO_LARGE: "Raise the topic's max.message.bytes.",
  UNSUPPORTED_SASL_MECHANISM: 'Set GREENFORK_KAFKA_SASL to one that the broker offers.',
  ILLEGAL_SASL_STATE: 'This port takes no login, so unset GREENFORK_KAFKA_SASL and its account.',
};

/** The user's view of a failure that trying again would not fix. */
export function explain(where: string, error: unknown): unknown {
  if (!(error instanceof Error) || !error.name.startsWith('KafkaJS')) return error;
  const code = errorCodeOf(error);
  const hint =
    error.name === 'KafkaJSSASLAuthenticationError'
      ? 'Check GREENFORK_KAFKA_USERNAME and GREENFORK_KAFKA_PASSWORD.'
      : (HINTS[code ?? ''] ??
        "Check the broker's log, and that the account may use the topics and groups with this prefix.");
  const reason = code === undefined ? error.message : `${code}: ${error.message}`;
  return new GreenforkError('log-unreachable', `Kafka at ${where} refused (${reason}). ${hint}`);
}
