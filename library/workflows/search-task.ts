import type { Leader, SearchLabel } from '../../schemas/workflows.ts';
import type { SearchCard, SearchFolder } from '../../src/workflows/search-folder.ts';
import type { Writer } from '../../src/workflows/search/writer.ts';
import type { EXTENTS } from '../../src/workflows/settings.ts';
import type { Scoring, TaskDescription } from '../../src/workflows/task.ts';
import type { Generator } from '../../src/workflows/writers/generator.ts';
import type { Spending } from './executors.ts';
import type { Records } from './records.ts';

export type Finalist = Omit<Leader, 'epochs' | 'rank'>;

/** A task, with its data read. */
export interface SearchTask {
  readonly subject: TaskDescription;
  readonly data: Pick<SearchLabel, 'dataset' | 'dataset_version'>;
  /** All that scores depend on. */
  readonly settings: SearchCard['settings'];
  begin(search: SearchLabel, folder: SearchFolder): Promise<TaskScorer>;
}

export interface TaskScorer {
  readonly score: Scoring;
  /** Adds cases, which changes the scores. Gives the ids of the episodes that they are from. */
  grow?(): Promise<string[]>;
  /** Once the search has ended: its leaders, from the winner on. */
  finalists(): Promise<Finalist[]>;
  /** Where the leaders' delays were measured. */
  greedyDelay?(): Promise<number | undefined>;
  readonly spent?: Spending;
}

/** Who will write, known before anything is loaded or trained. */
export interface WriterPlan {
  readonly cost: keyof typeof EXTENTS;
  /** All that its replies depend on. */
  readonly settings: SearchCard['settings'];
  open(
    folder: SearchFolder,
    records: Records,
  ): Promise<{ writer: Writer; generator?: Generator; spent?: Spending }>;
}
