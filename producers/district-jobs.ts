import { clamp, sumBy } from 'es-toolkit';
import type { DistrictWorld } from '../src/signals/episode/districts.ts';
import type { World } from '../src/signals/episode/world.ts';
import { type EpisodeJob, episodeId, generatorsFor, plansHashOf } from './signal-jobs.ts';

/** A network with more signals and lanes than these is labelled several times faster by districts. */
const SMALL_NETWORK = { signals: 6, lanes: 1000 };

export function isLarge({ signals, lanes }: World): boolean {
  return signals.length > SMALL_NETWORK.signals && lanes > SMALL_NETWORK.lanes;
}

/** More hangs on a decision at a busy signal. The root keeps the quiet ones from being left out. */
function weightOf({ approaches, world }: DistrictWorld): number {
  return Math.sqrt(approaches / world.signals.length);
}

/** The episodes that stand in for one of a whole city. Where it is sampled, busy districts get more rows. */
export function districtEpisodes(
  { id, settings }: EpisodeJob,
  districts: readonly DistrictWorld[],
): EpisodeJob[] {
  const signals = sumBy(districts, ({ world }) => world.signals.length);
  const meanWeight = sumBy(districts, (one) => weightOf(one) * one.world.signals.length) / signals;
  return districts.map((district) => {
    const { world, name } = district;
    const share = clamp((settings.sample * weightOf(district)) / meanWeight, 0, 1);
    const districtSettings = {
      ...settings,
      scenario_hash: world.hash,
      plans_hash: plansHashOf(world),
      generators: generatorsFor(world),
      sample: settings.sample < 1 ? Number(share.toPrecision(2)) : 1,
      district: name,
      city: { scenario_hash: settings.scenario_hash, episode: id, districts: districts.length },
    };
    return { id: episodeId(districtSettings), world, settings: districtSettings };
  });
}
