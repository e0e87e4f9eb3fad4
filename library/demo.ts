import { join } from 'node:path';
import { sumBy } from 'es-toolkit';
import * as z from 'zod';
import { isLarge } from '../producers/district-jobs.ts';
import type { RulesName } from '../schemas/signals.ts';
import { at } from '../src/base/collections.ts';
import { contentId } from '../src/base/hash.ts';
import { DEFAULT_STORE } from '../src/base/paths.ts';
import { DEFAULTS_WITH_TEACHER } from '../src/learning/settings.ts';
import { SFT_FOLDER, TEACHER_FOLDER } from '../src/learning/train/model-folder.ts';
import { PRETRAINED } from '../src/signals/models/signal-model.ts';
import type { World } from '../src/signals/episode/world.ts';
import { isBucketAddress, storeAddress } from '../src/storage/address.ts';
import type { Backend } from '../src/sumo/simulator/toolchain.ts';
import { evaluateOptions } from './evaluate.ts';
import { generateOptions } from './generate.ts';
import { integer, positive, type ValuesOf } from './options/kinds.ts';
import { rulesOption, workersOption } from './options/shared.ts';
import type { StoreValues } from './options/store.ts';
import type { Reporter } from './reporter.ts';
import { loadScenarios } from './scenarios/load.ts';

/** Seconds recorded in an episode, shared among the signals, so that any network gives as many rows. */
const SIGNAL_SECONDS = 1200;
const SHORTEST_EPISODE = 30;

const EPISODES = 10;

/** A city takes long to fill and to cut, so it has a few long episodes. Each signal has about 100 labels. */
const CITY = { episodes: 4, seconds: 900, labelledSeconds: 600 };

export const demoOptions = {
  scenario: z.string().default('junction'),
  episodes: integer(1, 100_000)
    .optional()
    .describe(`episodes to generate (default: ${EPISODES}, or ${CITY.episodes} of a city)`),
  duration: positive(86400, '<seconds>')
    .optional()
    .describe(
      `time to record in each (default: ${SIGNAL_SECONDS} ÷ signals, or ${CITY.seconds} of a city)`,
    ),
  warmup: generateOptions.warmup,
  steps: integer(1, 1e8).default(DEFAULTS_WITH_TEACHER.tiny.steps).describe('GRPO steps'),
  seed: generateOptions.seed.describe('the seed for the episodes and the training'),
  seeds: evaluateOptions.seeds.describe("SUMO's seeds for the evaluation"),
  rules: rulesOption,
  workers: workersOption,
};

type DemoValues = ValuesOf<typeof demoOptions>;

/** The options of the demo's three steps, less the defaults. */
export interface DemoPlan {
  readonly dataset: string;
  readonly episodes: number;
  readonly duration: number;
  readonly districts: true | undefined;
  readonly sample: number | undefined;
  readonly policy: string;
  readonly model: string;
  readonly sftModel: string;
  readonly teacher: string;
  readonly rules: RulesName | undefined;
  readonly backend: Backend | undefined;
}

function sizeOf(
  worlds: readonly World[],
  given: Pick<DemoValues, 'episodes' | 'duration'>,
): Pick<DemoPlan, 'episodes' | 'duration' | 'districts' | 'sample'> {
  const signals = sumBy(worlds, (world) => world.signals.length);
  if (!worlds.some(isLarge)) {
    const usual = Math.max(SHORTEST_EPISODE, Math.round(SIGNAL_SECONDS / signals));
    const { episodes = EPISODES, duration = usual } = given;
    return { episodes, duration, districts: undefined, sample: undefined };
  }
  const { episodes = CITY.episodes, duration = CITY.seconds } = given;
  const share = CITY.labelledSeconds / (CITY.episodes * duration);
  return {
    episodes,
    duration,
    districts: true,
    sample: share < 1 ? Number(share.toPrecision(2)) : undefined,
  };
}

/** Other settings get another name, so a demo never mixes with an earlier one, and a repeat resumes. */
function nameFor(label: string, settings: unknown): string {
  const slug = label
    .replace(/[^\p{L}\p{N}]+/gu, '-')
    .replace(/^-/, '')
    .slice(0, 40);
  return `${slug || 'demo'}-${contentId(settings).slice(0, 6)}`;
}

/** Sizes and names the demo's work by the scenario. */
export async function planDemo(
  options: DemoValues & StoreValues,
  available: Backend,
  report: Reporter,
): Promise<DemoPlan> {
  const worlds = await loadScenarios(
    [options.scenario],
    { backend: available, rules: options.rules },
    report,
  );
  const { warmup, steps, seed } = options;
  const size = sizeOf(worlds, options);
  const { episodes, duration } = size;
  const rules = options.rules === 'cycle' ? undefined : options.rules;
  const backend = available === 'fork' ? undefined : available;
  const contents = worlds.map(({ hash, toolchain }) => [hash, toolchain.sumoVersion]);
  const flags = [...(rules ? ['--rules', rules] : []), ...(backend ? ['--backend', backend] : [])];
  const label = worlds.length === 1 ? at(worlds, 0).scenario.name : 'demo';
  const dataset = nameFor(label, [
    contents,
    PRETRAINED,
    episodes,
    duration,
    warmup,
    seed,
    ...flags,
  ]);
  // A model is a folder, so it cannot be in a bucket.
  const folder = isBucketAddress(storeAddress(options.store)) ? DEFAULT_STORE : options.store;
  const model = join(folder, 'models', `${dataset}-${steps}`);
  return {
    ...size,
    dataset,
    policy: PRETRAINED,
    model,
    sftModel: join(model, SFT_FOLDER),
    teacher: join(model, TEACHER_FOLDER),
    rules,
    backend,
  };
}
