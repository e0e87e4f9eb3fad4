export type Json = null | boolean | number | string | Json[] | { [key: string]: Json };

/** A row of a query's result, by column name. */
export type Row = Record<string, Json>;

/** A column that was added after a row was written is null in it. Left out, it can take a default. */
export function withoutNulls(row: Row): Row {
  return Object.fromEntries(Object.entries(row).filter(([, value]) => value !== null));
}
