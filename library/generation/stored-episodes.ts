import { uniq } from 'es-toolkit';
import { readEpisodes } from '../../producers/stored-episode.ts';
import { EpisodeToolchains } from '../../producers/stored-world.ts';
import type { EpisodeRow } from '../../schemas/signals.ts';
import { GreenforkError } from '../../src/base/errors.ts';
import type { Row } from '../../src/base/json.ts';
import type { DatasetVersion } from '../../src/store/dataset.ts';
import type { Toolchain } from '../../src/sumo/simulator/toolchain.ts';
import type { Reporter } from '../reporter.ts';

export interface OpenEpisodes {
  readonly episodes: readonly EpisodeRow[];
  readonly episodeOf: (row: Row) => EpisodeRow;
  readonly toolchainFor: (episode: EpisodeRow) => Promise<Toolchain>;
}

/** The episodes of some rows, or of all, and for each a SUMO that will replay it as it was run. */
export async function openEpisodes(
  version: DatasetVersion,
  report: Reporter,
  rows?: readonly Row[],
): Promise<OpenEpisodes> {
  const ids = rows?.map(({ episode_id }) => episode_id).filter((id) => typeof id === 'string');
  const episodes = await readEpisodes(version, ids && uniq(ids));
  const toolchains = new EpisodeToolchains(report);
  const toolchainFor = (episode: EpisodeRow): Promise<Toolchain> =>
    toolchains.of(episode, `${version.name} was generated`);
  const episodeOf = (row: Row): EpisodeRow => {
    const episode = episodes.get(row.episode_id as string);
    if (episode) return episode;
    const message = `The row ${JSON.stringify(row.id)} has no episode in ${version.name}. Run \`greenfork dataset rebuild\`.`;
    throw new GreenforkError('corrupt', message);
  };
  return { episodes: [...episodes.values()], episodeOf, toolchainFor };
}
