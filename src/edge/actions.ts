/** Checks the actions that a caller gives, and lays them out for an engine. */
import { refuse } from '../base/errors.ts';
import type { Actions } from './engine.ts';
import type { Sizes } from './sizes.ts';

/** Devices take far smaller values for 0, and the loops would not. */
const SMALLEST = 1e-30;

function lengthOf(list: unknown): number | undefined {
  return Array.isArray(list) || ArrayBuffer.isView(list)
    ? (list as ArrayLike<unknown>).length
    : undefined;
}

/** Clips a row into `values`, and gives the index of the first entry that is no finite number, or −1. */
function copyRow(row: ArrayLike<unknown>, values: Float32Array, isSigned: boolean): number {
  const { length } = values;
  for (let index = 0; index < length; index++) {
    const value = row[index];
    if (typeof value !== 'number') return index;
    const unit = isSigned ? (value + 1) / 2 : value;
    if (unit >= SMALLEST && unit <= 1) values[index] = unit;
    else if (Number.isFinite(unit)) values[index] = unit > 1 ? 1 : 0;
    else return index;
  }
  return -1;
}

/**
 * Each agent's values may be padded to the length of the other's. With `isSigned` they run from −1, not from 0.
 * Every check writes to the same arrays, because fresh ones for a large batch cost as much as its step on a GPU.
 */
export function actionChecker(
  sizes: Sizes,
  batch: number,
  isSigned: boolean,
): (given: unknown) => Actions {
  const padded = Math.max(sizes.offloading, sizes.allocation);
  const actions = {
    offloading: new Float32Array(batch * sizes.offloading),
    allocation: new Float32Array(batch * sizes.allocation),
  };
  const layOut = (agent: keyof Actions, rows: unknown): void => {
    const width = sizes[agent];
    if (!Array.isArray(rows) || rows.length !== batch)
      refuse(
        `${agent} must be a list with an entry for each of the ${batch} episodes, and each entry ${width} numbers.`,
      );
    for (const [episode, row] of (rows as ArrayLike<unknown>[]).entries()) {
      const length = lengthOf(row);
      if (length !== width && length !== padded) {
        const orPadded = padded > width ? `, or ${padded} with padding` : '';
        refuse(
          `${agent}[${episode}] must have ${width} numbers${orPadded}, and ${length === undefined ? 'is no list' : `has ${length}`}.`,
        );
      }
      const episodeActions = actions[agent].subarray(episode * width, (episode + 1) * width);
      const fault = copyRow(row, episodeActions, isSigned);
      if (fault < 0) continue;
      const value = row[fault];
      refuse(
        `${agent}[${episode}][${fault}] must be a finite number, and is ${typeof value === 'number' ? value : `of type ${typeof value}`}.`,
      );
    }
  };
  return (given) => {
    for (const agent of ['offloading', 'allocation'] as const)
      layOut(agent, (given as Partial<Actions<unknown>> | null | undefined)?.[agent]);
    return actions;
  };
}
