import { cpSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import type { RulesName } from '../schemas/signals.ts';
import { packagePath } from '../src/base/paths.ts';
import type { Policy } from '../src/signals/control/policy.ts';
import { viewFor, type ViewChoice } from '../src/signals/control/prompt.ts';
import { type PublicSituation, publicSituation } from '../src/signals/control/public-situation.ts';
import { RULES } from '../src/signals/control/rule-sets.ts';
import { evaluate } from '../src/signals/episode/evaluation.ts';
import { loadModelPolicy } from '../src/signals/models/model-policy.ts';
import { temporaryFolder, worldOf } from './fixtures.ts';

export const OLD_RELEASE = packagePath('testing', 'releases', '0.1.0');

/** A folder with the weights of `pretrained`, which sees the traffic through another view. */
export function pretrainedWith(rules: RulesName, choice: ViewChoice) {
  const folder = temporaryFolder();
  cpSync(packagePath('pretrained', rules), folder, { recursive: true });
  const path = join(folder, 'greenfork.json');
  const card = JSON.parse(readFileSync(path, 'utf8'));
  card.task.view = viewFor(rules, choice).name;
  writeFileSync(path, JSON.stringify(card));
  return folder;
}

/** What a model did in five minutes of the corridor, and the situations as users' code would get them. */
export async function decisionsOf(folder: string, rules: RulesName) {
  const model = await loadModelPolicy(folder, rules);
  const decisions: { situation: PublicSituation; action: string | undefined }[] = [];
  const watched: Policy = {
    ...model,
    async decide(point) {
      const choice = await model.decide(point);
      decisions.push({ situation: publicSituation(point), action: choice.action });
      return choice;
    },
  };
  const world = await worldOf('corridor', { rules, end: 300 });
  await evaluate(world, watched, 1, () => undefined, { rules: RULES[rules] });
  return decisions;
}
