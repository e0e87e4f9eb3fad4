import { join } from 'node:path';
import { attempt, pick, sumBy } from 'es-toolkit';
import type * as z from 'zod';
import type { Leader, SearchLabel } from '../../schemas/workflows.ts';
import { at, withDefaults } from '../../src/base/collections.ts';
import { GreenforkError, refuse } from '../../src/base/errors.ts';
import { replaceFile } from '../../src/base/files.ts';
import { pathEnd } from '../../src/base/paths.ts';
import { counted, percent } from '../../src/base/format.ts';
import { NotFinite } from '../../src/learning/nn/files/model-files.ts';
import { readWorkflow } from '../../src/workflows/language/checker.ts';
import { writeWorkflowFile } from '../../src/workflows/language/file.ts';
import { operatorsIn } from '../../src/workflows/language/syntax.ts';
import { runSearch, type Search } from '../../src/workflows/run-search.ts';
import { RESULTS, SearchFolder } from '../../src/workflows/search-folder.ts';
import { EXTENTS, type SearchSettings } from '../../src/workflows/settings.ts';
import { nameOfWorkflow } from '../../src/workflows/signals/policy.ts';
import { CONSULT } from '../../src/workflows/signals/vocabulary.ts';
import type { TaskDescription } from '../../src/workflows/task.ts';
import { flagName, givenAmong } from '../options/kinds.ts';
import { loraOptions } from '../options/language.ts';
import type { Reporter } from '../reporter.ts';
import { storeVerb } from '../workspace.ts';
import type { Spending } from './executors.ts';
import {
  generatorOptions,
  problemOptions,
  searchOptions,
  type SearchValues,
  signalOptions,
} from './options.ts';
import { openProblemTask } from './problem-task.ts';
import { Records } from './records.ts';
import { type SearchResult, summaryOfLeader } from './search-result.ts';
import type { WriterPlan } from './search-task.ts';
import { openSignalTask } from './signal-task.ts';
import { planWriter } from './writers.ts';

/** Searches for a readable signal rule, or for a way to solve problems. */
export const searchWorkflows = storeVerb(
  'searchWorkflows',
  searchOptions,
  async (options, workspace): Promise<SearchResult> => {
    const { report } = workspace;
    const { out, problems } = options;
    checkOptions(options);
    const records = await Records.open(workspace);
    const task = await (problems === undefined
      ? openSignalTask(workspace, records, options)
      : openProblemTask(workspace, problems, records, options));
    const { subject } = task;
    const writerPlan = await planWriter(workspace, subject, options);
    const settings = settingsOf(options, writerPlan);
    const identity = {
      task: subject.name,
      ...task.settings,
      ...writerPlan.settings,
      ...pick(options, ['mode', 'flatEpochs']),
      ...pick(settings, ['seed', 'episodes', 'rounds', 'attempts', 'poolSize', 'eviction']),
    };
    const sources = [
      options.model,
      options.writer,
      options.executor,
      options.consult,
      options.teacher,
    ];
    report.signal.throwIfAborted();
    const folder = await SearchFolder.claim(out, identity, options.overwrite, sources);
    const { searchId, epochs: earlier } = folder.card;
    if (earlier.length > 0)
      report.notify(`${out} has ${counted(earlier.length, 'epoch')} already.`);
    const label: SearchLabel = {
      search_id: searchId,
      search: pathEnd(out),
      task: subject.name,
      ...task.data,
      seed: settings.seed,
    };

    const scorer = await task.begin(label, folder);
    const { writer, generator, spent: writerSpent } = await writerPlan.open(folder, records);
    try {
      const search = {
        task: { ...subject, score: scorer.score },
        writer,
        generator,
        grow: options.leaders > 0 ? scorer.grow?.bind(scorer) : undefined,
        isFrozen: options.frozen,
        folder,
        journal: records.journal(label),
      };
      await runEpochs(search, settings, scorer.spent, report);
      for (const [name, bytes] of Object.entries((await generator?.files()) ?? {}))
        await replaceFile(join(out, RESULTS.generator, name), bytes);
    } finally {
      await generator?.close();
    }

    const { epochs, growths } = folder.card;
    const leaders = (await scorer.finalists()).map((finalist, index) => ({
      epochs: epochs.length,
      rank: index + 1,
      ...finalist,
    }));
    await records.recordLeaders(label, leaders);
    const greedyDelay = await scorer.greedyDelay?.();
    return {
      out,
      searchId,
      task: label.task,
      dataset: label.dataset,
      version: label.dataset_version,
      evaluations: sumBy(epochs, ({ evaluations }) => evaluations),
      epochs,
      growths: growths.map(({ epoch }) => epoch),
      ...(greedyDelay !== undefined && { greedyDelay }),
      leaders: leaders.map(summaryOfLeader),
      ...(await saveWinners(leaders, subject, options)),
      ...(scorer.spent && { spent: scorer.spent }),
      ...(writerSpent && { writerSpent }),
    };
  },
);

