import { at } from '../../base/collections.ts';
import { levelOf, type Line, type Term, type Workflow } from './syntax.ts';

/** In brackets if it binds more loosely than `least`. */
export function printTerm(term: Term, least = 0): string {
  switch (term.kind) {
    case 'literal':
      return JSON.stringify(term.value);
    case 'name':
      return term.name;
    case 'call':
      return `${term.name}(${term.parts.map((part) => printTerm(part)).join(', ')})`;
    case 'sign': {
      const { sign, parts } = term;
      const level = levelOf(sign);
      const first = printTerm(at(parts, 0), level + Number(level === levelOf('<')));
      const text = parts[1]
        ? `${first} ${sign} ${printTerm(parts[1], level + 1)}`
        : `${sign === 'not' ? 'not ' : '-'}${first}`;
      return level < least ? `(${text})` : text;
    }
  }
}

export function printLine(line: Line): string {
  const value = printTerm(line.value);
  if (line.kind === 'let') return `let ${line.name} = ${value}`;
  return `${line.condition ? `if ${printTerm(line.condition)} ` : ''}return ${value}`;
}

/** The one spelling of a workflow. */
export function print(workflow: Workflow): string {
  return workflow.map(printLine).join('\n');
}
