/** A baseline or a trained network, by its name. */
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { at, indexOfMax } from '../base/collections.ts';
import { GreenforkError } from '../base/errors.ts';
import { pathEnd } from '../base/paths.ts';
import { filesInFolder, hashOf } from '../learning/nn/files/model-files.ts';
import { decodeScorer, scoring } from '../learning/nn/scorer.ts';
import { CARD_FILE, readFinishedCard } from '../learning/train/model-folder.ts';
import { PROSPECT_FEATURES, REVISION_FEATURES } from './features.ts';
import { BASELINES, type Offloader } from './policies.ts';
import { highestScore, type Picker } from './search/annealing.ts';
import { LOCAL_SEARCH, localSearch } from './search/local-search.ts';
import { lookAhead } from './search/look-ahead.ts';
import { revisionOf } from './search/revisions.ts';

const NAMED = [...BASELINES, LOCAL_SEARCH, lookAhead()];

/**
 * In a slot's reward × its tasks. The model is not asked about a mode that is further behind the best, which saves
 * most of its time, and keeps it to the quota of admitted tasks.
 */
const CONTENTION = 0.5;

function pickerBy(score: ReturnType<typeof scoring>): Picker {
  return (draft, task, candidates) => {
    const best = highestScore(draft, task, candidates);
    const close = candidates.filter((candidate) => candidate.score > best.score - CONTENTION);
    if (close.length < 2) return best;
    const tasks = draft.tasks.length;
    const revisions = close.map(({ route, score: scaled }) =>
      revisionOf(draft, task, { route, score: scaled / tasks }),
    );
    const facts = { tasks, load: task.megabits * task.rate, intensity: task.intensity };
    return at(close, indexOfMax(score(REVISION_FEATURES.of(facts, revisions))));
  };
}

async function trainedOffloader(folder: string): Promise<Offloader> {
  const { task } = await readFinishedCard(folder);
  const features = [REVISION_FEATURES, PROSPECT_FEATURES].find(
    ({ name }) => name === task.features,
  );
  const files = filesInFolder(folder);
  const scorer = features && decodeScorer(files);
  if (!scorer || scorer.config.widths[0] !== features.count) {
    const message = `${folder} is no offloading policy of this release, which reads the features ${PROSPECT_FEATURES.name} and ${REVISION_FEATURES.name}. Give the --out folder of \`greenfork edge train\`.`;
    throw new GreenforkError('bad-model', message);
  }
  const score = scoring(scorer);
  const identity = { name: pathEnd(folder), id: `offloader:${hashOf(files, 'model.safetensors')}` };
  if (features === REVISION_FEATURES)
    return { ...identity, startPlanner: localSearch(pickerBy(score)) };
  return {
    ...identity,
    choose(facts, dispatcher) {
      const prospects = dispatcher.prospects(facts);
      return at(prospects, indexOfMax(score(PROSPECT_FEATURES.of(facts, prospects)))).option;
    },
  };
}

export async function offloaderNamed(name: string): Promise<Offloader> {
  const named = NAMED.find((one) => one.name === name);
  if (named) return named;
  if (existsSync(join(name, CARD_FILE))) return trainedOffloader(name);
  const message = `There is no policy or model named ${name}. Give ${NAMED.map((one) => one.name).join(', ')}, or the --out folder of \`greenfork edge train\`.`;
  throw new GreenforkError('bad-option', message);
}
