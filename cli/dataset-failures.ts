import { type ErrorCode, GreenforkError } from '../src/base/errors.ts';
import { notify } from './progress.ts';

const OF_ONE_DATASET: ErrorCode[] = ['corrupt', 'log-expired', 'log-replaced', 'newer-format'];

/** Keeps one dataset's trouble from holding up the others, where there are others. */
export class DatasetFailures {
  private readonly names = new Set<string>();

  constructor(private readonly hasOthers: boolean) {}

  get count(): number {
    return this.names.size;
  }

  /** The result of a dataset's work, or none once its failure has been reported. */
  async around<T>(name: string, work: Promise<T>): Promise<T[]> {
    try {
      return [await work];
    } catch (error) {
      if (!(
        this.hasOthers &&
        error instanceof GreenforkError &&
        OF_ONE_DATASET.includes(error.code)
      ))
        throw error;
      notify(`error: ${name}: ${error.message}`);
      this.names.add(name);
      return [];
    }
  }
}
