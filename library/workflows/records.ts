import { attemptEventOf, callEventOf, leaderEventsOf } from '../../producers/workflow-events.ts';
import { type Leader, type SearchLabel, WORKFLOWS_DATASET } from '../../schemas/workflows.ts';
import type { DatasetVersion } from '../../src/store/dataset.ts';
import { literal } from '../../src/store/duckdb.ts';
import { query, streamRows } from '../../src/store/query.ts';
import type { CallCache, CallResult } from '../../src/workflows/executor.ts';
import type { Journal } from '../../src/workflows/run-search.ts';
import type { Experience } from '../../src/workflows/search/pool.ts';
import { Recorder } from '../recorder.ts';
import type { Workspace } from '../workspace.ts';

export type ScoredWorkflow = Pick<Leader, 'node_id' | 'code' | 'score' | 'calls' | 'call_tokens'>;

/** The dataset `_workflows`, as searches write and read it. */
export class Records {
  private constructor(private readonly recorder: Recorder) {}

  static async open(workspace: Workspace): Promise<Records> {
    const recorder = new Recorder(workspace, WORKFLOWS_DATASET);
    await recorder.checkWritable();
    return new Records(recorder);
  }

  /** The version that has all that was recorded. */
  flush(): Promise<DatasetVersion> {
    return this.recorder.flush();
  }

  journal(search: SearchLabel): Journal {
    const latest = (): Promise<DatasetVersion> => this.flush();
    return {
      record: (entries) =>
        this.recorder.record(entries.map((entry) => attemptEventOf(search, entry))),
      async *recall() {
        const sql = `SELECT outcome, node_id, origin_id, code, score, evicts FROM attempts WHERE search_id = ${literal(search.search_id)} ORDER BY position`;
        yield* streamRows(await latest(), sql) as AsyncIterable<Experience>;
      },
    };
  }

  async calls(executor: string): Promise<CallCache> {
    const known = new Map<string, CallResult>();
    const sql = `SELECT id, reply, prompt_tokens, reply_tokens, seconds FROM calls WHERE executor = ${literal(executor)}`;
    for await (const { id, ...result } of streamRows(await this.flush(), sql))
      known.set(id as string, result as CallResult);
    return { executor, known, record: (call) => this.recorder.record([callEventOf(call)]) };
  }

  /** The best that meet a SQL condition. Workflows with one score mostly act alike, so only the cheapest and shortest counts. */
  async candidates(
    { search_id }: SearchLabel,
    count: number,
    where = 'true',
  ): Promise<ScoredWorkflow[]> {
    const { rows } = await query(
      await this.flush(),
      `SELECT node_id, code, score, calls, call_tokens FROM attempts
       WHERE search_id = ${literal(search_id)} AND outcome IN ('start', 'scored') AND origin_id IS NULL AND ${where}
       QUALIFY row_number() OVER (PARTITION BY score ORDER BY calls, call_tokens, length(code), position) = 1
       ORDER BY score DESC LIMIT ${count}`,
    );
    return rows as ScoredWorkflow[];
  }

  async recordLeaders(search: SearchLabel, leaders: readonly Leader[]): Promise<void> {
    await this.recorder.record(leaderEventsOf(search, leaders));
    await this.flush();
  }
}
