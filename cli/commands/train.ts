import { EVENT_VERSION } from '../../schemas/envelope.ts';
import { RULE_NAMES } from '../../schemas/signals.ts';
import type { TrainingEvent } from '../../schemas/training.ts';
import { at } from '../../src/base/collections.ts';
import { messageOf } from '../../src/base/errors.ts';
import { contentId } from '../../src/base/hash.ts';
import { appendEvents } from '../../src/log/event-log.ts';
import { MEASURE_UNITS } from '../../src/signals/labels.ts';
import {
  checkRewardSettings,
  type RewardName,
  TRAFFIC_REWARDS,
} from '../../src/signals/rewards.ts';
import type { DatasetVersion } from '../../src/store/dataset.ts';
import type { FinishedCard } from '../../src/train/model-folder.ts';
import { REWARD_SCALINGS } from '../../src/train/reward-scaling.ts';
import type { Report, StageName, TrainingObserver } from '../../src/train/stage.ts';
import { command } from '../command.ts';
import {
  choice,
  flag,
  integer,
  number,
  optional,
  positive,
  required,
  SEED,
  text,
  toggle,
} from '../options.ts';
import { notify, type Progress, startProgress } from '../progress.ts';
import { percent } from '../table.ts';

function eventOf({ runId, stage, step, metrics }: Report, version: DatasetVersion): TrainingEvent {
  return {
    type: 'training-metrics',
    schema_version: EVENT_VERSION,
    // A resumed run repeats some reports, under the same ids.
    id: contentId([runId, step, Object.hasOwn(metrics, 'loss')]),
    key: runId,
    report: { run_id: runId, dataset: version.name, dataset_version: version.version, stage, step },
    metrics,
  };
}

function summaryOf({ dataset, version, results }: FinishedCard, folder: string): string {
  const {
    accuracy,
    regret,
    regretUnit = MEASURE_UNITS.delay,
    strictFormatRate,
    rows,
    heldOut,
  } = results.validation;
  return [
    `Trained ${folder} on ${dataset}@${version}.`,
    `On ${rows} ${heldOut ? 'held-out' : 'training'} rows: accuracy ${percent(accuracy)}, regret ${regret.toFixed(regretUnit === MEASURE_UNITS.delay ? 1 : 2)} ${regretUnit}, strict answers ${percent(strictFormatRate)}.`,
    ...Object.entries(results.rewardParts).map(
      ([name, { mean, std, count }]) =>
        `Reward part ${name}: ${mean.toFixed(3)} ± ${std.toFixed(3)} over ${count} sampled answers.`,
    ),
  ].join('\n');
}

export const train = command({
  name: 'train',
  takes: '<name[@ref]>',
  summary: 'teach a language model the format (SFT), then the decision (GRPO)',
  example: 'train first@0 --out models/first',
  flags: {
    out: required(text('<dir>'), 'the folder for the model'),
    overwrite: toggle('replace any model in that folder'),
    rules: optional(choice(...RULE_NAMES), 'the rows to learn from, where a dataset has both sets'),
    model: flag(choice('tiny'), 'tiny', 'the model to train'),
    stage: flag(choice('sft', 'grpo'), 'grpo', 'the last stage to run'),
    seed: flag(SEED, 0, 'the seed for weights, batches and sampling'),
    sftSteps: flag(integer(1, 1e7), 60, 'SFT steps'),
    steps: flag(integer(1, 1e8), 1200, 'GRPO steps'),
    batchSize: flag(integer(1, 512), 32, 'prompts in a step'),
    groupSize: flag(integer(2, 32), 4, 'answers sampled for each prompt'),
    learningRate: flag(positive(1), 0.003, "GRPO's peak learning rate"),
    klWeight: flag(number(0, 100), 0.1, 'the weight of the KL penalty towards the SFT model'),
    clip: flag(positive(1), 0.2, 'how far a probability ratio counts, either side of 1'),
    iterations: flag(integer(1, 16), 1, 'updates on each sampled batch'),
    scaleRewards: flag(choice(...REWARD_SCALINGS), 'none', 'divide advantages by this deviation'),
    reward: flag(
      choice(...(Object.keys(TRAFFIC_REWARDS) as RewardName[])),
      'delay',
      'the traffic reward',
    ),
    rewardScale: optional(
      positive(1000),
      'reward for a vehicle-second (delay, default 1/75) or a vehicle (queue-delta, default 0.1)',
    ),
    formatWeight: flag(number(0, 100), 1, 'the weight of the format reward'),
    trafficWeight: flag(number(0, 100), 1, 'the weight of the traffic reward'),
  },
  async run(args, options) {
    const rewards = {
      ...options,
      rewardScale: options.rewardScale ?? TRAFFIC_REWARDS[options.reward].defaultScale,
    };
    checkRewardSettings(rewards);
    const { Workspace } = await import('../workspace.ts');
    const workspace = new Workspace(options);
    const version = await workspace.openDecisions(at(args, 0));
    const { TRAINING_DATASET } = await import('../../consumers/projections.ts');
    const { materialize } = await import('../../consumers/materializer.ts');
    const { surveyRows } = await import('../../src/policies/row-survey.ts');
    const { signalTask } = await import('../../src/policies/signal-task.ts');
    const trainer = await import('../../src/train/trainer.ts');

    const { pinForTraining } = await import('../../src/store/tags.ts');
    const { notes, ...traits } = await surveyRows(version, options.reward, options.rules);
    await pinForTraining(workspace.feed(version.name).dataset, version);
    for (const note of notes) notify(note);

    let shown: { stage: StageName; bar: Progress } | undefined;
    const observer: TrainingObserver = {
      progress(stage, step, steps, { loss = 0, reward }) {
        if (shown?.stage !== stage) {
          shown?.bar.stop();
          shown = { stage, bar: startProgress(stage) };
        }
        const latest =
          reward === undefined ? `loss ${loss.toFixed(3)}` : `reward ${reward.toFixed(3)}`;
        shown.bar.update(step / steps, `step ${step}/${steps}  ${latest}`);
      },
      record: (reports) =>
        appendEvents(
          workspace.log,
          TRAINING_DATASET,
          reports.map((r) => eventOf(r, version)),
        ),
    };
    const job = {
      version,
      task: signalTask(rewards, traits),
      settings: options,
      folder: options.out,
      overwrite: options.overwrite,
    };
    const card = await trainer.train(job, observer).finally(() => shown?.bar.stop());
    await materialize(workspace.feed(TRAINING_DATASET)).catch((error: unknown) => {
      notify(`The model is saved, but its metrics are only in the log: ${messageOf(error)}`);
    });

    const { dataset, runId, stage, results } = card;
    if (!results.validation.heldOut) {
      notify(
        `${dataset} has rows of one seed or episode only, so none was held out: the validation figures come from training rows.`,
      );
    }
    return {
      json: { dataset, version: card.version, ...results, out: options.out, stage, runId },
      text: summaryOf(card, options.out),
    };
  },
});
