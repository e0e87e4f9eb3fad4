import { setImmediate as yieldToEvents } from 'node:timers/promises';
import { group } from 'd3-array';
import { sumBy } from 'es-toolkit';
import { at } from '../../base/collections.ts';
import { readWorkflow } from '../language/checker.ts';
import { print } from '../language/printer.ts';
import { termsOf } from '../language/syntax.ts';
import type { Score, Scoring } from '../task.ts';
import { ActionTable } from './actions.ts';
import type { Case } from './cases.ts';
import { signalVocabulary } from './vocabulary.ts';

const MISSES_KEPT = 6;

/** As a share of `greedy`'s regret. Without it, rules fill up with terms that do nothing. */
const TERM_COST = 0.001;

/** Of a scenario's stakes. On a few rows `greedy` may make no mistake, and then one would outweigh all else. */
const LEAST_BASELINE_REGRET = 0.04;

/** Of the decisions, where the second leader must differ from the first. The third must differ twice as much, and so on up to the most. */
const LEAST_DISAGREEMENT = 0.01;
const MOST_DISAGREEMENT = 0.05;

function missIn({ best, elapsed, groups }: Case): string {
  const seen = Object.entries(groups).map(
    ([name, { halted, distances }]) =>
      `${name} had ${halted} halted and ${distances.length} moving`,
  );
  return `It should have chosen ${best}. elapsed was ${elapsed}, ${seen.join(', ')}.`;
}

/** By scenario, what turns a regret into its part of the mean, over the scenarios, of regret ÷ `greedy`'s. */
function weightsOf(cases: readonly Case[]): Map<string, number> {
  const byScenario = group(cases, ({ scenario }) => scenario);
  return new Map(
    [...byScenario].map(([scenario, scenarioCases]) => {
      const regret = Math.max(
        sumBy(scenarioCases, ({ best, baseline, stake }) => (best === baseline ? 0 : stake)),
        LEAST_BASELINE_REGRET * sumBy(scenarioCases, ({ stake }) => stake),
      );
      return [scenario, regret > 0 ? 1 / regret / byScenario.size : 0];
    }),
  );
}

/** Judges rules on some stored decisions. */
export class Screening {
  /** From the highest stake. */
  private readonly cases: readonly Case[];
  private readonly stakes: Float64Array;
  private readonly bestExtends: Uint8Array;
  private readonly actions: ActionTable;
  private readonly scores = new Map<string, Score>();
  private readonly misses: string[] = [];

  constructor(cases: readonly Case[]) {
    const weights = weightsOf(cases);
    const weighed = ({ stake, scenario }: Case): number => stake * (weights.get(scenario) ?? 0);
    this.cases = cases.toSorted((a, b) => weighed(b) - weighed(a));
    this.stakes = Float64Array.from(this.cases, weighed);
    this.bestExtends = Uint8Array.from(this.cases, ({ best }) => Number(best === 'extend'));
    this.actions = new ActionTable(this.cases);
  }

  /**
   * 1 ÷ (1 + (its regret ÷ `greedy`'s)²), so `greedy` scores 0.5, and the teacher 1. The square spreads
   * the good rules out, which selection and PPO could otherwise hardly tell apart.
   */
  readonly score: Scoring = async (workflow) => {
    if (workflow.length === 0) return { score: 0, misses: [], calls: 0, tokens: 0 };
    const code = print(workflow);
    const known = this.scores.get(code);
    if (known) return known;
    // Rules answer at once, and this lets Ctrl-C through.
    await yieldToEvents();
    const { extensions, calls } = this.actions.of(workflow);
    const { regret, misses } = this.regretOf(extensions);
    const score = 1 / (1 + (regret + TERM_COST * termsOf(workflow).length) ** 2);
    const scored = { score, misses, calls, tokens: 0 };
    this.scores.set(code, scored);
    return scored;
  };

  /**
   * Up to `count` of the rules, from the best-scored here. Those are mostly copies of each other, so one
   * that acts much like an earlier one is left out.
   */
  async leaders<Rule extends { readonly code: string; readonly score: number }>(
    rules: readonly Rule[],
    count: number,
  ): Promise<Rule[]> {
    const vocabulary = signalVocabulary(true);
    const scored = [];
    for (const rule of rules) {
      const workflow = readWorkflow(rule.code, vocabulary);
      scored.push({ workflow, rule: { ...rule, score: (await this.score(workflow)).score } });
    }
    scored.sort((a, b) => b.rule.score - a.rule.score || a.rule.code.length - b.rule.code.length);

    const kept: { rule: Rule; extensions: Uint8Array }[] = [];
    for (const { rule, workflow } of scored) {
      if (kept.length === count) break;
      const { extensions } = this.actions.of(workflow);
      const share = Math.min(MOST_DISAGREEMENT, LEAST_DISAGREEMENT * kept.length);
      const least = Math.max(1, Math.round(share * extensions.length));
      if (kept.every((earlier) => differences(earlier.extensions, extensions) >= least))
        kept.push({ rule, extensions });
      await yieldToEvents();
    }
    return kept.map(({ rule }) => rule);
  }

  private regretOf(extensions: Uint8Array): { regret: number; misses: string[] } {
    const { stakes, bestExtends } = this;
    const misses: string[] = [];
    let regret = 0;
    for (let row = 0; row < stakes.length; row++) {
      if (extensions[row] === bestExtends[row] || stakes[row] === 0) continue;
      regret += stakes[row] as number;
      if (misses.length < MISSES_KEPT)
        misses.push((this.misses[row] ??= missIn(at(this.cases, row))));
    }
    return { regret, misses };
  }
}

function differences(one: Uint8Array, other: Uint8Array): number {
  let count = 0;
  for (let row = 0; row < one.length; row++) count += Number(one[row] !== other[row]);
  return count;
}
