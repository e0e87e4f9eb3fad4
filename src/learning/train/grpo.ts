import * as tf from '@tensorflow/tfjs';
import { range, sum } from 'es-toolkit';
import { at, mean } from '../../base/collections.ts';
import { deviationOf } from '../../base/statistics.ts';
import { type Groups, PromptBatch } from '../nn/completions.ts';
import { withoutGradient } from '../nn/gradients.ts';
import { maxAnswerTokens } from '../nn/language-model.ts';
import type { Llama } from '../nn/llama.ts';
import type { Part } from '../nn/optimizer.ts';
import { sampler } from '../nn/sampling.ts';
import { numberIn } from '../nn/weights.ts';
import { advantagesOf, exactAdvantages } from './advantages.ts';
import { grpoLoss } from './grpo-loss.ts';
import { clipMetrics, completionMetrics, rewardMetrics } from './grpo-metrics.ts';
import type { GrpoSettings } from '../settings.ts';
import { type LanguageStep, type SftExample, tokenCount } from './language-step.ts';
import type { StepResult } from './stage.ts';
import { type Example, meanMetrics, type Metrics, type Task, weightIn } from './task.ts';

type Piece = readonly SftExample[];

/** The answers to a piece of the batch, and by prompt and answer, their rewards. */
interface Answered {
  readonly groups: Groups;
  readonly rewards: ReturnType<Task['reward']>[][];
  /** For each answer, whether it is well-formed. */
  readonly areStrict: boolean[];
}

/** All about a piece that stays fixed while the policy is updated. */
interface Rollout extends Answered {
  /** These two have one entry for each token. `old` holds log-probabilities. */
  readonly advantages: number[];
  readonly old: Float32Array;
  /** By prompt, under the exact gradient. */
  readonly expected: number[];
}

function read(model: Llama, piece: Piece): PromptBatch {
  return new PromptBatch(
    model,
    piece.map(({ prompt }) => prompt),
  );
}

function totalsOf(all: readonly Answered[]): number[][] {
  return all.flatMap(({ rewards }) => rewards.map((group) => group.map(({ total }) => total)));
}

async function answer(
  batch: PromptBatch,
  piece: Piece,
  step: LanguageStep,
  settings: GrpoSettings,
): Promise<Answered> {
  const { task, tokenizer, random, pieces } = step;
  const drafts = piece.map(({ answers }) => answers);
  const most = Math.max(...pieces.flat().map(({ answers }) => answers.length));
  const groups =
    settings.gradient === 'exact'
      ? // Every well-formed answer. A short group repeats its own, so that each prompt counts alike.
        drafts.map((replies) => range(most).map((index) => at(replies, index % replies.length)))
      : await batch.readAhead().generate({
          groupSize: settings.groupSize,
          maxTokens: task.maxTokens ?? maxAnswerTokens(drafts),
          drafts,
          stops: tokenizer.stops,
          choose: sampler(random),
        });
  const byAnswer = <T>(read: (example: Example, text: string) => T): T[][] =>
    groups.map((group, prompt) =>
      group.map((tokens) => read(at(piece, prompt).example, tokenizer.decodeAnswer(tokens))),
    );
  return {
    groups,
    rewards: byAnswer((example, text) => task.reward(example, text)),
    areStrict: byAnswer((example, text) => task.grade(example, text).isStrict).flat(),
  };
}

/** By prompt and answer, the probability of the whole answer. That of a repeated one counts once. */
function probsOf(groups: Groups, old: Float32Array, piece: Piece): number[][] {
  let end = 0;
  return groups.map((group, prompt) =>
    group.map(({ length }, index) => {
      const probability = Math.exp(sum([...old.subarray(end, (end += length))]));
      return index < at(piece, prompt).answers.length ? probability : 0;
    }),
  );
}