function checkOptions(options: SearchValues): void {
  const { datasets, scenario, problems, executor, writer, model, mode, flatEpochs } = options;
  const refuseAny = (shape: Readonly<Record<string, z.ZodType>>, purpose: string): void => {
    const [name] = givenAmong(shape, options);
    if (name) refuse(`${flagName(name)} is for ${purpose}. Leave it out.`);
  };
  if (problems === undefined ? !datasets && !scenario : datasets)
    refuse('Give either a dataset of signal decisions or a --scenario, or --problems.');
  if (problems === undefined) refuseAny(problemOptions, 'a search with --problems');
  else refuseAny(signalOptions, 'a search for a signal rule');
  if (!datasets) refuseAny(pick(signalOptions, ['where']), "a dataset's rows");
  if (options.leaders === 0)
    refuseAny(pick(signalOptions, ['growEvery']), 'a search with --leaders');
  if (problems !== undefined && executor === undefined)
    refuse('--problems needs --executor, the model that answers the calls of a workflow.');
  if (writer !== undefined) refuseAny(generatorOptions, 'the generator, which --writer replaces');
  if (model === 'tiny') refuseAny(loraOptions, 'a pretrained --model');
  if (mode === 'flat' && flatEpochs > 0)
    refuse('With --mode flat every epoch is flat. Leave out --flat-epochs.');
}

function settingsOf(options: SearchValues, { cost }: WriterPlan): SearchSettings {
  const { epochs, episodes, rounds, growEvery, evaluations = Infinity } = options;
  const defaults = EXTENTS[cost === 'cheap' && options.problems !== undefined ? 'costly' : cost];
  return {
    ...withDefaults(
      { epochs, episodes, rounds, growEvery },
      { ...defaults, ...(evaluations < Infinity && { epochs: Infinity }) },
    ),
    ...pick(options, ['seed', 'attempts', 'poolSize', 'eviction']),
    evaluations,
    flatEpochs: options.mode === 'flat' ? Infinity : options.flatEpochs,
  };
}

async function runEpochs(
  search: Omit<Search, 'onProgress'>,
  settings: SearchSettings,
  spent: Spending | undefined,
  report: Reporter,
): Promise<void> {
  const { epochs, episodes, rounds, evaluations } = settings;
  const planned = Math.min(epochs, Math.ceil(evaluations / (episodes * (rounds - 1))));
  const stage = report.stage('search');
  let share = 0;
  let figures = '';
  const show = (): void =>
    stage(share, [figures, spent && `${spent.calls} calls`].filter(Boolean).join('; '));
  const onProgress: Search['onProgress'] = (done, last) => {
    share = done / planned;
    if (last)
      figures = `epoch ${last.epoch}: ${percent(last.failureRate)} failed, mean score ${last.meanScore.toFixed(2)}, best ${last.bestScore.toFixed(2)}`;
    show();
  };
  // With an executor, one round can take minutes. A cancel is left for the search itself to meet.
  const timer = spent && setInterval(() => attempt(show), 1000);
  try {
    await runSearch({ ...search, onProgress }, settings);
  } catch (error) {
    if (error instanceof NotFinite && search.generator)
      throw new GreenforkError(
        'diverged',
        `The search diverged: ${error.fault}. Lower --learning-rate, and pass --overwrite.`,
      );
    if (error instanceof GreenforkError && error.code === 'model-server')
      throw new GreenforkError(
        error.code,
        `${error.message}\nNo workflow was scored for that. Once it is mended, the same command goes on from here.`,
      );
    throw error;
  } finally {
    clearInterval(timer);
  }
}

async function saveWinners(
  leaders: readonly Leader[],
  subject: TaskDescription,
  { out, consult, problems }: SearchValues,
): Promise<Pick<SearchResult, 'best' | 'plain'>> {
  const winner = at(leaders, 0);
  const file = join(out, RESULTS.best);
  await writeWorkflowFile(file, winner.code);
  const policy = problems === undefined && nameOfWorkflow(file, consult);
  const best = { file, ...(policy && { policy }), ...summaryOfLeader(winner) };

  const asksNoPolicy = ({ code }: Leader): boolean =>
    !operatorsIn(readWorkflow(code, subject.vocabulary)).includes(CONSULT);
  const plain = consult === undefined ? undefined : leaders.find(asksNoPolicy);
  if (!plain) return { best };
  const plainFile = join(out, RESULTS.plain);
  await writeWorkflowFile(plainFile, plain.code);
  return { best, plain: { file: plainFile, policy: plainFile, ...summaryOfLeader(plain) } };
}
