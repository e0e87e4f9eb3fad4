/** Which kind of policy a name stands for. Nothing is loaded here. */
import { existsSync, readdirSync, statSync } from 'node:fs';
import { join } from 'node:path';
import type { RulesName } from '../schemas/signals.ts';
import { runKindIn } from '../src/base/run-folder.ts';
import { isServerAddress } from '../src/learning/nn/server-address.ts';
import { type Mode, MODES } from '../src/marl/settings.ts';
import { maxPressure, random, rollout } from '../src/signals/control/baselines.ts';
import { greedy } from '../src/signals/control/greedy.ts';
import { SUMO_CONTROLS, type SumoControl } from '../src/signals/episode/sumo-control.ts';
import { bundledModel, PRETRAINED } from '../src/signals/models/signal-model.ts';
import { policyFileNamed } from '../src/signals/own/file-policy.ts';
import { PLAN_NAME } from '../src/sumo/scenario/timing-plan.ts';
import { workflowNamed } from '../src/workflows/signals/policy.ts';
import { ACCEPTED_PREFIX } from './accepted-models.ts';

export const BUILT_IN = new Map(
  [greedy, maxPressure, rollout, random].map((policy) => [policy.id, policy]),
);

export const POLICY_HELP = `${[...BUILT_IN.keys(), PRETRAINED].join(', ')}, a model's folder, ${ACCEPTED_PREFIX}NAME, a .js, .ts, .py or .workflow file, or a server's URL`;

export const SUMO_CONTROL_HELP = `${SUMO_CONTROLS.join(', ')}, a plan's .add.xml file`;

export const CONTROL_HELP = `${SUMO_CONTROL_HELP}, ${POLICY_HELP}`;

/** The names that mean a policy in any folder. */
export const RESERVED_NAMES = [...BUILT_IN.keys(), PRETRAINED, ...SUMO_CONTROLS];

/** The multi-agent network that a name stands for, if it stands for one, and any way of acting that it names. */
export function teamNamed(name: string): { folder: string; mode: Mode | undefined } | undefined {
  const mode = MODES.find((one) => name.endsWith(`#${one}`) && !existsSync(name));
  const folder = mode ? name.slice(0, -`#${mode}`.length) : name;
  return runKindIn(folder) === 'team' ? { folder, mode } : undefined;
}

/** A URL and a folder may end as the name of a file does. */
export function mayBeFile(name: string): boolean {
  return !isServerAddress(name) && !(existsSync(name) && statSync(name).isDirectory());
}

export function workflowFileOf(name: string): ReturnType<typeof workflowNamed> {
  return mayBeFile(name) ? workflowNamed(name) : undefined;
}

export function codeFileOf(name: string): ReturnType<typeof policyFileNamed> {
  return mayBeFile(name) ? policyFileNamed(name) : undefined;
}

export function isPlanFile(name: string): boolean {
  return mayBeFile(name) && PLAN_NAME.test(name);
}

/** Whether a name has the form of a policy that is no model's folder. */
export function isOtherThanModel(name: string): boolean {
  return (
    BUILT_IN.has(name) ||
    isPlanFile(name) ||
    [workflowFileOf, codeFileOf, teamNamed].some((named) => named(name) !== undefined)
  );
}

/** The folder of the model that a name stands for, if it stands for one. */
export function modelFolderOf(name: string, rules: RulesName): string | undefined {
  if (name === PRETRAINED) return bundledModel(rules);
  return !isOtherThanModel(name) && existsSync(name) ? name : undefined;
}

/** Of a name that stands for a model's folder: a text that changes whenever a file there is written. */
export function editionOf(name: string, rules: RulesName): string | undefined {
  const folder = modelFolderOf(name, rules);
  if (folder === undefined || !statSync(folder).isDirectory()) return undefined;
  const written = (file: string): number | undefined =>
    statSync(join(folder, file), { throwIfNoEntry: false })?.ctimeMs;
  return readdirSync(folder).map(written).join();
}

export function sumoControlNamed(name: string): SumoControl | undefined {
  return SUMO_CONTROLS.find((control) => control === name);
}
