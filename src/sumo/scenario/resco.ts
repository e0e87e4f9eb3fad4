import { cachePath } from '../../base/paths.ts';
import { isOlder } from '../simulator/installation.ts';

export interface RescoScenario {
  readonly signals: number;
  readonly source: string;
  readonly licence: string;
}

const COLOGNE = { source: 'TAPAS Cologne', licence: 'CC BY-NC-SA 3.0' };
const INGOLSTADT = { source: 'InTAS, the Ingolstadt traffic scenario', licence: 'GPL-3.0' };

/** The scenarios that `scenario fetch` can take. Their names then work as bundled ones do. */
export const RESCO: ReadonlyMap<string, RescoScenario> = new Map([
  ['cologne1', { signals: 1, ...COLOGNE }],
  ['cologne3', { signals: 3, ...COLOGNE }],
  ['cologne8', { signals: 8, ...COLOGNE }],
  ['ingolstadt1', { signals: 1, ...INGOLSTADT }],
  ['ingolstadt7', { signals: 7, ...INGOLSTADT }],
  ['ingolstadt21', { signals: 21, ...INGOLSTADT }],
  ['grid4x4', { signals: 16, source: 'a synthetic grid', licence: 'CC BY-NC-ND 4.0' }],
  ['arterial4x4', { signals: 16, source: 'a synthetic grid of avenues', licence: 'unknown' }],
]);

/**
 * Seconds a vehicle under RESCO's fixed plans, and under its best learner at its best episode. They
 * are recomputed from the arrays in the repository Pi-Star-Lab/RESCO.
 */
export const RESCO_DELAYS = {
  cologne1: { fixed: 56.61, learner: 26.05 },
  cologne3: { fixed: 46.35, learner: 23.99 },
  cologne8: { fixed: 63.77, learner: 21.62 },
  ingolstadt1: { fixed: 39.4, learner: 20.9 },
  ingolstadt7: { fixed: 91.31, learner: 31.19 },
  ingolstadt21: { fixed: 133.1, learner: 59.64 },
} as const;

/** SUMO's options for how vehicles entered before its release 1.27, and so in RESCO's runs. */
export function earlierDepartures(sumoVersion: string): Record<string, string> {
  if (isOlder(sumoVersion, '1.27')) return {};
  return { 'default.departspeed': '0', 'default.departlane': 'first' };
}

/** The copies of these that 0.1.0 fetched lack some phases, and so must not be found. */
const RESTORED = ['ingolstadt7', 'ingolstadt21'];

export function fetchedFolder(name: string): string {
  return cachePath('scenarios', ...(RESTORED.includes(name) ? ['restored'] : []), name);
}
