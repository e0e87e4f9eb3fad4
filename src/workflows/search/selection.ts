/** Which node of a tree to expand. Nodes are listed by age, so the root is the first. */
import { clamp } from 'es-toolkit';
import { at, indexOfMax } from '../../base/collections.ts';
import { type Random, weightedPicker } from '../../base/random.ts';
import { softmax } from '../../base/statistics.ts';

const CANDIDATES = 4;
const VALUE_WEIGHT = 0.5;

/** AFlow's λ, and its α times the 100 that it scales scores by. */
const EVEN_SHARE = 0.3;
const SHARPNESS = 20;

export interface NodeStatistics {
  readonly score: number;
  /** Expansions of it and of its descendants. */
  readonly visits: number;
  /** From −1 to 1, if a value head has estimated it. */
  readonly value: number | null;
}

/** The root and the best of the others, by age. A workflow that scores 0 has nothing to build on. */
export function candidatesOf<Node extends NodeStatistics>(nodes: readonly Node[]): Node[] {
  const best = nodes
    .slice(1)
    .filter(({ score }) => score > 0)
    .sort((a, b) => b.score - a.score)
    .slice(0, CANDIDATES - 1);
  return nodes.filter((node, age) => age === 0 || best.includes(node));
}

/** (1 − w)·UCB + w·Q, where UCB = score + √2·√(ln(N + 1) ÷ (n + 1)), and Q is the value on the scale of scores. */
export function selectionScore(
  { score, visits, value }: NodeStatistics,
  expansions: number,
): number {
  const bound = score + Math.SQRT2 * Math.sqrt(Math.log(expansions + 1) / (visits + 1));
  return (1 - VALUE_WEIGHT) * bound + (VALUE_WEIGHT * (clamp(value ?? 0, -1, 1) + 1)) / 2;
}

/** λ ÷ n + (1 − λ)·softmax(100·α·score) */
export function probsOf(scores: readonly number[]): number[] {
  const shares = softmax(scores.map((score) => SHARPNESS * score));
  return shares.map((share) => EVEN_SHARE / shares.length + (1 - EVEN_SHARE) * share);
}

/** By `selectionScore` where the nodes have values, with ties to the older. Else at random. */
export function select<Node extends NodeStatistics>(nodes: readonly Node[], random: Random): Node {
  const root = at(nodes, 0);
  const candidates = candidatesOf(nodes);
  if (root.value !== null)
    return at(candidates, indexOfMax(candidates.map((node) => selectionScore(node, root.visits))));
  const probs = probsOf(candidates.map(({ score }) => score));
  return weightedPicker(candidates, (_, index) => at(probs, index))(random);
}
