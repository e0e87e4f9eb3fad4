import type { Entry } from '../../../schemas/workflows.ts';
import { type Random, seededRandom } from '../../base/random.ts';
import type { Completion } from '../../learning/train/ppo.ts';
import { readWorkflow } from '../language/checker.ts';
import { LimitPassed } from '../language/meter.ts';
import { describeChange } from '../language/edit.ts';
import { print } from '../language/printer.ts';
import { EMPTY_WORKFLOW, operatorsIn, textsIn, type Workflow } from '../language/syntax.ts';
import type { Score, Task } from '../task.ts';
import type { PoolEntry } from './pool.ts';
import { readReply } from './reply.ts';
import { rewardFor } from './reward.ts';
import { select } from './selection.ts';
import { contextOf, countVisit, hasSettled, type Node, repetitionOf } from './tree.ts';
import type { SearchContext, Draft, Request } from './writer.ts';

export interface Setting {
  readonly task: Task;
  readonly writer: string;
  readonly mode: Entry['mode'];
  readonly seed: number;
  readonly epoch: number;
}

/** An entry, and the tokens behind it if the generator wrote it. */
export interface Rollout {
  readonly entry: Entry;
  readonly completion: Completion | undefined;
}

/** A round that is under way. */
export interface Turn {
  readonly round: number;
  readonly parent: Node | undefined;
  readonly context: SearchContext;
  attempt: number;
  error?: string;
}

interface Event
  extends
    Pick<Entry, 'outcome' | 'round'>,
    Partial<Pick<Entry, 'attempt' | 'error' | 'origin_id'>> {
  readonly parent?: Node | undefined;
  readonly draft?: Draft;
  readonly node?: Node;
}

const NOTHING: Score = { score: 0, misses: [], calls: 0, tokens: 0 };

/** One search from the root, round by round. In the flat mode no node has a parent. */
export class Episode {
  readonly nodes: Node[] = [];
  private readonly events: Event[] = [];
  private starts = 0;

  constructor(
    private readonly setting: Setting,
    private readonly number: number,
  ) {}

  get hasSettled(): boolean {
    return (
      this.setting.mode === 'tree' &&
      hasSettled(
        this.nodes.map(({ score }) => score),
        this.starts,
      )
    );
  }

  /** Round 1 scores the root. A node from the pool joins it as its child. */
  async begin(inherited: PoolEntry | undefined): Promise<void> {
    const { root, vocabulary } = this.setting.task;
    await this.grow({ outcome: 'start', round: 1 }, readWorkflow(root, vocabulary));
    const [parent] = this.nodes;
    if (inherited && inherited.code !== parent?.code)
      await this.grow(
        { outcome: 'start', round: 0, parent, origin_id: inherited.id },
        readWorkflow(inherited.code, vocabulary),
      );
    this.starts = this.nodes.length;
  }

  turn(round: number): Turn {
    if (this.setting.mode === 'flat')
      return {
        round,
        parent: undefined,
        attempt: 0,
        context: { mode: 'flat', history: [...this.nodes] },
      };
    const random = this.random(round, 'select');
    const parent = select(this.nodes, random);
    countVisit(parent);
    return { round, parent, attempt: 0, context: contextOf(parent, random) };
  }

  /** What a writer would be told if the node were expanded now. */
  contextFor(node: Node): SearchContext {
    return contextOf(node, this.random(node.id));
  }

  request(turn: Turn): Request {
    return {
      context: { ...turn.context, error: turn.error },
      random: this.random(turn.round, ++turn.attempt),
    };
  }

  /** Whether the draft has become the round's node. If not, it has used up an attempt. */
  async accepts(turn: Turn, draft: Draft): Promise<boolean> {
    const { round, parent, attempt } = turn;
    const fail = (outcome: Entry['outcome'], error: string): false => {
      this.events.push({ outcome, round, parent, attempt, draft, error });
      turn.error = error;
      return false;
    };
    if ('error' in draft) return fail('error', draft.error);
    const reading = readReply(draft.text, this.setting.task.vocabulary, parent?.workflow);
    if ('error' in reading) return fail(reading.outcome, reading.error);
    const { workflow } = reading;
    const change = reading.change ?? (parent && describeChange(parent.workflow, workflow));
    const repetition = parent && repetitionOf(parent, print(workflow), change ?? '');
    if (repetition) return fail('duplicate', repetition);
    const node = await this.grow(
      { outcome: 'scored', round, parent, attempt, draft },
      workflow,
      change,
    );
    parent?.children.push(node);
    return true;
  }

  /** There is no fallback: the round's node is the empty workflow, and no other writer is asked. */
  async giveUp({ round, parent }: Turn): Promise<void> {
    await this.grow({ outcome: 'empty', round, parent }, EMPTY_WORKFLOW);
  }

  played(): Rollout[] {
    const { epoch, mode, writer } = this.setting;
    return this.events.map(({ outcome, round, parent, draft, node, ...rest }) => {
      const { attempt = null, error = null, origin_id = null } = rest;
      const { score, calls, tokens } = node ?? NOTHING;
      const written = draft && 'text' in draft ? draft : undefined;
      const entry: Entry = {
        epoch,
        episode: this.number,
        round,
        attempt,
        mode,
        outcome,
        error,
        writer: draft ? writer : null,
        reply: written?.text ?? null,
        node_id: node?.id ?? null,
        parent_id: parent?.id ?? null,
        origin_id,
        change: node?.change ?? null,
        code: node?.code ?? null,
        prompts: textsIn(node?.workflow ?? []),
        operators: operatorsIn(node?.workflow ?? []),
        score,
        reward: rewardFor(score),
        value: node?.value ?? null,
        visits: node?.visits ?? 0,
        parent_score: parent?.score ?? null,
        improvement: parent ? score - parent.score : null,
        calls,
        call_tokens: tokens,
        tokens: [...(written?.completion?.tokens ?? [])],
        log_chances: [...(written?.completion?.logProbs ?? [])],
      };
      return { entry, completion: written?.completion };
    });
  }

  private async grow(event: Event, workflow: Workflow, change?: string): Promise<Node> {
    const { task, epoch } = this.setting;
    const scored = await task.score(workflow).catch((error: unknown) => {
      if (error instanceof LimitPassed) return error;
      throw error;
    });
    const isOver = scored instanceof LimitPassed;
    const node: Node = {
      ...(isOver ? NOTHING : scored),
      id: `${epoch}.${this.number}.${event.round}`,
      workflow,
      code: print(workflow),
      change: change ?? null,
      parent: event.parent,
      children: [],
      visits: 0,
      value: null,
    };
    const outcome = isOver && event.draft ? 'over-limit' : event.outcome;
    this.nodes.push(node);
    this.events.push({ ...event, outcome, node, error: isOver ? scored.message : null });
    return node;
  }

  private random(...key: (string | number)[]): Random {
    return seededRandom(
      'workflow episode',
      this.setting.seed,
      this.setting.epoch,
      this.number,
      ...key,
    );
  }
}
