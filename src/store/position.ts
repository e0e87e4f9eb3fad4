import { partition as split } from 'es-toolkit';
import type { DeltaAction } from './delta-actions.ts';

/** How far a version has got in its log. Both maps are by partition, and 0 where they have no entry. */
export interface LogPosition {
  readonly logId: string;
  /** Where reading resumes: the first offset that may still matter. */
  readonly offsets: ReadonlyMap<number, number>;
  /** Whatever a record below this completes is in the version already. */
  readonly seen: ReadonlyMap<number, number>;
}

const KEY = /^greenfork\/(log|seen)\/(.+)\/(\d+)$/;

/** Under an id that is a number, as Greenfork 0.1.0 gave a Kafka topic. Later commits use the topic's own. */
const FORMER_KEY = /^greenfork\/\w+\/\d+\/\d+$/;

/** A position is kept in `txn` actions, so that it commits with the rows. */
export function positionActions({ logId, offsets, seen }: LogPosition): DeltaAction[] {
  return Object.entries({ log: offsets, seen }).flatMap(([name, values]) =>
    [...values].map(([partition, version]) => ({
      txn: { appId: `greenfork/${name}/${logId}/${partition}`, version },
    })),
  );
}

export function positionIn(transactions: ReadonlyMap<string, number>): LogPosition | undefined {
  let logId: string | undefined;
  const offsets = new Map<number, number>();
  const seen = new Map<number, number>();
  const [former, current] = split([...transactions], ([key]) => FORMER_KEY.test(key));
  for (const [key, offset] of [...former, ...current]) {
    const match = KEY.exec(key);
    if (!match) continue;
    logId = match[2];
    (match[1] === 'log' ? offsets : seen).set(Number(match[3]), offset);
  }
  return logId === undefined ? undefined : { logId, offsets, seen: new Map([...offsets, ...seen]) };
}
