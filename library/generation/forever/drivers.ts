import { retry } from 'es-toolkit';
import type { RulesName } from '../../../schemas/signals.ts';
import { GreenforkError, hasCode } from '../../../src/base/errors.ts';
import { paced } from '../../../src/base/pacing.ts';
import type { Policy } from '../../../src/signals/control/policy.ts';
import { MODEL_ID_PREFIX } from '../../../src/signals/models/model-policy.ts';
import type { NamedPolicy } from '../../policies.ts';
import type { Workspace } from '../../workspace.ts';

const LOOK_INTERVAL_MS = 1000;
/** With no earlier model to go on with, one that cannot be loaded is tried again, in case it is being written. */
const FIRST_LOAD = { retries: 2, delay: 250 };
const SHOWN_DIGITS = 12;

/** A policy as it was at one time, which no later change of its files can reach. */
export interface FrozenPolicy extends Pick<Policy, 'id' | 'checkFit' | 'isSlow'> {
  /** For workers to load it by. A model has none, and comes from the store by its id. */
  readonly name: string | undefined;
  readonly blobs: () => readonly Uint8Array[];
}

/** What runs the signals in some episodes, and in their branches. */
export interface Drivers {
  readonly policy: FrozenPolicy;
  readonly continuation: FrozenPolicy;
}

export interface DriverNames {
  readonly policy: string;
  readonly continuation?: string | undefined;
  readonly rules: RulesName;
}

function isBadModel(error: unknown): boolean {
  return hasCode(error, 'bad-model');
}

async function frozen({ store }: Workspace, { name, policy }: NamedPolicy): Promise<FrozenPolicy> {
  const { id, checkFit, isSlow } = policy;
  const files = policy.blobs?.() ?? [];
  const isModel = id.startsWith(MODEL_ID_PREFIX);
  if (isModel) for (const file of files) await store.putBlob(file);
  return { id, checkFit, isSlow, name: isModel ? undefined : name, blobs: () => files };
}

/** Gives the policies that some names stand for now: the same object for as long as they are the same. */
export function followDrivers(workspace: Workspace, names: DriverNames): () => Promise<Drivers> {
  const { policies, report } = workspace;
  const { rules } = names;
  let known: Drivers | undefined;

  const load = async (): Promise<Drivers> => {
    const driver = await policies.newest(names.policy, rules);
    const continuing =
      names.continuation === undefined
        ? undefined
        : await policies.newest(names.continuation, rules);
    const continuation = await policies.continuation(continuing?.name, rules, driver.name);
    if (driver.policy.id === known?.policy.id && continuation.policy.id === known.continuation.id)
      return known;

    const policy = await frozen(workspace, driver);
    const isOne = continuation.policy === driver.policy;
    const drivers = {
      policy,
      continuation: isOne ? policy : await frozen(workspace, continuation),
    };
    for (const role of ['policy', 'continuation'] as const) {
      const { id } = drivers[role];
      if (known && known[role].id !== id && names[role] !== undefined)
        report.notify(
          `${names[role]} is now ${id.slice(0, MODEL_ID_PREFIX.length + SHOWN_DIGITS)}, which new episodes use.`,
        );
    }
    return drivers;
  };

  return paced(async () => {
    try {
      known = await (known ? load() : retry(load, { ...FIRST_LOAD, shouldRetry: isBadModel }));
    } catch (error) {
      // Its folder may be in the middle of being written.
      if (!known || report.signal.aborted) throw error;
      const cause = error instanceof GreenforkError ? error.message : 'It cannot be read.';
      report.notifyOnce(`Going on with the model that was loaded last. ${cause}`);
    }
    return known;
  }, LOOK_INTERVAL_MS);
}
