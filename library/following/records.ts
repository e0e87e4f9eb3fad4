/** The store's record of following runs. It is how machines without a common folder find the accepted model. */
import { basename, resolve } from 'node:path';
import { EVENT_VERSION } from '../../schemas/envelope.ts';
import { type ModelRoundEvent, MODELS_DATASET, type Verdict } from '../../schemas/models.ts';
import { at } from '../../src/base/collections.ts';
import { contentId } from '../../src/base/hash.ts';
import { readFinishedCard } from '../../src/learning/train/model-folder.ts';
import { loadModelPolicy } from '../../src/signals/models/model-policy.ts';
import { taskOfCard } from '../../src/signals/models/signal-model.ts';
import { Recorder } from '../recorder.ts';
import type { Workspace } from '../workspace.ts';
import type { FollowCard } from './folder.ts';

type RoundRecord = ModelRoundEvent['round'];
type StoredModel = Pick<RoundRecord, 'policy' | 'card'>;

const NO_MODEL: StoredModel = { policy: null, card: null };

/** What follows `accepted:` in the name of the run's policy. */
export function modelNameOf(out: string): string {
  return basename(resolve(out));
}

/** A run that resumes may repeat a record, under the same id. */
async function record(workspace: Workspace, run: FollowCard, round: RoundRecord): Promise<void> {
  const event: ModelRoundEvent = {
    type: 'model-round',
    schema_version: EVENT_VERSION,
    id: contentId([run.id, round.model, round.round]),
    key: run.id,
    round,
  };
  const recorder = new Recorder(workspace, MODELS_DATASET);
  await recorder.record([event]);
  await recorder.flush();
}

/** Tells those who wait for the run's first model that they have its name right. */
export function recordBeginning(workspace: Workspace, out: string, run: FollowCard): Promise<void> {
  return record(workspace, run, {
    model: modelNameOf(out),
    round: 0,
    dataset: at(run.datasets, 0),
    others: run.datasets.slice(1),
    accepted: false,
    time: run.began,
    dataset_version: null,
    rows_judged: null,
    accuracy: null,
    regret: null,
    rival_regret: null,
    regret_unit: null,
    ...NO_MODEL,
  });
}

/** Keeps a model's files as blobs, as an episode keeps those of its policy. */
async function storeModel({ policies, store }: Workspace, folder: string): Promise<StoredModel> {
  const { rules } = await taskOfCard(folder);
  const policy = await loadModelPolicy(folder, rules, policies.runtime);
  try {
    for (const blob of policy.blobs?.() ?? []) await store.putBlob(blob);
    return { policy: policy.id, card: JSON.stringify(await readFinishedCard(folder)) };
  } finally {
    await policy.close?.();
  }
}

/** `driver` is the folder of an accepted model that can drive. Its blobs go first, so that the record finds them. */
export async function recordVerdict(
  workspace: Workspace,
  out: string,
  run: FollowCard,
  { version, rows, rivalRegret, regretUnit, ...rest }: Verdict,
  driver: string | undefined,
): Promise<void> {
  await record(workspace, run, {
    model: modelNameOf(out),
    ...rest,
    dataset_version: version,
    rows_judged: rows,
    rival_regret: rivalRegret,
    regret_unit: regretUnit,
    ...(driver === undefined ? NO_MODEL : await storeModel(workspace, driver)),
  });
}
