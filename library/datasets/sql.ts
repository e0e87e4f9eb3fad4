import { availableParallelism } from 'node:os';
import { clamp } from 'es-toolkit';
import * as z from 'zod';
import { resourcesFor } from '../../src/store/duckdb.ts';
import { type Result, streamResult } from '../../src/store/query.ts';
import { catalogueFor, versionsUpTo } from '../../src/store/version-list.ts';
import { choice, integer, text } from '../options/kinds.ts';
import { storeVerb } from '../workspace.ts';

export type QueryResult = Result;

const sqlOptions = {
  query: z.string(),
  dataset: text('<name[@ref]>').describe('the dataset to query'),
  format: choice('table', 'csv')
    .default('table')
    .describe('how to print the result, without --json'),
  threads: integer(2, 256)
    .default(clamp(availableParallelism(), 2, 8))
    .describe('threads to use, each with memory of its own'),
};

/** Runs one SELECT on a version. The rows come in parts, as they are read. */
export const sql = storeVerb(
  'sql',
  sqlOptions,
  async (options, workspace): Promise<AsyncIterable<QueryResult>> => {
    const version = await workspace.open(options.dataset);
    const catalogue = await catalogueFor(options.query, version, () => versionsUpTo(version));
    return streamResult(catalogue, options.query, resourcesFor(options.threads));
  },
);
