/** What a row must have for a request to use it. Only imported rows can lack any of it. */
import { HAS_DELAYS, HAS_OUTCOMES } from '../control/labels.ts';
import type { RewardSettings } from '../control/rewards.ts';
import { HAS_OBSERVATION } from './stored-observation.ts';

export interface Need {
  readonly name: string;
  /** A SQL condition. */
  readonly isMet: string;
  /** The flags that do without it. */
  readonly otherwise: string;
}

const NOTHING: Need = { name: 'queues', isMet: 'true', otherwise: '' };

// A row that has one of these also has those above it.
const DELAYS: Need = {
  name: 'delay labels',
  isMet: HAS_DELAYS,
  otherwise: '--reward queue-delta',
};
const OUTCOMES: Need = {
  name: 'outcomes besides their delays and queues',
  isMet: HAS_OUTCOMES,
  otherwise: '--reward delay',
};
const OBSERVATIONS: Need = {
  name: 'observations',
  isMet: HAS_OBSERVATION,
  otherwise: '--model tiny, the full view and --teacher none',
};

export function needOf(reward: RewardSettings['reward'], needsObservations: boolean): Need {
  if (needsObservations) return OBSERVATIONS;
  if (typeof reward !== 'string') return OUTCOMES;
  return reward === 'delay' ? DELAYS : NOTHING;
}

/** What to say of rows that fail a need, if none of them has delays either. */
export function withoutDelays(need: Need): Need {
  return need === OBSERVATIONS
    ? { ...DELAYS, otherwise: `--model tiny, the full view and ${DELAYS.otherwise}` }
    : DELAYS;
}
