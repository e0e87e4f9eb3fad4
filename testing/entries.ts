import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { temporaryFolder } from './fixtures.ts';

export function fileWith(name: string, content: string | Uint8Array) {
  const path = join(temporaryFolder(), name);
  writeFileSync(path, content);
  return path;
}

export function entry(id: string | number, changes: object = {}) {
  return { id, prompt: 'cars 3', queue_current: 3, queue_extend: 1, queue_switch: 5, ...changes };
}

export function jsonLines(entries: readonly object[]) {
  return entries.map((value) => `${JSON.stringify(value)}\n`).join('');
}
