/** The choice of a task's mode, as the trainer's task, and a trained network as a policy. */
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import type { Offload } from '../../schemas/edge.ts';
import { at, indexOfMax } from '../base/collections.ts';
import { GreenforkError } from '../base/errors.ts';
import { pathEnd } from '../base/paths.ts';
import { filesInFolder, hashOf } from '../nn/files/model-files.ts';
import { decodeScorer, scoring } from '../nn/scorer.ts';
import { CARD_FILE, readFinishedCard } from '../train/model-folder.ts';
import type { Example, ScoringTask } from '../train/task.ts';
import { FEATURE_COUNT, FEATURES_NAME, featuresOf } from './features.ts';
import { BASELINES, type Offloader } from './policies.ts';

/** One task moves a slot's reward by about 1 ÷ its tasks, so this is about 1 on a site of any size. */
function gainsOf(example: Example): number[] {
  const { outcomes, tasks } = example as unknown as Offload;
  const best = Math.max(...outcomes.map(({ reward }) => reward));
  return outcomes.map(({ reward }) => tasks * (reward - best));
}

export const offloadingTask: ScoringTask = {
  promptSettings: { features: FEATURES_NAME },
  rewardSettings: {},
  columns: [
    ...['id', 'place', 'siblings', 'turn', 'megabits', 'intensity', 'load', 'edges_in_range'],
    ...['last_cost', 'last_drift', 'tasks', 'prospects', 'outcomes'],
  ],
  usable: 'true',
  // Episodes with one seed have the same tasks, whichever policy drove them.
  group: '(SELECT seed FROM episodes WHERE episodes.id = episode_id)',
  regretUnit: "of a slot's reward × its tasks",
  featureCount: FEATURE_COUNT,
  features(example) {
    const offload = example as unknown as Offload;
    return featuresOf(offload, offload.prospects);
  },
  rewards: gainsOf,
  judge: (example, scores) => ({
    choice: at((example as unknown as Offload).prospects, indexOfMax(scores)).mode,
    regret: 0 - at(gainsOf(example), indexOfMax(scores)),
  }),
};

async function trainedOffloader(folder: string): Promise<Offloader> {
  const { features } = (await readFinishedCard(folder)).task;
  const files = filesInFolder(folder);
  const scorer = features === FEATURES_NAME ? decodeScorer(files) : undefined;
  if (scorer?.config.widths[0] !== FEATURE_COUNT) {
    const message = `${folder} is no offloading policy of this release, which reads the features ${FEATURES_NAME}. Give the --out folder of \`greenfork edge train\`.`;
    throw new GreenforkError('bad-model', message);
  }
  const score = scoring(scorer);
  return {
    name: pathEnd(folder),
    id: `offloader:${hashOf(files, 'model.safetensors')}`,
    choose(task, dispatcher) {
      const prospects = dispatcher.prospects(task);
      return at(prospects, indexOfMax(score(featuresOf(task, prospects)))).option;
    },
  };
}

export async function offloaderNamed(name: string): Promise<Offloader> {
  const baseline = BASELINES.find((one) => one.name === name);
  if (baseline) return baseline;
  if (existsSync(join(name, CARD_FILE))) return trainedOffloader(name);
  const message = `There is no policy or model named ${name}. Give ${BASELINES.map((one) => one.name).join(', ')}, or the --out folder of \`greenfork edge train\`.`;
  throw new GreenforkError('bad-option', message);
}
