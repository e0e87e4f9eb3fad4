import { basename, resolve } from 'node:path';
import { isServerAddress } from '../../src/learning/nn/server-address.ts';
import { workflowNamed } from '../../src/workflows/signals/policy.ts';

function labelOf(name: string): string {
  if (isServerAddress(name)) return 'server';
  return basename(resolve(workflowNamed(name)?.path ?? name));
}

/** What a study calls its policies. It is handed on, so it names no folder and no address. */
export function labelsOf(names: readonly string[]): string[] {
  const labels: string[] = [];
  for (const wanted of names.map(labelOf)) {
    let label = wanted;
    for (let count = 2; labels.includes(label); count++) label = `${wanted} (${count})`;
    labels.push(label);
  }
  return labels;
}
