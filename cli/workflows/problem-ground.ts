import { basename } from 'node:path';
import { at } from '../../src/base/collections.ts';
import { GreenforkError } from '../../src/base/errors.ts';
import { contentId } from '../../src/base/hash.ts';
import { readWorkflow } from '../../src/workflows/language/checker.ts';
import { LimitPassed } from '../../src/workflows/language/meter.ts';
import { readProblems } from '../../src/workflows/problems/problem-file.ts';
import { solving } from '../../src/workflows/problems/solving.ts';
import { PROBLEM_SUBJECT as subject } from '../../src/workflows/problems/subject.ts';
import { withProgress } from '../progress.ts';
import { chatModelNamed, examinationBy } from './executors.ts';
import type { ProblemOptions } from './flags.ts';
import type { Finalist, Ground } from './ground.ts';
import type { Records } from './records.ts';

export async function problemGround(
  path: string,
  records: Records,
  options: ProblemOptions,
): Promise<Ground> {
  const { metric, repeats, replyTokens, maxCalls, maxSeconds, maxProblems } = options;
  const all = await readProblems(path, metric);
  const [validation, test] = [all.validation.slice(0, maxProblems), all.test.slice(0, maxProblems)];
  if (validation.length === 0)
    throw new GreenforkError(
      'bad-import',
      `${path} has only test problems, which a search never sees. Add others.`,
    );
  const model = await chatModelNamed(options.executor ?? '');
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
      const examination = await examinationBy(model, records, search.search_id, options);
      const testScore = (code: string): Promise<number> =>
        withProgress('test', async (onProgress) => {
          let done = 0;
          const onSolved = (): void => onProgress(++done / (test.length * repeats));
          try {
            return (
              await solving(test, { ...examination, onSolved })(
                readWorkflow(code, subject.vocabulary),
              )
            ).score;
          } catch (error) {
            if (error instanceof LimitPassed) return 0;
            throw error;
          }
        });
      return {
        score: solving(validation, examination),
        spent: examination.executor.spent,
        // The winner is settled before the test, and the root stands beside it.
        async finalists() {
          const best = at(await records.contenders(search, 1), 0);
          const root = await records.contenders(search, 1, 'round = 1');
          const finalists: Finalist[] = [];
          for (const own of [best, ...root.filter(({ code }) => code !== best.code)])
            finalists.push({
              ...own,
              delay: null,
              held_out_score: test.length > 0 ? await testScore(own.code) : null,
            });
          return finalists;
        },
      };
    },
  };
}
