import { materialize } from '../../consumers/materializer.ts';
import { attemptEventOf, callEventOf, leaderEventsOf } from '../../producers/workflow-events.ts';
import {
  type Leader,
  type SearchLabel,
  WORKFLOWS_DATASET,
  type WorkflowEvent,
} from '../../schemas/workflows.ts';
import { appendEvents } from '../../src/log/event-log.ts';
import type { DatasetVersion } from '../../src/store/dataset.ts';
import { literal } from '../../src/store/duckdb.ts';
import { query, streamRows } from '../../src/store/query.ts';
import type { CallCache, CallResult } from '../../src/workflows/executor.ts';
import type { Journal } from '../../src/workflows/run-search.ts';
import type { Experience } from '../../src/workflows/search/pool.ts';
import type { Workspace } from '../workspace.ts';

/** How often a search makes a version, for the dashboard to follow. */
const VERSION_INTERVAL_MS = 20_000;

export type Contender = Pick<Leader, 'node_id' | 'code' | 'score' | 'calls' | 'call_tokens'>;

/** The dataset `_workflows`, as searches write and read it. */
export class Records {
  private versionedAt = -Infinity;

  constructor(private readonly workspace: Workspace) {}

  /** With all that the log has. */
  latest(): Promise<DatasetVersion> {
    this.versionedAt = performance.now();
    return materialize(this.workspace.feed(WORKFLOWS_DATASET));
  }

  journal(search: SearchLabel): Journal {
    const latest = (): Promise<DatasetVersion> => this.latest();
    return {
      record: async (entries) => {
        await this.append(entries.map((entry) => attemptEventOf(search, entry)));
        if (performance.now() - this.versionedAt > VERSION_INTERVAL_MS) await latest();
      },
      async *recall() {
        const sql = `SELECT outcome, node_id, origin_id, code, score FROM attempts WHERE search_id = ${literal(search.search_id)} ORDER BY position`;
        yield* streamRows(await latest(), sql) as AsyncIterable<Experience>;
      },
    };
  }

  async calls(executor: string): Promise<CallCache> {
    const known = new Map<string, CallResult>();
    const sql = `SELECT id, reply, prompt_tokens, reply_tokens, seconds FROM calls WHERE executor = ${literal(executor)}`;
    for await (const { id, ...result } of streamRows(await this.latest(), sql))
      known.set(id as string, result as CallResult);
    return { executor, known, record: (call) => this.append([callEventOf(call)]) };
  }

  /** The best that meet a SQL condition. Workflows with one score mostly act alike, so only the cheapest and shortest counts. */
  async contenders(
    { search_id }: SearchLabel,
    count: number,
    where = 'true',
  ): Promise<Contender[]> {
    const { rows } = await query(
      await this.latest(),
      `SELECT node_id, code, score, calls, call_tokens FROM attempts
       WHERE search_id = ${literal(search_id)} AND outcome IN ('start', 'scored') AND origin_id IS NULL AND ${where}
       QUALIFY row_number() OVER (PARTITION BY score ORDER BY calls, call_tokens, length(code), position) = 1
       ORDER BY score DESC LIMIT ${count}`,
    );
    return rows as Contender[];
  }

  async crown(search: SearchLabel, leaders: readonly Leader[]): Promise<void> {
    await this.append(leaderEventsOf(search, leaders));
    await this.latest();
  }

  private append(events: readonly WorkflowEvent[]): Promise<void> {
    return appendEvents(this.workspace.ownLog, WORKFLOWS_DATASET, events);
  }
}
