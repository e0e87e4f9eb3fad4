import { join } from 'node:path';
import { pick } from 'es-toolkit';
import { GENERATOR_VERSION, plansHashOf } from '../../producers/signal-jobs.ts';
import { at } from '../../src/base/collections.ts';
import { refuse } from '../../src/base/errors.ts';
import { replaceFile } from '../../src/base/files.ts';
import { counted } from '../../src/base/format.ts';
import { contentId } from '../../src/base/hash.ts';
import { claimFolder } from '../../src/base/run-folder.ts';
import { bytesOf, filesInFolder, SCORER_FILES } from '../../src/learning/nn/files/model-files.ts';
import { readCard, readFinishedCard, writeModel } from '../../src/learning/train/model-folder.ts';
import { peopleIn } from '../options/shared.ts';
import {
  bestRound,
  bestSoFar,
  comparedWithBest,
  type Growth,
  GROWTH_FORMAT,
  PLOT_FILE,
  type PolicyScore,
  readGrowth,
  writeGrowth,
} from './record.ts';
import { nextRound, validatePolicy, versionOfRound } from './rounds.ts';
import { citiesOf, type GrowthContext } from './settings.ts';

async function settingsIdOf(context: GrowthContext): Promise<string> {
  const { workspace, settings, worlds } = context;
  const start = await workspace.policies.named(settings.from, settings.rules);
  const scenarios = worlds.map((world) => [
    world.hash,
    plansHashOf(world),
    world.toolchain.sumoVersion,
    world.toolchain.backend,
    citiesOf(context).includes(world),
  ]);
  const determining = pick(settings, [
    'dataset',
    'rules',
    'rows',
    'seed',
    'exploration',
    'decay',
    'demands',
    'horizons',
    'shareBeyond',
    'view',
    'reward',
    'rewardSql',
    'steps',
  ]);
  return contentId([
    GENERATOR_VERSION,
    start.id,
    scenarios,
    { ...determining, ...peopleIn(settings), seeds: settings.validationSeeds },
  ]);
}

/** The run that the folder holds, if it is this one, or else a new run in a folder without results. */
async function openGrowth(context: GrowthContext): Promise<Growth> {
  const { workspace } = context;
  const { out, dataset, from, overwrite } = context.settings;
  const settingsId = await settingsIdOf(context);
  const claim = await claimFolder(out, {
    kind: 'growth',
    overwrite,
    startsFrom: overwrite ? [from] : [],
    readCard: readGrowth,
    difference: (found) =>
      found.settingsId === settingsId ? undefined : 'a run with other settings',
    isEmpty: (found) => found.rounds.length === 0,
  });
  const found = claim.resumed;
  if (found) {
    const last = found.rounds.at(-1);
    if (last && (await versionOfRound(context, last.round))?.rows !== last.rows)
      refuse(
        `${out} was grown to ${dataset}@${last.tag}, which is not in ${workspace.store.root}. Give the same --store as before, or another --out.`,
      );
    if (last)
      workspace.report.notify(`${out} has ${counted(found.rounds.length, 'round')} already.`);
    return { ...found, start: { ...found.start, policy: from } };
  }
  const seesMore = context.settings.startSeesMore && { seesMore: true };
  const start = { ...(await validatePolicy(context, from)), ...seesMore };
  const growth = { format: GROWTH_FORMAT, settingsId, dataset, start, rounds: [] };
  await claim.start(growth);
  return growth;
}

/** The best model: that of a round, or the one that the run started from if the rounds train on from it. */
export function bestModel(
  { settings: { model, out } }: GrowthContext,
  growth: Growth,
): PolicyScore & { folder: string } {
  const best = typeof model === 'string' ? bestRound(growth) : bestSoFar(growth);
  const isStart = best === growth.start && typeof model !== 'string';
  return { ...best, folder: isStart ? model.name : join(out, best.policy) };
}

async function publish(context: GrowthContext, growth: Growth): Promise<void> {
  const { out } = context.settings;
  const { folder } = bestModel(context, growth);
  const card = await readFinishedCard(folder);
  const present = await readCard(out);
  if (present?.runId !== card.runId || present.results === undefined) {
    const files = SCORER_FILES.map((name) => [name, bytesOf(filesInFolder(folder), name)] as const);
    await writeModel(out, Object.fromEntries(files), card);
  }
  // Plot takes half a second to load.
  const { growthPlot } = await import('./plot.ts');
  await replaceFile(join(out, PLOT_FILE), growthPlot(growth));
}

/** Runs the rounds that the folder lacks. After each, the folder is the best model so far. */
export async function growRounds(context: GrowthContext): Promise<Growth> {
  let growth = await openGrowth(context);
  if (growth.rounds.length > 0) await publish(context, growth);
  while (growth.rounds.length < context.settings.rounds) {
    growth = { ...growth, rounds: [...growth.rounds, await nextRound(context, growth)] };
    await writeGrowth(context.settings.out, growth);
    await publish(context, growth);
    const last = at(growth.rounds, growth.rounds.length - 1);
    context.workspace.report.notify(
      `Round ${last.round}: ${last.rows} rows, delay ${last.delay.toFixed(2)} s, ${comparedWithBest(growth, last)}.`,
    );
  }
  return growth;
}
