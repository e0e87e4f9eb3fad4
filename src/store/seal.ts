import { sha256 } from '../base/hash.ts';
import { type DataFile, type DeltaAction, rowsIn, type Snapshot } from './delta-actions.ts';

export const ENGINE = 'greenfork';

/**
 * What a table was like after Greenfork's last commit. It is kept in `txn` actions, which other
 * engines' commits and checkpoints carry on, so a snapshot alone tells whether they have been at work.
 */
export interface Seal {
  readonly version: number;
  readonly rows: number;
  /** A hash of the files' paths. */
  readonly files: number;
}

const keyOf = (part: string): string => `greenfork/seal/${part}`;

/** 48 bits, which a double holds exactly. */
export function hashOfPaths(files: readonly DataFile[]): number {
  const paths = files.map(({ path }) => path).sort();
  return parseInt(sha256(paths.join('\n')).slice(0, 12), 16);
}

export function sealActions({ version, files }: Snapshot): DeltaAction[] {
  const seal: Seal = { version, rows: rowsIn(files), files: hashOfPaths(files) };
  return Object.entries(seal).map(([part, value]: [string, number]) => ({
    txn: { appId: keyOf(part), version: value },
  }));
}

/** A table that only release 0.1.0 has written has none. */
export function sealOf({ transactions }: Snapshot): Seal | undefined {
  const [version, rows = 0, files = 0] = ['version', 'rows', 'files'].map((part) =>
    transactions.get(keyOf(part)),
  );
  return version === undefined ? undefined : { version, rows, files };
}
