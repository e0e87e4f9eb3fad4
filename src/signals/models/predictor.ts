import { type Action, CYCLE_ACTIONS, type RulesName } from '../../../schemas/signals.ts';
import { GreenforkError } from '../../base/errors.ts';
import { parseJson } from '../../base/text.ts';
import { TextGenerator } from '../../learning/nn/text-generator.ts';
import { type Answer, readAnswer } from '../control/answer.ts';
import { exampleState } from '../control/example-state.ts';
import { importedPrompt } from '../control/imported-prompt.ts';
import { viewNamed, VIEWS } from '../control/prompt.ts';
import type { View } from '../control/view.ts';
import { answerGenerator } from './language-policy.ts';
import type { ModelRuntime } from './model-policy.ts';
import { readSignalModel } from './signal-model.ts';

const HINT =
  'A state is a value of the column "prompt": see `greenfork sql "SELECT prompt FROM decisions LIMIT 1"`.';

interface Question {
  readonly prompt: string;
  readonly actions: readonly Action[];
}

export interface Prediction {
  /** Null if the answer names no action. */
  readonly action: Action | null;
  /** The model's own text. */
  readonly answer: string;
  readonly format: Answer['format'];
}

/** A language model that is asked about states outside a simulation. */
export interface Predictor {
  readonly textGenerator: TextGenerator;
  readonly rules: RulesName;
  readonly view: string;
  /** A state is JSON text, or any text for a model that learned from imported prompts. */
  predict(state: string): Promise<Prediction>;
  /** Frees the weights. */
  close(): Promise<void>;
}

/** Parsing puts the keys in the order that the model was trained on. */
function stateQuestions(view: View): (text: string) => Question {
  const reads = `The model reads ${view.name} states, of ${view.rules} rules`;
  const isStored = view === VIEWS[view.rules];
  const hint = isStored ? `${reads}. ${HINT}` : `${reads}, such as ${exampleState(view)}`;
  return (text) => {
    const state = parseJson(text, view.state, { what: 'The state', code: 'bad-state', hint });
    return { prompt: JSON.stringify(state), actions: view.actionsIn(state) };
  };
}

function anyQuestion(text: string): Question {
  const { prompt } = importedPrompt(text);
  if (prompt === '') throw new GreenforkError('bad-state', `The state is empty. ${HINT}`);
  return { prompt, actions: CYCLE_ACTIONS };
}

/** `rules` are for a model from another tool. One that was trained here knows its own. */
export async function openPredictor(
  folder: string,
  { rules, device, watch, runsOn }: ModelRuntime & { readonly rules?: RulesName | undefined },
): Promise<Predictor> {
  const { task, files } = await readSignalModel(folder, rules);
  if (task.features !== undefined) {
    const message = `${folder} is an mlp, which reads every vehicle and not a prompt. Ask it about stored rows with \`greenfork evaluate --offline\`.`;
    throw new GreenforkError('bad-model', message);
  }
  if (rules !== undefined && rules !== task.rules)
    throw new GreenforkError(
      'bad-option',
      `${folder} was trained under ${task.rules} rules, and not ${rules}. Leave the rules out.`,
    );
  const view = viewNamed(task.view, `${folder} was trained with`);
  const textGenerator = await TextGenerator.open(files, device, watch);
  runsOn?.(folder, textGenerator.runsOn);
  const answerTo = answerGenerator(textGenerator, task, view);
  const questionIn = 'stateOf' in view ? stateQuestions(view) : anyQuestion;
  return {
    textGenerator,
    rules: task.rules,
    view: view.name,
    close: () => textGenerator.close(),
    async predict(state) {
      const { prompt, actions } = questionIn(state);
      const answer = await answerTo(prompt, actions);
      const { action = null, format } = readAnswer(answer, actions);
      return { action, answer, format };
    },
  };
}
