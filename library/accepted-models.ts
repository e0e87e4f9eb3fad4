/** The names that stand for whichever model `train --follow` accepted last: its folder, and `accepted:NAME`. */
import { existsSync } from 'node:fs';
import { runKindIn } from '../src/base/run-folder.ts';
import { readCard } from '../src/learning/train/model-folder.ts';
import type { Workspace } from './workspace.ts';

export const ACCEPTED_PREFIX = 'accepted:';

export type Acceptance =
  | { readonly state: 'unknown' }
  /** The run has begun, and has accepted no model yet. */
  | { readonly state: 'pending' }
  /** `id` changes with the model. */
  | { readonly state: 'folder'; readonly id: string }
  | { readonly state: 'stored'; readonly id: string; readonly card: string };

export function isAcceptedName(name: string): boolean {
  return existsSync(name) ? runKindIn(name) === 'follow' : name.startsWith(ACCEPTED_PREFIX);
}

/** What a name stands for now. It is `unknown` for any other kind of name. */
export async function acceptanceOf(
  name: string,
  openWorkspace: () => Promise<Workspace>,
): Promise<Acceptance> {
  if (!isAcceptedName(name)) return { state: 'unknown' };
  if (existsSync(name)) {
    const card = await readCard(name);
    return card ? { state: 'folder', id: card.runId } : { state: 'pending' };
  }
  // The store loads DuckDB, which a worker that only simulates has no use for.
  const { newestModel } = await import('./following/records.ts');
  const found = await newestModel(await openWorkspace(), name.slice(ACCEPTED_PREFIX.length));
  if (!found) return { state: 'unknown' };
  const { policy: id, card } = found;
  return id === null || card === null ? { state: 'pending' } : { state: 'stored', id, card };
}
