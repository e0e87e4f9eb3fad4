import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { temporaryFolder, writeFiles } from './fixtures.ts';

/** Writes files into a new folder, and gives the path of the first. */
export function policyWith(files: Record<string, string | Uint8Array>, folder = temporaryFolder()) {
  return join(writeFiles(folder, files), Object.keys(files)[0]!);
}

/** A policy of three files that leaves a mark outside its folder whenever its code is loaded. */
export function markingPolicy() {
  const mark = join(temporaryFolder(), 'mark');
  const path = policyWith({
    'code/mine.py': `
import os, limits
open(${JSON.stringify(mark)}, "w").close()
FILES = ["../seconds.txt"]
seconds = int(open(os.path.join(os.path.dirname(__file__), FILES[0])).read())
def decide(situation):
    return limits.action_after(situation.observation.elapsed, seconds)`,
    'code/limits.py': `
def action_after(elapsed, seconds):
    return "extend" if elapsed < seconds else "switch"`,
    'seconds.txt': '12',
  });
  return { path, mark, hasRun: () => existsSync(mark) };
}
