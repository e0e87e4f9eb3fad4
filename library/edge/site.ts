import { chunk } from 'es-toolkit';
import * as z from 'zod';
import { withDefaults } from '../../src/base/collections.ts';
import type { OnProgress } from '../../src/base/process-pool.ts';
import { parseJson } from '../../src/base/text.ts';
import { readUserText } from '../../src/base/user-input.ts';
import type { CalibratedSite } from '../../src/edge/engine.ts';
import { roomFor } from '../../src/edge/engines.ts';
import { Episodes } from '../../src/edge/episodes.ts';
import { openSite } from '../../src/edge/open-site.ts';
import { parametersOf } from '../../src/edge/parameters.ts';
import type { Site } from '../../src/edge/site.ts';
import type { Reporter } from '../reporter.ts';
import type { SiteValues } from './options.ts';

/** `mostSideBySide` tells how many episodes must fit in memory at once. */
export async function siteFor(
  options: SiteValues,
  report: Reporter,
  mostSideBySide: (site: Site) => number,
): Promise<CalibratedSite> {
  const { scenario, parameters: path, vehicles, edges, slots, site, warmup, scale } = options;
  const stated =
    path === undefined
      ? {}
      : parseJson(await readUserText(path), z.record(z.string(), z.unknown()), {
          what: path,
          code: 'bad-option',
          hint: 'Write one object, as in {"vehicles": 100, "v2iMetres": 150}.',
        });
  const parameters = parametersOf(withDefaults({ vehicles, edges, slots, site }, stated));
  const check = async (drawn: Site): Promise<void> => {
    await roomFor(drawn, Math.min(options.parallelEpisodes, mostSideBySide(drawn)), options.device);
  };
  const watcher = {
    notify: report.notify,
    signal: report.signal,
    onProgress: report.stage('calibrate'),
    check,
  };
  return openSite(parameters, { scenario, warmup, scale }, watcher);
}

/** Opens the seeds' episodes a batch at a time. `onProgress` hears of them all together. */
export async function inBatches(
  site: CalibratedSite,
  seeds: readonly number[],
  { parallelEpisodes, device }: Pick<SiteValues, 'parallelEpisodes' | 'device'>,
  onProgress: OnProgress,
  work: (episodes: Episodes, onBatchProgress: OnProgress) => Promise<void>,
): Promise<void> {
  for (const [index, batch] of chunk(seeds, parallelEpisodes).entries()) {
    const episodes = await Episodes.open(site, batch, device);
    await work(episodes, (share) =>
      onProgress((index * parallelEpisodes + share * batch.length) / seeds.length),
    ).finally(() => episodes.close());
  }
}
