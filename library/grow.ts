import { join } from 'node:path';
import { gainsSql } from '../src/signals/control/reward-sql.ts';
import { checkedExpression } from '../src/store/expression.ts';
import { openForEpisodes } from './generation/episodes.ts';
import { growOptions } from './growth/options.ts';
import { type Growth, PLOT_FILE } from './growth/record.ts';
import { bestModel, growRounds } from './growth/run.ts';
import { growthSettings } from './growth/settings.ts';
import { loadScenariosToLabel } from './scenarios/load.ts';
import type { GivenOptions } from './verb.ts';
import { storeVerb } from './workspace.ts';

export type GrowOptions = GivenOptions<typeof growOptions>;

export interface GrowResult extends Pick<Growth, 'dataset' | 'start' | 'rounds'> {
  readonly out: string;
  /** The path of the plot of delay against rows. */
  readonly plot: string;
  /** The model that `out` is a copy of, and its delay in seconds on the validation seeds. */
  readonly best: { readonly folder: string; readonly delay: number };
}

/** Generates, trains a compact network and validates it, round after round, and keeps the best. */
export const grow = storeVerb(
  'grow',
  growOptions,
  async (options, workspace): Promise<GrowResult> => {
    const { dataset, out, rewardSql } = options;
    const { report } = workspace;
    const given = await growthSettings(options);
    const feed = await openForEpisodes(workspace, options);
    if (rewardSql !== undefined)
      await checkedExpression(await feed.dataset.at(), '--reward-sql', rewardSql, gainsSql);
    const first = await workspace.policies.named(options.from, options.rules);
    // A model that was trained for one network's signals fits none of its districts.
    const settings =
      first.checkFit && !options.districts ? { ...given, wholeNetwork: true } : given;
    const worlds = await loadScenariosToLabel(options.scenarios, options, report);

    const context = { workspace, worlds, settings };
    const growth = await growRounds(context);
    const { folder, delay } = bestModel(context, growth);
    const { start, rounds } = growth;
    return { dataset, out, plot: join(out, PLOT_FILE), best: { folder, delay }, start, rounds };
  },
);
