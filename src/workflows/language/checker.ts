import { at } from '../../base/collections.ts';
import { parse } from './parser.ts';
import { quoted } from './scanner.ts';
import { levelOf, type Term, type Workflow, WorkflowFault } from './syntax.ts';
import { type Kind, signatureOf, type Vocabulary } from './vocabulary.ts';

function withArticle(kind: Kind): string {
  return `${/^[aeiou]/.test(kind) ? 'an' : 'a'} ${kind}`;
}

class Checker {
  private readonly names: Map<string, Kind>;

  constructor(private readonly vocabulary: Vocabulary) {
    this.names = new Map([...vocabulary.constants].map(([name, { kind }]) => [name, kind]));
  }

  check(workflow: Workflow): void {
    for (const line of workflow) {
      if (line.kind === 'return') {
        if (line.condition) this.expect(line.condition, 'truth');
        this.expect(line.value, this.vocabulary.gives);
      } else if (this.names.has(line.name)) {
        // An operator's name is free, so that a new operator spoils no workflow. A call has brackets.
        throw new WorkflowFault(line.place, `${quoted(line.name)} is taken. Choose another name.`);
      } else {
        this.names.set(line.name, this.kindOf(line.value));
      }
    }
  }

  private expect(term: Term, wanted: Kind): Kind {
    const found = this.kindOf(term);
    if (found === wanted) return found;
    throw new WorkflowFault(
      term.place,
      `expected ${withArticle(wanted)}, and found ${withArticle(found)}.`,
    );
  }

  private kindOf(term: Term): Kind {
    const { place, parts } = term;
    const unknown = (what: string, name: string, known: Iterable<string>): WorkflowFault =>
      new WorkflowFault(
        place,
        `there is no ${what} ${quoted(name)}. This task has: ${[...known].join(', ')}.`,
      );
    switch (term.kind) {
      case 'literal':
        return typeof term.value === 'number' ? 'number' : 'text';
      case 'name': {
        const kind = this.names.get(term.name);
        if (kind !== undefined) return kind;
        throw unknown('value', term.name, this.names.keys());
      }
      case 'call': {
        const operator = this.vocabulary.operators.get(term.name);
        if (!operator) throw unknown('operator', term.name, this.vocabulary.operators.keys());
        const kinds = Object.values(operator.takes);
        if (parts.length < kinds.length || (parts.length > kinds.length && !operator.takesMore))
          throw new WorkflowFault(place, `write it as ${signatureOf(term.name, operator)}.`);
        parts.forEach((part, index) =>
          this.expect(part, at(kinds, Math.min(index, kinds.length - 1))),
        );
        return operator.gives;
      }
      case 'sign': {
        const { sign } = term;
        const first = this.kindOf(at(parts, 0));
        const takesAny = sign === '==' || sign === '!=' || (sign === '+' && first === 'text');
        const kind = takesAny ? first : levelOf(sign) < levelOf('<') ? 'truth' : 'number';
        for (const part of first === kind ? parts.slice(1) : parts) this.expect(part, kind);
        return levelOf(sign) === levelOf('<') ? 'truth' : kind;
      }
    }
  }
}

/** Parses a workflow, and checks its names and kinds, so that only a limit can stop a run of it. */
export function readWorkflow(source: string, vocabulary: Vocabulary): Workflow {
  const workflow = parse(source);
  new Checker(vocabulary).check(workflow);
  return workflow;
}
