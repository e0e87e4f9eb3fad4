import { isLarge } from '../../producers/district-jobs.ts';
import { GROWTH_HORIZONS, growthReward } from '../../producers/growth-plan.ts';
import { QUEUE_HORIZON } from '../../schemas/signals.ts';
import { refuse } from '../../src/base/errors.ts';
import { viewFor } from '../../src/signals/control/prompt.ts';
import { horizonsIn, mixSql } from '../../src/signals/control/reward-sql.ts';
import { isRewardName } from '../../src/signals/control/rewards.ts';
import type { World } from '../../src/signals/episode/world.ts';
import { readSignalModel, type SignalModel } from '../../src/signals/models/signal-model.ts';
import { checkOneReward } from '../options/shared.ts';
import { modelFolderOf } from '../policy-names.ts';
import type { Workspace } from '../workspace.ts';
import type { GrowValues } from './options.ts';

/** The options of `grow`, with the defaults that depend on other options filled in. */
export interface GrowthSettings extends GrowValues {
  readonly horizons: number[];
  readonly reward: string;
  /** What each round's training starts from. */
  readonly model: 'mlp' | SignalModel;
  /** Whether `from` has a wider view than the one that is asked for. */
  readonly startSeesMore: boolean;
  /** Only a comparison of multi-agent learners starts a run again in its folder. */
  readonly overwrite?: boolean;
}

/** What stays the same from round to round. */
export interface GrowthContext {
  readonly workspace: Workspace;
  readonly worlds: readonly World[];
  readonly settings: GrowthSettings;
}

function rewardOf(
  { reward, rewardSql, carOccupancy }: GrowValues,
  horizons: readonly number[],
): string {
  checkOneReward({ reward, rewardSql });
  const chosen = reward ?? growthReward(horizons, carOccupancy);
  const expression =
    rewardSql ??
    (isRewardName(chosen) ? '' : mixSql(chosen)) ??
    refuse('The default reward cannot mix so many --horizons. Give fewer, or a --reward.');
  const lacking = horizonsIn(expression).find(
    (seconds) => seconds !== QUEUE_HORIZON && !horizons.includes(seconds),
  );
  if (lacking !== undefined)
    refuse(`The reward needs outcomes at ${lacking} s. Add that to --horizons.`);
  return chosen;
}

/** An mlp that the run starts from is also what each round trains on from, if it sees the same or all. */
async function modelOf({ from, rules, view }: GrowValues): Promise<'mlp' | SignalModel> {
  const folder = modelFolderOf(from, rules);
  if (folder === undefined) return 'mlp';
  const model = await readSignalModel(folder);
  const { features, view: seen } = model.task;
  const fits = [viewFor(rules, view).name, viewFor(rules, 'full').name].includes(seen);
  return features !== undefined && fits ? model : 'mlp';
}

/** The worlds that are labelled by districts. */
export function citiesOf({ worlds, settings }: GrowthContext): World[] {
  const { districts, wholeNetwork, shareBeyond = 0 } = settings;
  return wholeNetwork
    ? []
    : worlds.filter((world) => districts || (isLarge(world) && shareBeyond === 0));
}

export async function growthSettings(options: GrowValues): Promise<GrowthSettings> {
  if (options.districts && options.wholeNetwork)
    refuse('--districts and --whole-network contradict each other. Leave one out.');
  const { horizons = [...GROWTH_HORIZONS[options.rules]] } = options;
  const reward = rewardOf(options, horizons);
  const model = await modelOf(options);
  const startView = model === 'mlp' ? undefined : model.task.view;
  const startSeesMore =
    options.view !== 'full' && startView !== viewFor(options.rules, options.view).name;
  return { ...options, horizons, reward, model, startSeesMore };
}
