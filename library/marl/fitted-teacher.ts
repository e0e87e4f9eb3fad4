import { softmax } from '../../src/base/statistics.ts';
import { viewFor } from '../../src/signals/control/prompt.ts';
import { assessing } from '../../src/signals/models/scorer-policy.ts';
import { readSignalModel } from '../../src/signals/models/signal-model.ts';
import type { Teacher } from '../../src/marl/environment.ts';

/** A network's log-odds are those of a noisy future. Agents that draw their actions need surer ones. */
const TEMPERATURE = 0.3;

/** The `mlp` in a folder, as a teacher of agents. */
export async function teacherIn(folder: string): Promise<Teacher> {
  const assess = assessing(await readSignalModel(folder), viewFor('free', 'full'));
  return (observation) => softmax(assess(observation).scores.map((score) => score / TEMPERATURE));
}
