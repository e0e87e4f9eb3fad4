import type { Verdict } from '../../schemas/models.ts';
import type { FinishedCard } from '../../src/learning/train/model-folder.ts';

/** A candidate must have less regret than its rival, the model that it started from. A tie changes nothing. */
export function verdictOn(round: number, candidate: FinishedCard, hasRival: boolean): Verdict {
  const { dataset, version, others = [], results } = candidate;
  const { rows, accuracy, regret, regretUnit } = results.validation;
  const rivalRegret = hasRival ? (results.startRegret ?? null) : null;
  return {
    round,
    dataset,
    version,
    others: others.map((other) => `${other.dataset}@${other.version}`),
    accepted: !hasRival || (rivalRegret !== null && regret < rivalRegret),
    rows,
    accuracy,
    regret,
    rivalRegret,
    regretUnit,
    time: new Date().toISOString(),
  };
}

export function describeVerdict(verdict: Verdict): string {
  const { round, dataset, version, accepted, rows, regret, rivalRegret, regretUnit } = verdict;
  const rival =
    rivalRegret === null ? 'with no model to beat' : `against ${rivalRegret.toFixed(2)} before`;
  return `Round ${round} (${dataset}@${version}) was ${accepted ? 'accepted' : 'rejected'}: regret ${regret.toFixed(2)} ${regretUnit} on ${rows} held-out rows, ${rival}.`;
}
