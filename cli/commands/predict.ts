import * as z from 'zod';
import {
  loadPredictor,
  type Prediction,
  type Predictor,
  predictorOptions,
} from '../../library/models/predictor.ts';
import { toggle } from '../../library/options/kinds.ts';
import { verb } from '../../library/verb.ts';
import { GreenforkError, hasCode } from '../../src/base/errors.ts';
import { readUserLines, readUserText } from '../../src/base/user-input.ts';
import { command } from '../command.ts';
import { printable } from '../text/table.ts';

const isInline = (state: string): boolean =>
  state.trimStart().startsWith('{') || /^\s*\[\s*\{/.test(state);

function lineFor(prediction: Prediction, json: boolean): string {
  const { action, answer, scores } = prediction;
  if (json) return `${JSON.stringify(prediction)}\n`;
  const said = action
    ? `${action}  ${printable(answer.replace(/\s+/g, ' '))}`
    : `invalid answer: ${JSON.stringify(answer)}`;
  const scored = Object.entries(scores).map(([name, score]) => `${name} ${score.toFixed(3)}`);
  return `${said}  (${scored.join(', ')})\n`;
}

/** A bad state gets a line too, so that answers stay in step with states. */
async function* answersTo(
  predictor: Predictor,
  source: string,
  json: boolean,
): AsyncGenerator<string> {
  for await (const { line, number } of readUserLines(source)) {
    try {
      yield lineFor(await predictor.predict(line), json);
    } catch (error) {
      if (!hasCode(error, 'bad-state')) throw error;
      const message = `Line ${number}: ${error.message}`;
      process.exitCode = 1;
      yield `${json ? JSON.stringify({ error: message }) : `error: ${message}`}\n`;
    }
  }
}

const openForStates = verb(
  'predict',
  {
    model: z.string(),
    state: z.string().default('-'),
    stream: toggle().describe('read a state from each line, and answer each as it comes'),
    ...predictorOptions,
  },
  async ({ model, state, stream, ...options }, report) => {
    if (stream ? isInline(state) : state === '-' && process.stdin.isTTY) {
      const hint = stream
        ? 'With --stream, give a file or standard input.'
        : 'Give one as JSON, a file, or on standard input.';
      throw new GreenforkError('bad-state', `No state was given. ${hint}`);
    }
    return loadPredictor(model, options, report);
  },
);

export default command({
  verb: openForStates,
  takes: { model: '<model>', state: '[state]' },
  example: 'predict models/first state.json',
  async *stream(predictor, { state, stream, json }) {
    if (stream) yield* answersTo(predictor, state, json);
    else
      yield lineFor(
        await predictor.predict(isInline(state) ? state : await readUserText(state)),
        json,
      );
  },
});
