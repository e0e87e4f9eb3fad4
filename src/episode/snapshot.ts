import { readFile } from 'node:fs/promises';
import { join } from 'node:path';
import type { EpisodeSettings } from '../../schemas/signals.ts';
import { removeFolder, scratchFolder } from '../base/scratch.ts';
import type { Run } from './run.ts';
import type { World } from './world.ts';

/** Whether the row with this index in its episode is stored with a state file. */
export function hasSnapshot({ snapshot_every }: EpisodeSettings, index: number): boolean {
  return snapshot_every > 0 && index % snapshot_every === 0;
}

/** A SUMO state file of the run as it is now. */
export async function snapshotOf(world: World, run: Run): Promise<Buffer> {
  const folder = scratchFolder();
  try {
    const path = join(folder, 'state.xml');
    await run.simulator.saveState(path);
    // The comment holds the date, and the same state must have the same hash.
    return Buffer.from((await readFile(path, 'utf8')).replace(/<!--[^]*?-->\s*/, ''));
  } finally {
    removeFolder(folder);
  }
}
