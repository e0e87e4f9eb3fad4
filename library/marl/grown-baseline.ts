import { join } from 'node:path';
import * as z from 'zod';
import { VALIDATION_SEEDS } from '../../schemas/evaluations.ts';
import { at } from '../../src/base/collections.ts';
import { contentId } from '../../src/base/hash.ts';
import type { World } from '../../src/signals/episode/world.ts';
import { query } from '../../src/store/query.ts';
import { growOptions } from '../growth/options.ts';
import { growRounds } from '../growth/run.ts';
import { growthSettings } from '../growth/settings.ts';
import type { Workspace } from '../workspace.ts';
import type { CompareValues } from './options.ts';

/** The main runs, and at each row a branch to the longest horizon for each action but the one that was taken. */
const SIMULATED_SQL = `
  SELECT (SELECT sum(warmup + duration) FROM episodes)
    + (SELECT sum(horizon * (len(list_distinct([o.action FOR o IN outcomes])) - 1)) FROM decisions WHERE len(outcomes) > 0) AS seconds`;

/** One round of `grow` from `pretrained`, on a scenario as it is. */
export async function growBaseline(
  workspace: Workspace,
  world: World,
  out: string,
  { workers, seed, grownRows: rows, overwrite }: CompareValues,
): Promise<{ folder: string; simulatedSeconds: number }> {
  const settingsId = contentId([
    world.hash,
    world.toolchain.sumoVersion,
    world.signals,
    seed,
    rows,
  ]);
  const dataset = `grown-${settingsId.slice(0, 8)}`;
  const options = z.object(growOptions).parse({
    scenarios: [world.scenario.name],
    dataset,
    out,
    rules: 'free',
    rounds: 1,
    rows,
    seed,
    demands: [1],
    // Its simulated seconds are set beside the learners', which are seconds of the whole network.
    wholeNetwork: true,
    validationSeeds: [VALIDATION_SEEDS[0]],
    workers,
  });
  const settings = { ...(await growthSettings(options)), overwrite };
  const { rounds } = await growRounds({ workspace, worlds: [world], settings });
  const simulated = await query(await workspace.open(dataset), SIMULATED_SQL);
  return {
    folder: join(out, at(rounds, 0).policy),
    simulatedSeconds: Number(at(simulated.rows, 0).seconds),
  };
}
