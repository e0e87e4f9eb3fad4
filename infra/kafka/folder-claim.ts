import { readFile, rm } from 'node:fs/promises';
import { join } from 'node:path';
import { GreenforkError } from '../../src/base/errors.ts';
import { createOnce, replaceFile, unlessMissing } from '../../src/base/files.ts';
import { isRunning } from '../../src/base/scratch.ts';

export interface Claim {
  /** Makes the claim last for as long as another process does. */
  handTo(pid: number): Promise<void>;
  release(): Promise<void>;
}

/** Kafka takes its own lock too late: by then a second broker has damaged the first one's metadata. */
export async function claimFolder(folder: string): Promise<Claim> {
  const path = join(folder, 'broker.pid');
  const release = (): Promise<void> => rm(path, { force: true });
  while (!(await createOnce(path, String(process.pid)))) {
    const owner = Number(await unlessMissing(readFile(path, 'utf8')));
    if (owner > 0 && isRunning(owner)) {
      const message = `Another broker (process ${owner}) is using ${folder}. Stop it, or choose another --data. If that process is no broker, delete ${path}.`;
      throw new GreenforkError('setup', message);
    }
    await release();
  }
  return { handTo: (pid) => replaceFile(path, String(pid)), release };
}
