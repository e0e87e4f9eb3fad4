import { uniqBy } from 'es-toolkit';
import type { Feed } from '../../../consumers/projection.ts';
import {
  type EpisodeJob,
  episodeId,
  type GenerationRequest,
  planEpisodes,
} from '../../../producers/signal-jobs.ts';
import { finishedEpisodes } from '../../../producers/stored-episode.ts';
import { type EpisodeSettings, episodeSettings } from '../../../schemas/signals.ts';
import { at } from '../../../src/base/collections.ts';
import { episodeSeed } from '../../../src/base/episode-seeds.ts';
import { EPISODE_SEEDS } from '../../../src/signals/control/seeds.ts';
import type { World } from '../../../src/signals/episode/world.ts';
import type { Drivers } from './drivers.ts';

export type SupplyRequest = Omit<GenerationRequest, 'episodes' | 'policyId' | 'continuationId'>;

export interface Task {
  readonly episode: EpisodeJob;
  readonly drivers: Drivers;
}

/** The episodes of an endless run, one at a time. It holds only those that wait for a worker. */
export class EpisodeSupply {
  private readonly waiting: Task[] = [];
  private drawn = 0;

  constructor(
    private readonly feed: Feed,
    private readonly worlds: readonly World[],
    private readonly request: SupplyRequest,
    private readonly currentDrivers: () => Promise<Drivers>,
  ) {}

  /** Puts first those of some unfinished episodes that this run would make too. */
  async resume(begun: readonly EpisodeSettings[]): Promise<number> {
    const drivers = await this.currentDrivers();
    const tasks = begun.flatMap((settings) =>
      this.worlds
        .map((world) => this.taskFor(world, settings.seed, drivers))
        .filter(
          ({ episode }) =>
            episode.id === (settings.city?.episode ?? episodeId(episodeSettings.parse(settings))),
        ),
    );
    return this.waiting.push(...uniqBy(tasks, ({ episode }) => episode.id));
  }

  /** One that waits, or else a new one. The scenarios take turns. */
  async next(): Promise<Task> {
    const drivers = await this.currentDrivers();
    const waiting = this.waiting.shift();
    if (waiting) return waiting;
    const { worlds, request } = this;
    const turn = this.drawn++;
    const seed = episodeSeed(EPISODE_SEEDS, request.seed, Math.floor(turn / worlds.length));
    return this.taskFor(at(worlds, turn % worlds.length), seed, drivers);
  }

  /** Has the districts of a city's run go next, less any that an interrupted run has finished. */
  async addDistricts(districts: readonly EpisodeJob[], drivers: Drivers): Promise<void> {
    const ids = districts.map(({ id }) => id);
    const finished = await finishedEpisodes(await this.feed.dataset.at(), ids);
    for (const episode of districts)
      if (!finished.has(episode.id)) this.waiting.push({ episode, drivers });
  }

  private taskFor(world: World, seed: number, drivers: Drivers): Task {
    const planned = planEpisodes(world, {
      ...this.request,
      episodes: 1,
      seedOf: () => seed,
      policyId: drivers.policy.id,
      continuationId: drivers.continuation.id,
    });
    return { episode: at(planned, 0), drivers };
  }
}
