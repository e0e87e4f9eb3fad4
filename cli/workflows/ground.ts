import type { Leader, SearchLabel } from '../../schemas/workflows.ts';
import type { Executor } from '../../src/workflows/executor.ts';
import type { SearchCard } from '../../src/workflows/search-folder.ts';
import type { Scoring, Subject } from '../../src/workflows/task.ts';

export type Finalist = Omit<Leader, 'epochs' | 'rank'>;

/** A task, as a command has opened it. */
export interface Ground {
  readonly subject: Subject;
  readonly data: Pick<SearchLabel, 'dataset' | 'dataset_version'>;
  /** All that scores depend on. */
  readonly settings: SearchCard['settings'];
  begin(search: SearchLabel): Promise<Contest>;
}

export interface Contest {
  readonly score: Scoring;
  /** Once the search has ended: its leaders, from the winner on. */
  finalists(): Promise<Finalist[]>;
  readonly spent?: Executor['spent'];
}
