import { expect, test } from 'vitest';
import { checkpointOf, randomModelFiles } from '../../../testing/models.ts';
import { finalAnswerOf, THOUGHT_MARKERS } from '../../base/thinking.ts';

test.for(Object.entries(THOUGHT_MARKERS))('%s hides a thought', ([opening, closings]) => {
  expect(finalAnswerOf(`${opening}left\nor right`)).toBe('');
  for (const closing of closings) {
    expect(finalAnswerOf(`${opening}left\nor${closing}right`)).toBe('right');
    expect(finalAnswerOf(`left\nor${closing}right`)).toBe('right');
  }
});

const { tokenizer: plain } = checkpointOf(randomModelFiles());

test.for([
  ['', 'left'],
  ['<think>\n\n</think>\n\n', 'left'],
  ['<think>\n', ''],
] as const)('after a prompt that ends in %j, a cut-off "left" answers %j', ([end, answer]) => {
  const template = Buffer.from(`{{ messages[0].content }}${end}`);
  const { tokenizer } = checkpointOf({ ...randomModelFiles(), 'chat_template.jinja': template });
  const answerIn = (tokens: number[]) => finalAnswerOf(tokenizer.decodeAnswer(tokens));
  const cutOff = (text: string) => plain.encodeAnswer(text).slice(0, -1);
  expect(answerIn(cutOff('left'))).toBe(answer);
  expect(tokenizer.decodeVerbatim(cutOff('left'))).toBe('left');
  expect(answerIn(cutOff('left</think>right'))).toBe('right');
  // A server's parser takes all for thinking until the thought is closed, so SFT teaches that too.
  const taught = (text: string) => end + tokenizer.decodeVerbatim(tokenizer.encodeAnswer(text));
  expect(finalAnswerOf(taught('left')).trim()).toBe('left');
  expect(finalAnswerOf(taught('<think>right</think>left'))).toBe('left');
});
