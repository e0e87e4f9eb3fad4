import { sum } from 'es-toolkit';
import { RULE_NAMES, type RulesName } from '../../schemas/signals.ts';
import { at } from '../../src/base/collections.ts';
import type { Summary } from '../../src/signals/episode/comparison.ts';
import { RESCO_DELAYS } from '../../src/sumo/scenario/resco.ts';
import { JUNCTIONS, SCENARIOS } from './laboratory.ts';
import {
  delayCell,
  differenceCell,
  headerOf,
  leastDelayed,
  markdownTable,
  type Part,
  rowsOf,
  titled,
} from './section.ts';

/** In seconds, in the order of `SCENARIOS`. */
const TARGETS = { free: [23, 19.5, 19.5, 27], cycle: [41, 25, 30, 34] };

const MAX_GROWTH_MINUTES = 30;
const MAX_WORST_SEED = 1.3;

const GROWN = '**Grown**';
const PRETRAINED = '`pretrained`';
const byName = (...names: string[]): Record<string, string> =>
  Object.fromEntries(names.map((name) => [`\`${name}\``, name]));
const USUAL = byName('fixed', 'actuated', 'max-pressure');
const BASELINES = { ...USUAL, ...byName('greedy') };

const COMPARABLE: Record<RulesName, string> = {
  free: `These networks and trip lists are those of the RESCO benchmark, whose rows are recomputed from
the arrays in its repository. Compare them loosely. RESCO ran SUMO 1.9, misses most vehicles that never
enter, and gives its learner's best episode; that learner does not know intended turns (see
[the views](#what-a-model-sees)). These runs have guards, and \`greenfork benchmark resco\` has RESCO's own protocol.`,
  cycle: `These rules keep each program's order, clearances and limits, so the figures cannot be compared with
RESCO's learners, or with those of \`free\` rules. \`actuated\` has the same order and limits, and decides every second.`,
};

function tailsTable(summaries: readonly Summary[]): string {
  const most = ({ approaches }: Summary, by: 'p95' | 'longest'): string =>
    Math.max(...approaches.map((own) => own[by])).toFixed(0);
  const cell = (own: Summary): string =>
    [
      most(own, 'p95'),
      most(own, 'longest'),
      own.unfinished.toFixed(0),
      own.busDelay?.toFixed(0) ?? '–',
    ].join(' / ');
  return markdownTable(
    headerOf(summaries, 'Wait p95 / longest / unfinished / bus delay'),
    rowsOf(summaries, cell),
  );
}

export const ready: Part = {
  title: 'Baselines and `pretrained`',
  async measure(laboratory) {
    const texts: string[] = [];
    const missed: string[] = [];
    for (const rules of RULE_NAMES.toReversed()) {
      const all: Summary[] = [];
      for (const scenario of SCENARIOS) {
        const own = await laboratory.compare(
          scenario,
          { ...BASELINES, ...byName('pretrained') },
          `--rules ${rules}`,
        );
        const baseline = leastDelayed(own.filter(({ policy }) => policy in USUAL));
        if (titled(own, PRETRAINED).delay.mean >= baseline.delay.mean)
          missed.push(
            `${scenario}, \`${rules}\` rules: ${PRETRAINED} does not beat ${baseline.policy}.`,
          );
        all.push(...own);
      }
      const published = [
        ['RESCO: best learner', ...SCENARIOS.map((name) => RESCO_DELAYS[name].learner.toFixed(1))],
        ['RESCO: fixed plan', ...SCENARIOS.map((name) => RESCO_DELAYS[name].fixed.toFixed(1))],
      ];
      const rows = [...rowsOf(all, delayCell), ...(rules === 'free' ? published : [])];
      const shown = all.filter(
        ({ policy }) => policy === PRETRAINED || (rules === 'free' && policy === '`fixed`'),
      );
      texts.push(
        markdownTable(headerOf(all, `\`${rules}\` rules`), rows),
        COMPARABLE[rules],
        tailsTable(shown),
      );
    }
    return { text: texts.join('\n\n'), missed };
  },
};

