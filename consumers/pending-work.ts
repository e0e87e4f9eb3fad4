import type { Pending, Place } from './projection.ts';

/** By the log's own clock, so that reading the log again expires the same attempts. */
export const ATTEMPT_EXPIRY_MS = 3600 * 1000;

interface Entry<State> {
  readonly state: State;
  readonly firstOffset: number;
  lastHeard: number;
}

export class PendingWork<State> implements Pending<State> {
  /** By partition and id. A map keeps the order of insertion, which is that of the offsets. */
  private readonly entries = new Map<number, Map<string, Entry<State>>>();

  open(id: string, { partition, offset, timestamp }: Place, state: State): void {
    const pending = this.entries.get(partition) ?? new Map<string, Entry<State>>();
    this.entries.set(partition, pending);
    if (!pending.has(id)) pending.set(id, { state, firstOffset: offset, lastHeard: timestamp });
  }

  find(id: string, { partition, timestamp }: Place): State | undefined {
    const entry = this.entries.get(partition)?.get(id);
    if (entry) entry.lastHeard = timestamp;
    return entry?.state;
  }

  drop({ partition }: Place, matches: (state: State) => boolean): void {
    this.remove(partition, ({ state }) => matches(state));
  }

  /** Gives up the work in a partition that has been silent for too long by the time of `place`. */
  expire({ partition, timestamp }: Place): void {
    this.remove(partition, ({ lastHeard }) => timestamp - lastHeard > ATTEMPT_EXPIRY_MS);
  }

  /** The first offset of a partition that belongs to work which may yet be completed. */
  heldOffset(partition: number): number {
    return this.entries.get(partition)?.values().next().value?.firstOffset ?? Infinity;
  }

  private remove(partition: number, matches: (entry: Entry<State>) => boolean): void {
    const pending = this.entries.get(partition);
    for (const [id, entry] of pending ?? []) if (matches(entry)) pending?.delete(id);
  }
}
