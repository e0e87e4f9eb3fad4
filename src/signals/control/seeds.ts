import type { SeedSeries } from '../../base/episode-seeds.ts';

/** Seeds 101–999 are for tests and 1000–1099 for validation. Episodes draw from above them. */
export const EPISODE_SEEDS: SeedSeries = { key: 'episode', lowest: 1100 };
