import { chunk } from 'es-toolkit';
import type { RulesName } from '../../schemas/signals.ts';
import { refuse } from '../../src/base/errors.ts';
import type { Choice, Policy, Situation } from '../../src/signals/control/policy.ts';
import { offlineRows, situationIn } from '../../src/signals/models/offline.ts';
import { observationReader } from '../../src/signals/models/stored-observation.ts';
import type { DatasetVersion } from '../../src/store/dataset.ts';
import { shuffledPass } from '../../src/store/selection.ts';

/** Up to `count` of the rows that `train` holds out, drawn at random. */
export async function heldOutSituations(
  version: DatasetVersion,
  rules: RulesName,
  count: number,
): Promise<Situation[]> {
  const { heldOut } = await offlineRows(version, { rules, where: 'true' });
  if (!heldOut) refuse(`${version.name} holds no rows out. Give a dataset of several episodes.`);
  const observe = await observationReader(version, rules);
  for await (const rows of shuffledPass(heldOut, 'gguf', count))
    return rows.map((row) => situationIn(row, observe));
  return [];
}

export async function choicesOf(policy: Policy, situations: Situation[]): Promise<Choice[]> {
  const choices: Choice[] = [];
  // As many as llama-server answers at once.
  for (const some of chunk(situations, 4))
    choices.push(...(await Promise.all(some.map(async (each) => policy.decide(each)))));
  return choices;
}

/** Two invalid answers do not agree: neither is an action. */
export function agreeing(original: readonly Choice[], served: readonly Choice[]): number {
  return original.filter(({ action }, row) => action && action === served[row]?.action).length;
}
