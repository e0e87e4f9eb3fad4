import { sum, zipObject } from 'es-toolkit';
import { type Action, CYCLE_ACTIONS } from '../../../schemas/signals.ts';
import { GreenforkError } from '../../base/errors.ts';
import { parseJson } from '../../base/text.ts';
import { finalAnswerOf } from '../../base/thinking.ts';
import { TextGenerator } from '../../learning/nn/text-generator.ts';
import { answerFor, readAnswer } from '../control/answer.ts';
import { exampleState } from '../control/example-state.ts';
import { importedPrompt } from '../control/imported-prompt.ts';
import { promptOf, viewNamed, VIEWS } from '../control/prompt.ts';
import type { View } from '../control/view.ts';
import { chatting } from './chat.ts';
import { type FindPlan, givenState } from './given-state.ts';
import { answerGenerator } from './language-policy.ts';
import type { ModelRuntime } from './model-policy.ts';
import { fittingView, type Predictor } from './prediction.ts';
import type { SignalModel } from './signal-model.ts';

const HINT =
  'A state is a value of the column "prompt": see `greenfork sql "SELECT prompt FROM decisions LIMIT 1"`.';

interface Question {
  readonly prompt: string;
  readonly actions: readonly Action[];
}

/** Parsing puts the keys in the order that the model was trained on. */
function stateQuestions(view: View, findPlan: FindPlan): (text: string) => Promise<Question> {
  const reads = `The model reads ${view.name} states, of ${view.rules} rules`;
  const isStored = view === VIEWS[view.rules];
  const hint = isStored ? `${reads}. ${HINT}` : `${reads}, such as ${exampleState(view)}`;
  return async (text) => {
    const { prompt = text, observe, ...row } = givenState(text, findPlan);
    // A row that holds the very prompt needs no plan from the store.
    const json =
      observe && row.view !== view.name
        ? promptOf(fittingView(await observe(), view), view)
        : prompt;
    const state = parseJson(json, view.state, { what: 'The state', code: 'bad-state', hint });
    return { prompt: JSON.stringify(state), actions: view.actionsIn(state) };
  };
}

function anyQuestion(text: string): Question {
  const { prompt } = importedPrompt(text);
  if (prompt === '') throw new GreenforkError('bad-state', `The state is empty. ${HINT}`);
  return { prompt, actions: CYCLE_ACTIONS };
}

/** A reply up to its answer, if it has a finished thought. */
function thoughtIn(reply: string): string {
  const answer = finalAnswerOf(reply).trimStart();
  const thought = reply.slice(0, reply.length - answer.length);
  return answer === '' || thought.trim() === '' ? '' : thought;
}

/** Log-probabilities, given that one of them is so. */
function amongThemselves(logProbabilities: readonly number[]): number[] {
  const most = Math.max(...logProbabilities);
  const total =
    most + Math.log(sum(logProbabilities.map((logProbability) => Math.exp(logProbability - most))));
  return logProbabilities.map((logProbability) => logProbability - total);
}

/** An action's score is the log-probability of its well-formed answer, after the model's own thought. */
export async function languagePredictor(
  { name, task, files }: SignalModel,
  findPlan: FindPlan,
  { device, watch, runsOn }: ModelRuntime,
): Promise<Predictor> {
  const view = viewNamed(task.view, `${name} was trained with`);
  const textGenerator = await TextGenerator.open(files, device, watch);
  runsOn?.(name, textGenerator.runsOn);
  const answerTo = answerGenerator(textGenerator, task, view);
  const chatFor = chatting(view, task.template);
  const questionIn = 'stateOf' in view ? stateQuestions(view, findPlan) : anyQuestion;
  return {
    rules: task.rules,
    view: view.name,
    runsOn: textGenerator.runsOn,
    chat: textGenerator,
    warmUp: () => textGenerator.warmUp(),
    close: () => textGenerator.close(),
    async predict(state) {
      const { prompt, actions } = await questionIn(state);
      const answer = await answerTo(prompt, actions);
      const { action = null, format } = readAnswer(answer, actions);
      const replies = actions.map((each) => thoughtIn(answer) + answerFor(each));
      const scores = amongThemselves(
        await textGenerator.logProbabilities(chatFor(prompt), replies),
      );
      return { action, answer, format, scores: zipObject(actions, scores) };
    },
  };
}
