/** Which rows a round reads, so that its cost does not grow with the datasets. */
import { sumBy } from 'es-toolkit';
import { heldOutSql } from '../../src/learning/train/split.ts';
import { aggregates } from '../../src/signals/models/row-choice.ts';
import { SPLIT_GROUP } from '../../src/signals/models/signal-objective.ts';
import type { DatasetVersion } from '../../src/store/dataset.ts';
import { unionOf } from '../../src/store/union.ts';
import { drawnSql, windowOf } from '../../src/store/window.ts';

/** Whole seeds are held out, so a few files may have none. The window widens until it has half the usual share. */
const LEAST_HELD_OUT = 0.05;
const WIDEST = 32;

export interface RoundRows {
  readonly versions: readonly DatasetVersion[];
  /** A SQL condition for the rows to read, where those are not all. */
  readonly drawn: string | undefined;
}

const rowsOf = (versions: readonly DatasetVersion[]): number => sumBy(versions, ({ rows }) => rows);

/** About `wanted` rows of some versions to learn from, and held-out ones to judge by. */
export async function roundRowsOf(
  whole: readonly DatasetVersion[],
  wanted: number,
): Promise<RoundRows> {
  const isHeldOut = heldOutSql(SPLIT_GROUP);
  for (let width = 1; ; width *= 2) {
    const versions = whole.map((version) => windowOf(version, (width * wanted) / whole.length));
    const rows = rowsOf(versions);
    const { heldOut } = await aggregates(unionOf(versions), { heldOut: 'count(*)' }, isHeldOut);
    if (heldOut < LEAST_HELD_OUT * wanted && rows < rowsOf(whole) && width < WIDEST) continue;
    // A compacted file alone may hold many times the rows that are wanted.
    const drawn = drawnSql(wanted / rows, rowsOf(whole));
    return { versions, drawn: rows > wanted ? `(${drawn} OR ${isHeldOut})` : undefined };
  }
}
