import { dirname } from 'node:path';
import { GreenforkError } from '../../src/base/errors.ts';
import { ensureFolder, replaceFile } from '../../src/base/files.ts';
import { shellWord } from '../../src/base/format.ts';
import { contentId } from '../../src/base/hash.ts';
import { cachePath } from '../../src/base/paths.ts';
import type { Policy } from '../../src/signals/control/policy.ts';
import type { RemoteWorld } from '../../src/signals/episode/remote-world.ts';
import { equipmentOf } from '../../src/signals/episode/world.ts';
import { type Equipment, loopElements } from '../../src/sumo/scenario/equipment.ts';
import { xmlFile } from '../../src/sumo/scenario/xml.ts';
import { loopsAt, type RemoteSetup } from '../../src/sumo/simulator/traci/remote-scenario.ts';
import type { RemoteSumo } from '../../src/sumo/simulator/traci/remote-sumo.ts';
import { isOwnId } from '../own-policies.ts';
import type { Reporter } from '../reporter.ts';

/** Writes a file with some loops into the cache, and gives the flag with which SUMO loads it too. */
async function flagAdding(equipment: Equipment, { options }: RemoteSetup): Promise<string> {
  const text = xmlFile('additional', loopElements(equipment));
  const path = cachePath('loops', `${contentId(text)}.add.xml`);
  await ensureFolder(dirname(path));
  await replaceFile(path, text);
  const files = [options['additional-files'], path].filter(Boolean).join(',');
  return `--additional-files ${shellWord(files)}`;
}

/** What a policy reads, with SUMO's ids of the loops. TraCI cannot add a loop, so SUMO must have them all. */
export async function sensorsIn(
  sumo: RemoteSumo,
  setup: RemoteSetup,
  world: RemoteWorld,
  policy: Policy,
  report: Reporter,
): Promise<{ equipment: Equipment; loopIds: string[] }> {
  const equipment = equipmentOf(world, policy.readsLoops);
  const loopIds = (await loopsAt(sumo, equipment.loops)).filter((id) => id !== undefined);
  if (loopIds.length === equipment.loops.length) return { equipment, loopIds };
  const lack = `SUMO has ${loopIds.length} of the ${equipment.loops.length} induction loops`;
  const cure = `start it with ${await flagAdding(equipment, setup)}, or give --loops own to read those that it has.`;
  // A user's code is offered the loops, and mostly has no use for them.
  if (!isOwnId(policy.id))
    throw new GreenforkError('bad-scenario', `${lack} that the policy reads. To go on, ${cure}`);
  report.notify(`${lack}, so observation.loops is empty. If the policy needs them, ${cure}`);
  return { equipment: equipmentOf(world), loopIds: [] };
}
