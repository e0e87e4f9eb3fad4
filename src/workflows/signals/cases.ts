import { setImmediate as yieldToEvents } from 'node:timers/promises';
import { GreenforkError } from '../../base/errors.ts';
import type { OnProgress } from '../../base/process-pool.ts';
import { offlineRows, situationIn } from '../../signals/models/offline.ts';
import { observationReader } from '../../signals/models/stored-observation.ts';
import { type LabelledRow, labelsOf } from '../../signals/control/labels.ts';
import { actionOf, type Policy } from '../../signals/control/policy.ts';
import { regretOf } from '../../signals/control/rewards.ts';
import type { DatasetVersion } from '../../store/dataset.ts';
import { fingerprint, type Selection, shuffledPass } from '../../store/selection.ts';
import { labelOf } from '../../store/union.ts';
import { factsOf } from './facts.ts';
import type { Case } from './screening.ts';

const BATCH_ROWS = 100;

export interface CaseRequest {
  /** A SQL condition. */
  readonly where: string;
  /** The most, of those to search on and of those held out. */
  readonly rows: number;
  readonly consulted: Policy | undefined;
}

export interface Cases {
  readonly fingerprint: string;
  readonly searched: readonly Case[];
  /** Those that `train` holds out too. */
  readonly heldOut: readonly Case[] | undefined;
}

const hasStakes = (cases: readonly Case[]): boolean => cases.some(({ stake }) => stake > 0);

export async function casesIn(
  version: DatasetVersion,
  { where, rows, consulted }: CaseRequest,
  onProgress: OnProgress,
): Promise<Cases> {
  const { kept, heldOut } = await offlineRows(version, { rules: 'cycle', where });
  if (kept.rows === 0) {
    const message = `All of those rows of ${labelOf([version])} are held out for validation, which leaves none to search on. Add episodes of other seeds, or widen --where.`;
    throw new GreenforkError('empty-dataset', message);
  }
  const observe = await observationReader(version, 'cycle');
  const total = Math.min(rows, kept.rows) + Math.min(rows, heldOut?.rows ?? 0);
  let done = 0;
  const read = async (part: Selection): Promise<Case[]> => {
    const cases: Case[] = [];
    for await (const batch of shuffledPass(part, 'workflows', BATCH_ROWS)) {
      for (const row of batch.slice(0, rows - cases.length)) {
        const situation = situationIn(row, observe);
        const labels = labelsOf(row as LabelledRow);
        const ifExtended = regretOf(labels, 'extend', 'delay');
        const ifSwitched = regretOf(labels, 'switch', 'delay');
        const advice =
          consulted && actionOf(await consulted.decide(situation), situation.observation);
        const { elapsed, planned, groups } = factsOf(situation.observation);
        cases.push({
          elapsed,
          planned,
          groups,
          advice: advice && (() => advice),
          best: ifExtended > 0 ? 'switch' : 'extend',
          stake: ifExtended + ifSwitched,
        });
        onProgress(++done / total);
      }
      if (cases.length === rows) break;
      await yieldToEvents();
    }
    return cases;
  };
  const searched = await read(kept);
  const apart = heldOut ? await read(heldOut) : [];
  if (hasStakes(searched))
    return {
      fingerprint: await fingerprint(kept),
      searched,
      heldOut: hasStakes(apart) ? apart : undefined,
    };
  const message = `In those rows of ${labelOf([version])} both actions always cost the same, so no rule is better than another. Generate more, or with more traffic.`;
  throw new GreenforkError('empty-dataset', message);
}
