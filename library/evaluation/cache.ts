import { uniqBy } from 'es-toolkit';
import { materialize } from '../../consumers/materializer.ts';
import { GreenforkError } from '../../src/base/errors.ts';
import type { DatasetVersion } from '../../src/store/dataset.ts';
import { literal } from '../../src/store/duckdb.ts';
import type { Workspace } from '../workspace.ts';

interface Identified {
  /** A hash of all that determines the run's result. */
  readonly id: string;
}

export interface CachedRuns<Run extends Identified, Result> {
  /** One of Greenfork's own datasets, which keeps the results. */
  readonly dataset: string;
  readonly runs: readonly Run[];
  /** Whether to run even those that have a result. */
  readonly rerun?: boolean;
  /** Set for a step of a search, whose progress already tells of the runs that are stored. */
  readonly isStep?: boolean;
  /** Gives each result under its id, for a SQL list of ids. */
  read(version: DatasetVersion, ids: string): AsyncIterable<[id: string, result: Result]>;
  /** Sends each result to the log as it comes, so that a cancel loses only the runs under way. */
  run(missing: Run[]): Promise<unknown>;
}

/** Does the runs that the store has no result of. Gives the result of any of the runs, by id. */
export async function cachedResults<Run extends Identified, Result>(
  workspace: Workspace,
  cached: CachedRuns<Run, Result>,
): Promise<(id: string) => Result> {
  const { dataset, rerun = false } = cached;
  const runs = uniqBy(cached.runs, ({ id }) => id);
  const feed = workspace.feed(dataset);
  const results = new Map<string, Result>();
  const readStored = async (): Promise<void> => {
    const version = await materialize(feed);
    if (version.version < 0 || runs.length === 0) return;
    const ids = runs.map(({ id }) => literal(id)).join(', ');
    for await (const [id, result] of cached.read(version, ids)) results.set(id, result);
  };

  if (!rerun) await readStored();
  if (results.size > 0 && !cached.isStep)
    workspace.report.notify(
      `${results.size} of ${runs.length} runs are already in ${dataset}. Another --store runs them again.`,
    );
  const missing = runs.filter(({ id }) => !results.has(id));
  if (missing.length > 0) {
    await workspace.checkWritable(feed.dataset);
    // The topic is made once, and not by each worker.
    await feed.log.append(dataset, []);
    await cached.run(missing);
    await readStored();
  }
  return (id) => {
    const result = results.get(id);
    if (result !== undefined) return result;
    const message = `The result of a run was rejected. See why: greenfork sql "FROM rejected" --dataset ${dataset}`;
    throw new GreenforkError('system', message);
  };
}
