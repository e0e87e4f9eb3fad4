/** The decisions that policies meet when they drive. A teacher judges them, so SUMO tries no action. */
import { range } from 'es-toolkit';
import { type EpisodeJob, planEpisodes } from '../../producers/signal-jobs.ts';
import { STATES_DATASET } from '../../schemas/workflows.ts';
import { drawnSeed } from '../../src/base/episode-seeds.ts';
import { GreenforkError } from '../../src/base/errors.ts';
import { SEED_LIMIT, seededRandom } from '../../src/base/random.ts';
import { EPISODE_SEEDS } from '../../src/signals/control/seeds.ts';
import type { World } from '../../src/signals/episode/world.ts';
import { among } from '../../src/store/selection.ts';
import { type Case, casesIn, type Judges } from '../../src/workflows/signals/cases.ts';
import { addEpisodes } from '../generation/episodes.ts';
import type { Workspace } from '../workspace.ts';
import type { SearchValues } from './options.ts';

/** In each growth. A single junction is run several times, for enough rows. */
const FEWEST_EPISODES = 4;
const MOST_SECONDS = 3600;

export class States {
  constructor(
    private readonly workspace: Workspace,
    private readonly worlds: readonly World[],
    private readonly judges: Judges,
    private readonly options: SearchValues,
  ) {}

  /** Has the policies share out the scenarios, in traffic that is the growth's own. Gives the episodes' ids. */
  async drive(policies: readonly string[], growth: number): Promise<string[]> {
    const { workspace, options } = this;
    const repeats = Math.ceil(FEWEST_EPISODES / this.worlds.length);
    const runs = this.worlds.flatMap((world) => range(repeats).map(() => world));
    const feed = workspace.feed(STATES_DATASET);
    const ids: string[] = [];
    for (const [turn, name] of policies.entries()) {
      const policy = await workspace.policies.named(name, 'cycle');
      const episodes = runs.flatMap((world, place): EpisodeJob[] => {
        if ((place + growth) % policies.length !== turn) return [];
        const random = seededRandom('states', options.seed, growth, place);
        return planEpisodes(world, {
          episodes: 1,
          seed: options.seed,
          seedOf: () => drawnSeed(EPISODE_SEEDS, Math.floor(random() * SEED_LIMIT), 0),
          duration: MOST_SECONDS,
          policyId: policy.id,
          exploration: 0,
          sample: 0,
          keepUnlabelled: true,
        });
      });
      const names = { policy: name, continuation: name };
      await addEpisodes(workspace, { feed, episodes, policies: [policy], names }, options);
      ids.push(...episodes.map(({ id }) => id));
    }
    return ids;
  }

  async casesOf(episodes: readonly string[], most: number): Promise<Case[]> {
    const { workspace, judges, options } = this;
    const version = await workspace.feed(STATES_DATASET).dataset.at();
    const request = { where: among('episode_id', episodes), most };
    const cases =
      version.version < 0
        ? []
        : await casesIn(version, request, judges, workspace.report.stage('read'));
    if (cases.length > 0) return cases;
    throw new GreenforkError(
      'empty-dataset',
      `${STATES_DATASET} in ${workspace.store.root} has no decisions from the runs of the search in ${options.out}. Give the same --store as before, or start again with --overwrite.`,
    );
  }
}
