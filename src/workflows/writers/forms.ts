/** How a context is put to a model, and what a good reply looks like. */
import { at } from '../../base/collections.ts';
import { seededRandom } from '../../base/random.ts';
import type { TinyDesign } from '../../learning/nn/tiny-model.ts';
import type { ChatMessage } from '../../learning/nn/tokenizer.ts';
import { ROLE } from '../language/edit.ts';
import { print } from '../language/printer.ts';
import { LIMITS, type Workflow } from '../language/syntax.ts';
import { signatureOf } from '../language/vocabulary.ts';
import { sectionsOf, tagged } from '../search/reply.ts';
import type { SearchContext } from '../search/writer.ts';
import type { TaskDescription } from '../task.ts';
import { type Drawn, randomWorkflow } from './random-writer.ts';

/** Of the changes that were tried, and of the rounds so far. */
const LATEST_SHOWN = 5;

export interface Form {
  chat(context: SearchContext): ChatMessage[];
  reply(context: SearchContext, drawn: Drawn): string;
}

type History = Extract<SearchContext, { mode: 'flat' }>['history'];

const points = (score: number): number => Math.round(100 * score);

function progressLine(history: History): string {
  const best = Math.max(...history.map(({ score }) => score));
  const latest = at(history, history.length - 1).score;
  return `round ${history.length + 1}, best score ${points(best)}, latest ${points(latest)}`;
}

function chatOf(system: string, parts: readonly (string | false | undefined)[]): ChatMessage[] {
  return [
    { role: 'system', content: system },
    { role: 'user', content: parts.filter(Boolean).join('\n\n') },
  ];
}

/** What mostly stands together is one token, since each costs time. */
const TERSE_TOKEN = [
  '</?(?:graph|edit)>',
  ROLE,
  String.raw`"(?:[^"\\]|\\.)*"`,
  // `return extend`, `queue(red)` or `due(red`, and any other word with its bracket.
  String.raw`return [a-z]+\b(?!\()`,
  String.raw`[a-z]+\([a-z]+(?:\)|(?=,))`,
  String.raw`[A-Za-z_]+\(?`,
  // `, 20)`, `3 *` or `/ 10`, and any other integer.
  String.raw`, [0-9]+\)|[0-9]+ \*|/ [0-9]+|[0-9]+`,
  '[<>=!]=|[-+*/<>=(),]',
].join('|');

export const TERSE_DESIGN: TinyDesign = { piece: TERSE_TOKEN, isSpaced: true };

/** For the small model, which knows no English: figures and code alone. In a tree it replies with an edit. */
export const TERSE: Form = {
  chat: (context) =>
    chatOf('Write a workflow.', [
      context.error && 'failed',
      context.mode === 'flat'
        ? progressLine(context.history)
        : `${print(context.parent)} score ${points(context.score)}`,
    ]),
  reply: (_, { reply }) => reply,
};

/** Only the words that differ, since every token of a reply is dear. */
export function summaryOfChange(parent: Workflow, child: Workflow): string {
  const before = print(parent).split(/\s/);
  const after = print(child).split(/\s/);
  while (before.length > 1 && after.length > 1 && before.at(-1) === after.at(-1)) {
    before.pop();
    after.pop();
  }
  while (before.length > 1 && after.length > 1 && before[0] === after[0]) {
    before.shift();
    after.shift();
  }
  return `${before.join(' ')} becomes ${after.join(' ')}`;
}

function fullReply(context: SearchContext, { workflow }: Drawn): string {
  const change =
    context.mode === 'tree' ? summaryOfChange(context.parent, workflow) : 'A new workflow.';
  return `${tagged('modification', change)}\n${sectionsOf(workflow)}`;
}

function manualFor(subject: TaskDescription): string {
  const { constants, operators, gives } = subject.vocabulary;
  const context: SearchContext = { mode: 'flat', history: [] };
  return [
    `You write workflows. ${subject.goal}`,
    `A workflow has up to ${LIMITS.lines} lines, each "let NAME = VALUE" or "if CONDITION return VALUE", and then a last one, "return VALUE". It returns one ${gives}.`,
    'Values are numbers, "texts", and these, joined by + - * / < <= > >= == != and or not:',
    ...[...constants].map(([name, { meaning }]) => `${name}: ${meaning}`),
    ...[...operators].map(
      ([name, operator]) => `${signatureOf(name, operator)}: ${operator.meaning}`,
    ),
    'Reply with three sections: what you changed, the whole workflow, and any lines let NAME = "TEXT" that it uses. For example:',
    fullReply(context, randomWorkflow(subject, context, seededRandom('example'))),
  ].join('\n');
}

function listed(title: string, items: readonly string[]): string | false {
  return (
    items.length > 0 &&
    [title, ...items.map((item) => `- ${item.replaceAll('\n', '; ')}`)].join('\n')
  );
}

function partsOf(context: SearchContext): (string | false)[] {
  if (context.mode === 'flat')
    return [
      `This is ${progressLine(context.history)}, out of 100.`,
      listed(
        'The latest workflows:',
        context.history
          .slice(-LATEST_SHOWN)
          .map(({ code, score }) => `${code || 'none'} (scored ${points(score)})`),
      ),
      'Write a better one.',
    ];
  const { parent, score, tried, misses } = context;
  const comparison = (editScore: number): string =>
    `${editScore > score ? 'better' : 'no better'}: ${points(editScore)}`;
  return [
    `This workflow scores ${points(score)} out of 100.\n${sectionsOf(parent)}`,
    listed(
      'Already tried:',
      tried.map((edit) => `${edit.change} (${comparison(edit.score)})`),
    ),
    listed('Where it went wrong:', misses),
    'Improve it by one new change of at most five lines. Use at most 10 operators.',
  ];
}

/** For a model that reads English. */
export function fullForm(subject: TaskDescription): Form {
  const manual = manualFor(subject);
  return {
    chat: (context) =>
      chatOf(manual, [
        ...partsOf(context),
        context.error && `Your last reply was refused. ${context.error}`,
      ]),
    reply: fullReply,
  };
}
