import { range } from 'es-toolkit';
import { parquetReadObjects } from 'hyparquet';
import { LRUCache } from 'lru-cache';
import type { DatasetVersion } from '../../src/store/dataset.ts';
import type { TableVersion } from '../../src/store/delta-table.ts';
import { hashOf } from './memory-disk.ts';

export const DECISIONS = 2;

/** What a version holds, each list sorted. */
export interface Contents {
  /** `ID PROMPT DELAY` of each decision. */
  rows: string[];
  episodes: string[];
  /** `PARTITION/OFFSET TEXT` of each rejected record. */
  rejected: string[];
}

/** By the hash of a file's bytes. Most files are in many versions. */
const decoded = new LRUCache<string, string[]>({ max: 20_000 });

/** With hyparquet, so that the check shares no reader with what it checks. */
async function linesOf(
  { delta, snapshot }: TableVersion,
  columns: string[],
  line: (values: unknown[]) => string,
) {
  const lines: string[] = [];
  for (const file of snapshot.files) {
    const bytes = await delta.storage.read(delta.pathOf(file));
    if (!bytes) throw new Error(`lost: ${delta.pathOf(file)}`);
    const hash = hashOf(bytes);
    if (!decoded.has(hash)) {
      const rows = await parquetReadObjects({ file: new Uint8Array(bytes).buffer, columns });
      decoded.set(
        hash,
        rows.map((row) => line(columns.map((name) => row[name]))),
      );
    }
    lines.push(...decoded.get(hash)!);
  }
  return lines.sort();
}

export async function contentsOf({ primary, others }: DatasetVersion): Promise<Contents> {
  const table = (name: string) => others.find(({ delta }) => delta.table.name === name)!;
  return {
    rows: await linesOf(primary, ['id', 'prompt', 'delay_extend'], (values) => values.join(' ')),
    episodes: await linesOf(table('episodes'), ['id'], String),
    rejected: await linesOf(
      table('rejected'),
      ['partition', 'offset', 'excerpt'],
      ([p, o, text]) => `${p}/${o} ${text}`,
    ),
  };
}

export function rowsOfAttempt(key: string, attempt: string) {
  return range(DECISIONS).map((index) => `${key}-00000${index} ${attempt} ${index} ${index}`);
}

const repeated = (items: string[]) => items.filter((item, index) => items.indexOf(item) !== index);

/** What the producers were told, and so what a dataset may and must hold. */
export class Model {
  /** By episode, the attempts that may have been the first to finish. */
  private readonly candidates = new Map<string, string[]>();
  private readonly finished = new Set<string>();
  readonly garbage = { sent: new Set<string>(), acknowledged: new Set<string>() };

  /** Call before an attempt's last event is sent. A send that fails may still have arrived. */
  finishing(key: string, attempt: string) {
    if (!this.finished.has(key))
      this.candidates.set(key, [...(this.candidates.get(key) ?? []), attempt]);
  }

  acknowledge(key: string) {
    this.finished.add(key);
  }

  /** What must never be, in any version. */
  faultsIn({ rows, episodes, rejected }: Contents) {
    const expected = [...new Set(episodes)].flatMap((key) => {
      const possible = (this.candidates.get(key) ?? []).map((attempt) =>
        rowsOfAttempt(key, attempt),
      );
      return (
        possible.find((candidate) => candidate.some((row) => rows.includes(row))) ?? [
          `a finished attempt at ${key}`,
        ]
      );
    });
    return [
      ...[rows, episodes, rejected].flatMap(repeated).map((item) => `doubled: ${item}`),
      ...expected.filter((row) => !rows.includes(row)).map((row) => `lost: ${row}`),
      ...rows.filter((row) => !expected.includes(row)).map((row) => `unexpected: ${row}`),
      ...rejected
        .filter((line) => !this.garbage.sent.has(line.split(' ')[1]!))
        .map((line) => `wrongly rejected: ${line}`),
    ];
  }

  /** What a version lacks that was made after all faults had stopped. */
  missingFrom({ episodes, rejected }: Contents) {
    const texts = rejected.map((line) => line.split(' ')[1]);
    return [
      ...[...this.finished].filter((key) => !episodes.includes(key)),
      ...[...this.garbage.acknowledged].filter((text) => !texts.includes(text)),
    ].map((item) => `lost: ${item}`);
  }
}
