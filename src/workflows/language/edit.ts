/**
 * One change to a workflow, in a few words. A small model spoils a long workflow when it copies it, and
 * can learn from a short reply which changes pay.
 *
 *     set >:1 1 _ + queue(red)    the first term that stands left of a `>` becomes this; `_` is the old term
 *     lift *:2 3                  the third term that stands right of a `*` takes the product's place
 *     insert 1 if elapsed > 40 return switch
 *     delete 2
 *
 * Numbers count from 1, and go round.
 */
import { at } from '../../base/collections.ts';
import { pick, type Random } from '../../base/random.ts';
import { parse } from './parser.ts';
import { print, printLine, printTerm } from './printer.ts';
import { type Term, type Workflow, WorkflowFault } from './syntax.ts';

/** A sign, an operator, `if` or `return`, and which of its parts. */
export const ROLE = String.raw`(?:[A-Za-z]+|[-+*/<>=!]+):[0-9]`;

const OF_TERM = new RegExp(String.raw`^(set|lift) (${ROLE}) ([1-9][0-9]?)(?: (.+))?$`, 's');
const OF_LINE = /^(insert|delete) ([1-9][0-9]?)(?: (.+))?$/s;
const GOES_ON_TOO_LONG = /^(lift \S+|delete) [0-9]+ /;

const START = { line: 1, column: 1 };
const OLD_TERM: Term = { kind: 'name', name: '_', place: START, parts: [] };

interface Slot {
  readonly term: Term;
  readonly role: string;
  readonly outer: Term | undefined;
}

function nameOf(term: Term): string {
  return term.kind === 'sign' ? term.sign : term.kind === 'call' ? term.name : '';
}

function slotsOf(workflow: Workflow): Slot[] {
  const within = (term: Term, role: string, outer?: Term): Slot[] => {
    const inner = term.parts.flatMap((part, index) =>
      within(part, `${nameOf(term)}:${index + 1}`, term),
    );
    return [{ term, role, outer }, ...inner];
  };
  return workflow.flatMap((line) => [
    ...(line.kind === 'return' && line.condition ? within(line.condition, 'if:1') : []),
    ...within(line.value, `${line.kind}:1`),
  ]);
}

function withTerm(workflow: Workflow, isOld: (term: Term) => boolean, fresh: Term): Workflow {
  const changed = (term: Term): Term =>
    isOld(term) ? fresh : { ...term, parts: term.parts.map(changed) };
  return workflow.map((line) => ({
    ...line,
    ...(line.kind === 'return' && line.condition && { condition: changed(line.condition) }),
    value: changed(line.value),
  }));
}

function withTermEdited(
  workflow: Workflow,
  [, verb, role, number, text]: RegExpExecArray,
): Workflow {
  const slots = slotsOf(workflow).filter((slot) => slot.role === role);
  if (slots.length === 0) throw new WorkflowFault(START, `no term stands as ${role ?? ''}.`);
  const { term: old, outer } = at(slots, (Number(number) - 1) % slots.length);
  if (verb === 'lift') return withTerm(workflow, (term) => term === outer, old);
  const isHole = (term: Term): boolean => term.kind === 'name' && term.name === '_';
  const { value } = at(withTerm(parse(`return ${text ?? ''}`), isHole, old), 0);
  return withTerm(workflow, (term) => term === old, value);
}

/** The source that an edit leads to, which is yet to be checked. Throws a `WorkflowFault`. */
export function edited(workflow: Workflow, edit: string): string {
  if (GOES_ON_TOO_LONG.test(edit)) throw new WorkflowFault(START, 'that edit ends with its place.');
  const ofTerm = OF_TERM.exec(edit);
  if (ofTerm) return print(withTermEdited(workflow, ofTerm));
  const [, verb, number, text = ''] = OF_LINE.exec(edit) ?? [];
  if (verb === undefined)
    throw new WorkflowFault(START, 'an edit is "set", "lift", "insert" or "delete", and a place.');
  const lines = workflow.map(printLine);
  const index = (Number(number) - 1) % lines.length;
  return (verb === 'insert' ? lines.toSpliced(index, 0, text) : lines.toSpliced(index, 1)).join(
    '\n',
  );
}

/** `outer` with a gap for `inner`, if that fits anywhere. A sum takes anything, and others their like. */
function around(inner: Term, outer: Term, random: Random): Term | undefined {
  if (outer.kind === 'sign' && outer.sign === '+')
    return { ...outer, parts: outer.parts.with(0, OLD_TERM) };
  if (inner.kind === 'literal' || inner.kind === 'sign' || nameOf(inner) === nameOf(outer))
    return undefined;
  const places = outer.parts.flatMap(({ kind }, place) => (kind === inner.kind ? place : []));
  if (places.length === 0) return undefined;
  return { ...outer, parts: outer.parts.with(pick(places, random), OLD_TERM) };
}

/**
 * A random edit with material from `donor`, if the draw finds one. A term is taken only from the same
 * role, so that metres replace metres, and a weight a weight. The result need not be valid, or new.
 */
export function randomEdit(
  workflow: Workflow,
  donor: Workflow,
  random: Random,
): string | undefined {
  const drawn = random();
  const line = 1 + Math.floor(random() * workflow.length);
  if (drawn < 0.03) return `delete ${line}`;
  if (drawn < 0.06) return `insert ${line} ${printLine(pick(donor, random))}`;

  const slots = slotsOf(workflow);
  // Most terms are small parts of a measure, and most is gained where measures are put together.
  const joined = slots.filter(({ outer }) => outer && ['+', '<', '>'].includes(nameOf(outer)));
  const slot = pick(joined.length > 0 && random() < 0.4 ? joined : slots, random);
  const hasRole = ({ role }: Slot): boolean => role === slot.role;
  const place = `${slot.role} ${slots.filter(hasRole).indexOf(slot) + 1}`;
  if (drawn < 0.16) return slot.term.parts.length > 0 ? `lift ${place}` : undefined;
  const alike = slotsOf(donor).filter(hasRole);
  if (alike.length === 0) return undefined;
  const { term } = pick(alike, random);
  const fresh = drawn < 0.45 ? term : around(slot.term, term, random);
  return fresh && `set ${place} ${printTerm(fresh)}`;
}

/** What a change did, in the lines that it takes out and puts in. */
export function describeChange(before: Workflow, after: Workflow): string {
  const old = before.map(printLine);
  const fresh = after.map(printLine);
  const changes = [
    ...old.filter((line) => !fresh.includes(line)).map((line) => `Remove: ${line}`),
    ...fresh.flatMap((line, index) =>
      old.includes(line) ? [] : `Add as line ${index + 1}: ${line}`,
    ),
  ];
  return (changes.length > 0 ? changes : ['Order the lines as:', ...fresh]).join('\n');
}
