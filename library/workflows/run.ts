import { randomUUID } from 'node:crypto';
import * as z from 'zod';
import { mean } from '../../src/base/collections.ts';
import { refuse } from '../../src/base/errors.ts';
import { readWorkflowFile } from '../../src/workflows/language/file.ts';
import { readProblems } from '../../src/workflows/problems/problem-file.ts';
import { type Solution, solve } from '../../src/workflows/problems/solving.ts';
import { PROBLEM_VOCABULARY } from '../../src/workflows/problems/vocabulary.ts';
import { choice, text } from '../options/kinds.ts';
import { deviceOption } from '../options/shared.ts';
import { storeVerb } from '../workspace.ts';
import { chatModelNamed, examinationBy, solvedCounter, type Spending } from './executors.ts';
import { EXECUTOR, problemOptions, PROBLEMS_HELP } from './options.ts';
import { Records } from './records.ts';

export interface WorkflowRunResult {
  readonly score: number;
  readonly solutions: readonly (Omit<Solution, 'text'> & { readonly problem: string })[];
  readonly spent: Spending;
}

/** Solves problems with a workflow, and scores its answers. */
export const runWorkflow = storeVerb(
  'runWorkflow',
  {
    file: z.string(),
    problems: text('<file>').describe(PROBLEMS_HELP),
    split: choice('all', 'validation', 'test').default('all').describe('which of them to solve'),
    ...problemOptions,
    executor: EXECUTOR,
    device: deviceOption,
  },
  async (options, workspace): Promise<WorkflowRunResult> => {
    const { report } = workspace;
    const workflow = await readWorkflowFile(options.file, PROBLEM_VOCABULARY);
    const { validation, test } = await readProblems(options.problems, options.metric);
    const all = { all: [...validation, ...test], validation, test }[options.split];
    if (all.length === 0)
      refuse(`${options.problems} has no ${options.split} problems. Choose another --split.`);
    const problems = all.slice(0, options.maxProblems);
    if (problems.length < all.length)
      report.notify(`Solving ${problems.length} of ${all.length} problems (see --max-problems).`);

    const records = await Records.open(workspace);
    const model = await chatModelNamed(workspace, options.executor);
    const evaluation = await examinationBy(model, records, randomUUID(), options);
    const onSolved = solvedCounter(report.stage('solve'), problems.length * options.repeats);
    const solutions = await solve(workflow, problems, { ...evaluation, onSolved });
    await records.flush();
    return {
      score: mean(solutions.map(({ score }) => score)),
      solutions: solutions.map(({ text: problem, ...rest }) => ({ problem, ...rest })),
      spent: evaluation.executor.spent,
    };
  },
);
