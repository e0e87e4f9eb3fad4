import { at } from '../../base/collections.ts';
import { print } from './printer.ts';
import { quoted, scan, type Word } from './scanner.ts';
import {
  levelOf,
  LEVELS,
  LIMITS,
  type Line,
  type Place,
  type Term,
  type Workflow,
  WorkflowFault,
} from './syntax.ts';

function overLimit(place: Place, what: string): WorkflowFault {
  return new WorkflowFault(place, `the workflow is over the limit of ${what}. Simplify it.`);
}

function heightOf({ parts }: Term): number {
  return 1 + Math.max(0, ...parts.map(heightOf));
}

/** By recursive descent. Keywords start the lines, so line ends count as any other gap. */
class Parser {
  private position = 0;
  private terms = 0;
  private nesting = 0;

  constructor(private readonly words: readonly Word[]) {}

  workflow(): Workflow {
    const lines: Line[] = [];
    for (;;) {
      if (lines.length === LIMITS.lines) throw overLimit(this.next.place, `${LIMITS.lines} lines`);
      const line = this.line();
      lines.push(line);
      if (line.kind === 'return' && !line.condition) break;
    }
    if (this.next.kind !== 'end')
      throw this.unexpected('the end, since the last line is the plain "return"');
    return lines;
  }

  private get next(): Word {
    return at(this.words, this.position);
  }

  private line(): Line {
    if (this.skips('let')) {
      const { kind, text: name, place } = this.next;
      if (kind !== 'name') throw this.unexpected('a name');
      this.position++;
      this.expect('=');
      return { kind: 'let', name, place, value: this.term() };
    }
    if (this.skips('return')) return { kind: 'return', value: this.term() };
    this.expect(
      'if',
      this.next.kind === 'end' ? 'a last line with a plain "return"' : '"let", "if" or "return"',
    );
    const condition = this.term();
    this.expect('return');
    return { kind: 'return', condition, value: this.term() };
  }

  private term(level = 0): Term {
    const signs = LEVELS[level];
    if (signs === undefined) return this.atom();
    const [first] = signs;
    if (first === 'not' || first === 'negative') {
      const { place } = this.next;
      if (!this.skips(first === 'not' ? first : '-')) return this.term(level + 1);
      return this.counted({ kind: 'sign', sign: first, place, parts: [this.nested(level)] });
    }
    let left = this.term(level + 1);
    for (let joined = 0; ; joined++) {
      const { place } = this.next;
      const sign = signs.find((candidate) => this.skips(candidate));
      if (sign === undefined) return left;
      if (joined > 0 && level === levelOf('<'))
        throw new WorkflowFault(place, 'comparisons do not chain. Join two with "and".');
      left = this.counted({ kind: 'sign', sign, place, parts: [left, this.term(level + 1)] });
    }
  }

  private atom(): Term {
    if (this.skips('(')) {
      const inner = this.nested(0);
      this.expect(')');
      return inner;
    }
    const word = this.next;
    const { place, text: name } = word;
    if (word.kind !== 'literal' && word.kind !== 'name') throw this.unexpected('a value');
    this.position++;
    if (word.kind === 'literal')
      return this.counted({ kind: 'literal', value: word.value, place, parts: [] });
    if (!this.skips('(')) return this.counted({ kind: 'name', name, place, parts: [] });
    const parts: Term[] = [];
    while (!this.skips(')')) {
      if (parts.length > 0) this.expect(',', '"," or ")"');
      parts.push(this.nested(0));
    }
    return this.counted({ kind: 'call', name, place, parts });
  }

  /** Brackets add no term, so they are limited apart. A printed term nests at most twice for each level. */
  private nested(level: number): Term {
    if (++this.nesting > 2 * LIMITS.depth)
      throw overLimit(this.next.place, `${LIMITS.depth} levels of nesting`);
    const term = this.term(level);
    this.nesting--;
    return term;
  }

  private counted(term: Term): Term {
    if (++this.terms > LIMITS.terms) throw overLimit(term.place, `${LIMITS.terms} terms`);
    if (heightOf(term) > LIMITS.depth)
      throw overLimit(term.place, `${LIMITS.depth} levels of nesting`);
    return term;
  }

  private skips(mark: string): boolean {
    const isThere = this.next.kind === 'mark' && this.next.text === mark;
    this.position += Number(isThere);
    return isThere;
  }

  private expect(mark: string, wanted = quoted(mark)): void {
    if (!this.skips(mark)) throw this.unexpected(wanted);
  }

  private unexpected(wanted: string): WorkflowFault {
    const { kind, text, place } = this.next;
    return new WorkflowFault(
      place,
      `expected ${wanted}, and found ${kind === 'end' ? 'the end' : quoted(text)}.`,
    );
  }
}

/** Throws a `WorkflowFault`. What it gives prints as a text that parses to the same. */
export function parse(source: string): Workflow {
  const workflow = new Parser(scan(source)).workflow();
  if (print(workflow).length <= LIMITS.characters) return workflow;
  throw overLimit({ line: 1, column: 1 }, `${LIMITS.characters} characters, with its usual spaces`);
}
