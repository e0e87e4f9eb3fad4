import type { Entry, PooledEntry } from '../../../schemas/workflows.ts';
import { at, indexOfMax } from '../../base/collections.ts';

export const EVICTIONS = ['oldest', 'least-used', 'lowest'] as const;
export type Eviction = (typeof EVICTIONS)[number];

export type Experience = Pick<Entry, 'outcome' | 'node_id' | 'origin_id' | 'code' | 'score'> &
  Partial<Pick<PooledEntry, 'evicts'>>;

export interface PoolEntry {
  readonly id: string;
  readonly code: string;
  readonly score: number;
}

/** The nodes that episodes can start from. It follows from a search's entries, so a resumed search reads them again. */
export class Pool {
  /** From the oldest, or from the one that has gone unused longest. */
  private readonly nodes = new Map<string, PoolEntry>();

  constructor(
    private readonly capacity: number,
    private readonly eviction: Eviction,
  ) {}

  /** Gives the id of the node that made way, if one did. An entry that is read again says which. */
  absorb(experience: Experience): string | null {
    const { outcome, node_id: id, origin_id: origin, code, score, evicts } = experience;
    const used = origin === null ? undefined : this.nodes.get(origin);
    if (used && this.eviction === 'least-used') {
      this.nodes.delete(used.id);
      this.nodes.set(used.id, used);
    }
    if (id === null || outcome === 'start') return null;
    this.nodes.set(id, { id, code: code ?? '', score });
    if (this.nodes.size <= this.capacity) return null;
    const evicted = evicts ?? this.nextToLeave();
    this.nodes.delete(evicted);
    return evicted;
  }

  /** For a task whose cases have changed. What has scored 0 stays there. */
  async rescore(scoreOf: (code: string) => Promise<number>): Promise<void> {
    for (const node of this.nodes.values())
      if (node.score > 0) this.nodes.set(node.id, { ...node, score: await scoreOf(node.code) });
  }

  /** Workflows with one score mostly act alike, so only the shortest of them counts. */
  best(count: number): PoolEntry[] {
    return [...this.nodes.values()]
      .filter(({ score }) => score > 0)
      .sort((a, b) => b.score - a.score || a.code.length - b.code.length)
      .filter(({ score }, index, all) => score !== all[index - 1]?.score)
      .slice(0, count);
  }

  private nextToLeave(): string {
    const all = [...this.nodes.values()];
    return at(all, this.eviction === 'lowest' ? indexOfMax(all.map(({ score }) => -score)) : 0).id;
  }
}
