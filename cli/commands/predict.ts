import { type Action, CYCLE_ACTIONS } from '../../schemas/signals.ts';
import { at } from '../../src/base/collections.ts';
import { GreenforkError } from '../../src/base/errors.ts';
import { parseJson } from '../../src/base/text.ts';
import { readAnswer } from '../../src/signals/answer.ts';
import { importedPrompt } from '../../src/signals/imported-prompt.ts';
import { viewNamed } from '../../src/signals/prompt.ts';
import type { View } from '../../src/signals/view.ts';
import { command } from '../command.ts';
import { readUserText } from '../input.ts';

const CURE =
  'A state is a value of the column "prompt": see `greenfork sql "SELECT prompt FROM decisions LIMIT 1"`.';

interface Question {
  readonly prompt: string;
  readonly actions: readonly Action[];
}

/** Parsing puts the keys in the order that the model was trained on. */
function stateQuestion(text: string, view: View): Question {
  const cure = `The model reads ${view.name} states, of ${view.rules} rules. ${CURE}`;
  const state = parseJson(text, view.state, { what: 'The state', code: 'bad-state', cure });
  return { prompt: JSON.stringify(state), actions: view.actionsIn(state) };
}

function anyQuestion(text: string): Question {
  const { prompt } = importedPrompt(text);
  if (prompt === '') throw new GreenforkError('bad-state', `The state is empty. ${CURE}`);
  return { prompt, actions: CYCLE_ACTIONS };
}

export const predict = command({
  name: 'predict',
  takes: '<model> [state]',
  summary: 'answer one state, given as JSON, a file, or on standard input',
  example: 'predict models/first state.json',
  flags: {},
  async run(args) {
    const [folder, source] = [at(args, 0), args[1] ?? '-'];
    if (source === '-' && process.stdin.isTTY)
      throw new GreenforkError('bad-state', `No state was given. ${CURE}`);
    const { readSignalModel } = await import('../../src/policies/signal-model.ts');
    const model = await readSignalModel(folder);
    if (model.task.features !== undefined) {
      const message = `${folder} is an mlp, which reads every vehicle and not a prompt. Ask it about stored rows with \`greenfork evaluate --offline\`.`;
      throw new GreenforkError('bad-model', message);
    }
    const { answererOf } = await import('../../src/policies/language-policy.ts');
    const view = viewNamed(model.task.view, `${folder} was trained with`);
    const text = source.trimStart().startsWith('{') ? source : await readUserText(source);
    const { prompt, actions } = 'stateOf' in view ? stateQuestion(text, view) : anyQuestion(text);
    const answer = (await answererOf(model, view))(prompt);
    const { action = null, format } = readAnswer(answer, actions);
    return {
      json: { action, answer, format },
      text: action ? `${action}  ${answer}` : `invalid answer: ${JSON.stringify(answer)}`,
    };
  },
});
