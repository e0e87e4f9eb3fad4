/** The names that stand for whichever model `train --follow` accepted last: its folder, and `accepted:NAME`. */
import { existsSync } from 'node:fs';
import type { Feed } from '../consumers/projection.ts';
import { MODELS_DATASET } from '../schemas/models.ts';
import { refuse } from '../src/base/errors.ts';
import { runKindIn } from '../src/base/run-folder.ts';
import { noneAccepted, readCard } from '../src/learning/train/model-folder.ts';
import type { Store } from '../src/store/store.ts';

export const ACCEPTED_PREFIX = 'accepted:';

/** Opens the store in which accepted models are recorded. */
export type OpenModelStore = () => Promise<{ readonly store: Store; feed(name: string): Feed }>;

/** `id` changes with the model. */
type AcceptedModel =
  | { readonly state: 'folder'; readonly id: string }
  | { readonly state: 'stored'; readonly id: string; readonly card: string };

type Acceptance =
  | AcceptedModel
  | { readonly state: 'unknown' }
  /** The run has begun, and has accepted no model yet. */
  | { readonly state: 'pending' };

export function isAcceptedName(name: string): boolean {
  return existsSync(name) ? runKindIn(name) === 'follow' : name.startsWith(ACCEPTED_PREFIX);
}

async function newestInStore(model: string, openStore: OpenModelStore): Promise<Acceptance> {
  // These load DuckDB, which a worker that only simulates has no use for.
  const { literal } = await import('../src/store/duckdb.ts');
  const { query } = await import('../src/store/query.ts');
  const { rows } = await query(
    await (await openStore()).feed(MODELS_DATASET).dataset.at(),
    `SELECT policy, card FROM rounds WHERE model = ${literal(model)}
     ORDER BY policy IS NULL, time DESC, round DESC LIMIT 1`,
  );
  const [found] = rows;
  if (!found) return { state: 'unknown' };
  if (found.policy === null) return { state: 'pending' };
  return { state: 'stored', id: found.policy as string, card: found.card as string };
}

/** What a name stands for now. It is `unknown` for any other kind of name. */
export async function acceptanceOf(name: string, openStore: OpenModelStore): Promise<Acceptance> {
  if (!isAcceptedName(name)) return { state: 'unknown' };
  if (!existsSync(name)) return newestInStore(name.slice(ACCEPTED_PREFIX.length), openStore);
  const card = await readCard(name);
  return card ? { state: 'folder', id: card.runId } : { state: 'pending' };
}

/** As `acceptanceOf`, for work that cannot wait for a model. */
export async function acceptedModel(
  name: string,
  openStore: OpenModelStore,
): Promise<AcceptedModel> {
  const found = await acceptanceOf(name, openStore);
  if (found.state === 'pending') throw noneAccepted(name);
  if (found.state !== 'unknown') return found;
  return refuse(
    `There is no policy ${name} in this store. After ${ACCEPTED_PREFIX} give the name of the --out folder of \`greenfork train --follow\`, and the same --store.`,
  );
}
