import type { BlobChunk } from '../schemas/blobs.ts';
import { type RejectedRow, rejectedTable } from '../schemas/rejected.ts';
import { BlobAssembly } from '../src/log/blobs.ts';
import type { LogRecord, Offsets } from '../src/log/event-log.ts';
import { linesOf, MAX_ROW_BYTES } from '../src/store/lines.ts';
import type { LogPosition } from '../src/store/position.ts';
import { decode } from './decode.ts';
import { PendingWork } from './pending-work.ts';
import type { Join, Projection, Rejection, Unit } from './projection.ts';

const EXCERPT_BYTES = 500;

/** A unit, and the row that it leaves in `rejected` if it cannot be added after all. */
export interface Completed extends Unit {
  readonly origin: Omit<RejectedRow, 'reason'>;
}

/** What one version gains. */
export interface Batch {
  readonly units: readonly Completed[];
  /** Of the partitions that were read. */
  readonly position: LogPosition;
}

/** Through bytes, so that a cut or broken character becomes U+FFFD. */
function excerptOf(text: string | Buffer): string {
  return Buffer.from(text.slice(0, EXCERPT_BYTES)).toString();
}

function originOf({ partition, offset, timestamp, key, value }: LogRecord): Completed['origin'] {
  const time = new Date(timestamp).toISOString();
  return {
    partition,
    offset,
    time,
    key: excerptOf(key),
    bytes: value.length,
    excerpt: excerptOf(value),
  };
}

export function rejectionOf(origin: Completed['origin'], reason: string): Completed {
  const row: RejectedRow = { ...origin, reason: excerptOf(reason) };
  const rows = { [rejectedTable.name]: linesOf([JSON.stringify(row)]) };
  return { key: `rejected/${origin.partition}/${origin.offset}`, rows, origin };
}

/** One reading of the log, onward from a version's position. It does no input or output. */
export class Reading {
  /** The keys of the units that this reading has completed. */
  readonly keys = new Set<string>();
  /** By partition, the offset after the last record read. */
  readonly next = new Map<number, number>();
  /** Of the units that no batch has taken yet: their primary rows, and the size of all rows. */
  readonly waiting = { units: [] as Completed[], rows: 0, bytes: 0 };
  /** Files whose chunks are complete. They must be stored before the next batch is. */
  readonly blobs: Buffer[] = [];
  private readonly pending: Pick<PendingWork<unknown>, 'expire' | 'heldOffset'>[] = [];
  private readonly assemblies = this.keep<BlobAssembly>();
  private readonly join: Join;

  constructor(
    private readonly projection: Projection,
    private readonly start: LogPosition,
    private readonly storedKeys: ReadonlySet<string>,
    /** Whether rows are written from the checked values alone, and never embed a record's bytes. */
    private readonly rewritesEvents: boolean,
  ) {
    this.join = projection.startJoin({
      isDone: (key) => this.isDone(key),
      pending: () => this.keep(),
    });
  }

  absorb(records: readonly LogRecord[]): void {
    let last: LogRecord | undefined;
    for (const record of records) {
      const { partition, offset, timestamp } = record;
      if (partition !== last?.partition || timestamp !== last.timestamp)
        for (const work of this.pending) work.expire(record);
      last = record;
      // Records before `seen` are read again only to reopen the attempts that were open then.
      const isNew = offset >= (this.start.seen.get(partition) ?? 0);
      const outcome = isNew || !this.isDone(record.key) ? this.outcomeOf(record) : undefined;
      if (outcome && isNew) this.take(outcome, originOf(record));
      this.next.set(partition, offset + 1);
    }
  }

  /** Takes the waiting units. The offsets never pass the start of work that is still open. */
  cut(): Batch {
    const each = (value: (partition: number, next: number) => number): Offsets =>
      new Map([...this.next].map(([partition, next]) => [partition, value(partition, next)]));
    const position = {
      logId: this.start.logId,
      offsets: each((p, next) => Math.min(next, ...this.pending.map((work) => work.heldOffset(p)))),
      seen: each((p, next) => Math.max(next, this.start.seen.get(p) ?? 0)),
    };
    const { units } = this.waiting;
    Object.assign(this.waiting, { units: [], rows: 0, bytes: 0 });
    return { units, position };
  }

  private isDone(key: string): boolean {
    return this.keys.has(key) || this.storedKeys.has(key);
  }

  private keep<State>(): PendingWork<State> {
    const work = new PendingWork<State>();
    this.pending.push(work);
    return work;
  }

  private outcomeOf(record: LogRecord): Unit | Rejection | undefined {
    const decoded = decode(record, this.projection);
    if ('event' in decoded)
      return this.join.accept(
        decoded.event,
        record,
        this.rewritesEvents ? undefined : record.value,
      );
    return 'chunk' in decoded ? this.assemble(decoded.chunk, record) : decoded;
  }

  private assemble(chunk: BlobChunk, record: LogRecord): Rejection | undefined {
    this.assemblies.open(chunk.key, record, new BlobAssembly());
    const assembly = this.assemblies.find(chunk.key, record);
    const result = assembly?.add(chunk);
    if (result === undefined) return undefined;
    this.assemblies.drop(record, (other) => other === assembly);
    if (result === 'damaged') return { reason: 'It completes a blob that does not have its hash.' };
    this.blobs.push(result);
    return undefined;
  }

  private take(outcome: Unit | Rejection, origin: Completed['origin']): void {
    if ('reason' in outcome) this.wait(rejectionOf(origin, outcome.reason));
    else if (Object.values(outcome.rows).some(({ longest }) => longest > MAX_ROW_BYTES))
      this.wait(rejectionOf(origin, `It gives a row of over ${MAX_ROW_BYTES / 2 ** 20} MiB.`));
    else if (!this.isDone(outcome.key)) {
      this.keys.add(outcome.key);
      this.wait({ ...outcome, origin });
    }
  }

  private wait(unit: Completed): void {
    this.waiting.units.push(unit);
    this.waiting.rows += unit.rows[this.projection.kind.primary.name]?.count ?? 0;
    for (const { bytes } of Object.values(unit.rows)) this.waiting.bytes += bytes.length;
  }
}
