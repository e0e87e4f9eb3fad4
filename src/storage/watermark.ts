import { numberedName } from './numbered.ts';
import { numbersIn, type Storage, within } from './storage.ts';

const MARK = 'mark';

/**
 * A number that only rises: that of the largest mark in a folder, or 0. It says where a sequence of
 * numbered files starts. Deleting files frees their names, so it is raised before any is deleted, and
 * a writer that finds its own file below it knows that nobody will read that.
 */
export class Watermark {
  constructor(
    private readonly storage: Storage,
    private readonly folder: string,
  ) {}

  async read(): Promise<number> {
    return (await numbersIn(this.storage, this.folder, MARK)).at(-1) ?? 0;
  }

  async raiseTo(number: number): Promise<void> {
    const pathOf = (mark: number): string => within(this.folder, numberedName(mark, MARK));
    if (!(await this.storage.create(pathOf(number), ''))) await this.storage.sync(this.folder);
    for (const mark of await numbersIn(this.storage, this.folder, MARK))
      if (mark < number) await this.storage.remove(pathOf(mark));
  }
}
