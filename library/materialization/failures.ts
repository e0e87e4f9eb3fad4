import { type ErrorCode, GreenforkError, hasCode } from '../../src/base/errors.ts';
import type { Reporter } from '../reporter.ts';
import { PartialFailure } from '../verb.ts';

const OF_ONE_DATASET: ErrorCode[] = ['corrupt', 'log-expired', 'log-replaced', 'newer-format'];

/** Keeps one dataset's trouble from holding up the others, where there are others. */
export class DatasetFailures {
  private readonly errors = new Map<string, GreenforkError>();

  constructor(
    private readonly hasOthers: boolean,
    private readonly report: Reporter,
  ) {}

  get count(): number {
    return this.errors.size;
  }

  /** The result of a dataset's work, or none once its failure has been reported. */
  async around<T>(name: string, work: Promise<T>): Promise<T[]> {
    try {
      return [await work];
    } catch (error) {
      const isOwn = hasCode(error, ...OF_ONE_DATASET);
      if (!isOwn || !this.hasOthers) throw error;
      this.report.notify(`${name} is left as it is: ${error.message}`);
      this.errors.set(name, error);
      return [];
    }
  }

  /** Gives the result if no dataset has failed, and else throws it with the failures. */
  unlessAny<Result>(result: Result): Result {
    const [first] = this.errors.values();
    if (!first) return result;
    const lines = [...this.errors].map(([name, { message }]) => `${name}: ${message}`);
    throw new PartialFailure(first.code, lines.join('\n'), result);
  }
}
