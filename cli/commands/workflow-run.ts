import { sumBy, uniqBy } from 'es-toolkit';
import { runWorkflow } from '../../library/workflows/run.ts';
import { at } from '../../src/base/collections.ts';
import { command } from '../command.ts';
import { formatTable } from '../text/table.ts';
import { spendingText } from '../text/workflows.ts';

const SHOWN_CHARACTERS = 40;

const brief = (text: string): string => text.replace(/\s+/g, ' ').slice(0, SHOWN_CHARACTERS);

export default command({
  verb: runWorkflow,
  takes: { file: '<file>' },
  example:
    'workflow run searches/sums/best.workflow --problems sums.jsonl --executor http://localhost:8000/v1',
  text({ score, solutions, spent }) {
    const lines = solutions.map(({ problem, answers, given, score: problemScore }) => [
      brief(problem),
      brief(at(answers, 0)),
      brief(given),
      problemScore.toFixed(2),
    ]);
    const problems = uniqBy(solutions, ({ problem }) => problem).length;
    const tokens = sumBy(solutions, (solution) => solution.tokens);
    return [
      `${formatTable(['problem', 'answer', 'given', 'score'], lines)}\n`,
      `The score is ${score.toFixed(3)} on ${problems} problems, for ${tokens} tokens.`,
      spendingText(spent),
    ].join('\n');
  },
});
