import { range, sum } from 'es-toolkit';
import { mean } from '../../base/collections.ts';
import { mapConcurrently } from '../../base/concurrency.ts';
import { interpret } from '../language/interpreter.ts';
import { type Budget, LimitPassed, Meter } from '../language/meter.ts';
import { quoted } from '../language/scanner.ts';
import type { Workflow } from '../language/syntax.ts';
import type { Scoring } from '../task.ts';
import type { Executor } from '../executor.ts';
import { type MetricName, METRICS } from './metrics.ts';
import type { Problem } from './problem-file.ts';
import { type Attempt, PROBLEM_VOCABULARY } from './vocabulary.ts';

const MISSES_KEPT = 12;
const SHOWN_CHARACTERS = 300;

export interface EvaluationSettings {
  readonly executor: Executor;
  readonly metric: MetricName;
  readonly repeats: number;
  /** For one problem. */
  readonly budget: Budget;
  readonly onSolved?: () => void;
}

export interface Solution extends Problem {
  readonly given: string;
  readonly score: number;
  readonly calls: number;
  readonly tokens: number;
}

/** A run that asks the same again gets another draw, or an ensemble would vote among copies. So does each repeat. */
function attemptAt(
  { text }: Problem,
  repeat: number,
  { executor, repeats }: EvaluationSettings,
): Attempt {
  const asked: string[] = [];
  return {
    problem: text,
    ask(prompt) {
      const times = asked.filter((earlier) => earlier === prompt).length;
      asked.push(prompt);
      return executor.ask(prompt, times * repeats + repeat);
    },
  };
}

async function answerOf(workflow: Workflow, attempt: Attempt, meter: Meter): Promise<string> {
  try {
    return String((await interpret(workflow, PROBLEM_VOCABULARY, attempt, meter)) ?? '');
  } catch (error) {
    if (!(error instanceof LimitPassed)) throw error;
    throw new LimitPassed(`${error.limit}, on the problem ${quoted(attempt.problem)}`);
  }
}

/** One for each problem and repeat. */
export function solve(
  workflow: Workflow,
  problems: readonly Problem[],
  evaluation: EvaluationSettings,
): Promise<Solution[]> {
  const { executor, metric, repeats, budget, onSolved } = evaluation;
  const runs = range(repeats).flatMap((repeat) => problems.map((problem) => ({ problem, repeat })));
  return mapConcurrently(runs, executor.model.parallel, async ({ problem, repeat }) => {
    const meter = new Meter(budget);
    const given = await answerOf(workflow, attemptAt(problem, repeat, evaluation), meter);
    const score = Math.max(...problem.answers.map((answer) => METRICS[metric](given, answer)));
    onSolved?.();
    return { ...problem, given, score, calls: meter.calls, tokens: meter.tokens };
  });
}

function missIn({ text, answers, given }: Solution): string {
  const [problem, right, wrong] = [text, answers[0] ?? '', given].map((whole) =>
    JSON.stringify(whole.slice(0, SHOWN_CHARACTERS)),
  );
  return `For ${String(problem)} the answer is ${String(right)}, and it gave ${String(wrong)}.`;
}

export function solving(problems: readonly Problem[], evaluation: EvaluationSettings): Scoring {
  return async (workflow) => {
    const solutions = await solve(workflow, problems, evaluation);
    return {
      score: mean(solutions.map(({ score }) => score)),
      misses: solutions
        .filter(({ score }) => score < 1)
        .slice(0, MISSES_KEPT)
        .map(missIn),
      calls: sum(solutions.map(({ calls }) => calls)),
      tokens: sum(solutions.map(({ tokens }) => tokens)),
    };
  };
}
