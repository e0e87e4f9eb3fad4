import { pick } from 'es-toolkit';
import * as z from 'zod';
import { MIXED_MEASURES } from '../../src/signals/control/reward-sql.ts';
import { isStepReward } from '../../src/signals/episode/step-reward.ts';
import { generateOptions } from '../generate.ts';
import { text } from '../options/kinds.ts';
import { peopleOptions, scenarioOptions } from '../options/shared.ts';
import { storeOptions } from '../options/store.ts';

const asForGenerate = pick(generateOptions, [
  'rules',
  'interval',
  'yellow',
  'warmup',
  'duration',
  'continuation',
  'horizons',
  'replicates',
  'sample',
  'backend',
  'device',
]);

/** python/greenfork/_options.py has the same names, in snake_case. */
export const signalOptions = z.strictObject({
  scenario: text('<scenario>'),
  /** Whether a step is one decision, or all those of a moment. */
  byTurns: z.boolean(),
  reward: z
    .string()
    .refine(
      isStepReward,
      `expected queue-delta, or a mix of ${MIXED_MEASURES.join(', ')} such as delay=1,queue=5`,
    )
    .default('delay'),
  record: text('<name>').optional(),
  ...asForGenerate,
  ...scenarioOptions,
  ...peopleOptions,
  ...storeOptions,
});

export type SignalOptions = z.output<typeof signalOptions>;
