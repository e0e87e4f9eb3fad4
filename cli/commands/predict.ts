import { at } from '../../src/base/collections.ts';
import { GreenforkError } from '../../src/base/errors.ts';
import { parseJson } from '../../src/base/text.ts';
import { readAnswer } from '../../src/signals/answer.ts';
import { signalState } from '../../src/signals/prompt.ts';
import { command } from '../command.ts';
import { readUserText } from '../input.ts';

const CURE =
  'A state is a value of the column "prompt": see `greenfork sql "SELECT prompt FROM decisions LIMIT 1"`.';

export const predict = command({
  name: 'predict',
  takes: '<model> [state]',
  summary: 'answer one state, given as JSON, a file, or on standard input',
  example: 'predict models/first state.json',
  flags: {},
  async run(args) {
    const source = args[1] ?? '-';
    if (source === '-' && process.stdin.isTTY)
      throw new GreenforkError('bad-state', `No state was given. ${CURE}`);
    const text = source.trimStart().startsWith('{') ? source : await readUserText(source);
    // Parsing puts the keys in the order that the model was trained on.
    const state = parseJson(text, signalState, {
      what: 'The state',
      code: 'bad-state',
      cure: CURE,
    });
    const { loadModelPolicy } = await import('../../src/policies/model-policy.ts');
    const answer = (await loadModelPolicy(at(args, 0))).answer(JSON.stringify(state));
    const { action = null, format } = readAnswer(answer);
    return {
      json: { action, answer, format },
      text: action ? `${action}  ${answer}` : `invalid answer: ${JSON.stringify(answer)}`,
    };
  },
});
