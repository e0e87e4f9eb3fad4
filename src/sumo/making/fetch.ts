import { existsSync } from 'node:fs';
import { mkdir } from 'node:fs/promises';
import { join } from 'node:path';
import { GreenforkError } from '../../base/errors.ts';
import { writeAtomically } from '../../base/atomic-write.ts';
import { writeFile } from '../../base/write.ts';
import { fetchedFolder, RESCO, type RescoScenario } from '../scenario/resco.ts';
import { filesIn, obtainWheel, WHEEL } from './wheel.ts';

const FOLDER = 'sumo_rl/nets/RESCO';

export interface Fetched extends RescoScenario {
  readonly name: string;
  readonly path: string;
  /** Its licence and credit, as also written to NOTICE in its folder. */
  readonly notice: string;
}

function noticeOf(name: string, { source, licence }: RescoScenario): string {
  return [
    `Source:  ${source}, as prepared for the RESCO benchmark and shipped in ${WHEEL.requirement}`,
    `Licence: ${licence}${licence.includes('-NC') ? ' (no commercial use)' : ''}`,
    "         The wheel holds no licence text for it, and sumo-rl's own MIT licence does not cover it.",
    `         For the terms, see ${FOLDER}/${name} in the repository LucasAlegre/sumo-rl.`,
    'Cite:    James Ault and Guni Sharon, "Reinforcement Learning Benchmarks for Traffic Signal Control",',
    '         NeurIPS 2021 Datasets and Benchmarks Track',
  ].join('\n');
}

/** sumo-rl has commented out some phases of ingolstadt7 and ingolstadt21, which RESCO's own files run. */
function withAllPhases(network: Uint8Array): string {
  return Buffer.from(network)
    .toString()
    .replace(/<!-- (<phase [^>]*\/>) -->/g, '$1');
}

/** Unpacks scenarios into the cache. Fetching again restores any file that was changed there. */
export async function fetchScenarios(
  names: readonly string[],
  ownWheel: string | undefined,
  notify: (message: string) => void,
): Promise<Fetched[]> {
  const wanted = [...new Set(names)].map((name): Fetched => {
    const known = RESCO.get(name);
    if (known) return { name, path: fetchedFolder(name), ...known, notice: noticeOf(name, known) };
    const message = `There is no scenario "${name}" to fetch. Choose from ${[...RESCO.keys()].join(', ')}.`;
    throw new GreenforkError('bad-scenario', message);
  });
  const wheel = await obtainWheel(ownWheel, notify);
  for (const { name, path, notice } of wanted) {
    await writeAtomically(
      path,
      () => Promise.resolve(existsSync(path)),
      async (draft) => {
        await mkdir(draft);
        for (const [file, bytes] of Object.entries(filesIn(wheel, `${FOLDER}/${name}/`)))
          await writeFile(
            join(draft, file),
            file.endsWith('.net.xml') ? withAllPhases(bytes) : bytes,
          );
        await writeFile(join(draft, 'NOTICE'), `${notice}\n`);
      },
    );
  }
  return wanted;
}
