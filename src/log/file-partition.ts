import { numberedName, numberOf, numbersAmong } from '../storage/numbered.ts';
import { filesUnder, type Storage, within } from '../storage/storage.ts';
import { Watermark } from '../storage/watermark.ts';
import { checkOffset, type Extent, type LogRecord, type Message } from './event-log.ts';
import { damagedLog, decodeSegment, encodeSegment, type Segment } from './segment.ts';

const SEGMENT = 'segment';

/** Segments are fetched and hashed while the caller works, and a bucket answers slowly. */
const SEGMENTS_AHEAD = 4;

/** More than most segments hold, so that one listing finds the segment with an offset. */
const RECORDS_LOOKED_BACK = 4096;

/**
 * One partition of the file log. Each append is one immutable file, named by its first offset, that
 * appears whole or not at all. So any number of processes append without a lock, and a crash leaves
 * no torn record to repair. The watermark in `trimmed/` is the first offset that is still held.
 */
export class FilePartition {
  /** The latest segment that this process has seen, which spares it the listing of older ones. */
  private latest: { readonly start: number; readonly end: number } | undefined;
  private readonly first: Watermark;

  constructor(
    private readonly storage: Storage,
    private readonly folder: string,
    private readonly topic: string,
    private readonly partition: number,
  ) {
    this.first = new Watermark(storage, within(folder, 'trimmed'));
  }

  async extent(): Promise<Extent> {
    const { latest } = this;
    if (latest) {
      const names = [latest.start, latest.end].map(nameOf);
      const found = await this.storage.existing(this.folder, names);
      const first = await this.first.read();
      const isStillLast = found.length === 1 && found[0] === names[0];
      if (isStillLast && latest.start >= first) return { first, end: latest.end };
    }
    for (;;) {
      const last = (await this.startsFrom(latest?.start ?? 0)).at(-1);
      const first = await this.first.read();
      if (last === undefined || last < first) return { first, end: first };
      const segment = await this.segment(last);
      if (!segment) continue;
      this.latest = { start: last, end: last + segment.messages.length };
      return { first, end: this.latest.end };
    }
  }

  async append(messages: readonly Message[]): Promise<void> {
    let firstOffset = this.latest?.end ?? (await this.extent()).end;
    for (;;) {
      const path = this.pathOf(firstOffset);
      const segment = { firstOffset, timestamp: Date.now(), messages };
      const isFree = !(await this.storage.stat(path));
      const won = isFree && (await this.storage.create(path, encodeSegment(segment)));
      // A trim frees names. A segment that took one lies before the mark, where nobody reads.
      if (won && firstOffset >= (await this.first.read())) break;
      firstOffset = (await this.extent()).end;
    }
    this.latest = { start: firstOffset, end: firstOffset + messages.length };
  }

  async *read(from: number, until = Infinity): AsyncGenerator<LogRecord[]> {
    const starts = await this.startsFrom(from);
    const last = starts.at(-1) ?? -1;
    // The offsets that a reader stores must not outlive, in a power cut, the records before them.
    if (last >= from) await this.storage.sync(this.folder);
    const first = await this.first.read();
    this.check(from, { first, end: Infinity });
    // A listing can miss a file that appears meanwhile, so each segment tells where the next starts.
    let next = Math.max(first, starts.findLast((start) => start <= from) ?? 0);
    const coming = starts.filter((start) => start > next && start < until).reverse();
    const ahead = new Map<number, Promise<Segment>>();
    while (next <= last && next < until) {
      const fetching = ahead.get(next) ?? this.heldSegment(next);
      ahead.delete(next);
      while (ahead.size < SEGMENTS_AHEAD) {
        const start = coming.pop();
        if (start === undefined) break;
        const early = this.heldSegment(start);
        // It may never be asked for.
        early.catch(() => undefined);
        ahead.set(start, early);
      }
      const { firstOffset, timestamp, messages } = await fetching;
      const { partition } = this;
      const records = messages
        .map(({ key, value }, i) => ({ key, value, partition, offset: firstOffset + i, timestamp }))
        .filter(({ offset }) => offset >= from && offset < until);
      next += messages.length;
      if (records.length > 0) yield records;
    }
    if (next < until) this.check(from, { first, end: next });
  }

  /** For a reader at the end, this means that there is more. */
  async hasSegmentAt(offset: number): Promise<boolean> {
    return (await this.storage.stat(this.pathOf(offset))) !== undefined;
  }

  /** Deletes the segments that lie wholly before `offset`, unless it is a dry run. Returns their bytes. */
  async trim(offset: number, dryRun: boolean): Promise<number> {
    const { first, end } = await this.extent();
    const segments = (await filesUnder(this.storage, this.folder)).flatMap(({ path, size }) => {
      const start = numberOf(path.slice(this.folder.length + 1));
      return start === undefined ? [] : { path, size, start };
    });
    const starts = [...segments.map(({ start }) => start), end];
    const mark = Math.max(first, starts.findLast((start) => start <= offset) ?? 0);
    if (!dryRun && mark > 0) await this.first.raiseTo(mark);
    let bytes = 0;
    for (const { path, size } of segments.filter(({ start }) => start < mark)) {
      bytes += size;
      if (!dryRun) await this.storage.remove(path);
    }
    return bytes;
  }

  private check(from: number, held: Extent): void {
    checkOffset(this.topic, this.partition, from, held);
  }

  private pathOf(firstOffset: number): string {
    return within(this.folder, nameOf(firstOffset));
  }

  /** Where segments start: at least the last one up to `offset`, if there is one, and all after it. */
  private async startsFrom(offset: number): Promise<number[]> {
    if (offset > RECORDS_LOOKED_BACK) {
      const recent = await this.storage.list(this.folder, nameOf(offset - RECORDS_LOOKED_BACK));
      const starts = numbersAmong(recent, SEGMENT);
      if ((starts[0] ?? Infinity) <= offset) return starts;
    }
    return numbersAmong(await this.storage.list(this.folder), SEGMENT);
  }

  private async heldSegment(firstOffset: number): Promise<Segment> {
    const segment = await this.segment(firstOffset);
    this.check(firstOffset, { first: await this.first.read(), end: Infinity });
    if (segment) return segment;
    throw damagedLog(this.folder, `lacks the records from offset ${firstOffset}`);
  }

  private async segment(firstOffset: number): Promise<Segment | undefined> {
    const path = this.pathOf(firstOffset);
    const bytes = await this.storage.read(path);
    const segment = bytes && (await decodeSegment(bytes, path));
    if (segment && segment.firstOffset !== firstOffset)
      throw damagedLog(path, 'holds other offsets');
    return segment;
  }
}

function nameOf(firstOffset: number): string {
  return numberedName(firstOffset, SEGMENT);
}