function rollOut(
  answered: Answered,
  old: Float32Array,
  piece: Piece,
  {
    task,
    gradient,
    scaleRewards,
    batchDeviation,
  }: GrpoSettings & { task: Task; batchDeviation: number | undefined },
): Rollout {
  const { groups } = answered;
  const totals = totalsOf([answered]);
  const exact =
    gradient === 'exact' &&
    probsOf(groups, old, piece).map((probs, prompt) =>
      exactAdvantages(at(totals, prompt), probs, task.reward(at(piece, prompt).example, '').total),
    );
  const byAnswer = exact
    ? exact.map((each) => each.advantages)
    : advantagesOf(totals, scaleRewards, batchDeviation);
  const advantages = groups.flatMap((group, prompt) =>
    group.flatMap((tokens, index) =>
      tokens.map(() => at(at(byAnswer, prompt), index) * weightIn(at(piece, prompt).example)),
    ),
  );
  return {
    ...answered,
    old,
    advantages,
    expected: exact ? exact.map((each) => each.expected) : [],
  };
}

function resultOf(
  rollouts: readonly Rollout[],
  { tokenizer, pieces }: LanguageStep,
  { gradient }: GrpoSettings,
): StepResult {
  const groups = rollouts.flatMap((rollout) => rollout.groups);
  const tokens = tokenCount(pieces, groups);
  if (gradient === 'exact')
    return {
      tokens,
      rewardParts: {},
      metrics: { reward: mean(rollouts.flatMap(({ expected }) => expected)) },
    };
  const rewardParts: Record<string, number[]> = {};
  for (const { parts } of rollouts.flatMap(({ rewards }) => rewards.flat()))
    for (const [name, value] of Object.entries(parts)) (rewardParts[name] ??= []).push(value);
  const metrics = {
    ...rewardMetrics(totalsOf(rollouts), rewardParts),
    ...completionMetrics(groups, tokenizer.stops),
    strict_format_rate: mean(rollouts.flatMap(({ areStrict }) => areStrict.map(Number))),
  };
  return { tokens, rewardParts, metrics };
}

/** Takes a group of answers to each prompt, rewards them, and moves towards the better ones. */
export async function grpoStep(
  step: LanguageStep,
  reference: Llama,
  settings: GrpoSettings,
): Promise<StepResult> {
  const { pieces, task, modelWith } = step;
  const { clip, klWeight } = settings;
  const rollouts: Rollout[] = [];

  // A piece is answered from the same pass over its prompts that its gradient uses, unless its
  // advantages need the rewards of the pieces after it.
  const early: Answered[] = [];
  if (settings.scaleRewards === 'batch' && pieces.length > 1) {
    for (const piece of pieces)
      early.push(
        await withoutGradient(() =>
          answer(read(modelWith(step.learned), piece), piece, step, settings),
        ),
      );
  }
  const batchDeviation = early.length > 0 ? deviationOf(totalsOf(early).flat()) : undefined;

  const partFor =
    (piece: Piece, index: number, seen: Metrics[]): Part =>
    async (learned) => {
      const batch = read(modelWith(learned), piece);
      const answered =
        rollouts[index] ?? early[index] ?? (await answer(batch, piece, step, settings));
      const policy = batch.score(answered.groups);
      const { old, advantages } = (rollouts[index] ??= rollOut(
        answered,
        await policy.chosen.data<'float32'>(),
        piece,
        { ...settings, task, batchDeviation },
      ));
      const { loss, ratio, kl } = grpoLoss({
        policy,
        clip,
        klWeight,
        old: tf.tensor1d(old),
        advantages: tf.tensor1d(advantages),
        reference:
          klWeight > 0
            ? await withoutGradient(() => read(reference, piece).score(answered.groups).all)
            : undefined,
      });
      const information = await withoutGradient(() =>
        numberIn(tf.sum(policy.byToken(tf.sum(tf.mul(tf.exp(policy.all), policy.all), -1)))),
      );
      seen.push({
        ...clipMetrics(await ratio.data(), advantages, clip),
        entropy: -information / advantages.length,
        ...(kl && { kl: await numberIn(kl) }),
      });
      return { loss, count: advantages.length };
    };

  const seen: Metrics[] = [];
  for (let iteration = 0; iteration < settings.iterations; iteration++) {
    const { loss, gradientNorm } = await step.update(
      pieces.map((piece, index) => partFor(piece, index, seen)),
    );
    seen.push({ loss, grad_norm: gradientNorm });
  }
  const result = resultOf(rollouts, step, settings);
  return { ...result, metrics: { ...meanMetrics(seen), ...result.metrics } };
}
