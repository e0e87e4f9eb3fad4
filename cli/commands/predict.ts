import { at } from '../../src/base/collections.ts';
import { GreenforkError } from '../../src/base/errors.ts';
import { parseJson } from '../../src/base/text.ts';
import { readAnswer } from '../../src/signals/answer.ts';
import { importedPrompt } from '../../src/signals/imported-prompt.ts';
import { viewNamed, VIEWS } from '../../src/signals/prompt.ts';
import type { View } from '../../src/signals/view.ts';
import { command } from '../command.ts';
import { readUserText } from '../input.ts';

const CURE =
  'A state is a value of the column "prompt": see `greenfork sql "SELECT prompt FROM decisions LIMIT 1"`.';

/** Parsing puts the keys in the order that the model was trained on. */
function statePrompt(text: string, { state }: View): string {
  return JSON.stringify(
    parseJson(text, state, { what: 'The state', code: 'bad-state', cure: CURE }),
  );
}

function anyPrompt(text: string): string {
  const { prompt } = importedPrompt(text);
  if (prompt === '') throw new GreenforkError('bad-state', `The state is empty. ${CURE}`);
  return prompt;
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
    const { readModel } = await import('../../src/train/model-folder.ts');
    const { answererOf } = await import('../../src/policies/model-policy.ts');
    const { card, model } = await readModel(folder);
    const view = viewNamed(card.task.view, `${folder} was trained with`);
    const text = source.trimStart().startsWith('{') ? source : await readUserText(source);
    const prompt =
      view === VIEWS[view.rules] ? statePrompt(text, VIEWS[view.rules]) : anyPrompt(text);
    const answer = (await answererOf(model, view))(prompt);
    const { action = null, format } = readAnswer(answer);
    return {
      json: { action, answer, format },
      text: action ? `${action}  ${answer}` : `invalid answer: ${JSON.stringify(answer)}`,
    };
  },
});
