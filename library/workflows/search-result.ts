import type { Leader } from '../../schemas/workflows.ts';
import type { EpochReport } from '../../src/workflows/search-folder.ts';
import type { Spending } from './executors.ts';

export interface WorkflowSummary {
  readonly node: string;
  readonly code: string;
  readonly score: number;
  readonly heldOutScore: number | null;
  /** Of a signal rule that ran on all the validation seeds, in seconds a person. */
  readonly delay: number | null;
  readonly calls: number;
  readonly tokens: number;
}

/** `policy` is what to give `--policy`, for a signal rule. */
type SavedWorkflow = WorkflowSummary & { readonly file: string; readonly policy?: string };

export interface SearchResult {
  readonly out: string;
  readonly searchId: string;
  readonly task: string;
  readonly dataset: string;
  /** Null unless the search is on a single dataset. */
  readonly version: number | null;
  readonly evaluations: number;
  readonly epochs: readonly EpochReport[];
  /** The epochs after which the leaders drove. */
  readonly growths: readonly number[];
  /** Beside the leaders' delays. */
  readonly greedyDelay?: number;
  /** From the winner on. */
  readonly leaders: readonly WorkflowSummary[];
  readonly best: SavedWorkflow;
  /** Where a policy may be consulted, the best leader that does not. */
  readonly plain?: SavedWorkflow;
  readonly spent?: Spending;
  readonly writerSpent?: Spending;
}

export function summaryOfLeader(leader: Leader): WorkflowSummary {
  return {
    node: leader.node_id,
    code: leader.code,
    score: leader.score,
    heldOutScore: leader.held_out_score,
    delay: leader.delay,
    calls: leader.calls,
    tokens: leader.call_tokens,
  };
}
