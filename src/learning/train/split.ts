/**
 * Which rows are held out of training. A row's side follows from its own values, and so is the same in
 * every version, selection, dataset and store.
 */
import {
  LEAST_DIVIDED,
  listedSeeds,
  MODULI,
  REMAINDERS,
  type SeedSeries,
  type Side,
} from '../../base/episode-seeds.ts';
import { narrowed, type Selection } from '../../store/selection.ts';

/** A model's card names the rule that its rows were split by. One without it had a quantile. */
export const SPLIT_RULE = 2;

/** Of a divided seed, the second of every so many stretches is held out. */
const STRETCHES = 4;

/** How the rows of a table are related. */
export interface Group {
  /** A SQL expression, such as a seed. Rows with the same value are related. */
  readonly key: string;
  /** A SQL expression that numbers the stretches of a group's time. A group without it is never divided. */
  readonly stretch?: string;
  /** Where the keys are seeds that Greenfork draws. */
  readonly seeds?: SeedSeries;
}

export interface Split {
  /** It may be empty. */
  readonly kept: Selection;
  readonly heldOut: Selection | undefined;
  /** A SQL condition that also puts rows outside the selection on a side. */
  readonly isKept: string;
}

/**
 * A key such as `3` or `episode-3` stands for its number, so that keys which were counted off hold out
 * the fourth and then every eleventh. Any other is hashed. The result is a list of one value.
 */
function remainderSql({ key, seeds }: Group): string {
  const counted = `nullif(regexp_extract(name, '^[^0-9]*([0-9]{1,18})$', 1), '')`;
  const number = `coalesce(${counted}, '0x' || left(md5(name), 8))::BIGINT`;
  const listed = Object.entries(seeds ? listedSeeds(seeds) : {}).map(
    ([side, numbers]) =>
      `WHEN list_contains(${JSON.stringify(numbers)}, number) THEN ${REMAINDERS[side as Side]}`,
  );
  const isUndivided = `number < ${LEAST_DIVIDED} AND number % ${MODULI.divided} = ${REMAINDERS.divided}`;
  const remainder = `CASE ${listed.join(' ')} WHEN ${isUndivided} THEN ${REMAINDERS.training}
    ELSE number % ${MODULI.divided} END`;
  // Lambdas name the values, since the key may be a subquery that should run once.
  const numbers = `list_transform([(${key})::VARCHAR], lambda name: ${number})`;
  return `list_transform(${numbers}, lambda number: ${remainder})`;
}

/** A SQL condition for the held-out rows, which is never null. */
export function heldOutSql(group: Group): string {
  const isWhole = `remainder % ${MODULI.heldOut} = ${REMAINDERS.heldOut}`;
  const isStretch = `remainder = ${REMAINDERS.divided} AND (${group.stretch ?? 'NULL'}) % ${STRETCHES} = 1`;
  return `coalesce(list_transform(${remainderSql(group)}, lambda remainder: ${isWhole} OR (${isStretch}))[1], false)`;
}

export async function splitForValidation(usable: Selection, group: Group): Promise<Split> {
  const isHeldOut = heldOutSql(group);
  const isKept = `NOT ${isHeldOut}`;
  const heldOut = await narrowed(usable, isHeldOut);
  return {
    kept: { ...usable, where: `(${usable.where}) AND ${isKept}`, rows: usable.rows - heldOut.rows },
    heldOut: heldOut.rows > 0 ? heldOut : undefined,
    isKept,
  };
}
