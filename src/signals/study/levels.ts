/** Levels of service. A browser imports this. */
import type { Level } from '../../../schemas/studies.ts';

/** The Highway Capacity Manual's limits for signals: the most control delay, in seconds a vehicle. */
export const LEVEL_LIMITS = [
  { level: 'A', delay: 10 },
  { level: 'B', delay: 20 },
  { level: 'C', delay: 35 },
  { level: 'D', delay: 55 },
  { level: 'E', delay: 80 },
] as const;

export function levelOf(delay: number): Level {
  return LEVEL_LIMITS.find((limit) => delay <= limit.delay)?.level ?? 'F';
}
