import { range } from 'es-toolkit';
import { expect, test } from 'vitest';
import { seededRandom } from '../../base/random.ts';
import { PROBLEM_SUBJECT } from '../problems/subject.ts';
import { READABLE_TERMS, readReply } from '../search/reply.ts';
import { signalSubject } from '../signals/subject.ts';
import { randomWorkflow } from '../writers/random-writer.ts';
import { readWorkflow } from './checker.ts';
import { print } from './printer.ts';
import { termsOf } from './syntax.ts';

const signals = signalSubject(false);
const ruleWith = (condition: string) => `if ${condition} return extend\nreturn switch`;
const RULE = ruleWith('2 * queue(green) > 3 * due(red, 8) + elapsed');

function after(edit: string) {
  const parent = readWorkflow(RULE, signals.vocabulary);
  const reading = readReply(`<edit> ${edit} </edit>`, signals.vocabulary, parent);
  return 'error' in reading ? reading.error : print(reading.workflow);
}

test.for([
  ['set >:1 1 _ + planned', ruleWith('2 * queue(green) + planned > 3 * due(red, 8) + elapsed')],
  ['set *:2 2 sqrt( _ )', ruleWith('2 * queue(green) > 3 * sqrt(due(red, 8)) + elapsed')],
  ['set *:1 3 6', ruleWith('6 * queue(green) > 3 * due(red, 8) + elapsed')],
  ['lift +:1 1', ruleWith('2 * queue(green) > 3 * due(red, 8)')],
  ['insert 1 if elapsed > 9 return switch', `if elapsed > 9 return switch\n${RULE}`],
  ['delete 1', 'return switch'],
] as const)('%s', ([edit, code]) => {
  expect(after(edit)).toBe(code);
});

test.for([
  ['set sqrt:1 1 elapsed', /no term stands as sqrt:1/],
  ['set due:2 1 green', /expected a number, and found a group/],
  ['set >:1 1', /expected a value/],
  ['lift +:1 1 elapsed', /ends with its place/],
  ['delete 2', /a last line/],
  ['make it better', /an edit is "set"/],
  [
    `set >:1 1 ${range(9)
      .map(() => '_')
      .join(' + ')}`,
    /more than 40 terms/,
  ],
] as const)('%s is refused', ([edit, message]) => {
  expect(after(edit)).toMatch(message);
});

test.for([signals, PROBLEM_SUBJECT])('random edits of $name stay valid and short', (subject) => {
  const random = seededRandom('edits');
  let parent = readWorkflow(subject.root, subject.vocabulary);
  const verbs = new Set<string>();
  for (let step = 0; step < 300; step++) {
    const context = { mode: 'tree', parent, score: 0, tried: [], misses: [] } as const;
    const { workflow, reply } = randomWorkflow(subject, context, random);
    expect(print(workflow)).not.toBe(print(parent));
    expect(termsOf(workflow).length).toBeLessThanOrEqual(READABLE_TERMS);
    verbs.add(reply.split(/\s/)[1]!);
    parent = workflow;
  }
  expect([...verbs].sort()).toEqual(['delete', 'insert', 'lift', 'set']);
});
