import { existsSync } from 'node:fs';
import { feedOf } from '../../consumers/projections.ts';
import type { RulesName } from '../../schemas/signals.ts';
import { refuse } from '../../src/base/errors.ts';
import { filesInMemory } from '../../src/learning/nn/files/model-files.ts';
import { CARD_FILE } from '../../src/learning/train/model-folder.ts';
import { FileLog } from '../../src/log/file-log.ts';
import { fetchModel } from '../../src/signals/models/model-policy.ts';
import {
  bundledModel,
  PRETRAINED,
  readSignalModel,
  type SignalModel,
} from '../../src/signals/models/signal-model.ts';
import { Store } from '../../src/store/store.ts';
import { acceptedModel, isAcceptedName } from '../accepted-models.ts';

interface Choice {
  /** They choose for a model that does not know its own, and must fit one that does. */
  readonly rules?: RulesName | undefined;
  readonly store: string;
}

async function find(name: string, { rules, store: root }: Choice): Promise<SignalModel> {
  if (name === PRETRAINED) return readSignalModel(bundledModel(rules ?? 'cycle'));
  if (existsSync(name) || !isAcceptedName(name)) return readSignalModel(name, rules);
  const store = new Store(root);
  const accepted = await acceptedModel(name, () =>
    Promise.resolve({ store, feed: (dataset) => feedOf(store, FileLog.inside(store), dataset) }),
  );
  const { task, files } = await fetchModel(accepted.id, store.readBlob);
  if (accepted.state === 'stored') files[CARD_FILE] = Buffer.from(accepted.card);
  return { name, task, files: filesInMemory(files, name) };
}

/** Reads a model's folder, `pretrained` or `accepted:NAME`, for use outside a simulation. */
export async function readNamedModel(name: string, choice: Choice): Promise<SignalModel> {
  const { task, files } = await find(name, choice);
  const { rules = task.rules } = choice;
  if (rules === task.rules) return { name, task, files };
  return refuse(
    `${name} was trained under ${task.rules} rules, and not ${rules}. Leave the rules out.`,
  );
}
