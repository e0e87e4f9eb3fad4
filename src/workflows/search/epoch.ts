import { range } from 'es-toolkit';
import { type Entry, FAILURES } from '../../../schemas/workflows.ts';
import { at, mean } from '../../base/collections.ts';
import { pick, seededRandom } from '../../base/random.ts';
import { print } from '../language/printer.ts';
import type { Score, Scoring } from '../task.ts';
import { Episode, type Rollout, type Setting } from './episode.ts';
import type { Pool } from './pool.ts';
import type { Writer } from './writer.ts';

/** An episode starts beside one of this many of the pool's best. */
const ELITES = 8;

export interface Extent {
  readonly episodes: number;
  /** With the first, which scores the root. */
  readonly rounds: number;
  /** In a round, before the empty workflow stands in. */
  readonly attempts: number;
  /** The most written workflows that may be scored. */
  readonly evaluations: number;
}

function remembering(score: Scoring): Scoring {
  const known = new Map<string, Promise<Score>>();
  return (workflow) => {
    const code = print(workflow);
    const scored = known.get(code) ?? score(workflow);
    known.set(code, scored);
    return scored;
  };
}

/** Has the value head estimate the nodes that could be expanded and have no value yet. */
async function estimateValues(episodes: readonly Episode[], writer: Writer): Promise<void> {
  const fresh = episodes.flatMap((episode) =>
    episode.nodes
      .filter(({ value, score }, age) => value === null && (age === 0 || score > 0))
      .map((node) => ({ node, context: episode.contextFor(node) })),
  );
  const values = await writer.values?.(fresh.map(({ context }) => context));
  if (values) fresh.forEach(({ node }, index) => (node.value = at(values, index)));
}

/** Plays episodes side by side, so that a writer gets the requests of a round at once. */
export async function playEpoch(
  setting: Omit<Setting, 'writer'>,
  { writer, pool, onProgress }: { writer: Writer; pool: Pool; onProgress: (share: number) => void },
  extent: Extent,
): Promise<Rollout[]> {
  const { task, mode, seed, epoch } = setting;
  const episodeSetting = {
    ...setting,
    writer: writer.name,
    task: { ...task, score: remembering(task.score) },
  };
  const episodes = range(extent.episodes).map((index) => new Episode(episodeSetting, index + 1));
  const elites = mode === 'tree' ? pool.best(ELITES) : [];
  const random = seededRandom('heirlooms', seed, epoch);
  for (const episode of episodes)
    await episode.begin(elites.length > 0 ? pick(elites, random) : undefined);

  let left = extent.evaluations;
  for (let round = 2; round <= extent.rounds; round++) {
    const open = episodes.filter(({ hasSettled }) => !hasSettled).slice(0, left);
    if (mode === 'tree') await estimateValues(open, writer);
    let waiting = open.map((episode) => ({ episode, turn: episode.turn(round) }));
    for (let attempt = 0; attempt < extent.attempts && waiting.length > 0; attempt++) {
      const drafts = await writer.write(waiting.map(({ episode, turn }) => episode.request(turn)));
      const failed: typeof waiting = [];
      for (const [index, { episode, turn }] of waiting.entries())
        if (!(await episode.accepts(turn, at(drafts, index)))) failed.push({ episode, turn });
      waiting = failed;
    }
    for (const { episode, turn } of waiting) await episode.giveUp(turn);
    left -= open.length - waiting.length;
    onProgress((round - 1) / (extent.rounds - 1));
  }
  return episodes.flatMap((episode) => episode.played());
}

export interface EpochFigures {
  readonly generations: number;
  /** The written workflows that were scored. */
  readonly evaluations: number;
  /** These two are shares of the generations. */
  readonly failureRate: number;
  readonly negativeShare: number;
  /** Over the rounds, where the empty workflow has 0. */
  readonly meanScore: number;
  readonly bestScore: number;
}

export function figuresOf(entries: readonly Entry[]): EpochFigures {
  const written = entries.filter(({ attempt }) => attempt !== null);
  const grown = entries.filter(({ node_id, outcome }) => node_id !== null && outcome !== 'start');
  return {
    generations: written.length,
    evaluations: written.filter(({ node_id }) => node_id !== null).length,
    failureRate: mean(
      written.map(({ outcome }) => Number(FAILURES.some((failure) => failure === outcome))),
    ),
    negativeShare: mean(written.map(({ reward }) => Number(reward < 0))),
    meanScore: mean(grown.map(({ score }) => score)),
    bestScore: entries.reduce((best, { score }) => Math.max(best, score), 0),
  };
}
