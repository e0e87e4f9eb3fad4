/** Tells the user what the entries of an import have, and so what can be learned from them. */
import type { ImportedRow } from '../../../schemas/imports.ts';

export const OTHER_OUTCOMES =
  'the other outcomes, which --reward-sql, mixed rewards and the delay of people need';

/** The rows of a part that the dataset lacks, and counts of its other entries. */
export interface NewPart {
  readonly rows: readonly ImportedRow[];
  readonly skipped: number;
  /** Those of the skipped ones that have labels which their stored rows lack. */
  readonly richer: number;
  readonly unlabelled: number;
}

export class ImportTally {
  imported = 0;
  skipped = 0;
  private richer = 0;
  private unlabelled = 0;
  private withOutcomes = 0;
  private withDelaysOnly = 0;
  private withQueuesOnly = 0;
  private ungrouped = 0;

  add({ rows, skipped, richer, unlabelled }: NewPart): void {
    this.imported += rows.length;
    this.skipped += skipped;
    this.richer += richer;
    this.unlabelled += unlabelled;
    for (const { outcomes, horizon, seed, episode_id } of rows) {
      if (outcomes) this.withOutcomes++;
      else if (horizon !== undefined) this.withDelaysOnly++;
      else this.withQueuesOnly++;
      if ((seed ?? episode_id) === undefined) this.ungrouped++;
    }
  }

  notes(dataset: string): string[] {
    const notes = [
      this.unlabelled > 0 &&
        `Entries left out because they are unlabelled or have a failure: ${this.unlabelled}.`,
      this.richer > 0 &&
        `${this.richer} skipped entries have delays or outcomes that their rows in ${dataset} lack. Stored rows never change, so import into another dataset to keep them.`,
      this.withQueuesOnly > 0 &&
        `${this.withQueuesOnly} entries have queues but no delays or other outcomes, so they train only with --reward queue-delta. An export with --format hf keeps a row's outcomes.`,
      this.withDelaysOnly > 0 &&
        `${this.withDelaysOnly} entries have their delays at one horizon, but not ${OTHER_OUTCOMES}. An export with --format hf keeps them.`,
      this.withOutcomes > 0 &&
        `${this.withOutcomes} entries have all their outcomes. No export has the observations or episodes, which an mlp, a teacher and \`verify\` need: \`greenfork dataset copy\` keeps those.`,
      this.ungrouped > 0 &&
        `${this.ungrouped} entries have no seed or episode, so each is held out of training or not by itself. Give related ones the same seed or episode.`,
    ];
    return notes.filter((note) => note !== false);
  }
}
