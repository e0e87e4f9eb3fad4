import type { DecisionResult, Outcome } from '../../../schemas/signals.ts';
import { at, mean } from '../../base/collections.ts';
import { inThousandths } from './outcome-recorder.ts';

const TELEPORTED =
  'SUMO teleported a vehicle after a collision, which can pass for a shorter queue.';

function meanOf(draws: readonly Outcome[]): Outcome {
  const average = (measure: Exclude<keyof Outcome, 'action'>): number =>
    mean(draws.map((outcome) => outcome[measure] ?? 0));
  const { rider_delay: riderDelay } = at(draws, 0);
  return {
    ...at(draws, 0),
    queue: Math.round(average('queue')),
    delay: inThousandths(average('delay')),
    local_delay: inThousandths(average('local_delay')),
    waiting: inThousandths(average('waiting')),
    throughput: Math.round(average('throughput')),
    // Rounded up, so that a single one shows.
    teleports: Math.ceil(average('teleports')),
    bus_delay: inThousandths(average('bus_delay')),
    rider_delay: riderDelay === null ? null : inThousandths(average('rider_delay')),
    pedestrian_delay: inThousandths(average('pedestrian_delay')),
  };
}

/** A decision's result from its outcomes in each future. A teleport keeps the row out of training. */
export function resultOf(futures: readonly Outcome[][]): DecisionResult {
  const ownFuture = at(futures, 0);
  const outcomes = ownFuture.map((_, index) => meanOf(futures.map((future) => at(future, index))));
  return {
    outcomes,
    failure: outcomes.some(({ teleports }) => teleports > 0) ? TELEPORTED : null,
    futures: futures.length > 1 ? [...futures] : [],
  };
}

/** Some outcomes would be half a row, so a decision that lacks one has none. */
export function failedResult(failure: string): DecisionResult {
  return { outcomes: [], failure, futures: [] };
}
