import { refuse } from '../../../src/base/errors.ts';
import { mebibytes } from '../../../src/base/format.ts';
import { flagName, givenAmong, integer, positive } from '../../options/kinds.ts';

const TEN_YEARS = 10 * 365 * 86_400;

export const budgetOptions = {
  maxRows: integer(1, 1e12)
    .optional()
    .describe('with --forever, stop once the dataset has this many rows'),
  maxTime: positive(TEN_YEARS, '<seconds>')
    .optional()
    .describe('with --forever, stop after this long'),
  maxDisk: positive(1e12, '<mebibytes>')
    .optional()
    .describe('with --forever, stop once the store takes this much space'),
};

export type Budget = { readonly [Name in keyof typeof budgetOptions]?: number | undefined };

export function checkBudget(options: Budget & { forever: boolean; noMaterialize: boolean }): void {
  const [given] = givenAmong(budgetOptions, options);
  if (given && !options.forever)
    refuse(`${flagName(given)} ends a run of --forever. Add that, or leave this out.`);
  if (options.maxRows !== undefined && options.noMaterialize)
    refuse(
      '--max-rows counts the rows of the dataset, which --no-materialize adds none to. Leave one out.',
    );
}

export interface Spent {
  /** Of the whole dataset and the whole store, so that a run which is started again keeps its budget. */
  readonly rows: number;
  readonly bytes: number;
  /** Of this run. */
  readonly seconds: number;
}

export type Limit = 'rows' | 'time' | 'disk';

/** How much of each limit is spent. Without such a limit, nothing is. */
export function sharesSpent(budget: Budget, spent: Spent): Record<Limit, number> {
  const { maxRows = Infinity, maxTime = Infinity, maxDisk = Infinity } = budget;
  return {
    rows: spent.rows / maxRows,
    time: spent.seconds / maxTime,
    disk: spent.bytes / (maxDisk * 2 ** 20),
  };
}

export function limitReached(budget: Budget, spent: Spent): Limit | undefined {
  const shares = sharesSpent(budget, spent);
  return (['disk', 'time', 'rows'] as const).find((limit) => shares[limit] >= 1);
}

export function limitNotice(limit: Limit, { rows, bytes }: Spent): string {
  const notices = {
    rows: `--max-rows is reached: the dataset has ${rows} rows.`,
    time: '--max-time is reached.',
    disk: `--max-disk is reached: the store takes ${mebibytes(bytes)}.`,
  };
  return notices[limit];
}