export function grownUnder(rules: RulesName): Part {
  return {
    title: `Grown under \`${rules}\` rules`,
    async measure(laboratory) {
      const all: Summary[] = [];
      const facts: string[][] = [];
      const missed: string[] = [];
      for (const [place, scenario] of SCENARIOS.entries()) {
        const { model, growth } = await laboratory.grown(scenario, rules);
        const own = await laboratory.compare(
          scenario,
          { [GROWN]: model, ...BASELINES },
          `--rules ${rules}`,
        );
        const grown = titled(own, GROWN);
        const baseline = leastDelayed(own.slice(1));
        const target = at(TARGETS[rules], place);
        const minutes = sum(growth.rounds.map(({ seconds }) => seconds)) / 60;
        const worst = grown.worst.delay / grown.delay.mean;
        const faults = [
          grown.delay.mean > target &&
            `the grown policy has ${grown.delay.mean.toFixed(2)} s, and the target is ${target} s`,
          worst > MAX_WORST_SEED &&
            `the grown policy's worst seed has ${worst.toFixed(2)} times its mean`,
          minutes > MAX_GROWTH_MINUTES && `growing took ${minutes.toFixed(0)} minutes`,
        ];
        missed.push(
          ...faults.flatMap((fault) => (fault ? `${scenario}, \`${rules}\` rules: ${fault}.` : [])),
        );
        all.push(grown);
        const rows = at(growth.rounds, growth.rounds.length - 1).rows.toLocaleString('en');
        facts.push([
          target.toFixed(1),
          `${baseline.policy} ${differenceCell(baseline)}`,
          worst.toFixed(2),
          rows,
          minutes.toFixed(0),
        ]);
      }
      const titles = [
        'Target',
        'Best baseline, paired',
        'Worst seed ÷ mean',
        'Rows',
        'Minutes to grow',
      ];
      const table = markdownTable(headerOf(all), [
        ...rowsOf(all, delayCell),
        ...titles.map((title, row) => [title, ...facts.map((column) => at(column, row))]),
      ]);
      return { text: `${table}\n\n${tailsTable(all)}`, missed };
    },
  };
}

export const otherTraffic: Part = {
  title: 'In other traffic',
  async measure(laboratory) {
    const conditions = {
      '0.7 × demand': '--scale 0.7',
      '1.3 × demand': '--scale 1.3',
      resampled: '--resample',
    };
    const rows: string[][] = [];
    const missed: string[] = [];
    for (const rules of RULE_NAMES.toReversed()) {
      const models: string[] = [];
      for (const scenario of SCENARIOS)
        models.push((await laboratory.grown(scenario, rules)).model);
      for (const [condition, flag] of Object.entries(conditions)) {
        const cells: string[] = [];
        for (const [place, scenario] of SCENARIOS.entries()) {
          const policies = { [GROWN]: at(models, place), ...BASELINES };
          const own = await laboratory.compare(
            scenario,
            policies,
            `--rules ${rules} --seeds 101-103 ${flag}`,
          );
          const grown = titled(own, GROWN);
          const baseline = leastDelayed(own.slice(1));
          cells.push(
            `${grown.delay.mean.toFixed(1)} (${baseline.policy} ${differenceCell(baseline)})`,
          );
          if (grown.delay.mean > baseline.delay.mean)
            missed.push(
              `${scenario}, \`${rules}\` rules, ${condition}: ${baseline.policy} beats the grown policy.`,
            );
        }
        rows.push([`\`${rules}\`, ${condition}`, ...cells]);
      }
    }
    const text = `The same grown policies on seeds 101–103, each with the best baseline and that baseline's paired
difference. They learned from 0.8 to 1.2 times the demand. The resampled departures are made as a
training episode's are, from seeds that no episode has.`;
    return { text: `${text}\n\n${markdownTable(['', ...SCENARIOS], rows)}`, missed };
  },
};

export const foresight: Part = {
  title: 'With foresight',
  async measure(laboratory) {
    const rows: string[][] = [];
    for (const rules of RULE_NAMES.toReversed()) {
      const all: Summary[] = [];
      for (const scenario of JUNCTIONS) {
        const policies = {
          grown: (await laboratory.grown(scenario, rules)).model,
          '`rollout`': 'rollout',
        };
        all.push(
          ...(await laboratory.compare(scenario, policies, `--rules ${rules} --seeds 101-103`)),
        );
      }
      rows.push(
        ...rowsOf(all, delayCell).map(([policy = '', ...cells]) => [
          `\`${rules}\`, ${policy}`,
          ...cells,
        ]),
      );
    }
    const text = `\`rollout\` sees the run's own future, arrivals included, so no real controller can be compared with
it. Nor is it a bound: it looks one decision ahead, and then assumes \`greedy\`. The seeds are 101–103.`;
    return { text: `${text}\n\n${markdownTable(['', ...JUNCTIONS], rows)}`, missed: [] };
  },
};
