export type Json = null | boolean | number | string | Json[] | { [key: string]: Json };

/** A row of a query's result, by column name. */
export type Row = Record<string, Json>;
