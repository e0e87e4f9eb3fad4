import { basename } from 'node:path';
import { at } from '../../src/base/collections.ts';
import { GreenforkError } from '../../src/base/errors.ts';
import { contentId } from '../../src/base/hash.ts';
import type { OnProgress } from '../../src/base/process-pool.ts';
import { readWorkflow } from '../../src/workflows/language/checker.ts';
import { LimitPassed } from '../../src/workflows/language/meter.ts';
import { type Problem, readProblems } from '../../src/workflows/problems/problem-file.ts';
import { type EvaluationSettings, solving } from '../../src/workflows/problems/solving.ts';
import { PROBLEM_SUBJECT as subject } from '../../src/workflows/problems/subject.ts';
import type { Workspace } from '../workspace.ts';
import { chatModelNamed, examinationBy, solvedCounter } from './executors.ts';
import type { ProblemValues } from './options.ts';
import type { Records } from './records.ts';
import type { Finalist, SearchTask } from './search-task.ts';

async function scoreOf(
  code: string,
  problems: readonly Problem[],
  evaluation: EvaluationSettings,
  onProgress: OnProgress,
): Promise<number | LimitPassed> {
  const onSolved = solvedCounter(onProgress, problems.length * evaluation.repeats);
  try {
    const workflow = readWorkflow(code, subject.vocabulary);
    return (await solving(problems, { ...evaluation, onSolved })(workflow)).score;
  } catch (error) {
    if (error instanceof LimitPassed) return error;
    throw error;
  }
}

export async function openProblemTask(
  workspace: Workspace,
  path: string,
  records: Records,
  options: ProblemValues,
): Promise<SearchTask> {
  const { report } = workspace;
  const {
    metric,
    repeats,
    executorTokens: replyTokens,
    maxCalls,
    maxSeconds,
    maxProblems,
  } = options;
  const all = await readProblems(path, metric);
  const validation = all.validation.slice(0, maxProblems);
  const test = all.test.slice(0, maxProblems);
  if (validation.length === 0)
    throw new GreenforkError(
      'bad-import',
      `${path} has only test problems, which a search never sees. Add others.`,
    );
  const isCut = Math.max(all.validation.length, all.test.length) > maxProblems;
  report.notify(
    `The search has ${validation.length} problems, and the test ${test.length}.${isCut ? ' The file has more: see --max-problems.' : ''}`,
  );
  const model = await chatModelNamed(workspace, options.executor ?? '');
  return {
    subject,
    data: { dataset: basename(path), dataset_version: null },
    settings: {
      problems: contentId(validation),
      executor: model.id,
      metric,
      repeats,
      replyTokens,
      maxCalls,
      maxSeconds,
    },
    async begin(search) {
      const evaluation = await examinationBy(model, records, search.search_id, options);
      const rootScore = await scoreOf(subject.root, validation, evaluation, report.stage('root'));
      if (rootScore instanceof LimitPassed) {
        const message = `Even one plain call passes the limit of ${rootScore.limit}, so every workflow would score 0. Shorten that problem, or lower --executor-tokens.`;
        throw new GreenforkError('bad-import', message);
      }
      const testScore = async (code: string): Promise<number> => {
        const score = await scoreOf(code, test, evaluation, report.stage('test'));
        if (!(score instanceof LimitPassed)) return score;
        report.notify(`A leader scores 0 on the test, for it passed the limit of ${score.limit}.`);
        return 0;
      };
      return {
        score: solving(validation, evaluation),
        spent: evaluation.executor.spent,
        // The winner is settled before the test, and the root stands beside it.
        async finalists() {
          const best = at(await records.candidates(search, 1), 0);
          const root = await records.candidates(search, 1, 'round = 1');
          const finalists: Finalist[] = [];
          for (const workflow of [best, ...root.filter(({ code }) => code !== best.code)])
            finalists.push({
              ...workflow,
              delay: null,
              held_out_score: test.length > 0 ? await testScore(workflow.code) : null,
            });
          return finalists;
        },
      };
    },
  };
}
