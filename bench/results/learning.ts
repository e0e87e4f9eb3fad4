import { GROWTH_HORIZONS, growthReward } from '../../producers/growth-plan.ts';
import { at } from '../../src/base/collections.ts';
import { DEFAULT_PEOPLE } from '../../src/signals/control/people.ts';
import type { Summary } from '../../src/signals/episode/comparison.ts';
import {
  JUNCTIONS,
  type Laboratory,
  type ScenarioName,
  SCENARIOS,
  onAllCores,
} from './laboratory.ts';
import { comparisonTable, type Part } from './section.ts';

const MAX_LANGUAGE_RATIO = 1.05;

/** What `grow` rewards by default. */
const MIX = {
  cycle: `--reward ${growthReward(GROWTH_HORIZONS.cycle, DEFAULT_PEOPLE.carOccupancy)}`,
  free: `--reward ${growthReward(GROWTH_HORIZONS.free, DEFAULT_PEOPLE.carOccupancy)}`,
};
const LANGUAGE = `${MIX.cycle} --view timed`;

/** By title, a name for the model and its flags for `train`. */
type Variants = Readonly<Record<string, readonly [name: string, flags: string]>>;

/** Trains each variant on each scenario's grown dataset, and runs it there. */
async function compareVariants(
  laboratory: Laboratory,
  scenarios: readonly ScenarioName[],
  rules: 'cycle' | 'free',
  variants: Variants,
  grownTitle?: string,
): Promise<Summary[]> {
  const grown = [];
  for (const scenario of scenarios)
    grown.push({ scenario, ...(await laboratory.grown(scenario, rules)) });
  const jobs = grown.flatMap(({ version }) =>
    Object.entries(variants).map(([title, variant]) => ({ version, title, variant })),
  );
  const models = await onAllCores(jobs, async ({ version, title, variant }) => ({
    version,
    title,
    model: await laboratory.trained(version, ...variant),
  }));
  const all: Summary[] = [];
  for (const { scenario, version, model } of grown) {
    const own = models
      .filter((each) => each.version === version)
      .map((each) => [each.title, each.model] as const);
    const policies = { ...(grownTitle && { [grownTitle]: model }), ...Object.fromEntries(own) };
    all.push(...(await laboratory.compare(scenario, policies, `--rules ${rules}`)));
  }
  return all;
}

export const languageModel: Part = {
  title: 'The language model',
  async measure(laboratory) {
    const variants = { '`tiny`': ['taught', LANGUAGE] } as const;
    const all = await compareVariants(laboratory, SCENARIOS, 'cycle', variants, 'Grown `mlp`');
    const ratios = SCENARIOS.map(
      (_, place) => at(all, 2 * place + 1).delay.mean / at(all, 2 * place).delay.mean,
    );
    const text = `\`tiny\` learns from a teacher on each grown \`cycle\` dataset, with \`grow\`'s reward.
It reads the \`timed\` prompt, which tells less than the network's features do. The network
also had \`pretrained\` to start from, and is the best of its rounds.`;
    return {
      text: `${text}\n\n${comparisonTable(all, '')}\n| Ratio | ${ratios.map((ratio) => ratio.toFixed(3)).join(' | ')} |`,
      missed: ratios.flatMap((ratio, place) =>
        ratio > MAX_LANGUAGE_RATIO
          ? `${at(SCENARIOS, place)}: the language model has ${ratio.toFixed(3)} times the network's delay, and the target is ${MAX_LANGUAGE_RATIO}.`
          : [],
      ),
    };
  },
};

export const gradients: Part = {
  title: 'Sampled GRPO and the exact gradient',
  async measure(laboratory) {
    const all = await compareVariants(laboratory, JUNCTIONS, 'cycle', {
      Exact: ['exact', `${LANGUAGE} --teacher none --gradient exact`],
      'Sampled, 4 answers': ['sampled', `${LANGUAGE} --teacher none`],
    });
    const text = 'The same language model, rows, batches and number of steps, without a teacher.';
    return { text: `${text}\n\n${comparisonTable(all, '`--gradient`')}`, missed: [] };
  },
};

export const rewards: Part = {
  title: 'Rewards',
  async measure(laboratory) {
    const all = await compareVariants(laboratory, JUNCTIONS, 'cycle', {
      '`delay`, at 90 s': ['delay', '--model mlp'],
      '`queue-delta`, at 5 s': ['queue-delta', '--model mlp --reward queue-delta'],
      "`grow`'s mix": ['mix', `--model mlp ${MIX.cycle}`],
    });
    const text = 'Each is an `mlp` trained from scratch on the grown `cycle` dataset.';
    return { text: `${text}\n\n${comparisonTable(all, '`--reward`')}`, missed: [] };
  },
};

export const views: Part = {
  title: 'What a model sees',
  async measure(laboratory) {
    const flags = (view: string): [string, string] => [
      view,
      `--model mlp ${MIX.free} --view ${view}`,
    ];
    const variants = {
      '`full`': flags('full'),
      '`lanes`': flags('lanes'),
      '`queues`': flags('queues'),
    };
    const all = await compareVariants(laboratory, JUNCTIONS, 'free', variants);
    const text = `Each is an \`mlp\` trained from scratch on the grown \`free\` dataset. \`full\` knows intended turns, which
RESCO's learners do not, so \`lanes\` is the fairer one to set beside them. The rows were gathered by
policies with the full view, which may put the narrower ones at a disadvantage.`;
    return { text: `${text}\n\n${comparisonTable(all, '`--view`')}`, missed: [] };
  },
};

export const labels: Part = {
  title: "Exact labels and TraCI's",
  async measure(laboratory) {
    const all: Summary[] = [];
    const sizes: string[] = [];
    for (const scenario of JUNCTIONS) {
      const models: string[] = [];
      for (const backend of ['fork', 'traci']) {
        const dataset = `${scenario}-${backend}`;
        const flags = `--backend ${backend} --episodes 6 --sample 0.3 --exploration 0.05`;
        const { rows } = (await laboratory.run(
          ['generate', laboratory.scenario(scenario), '--dataset', dataset],
          flags,
        )) as { rows: number };
        if (backend === 'fork') sizes.push(rows.toLocaleString('en'));
        models.push(
          await laboratory.trained(dataset, 'mlp', '--model mlp --reward delay@30,delay@60'),
        );
      }
      all.push(
        ...(await laboratory.compare(scenario, {
          '`fork`': at(models, 0),
          '`traci`': at(models, 1),
        })),
      );
    }
    const text = `Both back ends label the same decisions of \`greedy\` under \`cycle\` rules (${sizes.join(' and ')} rows, at up to
60 s), and an \`mlp\` learns from each. With so few rows these are not the grown policies' equals.`;
    return { text: `${text}\n\n${comparisonTable(all, '`--backend`')}`, missed: [] };
  },
};
