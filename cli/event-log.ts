import { GreenforkError } from '../src/base/errors.ts';
import { brokerCommand } from '../src/base/paths.ts';
import type { EventLog } from '../src/log/event-log.ts';
import { FileLog, logFolderOf } from '../src/log/file-log.ts';
import { KafkaLog, type KafkaOptions } from '../src/log/kafka/kafka-log.ts';
import { atEnd } from './ending.ts';
import { notify } from './progress.ts';

/** The log that `--store` and `--log` name. It is closed when the command ends. */
export function openLog(
  { store, log }: { readonly store: string; readonly log: string },
  options: KafkaOptions = {},
): EventLog {
  if (log === 'file') return ownLog(store);
  const kafka = new KafkaLog(log, { warn: notify, ...options });
  atEnd(() => kafka.close());
  return kafka;
}

/**
 * Where Greenfork's own datasets, such as `_training`, have their events, whatever `--log` says. A dataset
 * belongs to one log, and commands with and without Kafka all add to these.
 */
export function ownLog(store: string): EventLog {
  return new FileLog(logFolderOf(store));
}

export function needKafka(log: EventLog, user: string): KafkaLog {
  if (log instanceof KafkaLog) return log;
  const message = `${user} needs Kafka, to share work between machines. Give --log kafka://HOST:PORT; \`${brokerCommand()}\` starts a broker.`;
  throw new GreenforkError('bad-option', message);
}
