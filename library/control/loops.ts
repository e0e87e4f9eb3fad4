import { dirname } from 'node:path';
import { GreenforkError } from '../../src/base/errors.ts';
import { ensureFolder, replaceFile } from '../../src/base/files.ts';
import { shellWord } from '../../src/base/format.ts';
import { contentId } from '../../src/base/hash.ts';
import { cachePath } from '../../src/base/paths.ts';
import { type Equipment, loopElements } from '../../src/sumo/scenario/equipment.ts';
import { xmlFile } from '../../src/sumo/scenario/xml.ts';
import { loopsAt, type RemoteSetup } from '../../src/sumo/simulator/traci/remote-scenario.ts';
import type { RemoteSumo } from '../../src/sumo/simulator/traci/remote-sumo.ts';

/** SUMO's ids of the equipment's loops. TraCI cannot add any, so the refusal names a file that has them. */
export async function loopIdsIn(
  sumo: RemoteSumo,
  { options }: RemoteSetup,
  equipment: Equipment,
): Promise<string[]> {
  const ids = (await loopsAt(sumo, equipment.loops)).filter((id) => id !== undefined);
  if (ids.length === equipment.loops.length) return ids;
  const text = xmlFile('additional', loopElements(equipment));
  const path = cachePath('loops', `${contentId(text)}.add.xml`);
  await ensureFolder(dirname(path));
  await replaceFile(path, text);
  const files = [options['additional-files'], path].filter(Boolean).join(',');
  throw new GreenforkError(
    'bad-scenario',
    `The policy reads ${equipment.loops.length} induction loops, and SUMO has ${ids.length} of them. Start SUMO again with --additional-files ${shellWord(files)}, which adds them, or give --loops own to read those that it has.`,
  );
}
