/**
 * Runs a rule on thousands of decisions at once. Rules share most of their measures, so the interpreter
 * works each out once, as a column, and only the arithmetic between columns is done again.
 */
import { at } from '../../base/collections.ts';
import { interpret } from '../language/interpreter.ts';
import { DEFAULT_BUDGET, Meter } from '../language/meter.ts';
import { printTerm } from '../language/printer.ts';
import { type BinaryOperator, operatorsIn, type Term, type Workflow } from '../language/syntax.ts';
import { CONSULT, type Decision, signalVocabulary } from './vocabulary.ts';

const VOCABULARY = signalVocabulary(true);

/** Several times what random rules use. A language model may write any number of others. */
const MOST_COLUMNS = 1000;

type Column = Float64Array;

/** The signs that rules mostly have. Each has its own loop, which is ten times as quick as one that calls it. */
const KERNELS: Partial<Record<BinaryOperator, (a: Column, b: Column, into: Column) => void>> = {
  '+'(a, b, into) {
    for (let i = 0; i < into.length; i++) into[i] = (a[i] as number) + (b[i] as number);
  },
  '*'(a, b, into) {
    for (let i = 0; i < into.length; i++) into[i] = (a[i] as number) * (b[i] as number);
  },
  '/'(a, b, into) {
    for (let i = 0; i < into.length; i++)
      into[i] = b[i] === 0 ? 0 : (a[i] as number) / (b[i] as number);
  },
  '>'(a, b, into) {
    for (let i = 0; i < into.length; i++) into[i] = Number((a[i] as number) > (b[i] as number));
  },
};

export interface Actions {
  /** By decision, 1 where the rule extends and 0 where it switches. */
  readonly extensions: Uint8Array;
  /** Of the policy that it consults. */
  readonly calls: number;
}

export class ActionTable {
  private readonly columns = new Map<string, Column>();
  private readonly scratch: Column[] = [];

  constructor(private readonly decisions: readonly Decision[]) {}

  of(workflow: Workflow): Actions {
    const needsInterpreter = workflow.some(
      (line) =>
        line.kind === 'let' ||
        (line.condition &&
          operatorsIn([{ kind: 'return', value: line.condition }]).includes(CONSULT)),
    );
    if (needsInterpreter) {
      const { column, calls } = this.interpreted(workflow);
      return { extensions: Uint8Array.from(column), calls };
    }
    const extensions = new Uint8Array(this.decisions.length);
    const isDecided = new Uint8Array(this.decisions.length);
    let calls = 0;
    for (const line of workflow) {
      const holds = 'condition' in line && line.condition && this.columnOf(line.condition);
      const values = this.columnOf(line.value);
      const callsEach = Number(line.value.kind === 'call');
      for (let row = 0; row < extensions.length; row++) {
        if (isDecided[row] || (holds && !holds[row])) continue;
        isDecided[row] = 1;
        extensions[row] = values[row] as number;
        calls += callsEach;
      }
    }
    return { extensions, calls };
  }

  /** Truths are 1 and 0, and so are `extend` and `switch`. */
  private interpreted(workflow: Workflow): { column: Column; calls: number } {
    const column = new Float64Array(this.decisions.length);
    let calls = 0;
    this.decisions.forEach((decision, row) => {
      const meter = new Meter(DEFAULT_BUDGET);
      // A stored decision has its advice at hand, so nothing is waited for.
      const value = interpret(workflow, VOCABULARY, decision, meter);
      column[row] = Number(typeof value === 'string' ? value === 'extend' : value);
      calls += meter.calls;
    });
    return { column, calls };
  }

  /** What it works out lasts until the next term of that `depth`. */
  private columnOf(term: Term, depth = 0): Column {
    const kernel = term.kind === 'sign' && KERNELS[term.sign];
    if (kernel) {
      const into = (this.scratch[depth] ??= new Float64Array(this.decisions.length));
      const left = this.columnOf(at(term.parts, 0), depth);
      kernel(left, this.columnOf(at(term.parts, 1), depth + 1), into);
      return into;
    }
    const key = printTerm(term);
    const column =
      this.columns.get(key) ?? this.interpreted([{ kind: 'return', value: term }]).column;
    if (this.columns.size === MOST_COLUMNS) this.columns.clear();
    this.columns.set(key, column);
    return column;
  }
}
