import { trimLog } from '../../consumers/trim.ts';
import { refuse } from '../../src/base/errors.ts';
import { mebibytes } from '../../src/base/format.ts';
import { labelOf } from '../../src/store/union.ts';
import { names, toggle } from '../options/kinds.ts';
import { storeVerb } from '../workspace.ts';
import { summarise, type VersionSummary } from './summary.ts';

export interface TrimResult extends VersionSummary {
  /** Of the events that were deleted. */
  readonly bytes: number;
}

/** Deletes the part of the file log that is materialised. */
export const trimDataset = storeVerb(
  'trimDataset',
  {
    datasets: names(1),
    yes: toggle().describe('accept that rebuild then cannot go back further'),
  },
  async ({ datasets: [name], yes }, workspace): Promise<TrimResult> => {
    const feed = await workspace.versioned(name);
    const planned = await trimLog(feed, true);
    if (planned.bytes === 0) return { ...summarise(planned.version), bytes: 0 };
    const warning = `Trimming deletes ${mebibytes(planned.bytes)} of events for good. \`dataset rebuild\` then cannot go back further than ${labelOf([planned.version])}, so only a backup can mend its files.`;
    if (!yes) refuse(`${warning} Pass --yes to go on.`);
    workspace.report.notify(warning);
    workspace.report.signal.throwIfAborted();
    const { version, bytes } = await trimLog(feed, false);
    return { ...summarise(version), bytes };
  },
);
