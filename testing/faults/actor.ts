import type { Store } from '../../src/store/store.ts';

export const AREAS = ['log', 'rest'] as const;
export type Area = (typeof AREAS)[number];

/** What happens at one change to the disk, or at one request. `folder.ts` and `bucket.ts` say how. */
export interface Fault {
  kind: 'fail' | 'lie' | 'full' | 'crash' | 'stall' | 'slow-lie' | 'late' | 'outage' | 'slow-read';
  /** Operations are counted by area, since a materialiser works on both at once. */
  area: Area;
  at: number;
}

/** These let other processes work. */
export const STALLS: Fault['kind'][] = ['stall', 'slow-lie', 'slow-read'];

/** One process, for the length of one step. */
export class Actor {
  /** The operation that met the fault, once one has. */
  struck: string | undefined;
  /** Whether it has met something that the product need not get over. */
  mayFail = false;
  /** Whether other processes have worked in the middle of its step. */
  wasStalled = false;
  isDead = false;
  private count = 0;

  constructor(
    readonly fault?: Fault,
    private readonly meanwhile?: () => Promise<void>,
  ) {}

  /** Counts an operation, and returns the kind of fault that it meets. */
  meet(operation: string, area: Area) {
    if (this.fault?.area !== area || this.fault.at !== this.count++) return undefined;
    this.struck = operation;
    return this.fault.kind;
  }

  async stall() {
    this.wasStalled = true;
    await this.meanwhile?.();
  }
}

/** Where a simulated store is kept. */
export interface Medium {
  /** The faults that it can have, the likelier ones more than once. */
  readonly kinds: readonly Fault['kind'][];
  /** About how many operations that count a commit takes, as a share of those on a disk. */
  shareOfOperations(kind: Fault['kind']): number;
  /** The store as a new process sees it. Without an actor, nothing goes wrong. */
  open(actorNow: () => Actor | undefined): Store;
  /** `luck` gives the share of what was not yet durable that survives. */
  cutPower(luck: () => number): void;
  /** Ends all that is still under way. */
  settle(): Promise<void>;
  close(): void;
}
