import type { Row } from '../../base/json.ts';
import type { Data } from '../page.ts';

/** Rows that all have the same columns. */
export function dataOf(rows: readonly Row[]): Data {
  return { columns: Object.keys(rows[0] ?? {}), rows };
}
