import { planEpisodes } from '../../producers/signal-jobs.ts';
import { sum } from '../../src/base/collections.ts';
import { GreenforkError } from '../../src/base/errors.ts';
import { command } from '../command.ts';
import { type GenerateJob, runOnWorkers } from '../jobs.ts';
import {
  choice,
  flag,
  integer,
  list,
  number,
  optional,
  positive,
  required,
  rulesFlag,
  SEED,
  text,
  toggle,
  workersFlag,
} from '../options.ts';
import { policyNamed } from '../policies.ts';
import { notify } from '../progress.ts';
import { loadScenarios } from '../scenarios.ts';
import { summarise } from '../version-summary.ts';

const WEEK = 7 * 86400;

export const generate = command({
  name: 'generate',
  takes: '<scenario...>',
  summary: 'simulate episodes, and record what each action would have cost',
  example: 'generate junction --dataset first --episodes 4 --duration 900',
  flags: {
    dataset: required(text('<name>'), 'the dataset to add to'),
    episodes: flag(integer(1, 100_000), 4, 'episodes of each scenario'),
    seed: flag(SEED, 0, "the seed that the episodes' seeds are drawn from"),
    duration: optional(
      positive(WEEK, '<seconds>'),
      "time to record after the warm-up (default: to the scenario's end)",
    ),
    warmup: flag(number(0, WEEK, '<seconds>'), 300, "time to run first, from the scenario's begin"),
    policy: flag(
      text('<policy>'),
      'greedy',
      'what drives the signals: greedy, random or a model folder',
    ),
    continuation: optional(
      text('<policy>'),
      'what drives them in the branches (default: --policy)',
    ),
    exploration: flag(number(0, 1, '<share>'), 0.2, 'the share of decisions taken at random'),
    horizons: flag(
      list(positive(3600)),
      [5, 10, 20, 30, 60],
      'seconds after which outcomes are recorded',
    ),
    rules: rulesFlag,
    backend: flag(choice('fork'), 'fork', 'how branches are made'),
    workers: workersFlag,
    noMaterialize: toggle('only write events to the log'),
  },
  async run(scenarios, options) {
    const { dataset, store, policy, continuation = policy } = options;
    if (dataset.startsWith('_')) {
      throw new GreenforkError(
        'bad-option',
        'Dataset names that start with "_" are reserved. Choose another.',
      );
    }
    const { Workspace } = await import('../workspace.ts');
    const { finishedKeys, materialize } = await import('../../consumers/materializer.ts');
    const workspace = new Workspace(options);
    const feed = workspace.feed(dataset);
    const [driver, follower] = [await policyNamed(policy), await policyNamed(continuation)];
    const worlds = await loadScenarios(scenarios);
    const request = { ...options, policyId: driver.id, continuationId: follower.id };
    const episodes = new Map(
      worlds.flatMap((world) => planEpisodes(world, request)).map((job) => [job.id, job]),
    );

    const finished = await finishedKeys(feed);
    const jobs = [...episodes.values()]
      .filter(({ id }) => !finished.has(id))
      .map((episode): GenerateJob => ({
        kind: 'generate',
        episode,
        store,
        log: options.log,
        dataset,
        policy,
        continuation,
      }));
    if (jobs.length < episodes.size)
      notify(`${episodes.size - jobs.length} of ${episodes.size} episodes are already done.`);
    const scenarioFiles = worlds.flatMap(({ scenario }) =>
      scenario.files.map(({ bytes }) => bytes),
    );
    for (const blob of [...scenarioFiles, ...(driver.blobs ?? []), ...(follower.blobs ?? [])]) {
      await workspace.store.putBlob(blob);
    }
    const failures = sum(await runOnWorkers('generate', jobs, options.workers));
    if (failures > 0)
      notify(
        `${failures} decisions lack outcomes because a branch failed; see the column "failure".`,
      );

    const recorded = await finishedKeys(feed);
    if (jobs.some(({ episode }) => !recorded.has(episode.id))) {
      throw new GreenforkError(
        'system',
        'Some episodes expired, after a pause of over an hour. Run the same command again.',
      );
    }
    const latest = options.noMaterialize ? await feed.dataset.at() : await materialize(feed);
    return {
      json: { ...summarise(latest), episodesRun: jobs.length, failures },
      text: options.noMaterialize
        ? `The events are in the log. \`greenfork materialize\` adds them to ${dataset}.`
        : `${dataset}@${latest.version} has ${latest.rows} rows.`,
    };
  },
});
