import { setImmediate as yieldToEvents } from 'node:timers/promises';
import { at, mean, sum } from '../base/collections.ts';
import { type Random, seededRandom } from '../base/random.ts';
import { NO_MOMENTS, withSamples } from '../base/statistics.ts';
import type { Groups, Tokens } from '../nn/completions.ts';
import type { StoredModel } from '../nn/language-model.ts';
import { Adam, scheduledRate } from '../nn/optimizer.ts';
import type { Arrays } from '../nn/safetensors.ts';
import { toArrays } from '../nn/weights.ts';
import { type Selection, shuffledBatches } from '../store/selection.ts';
import { type Progress, readCheckpoint, writeCheckpoint } from './checkpoint.ts';
import type { Example, Metrics, Task } from './task.ts';

const WARMUP_STEPS = 20;
const STEPS_PER_REPORT = 10;
/** A multiple of `STEPS_PER_REPORT`, so that a resumed run reports what an unbroken one would. */
const STEPS_PER_CHECKPOINT = 100;

export type StageName = 'sft' | 'grpo';

export interface Step {
  readonly task: Task;
  /** For its configuration and tokenizer. The live weights are the optimiser's. */
  readonly model: StoredModel;
  readonly optimizer: Adam;
  readonly examples: readonly Example[];
  /** One for each example. */
  readonly prompts: readonly Tokens[];
  readonly random: Random;
  readonly learningRate: number;
}

export interface StepResult {
  readonly metrics: Metrics;
  readonly groups: Groups;
  readonly rewardParts: Readonly<Record<string, readonly number[]>>;
}

export interface Report {
  readonly runId: string;
  readonly stage: StageName;
  readonly step: number;
  readonly metrics: Metrics;
}

export interface TrainingObserver {
  progress(stage: StageName, step: number, steps: number, latest: Metrics): void;
  /** Awaited before the checkpoint that follows, so that a crash can repeat a report but not lose one. */
  record(reports: readonly Report[]): Promise<void>;
}

export interface Stage {
  readonly name: StageName;
  readonly runId: string;
  readonly task: Task;
  readonly rows: Selection;
  readonly initial: StoredModel;
  readonly settings: { steps: number; batchSize: number; learningRate: number; seed: number };
  readonly checkpointPath: string;
  takeStep(step: Step): StepResult;
}

/** The mean of each metric, over the entries that have it. */
export function meanMetrics(entries: readonly Metrics[]): Metrics {
  const names = new Set(entries.flatMap((metrics) => Object.keys(metrics)));
  return Object.fromEntries(
    [...names].map((name) => [name, mean(entries.flatMap((m) => m[name] ?? []))]),
  );
}

function advanced(
  progress: Progress,
  { prompts, optimizer }: Step,
  { groups, rewardParts }: StepResult,
): Progress {
  const tokens = groups.flatMap((group, index) =>
    group.map(({ length }) => at(prompts, index).length + length),
  );
  const { updates } = optimizer;
  const parts = { ...progress.rewardParts };
  for (const [name, values] of Object.entries(rewardParts)) {
    parts[name] = withSamples(parts[name] ?? NO_MOMENTS, values);
  }
  const step = progress.step + 1;
  return { ...progress, step, updates, tokens: progress.tokens + sum(tokens), rewardParts: parts };
}

/** Trains to the stage's last step, from its checkpoint if it has one. */
export async function runStage(
  stage: Stage,
  observer: TrainingObserver,
): Promise<{ arrays: Arrays; progress: Progress }> {
  const { name, runId, task, initial: model, checkpointPath } = stage;
  const { steps, batchSize, seed } = stage.settings;
  const saved = await readCheckpoint(checkpointPath, runId);
  let progress = saved?.progress ?? { runId, step: 0, updates: 0, tokens: 0, rewardParts: {} };
  const optimizer = new Adam(saved?.arrays ?? model.arrays, progress.updates);
  const batches = shuffledBatches(stage.rows, {
    seed: `${name}:${seed}`,
    size: batchSize,
    skip: progress.step,
  });
  const unreported: Metrics[] = [];
  const unrecorded: Report[] = [];
  try {
    for await (const examples of batches) {
      if (progress.step >= steps) break;
      const startedAt = performance.now();
      const random = seededRandom(name, seed, progress.step);
      const learningRate = scheduledRate(
        stage.settings.learningRate,
        progress.step,
        steps,
        WARMUP_STEPS,
      );
      const prompts = examples.map((example) => model.tokenizer.encodePrompt(task.chat(example)));
      const inputs = { task, model, optimizer, examples, prompts, random, learningRate };
      const result = stage.takeStep(inputs);
      progress = advanced(progress, inputs, result);
      const seconds = (performance.now() - startedAt) / 1000;
      unreported.push({ ...result.metrics, learning_rate: learningRate, step_time: seconds });

      const { step } = progress;
      if (step % STEPS_PER_REPORT === 0 || step === steps) {
        const totals = { num_tokens: progress.tokens, epoch: (step * batchSize) / stage.rows.rows };
        const metrics = { ...meanMetrics(unreported.splice(0)), ...totals };
        unrecorded.push({ runId, stage: name, step, metrics });
        observer.progress(name, step, steps, metrics);
      }
      if (step % STEPS_PER_CHECKPOINT === 0 || step === steps) {
        await observer.record(unrecorded.splice(0));
        await writeCheckpoint(checkpointPath, optimizer.save(), progress);
      }
      // A step blocks, and buffered batches resolve at once; this lets Ctrl-C through.
      await yieldToEvents();
    }
    return { arrays: toArrays(optimizer.weights), progress };
  } finally {
    optimizer.dispose();
  }
}
