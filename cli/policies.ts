import { existsSync } from 'node:fs';
import type { RulesName } from '../schemas/signals.ts';
import { GreenforkError } from '../src/base/errors.ts';
import { greedy, random } from '../src/signals/baselines.ts';
import type { Policy } from '../src/signals/policy.ts';

/** SUMO runs the signals' own programs. That is a baseline outside the rules, and not a `Policy`. */
export const FIXED = 'fixed';

const BUILT_IN = new Map([greedy, random].map((policy) => [policy.id, policy]));
const loaded = new Map<string, Promise<Policy>>();
const rebuilt = new Map<string, Policy>();

async function load(name: string, rules: RulesName): Promise<Policy> {
  if (name === FIXED) {
    const message = `${FIXED} is SUMO's own control, which makes no decisions to record. It can only be evaluated.`;
    throw new GreenforkError('bad-option', message);
  }
  const builtIn = BUILT_IN.get(name);
  if (builtIn) return builtIn;
  if (existsSync(name))
    return (await import('../src/policies/model-policy.ts')).loadModelPolicy(name, rules);
  const message = `There is no policy ${name}. Give ${[FIXED, ...BUILT_IN.keys()].join(', ')} or the folder of a trained model.`;
  throw new GreenforkError('bad-option', message);
}

/** The registry of policies by name. The same name and rules give the same object. */
export function policyNamed(name: string, rules: RulesName): Promise<Policy> {
  const key = `${rules} ${name}`;
  const policy = loaded.get(key) ?? load(name, rules);
  loaded.set(key, policy);
  return policy;
}

/** The policy that an episode's settings name, where `fetch` gives the files of a model by hash. */
export async function policyWithId(
  id: string,
  rules: RulesName,
  fetch: (hash: string) => Promise<Buffer>,
): Promise<Policy> {
  const key = `${rules} ${id}`;
  const policy =
    BUILT_IN.get(id) ??
    rebuilt.get(key) ??
    (await (await import('../src/policies/model-policy.ts')).rebuildModelPolicy(id, rules, fetch));
  rebuilt.set(key, policy);
  return policy;
}
