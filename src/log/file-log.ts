import { randomUUID } from 'node:crypto';
import { existsSync } from 'node:fs';
import { readFile } from 'node:fs/promises';
import { join } from 'node:path';
import { z } from 'zod';
import { range } from '../base/collections.ts';
import { checkFormat } from '../base/errors.ts';
import { createOnce, namesIn, numberedName, numbersIn, unlessMissing } from '../base/files.ts';
import { checkName, isName } from '../base/names.ts';
import { parseJson } from '../base/text.ts';
import type { EventLog, LogRecord, Message, Topic } from './event-log.ts';
import { partitionOf } from './partitioner.ts';
import { damagedLog, decodeSegment, encodeSegment, type Segment } from './segment.ts';

const LOG_FORMAT = 1;
const PARTITIONS = 8;
const EXTENSION = 'segment';

const topicFile = z.object({ format: z.int(), id: z.string(), partitions: z.int().min(1) });

async function readSegment(folder: string, firstOffset: number): Promise<Segment> {
  const path = join(folder, numberedName(firstOffset, EXTENSION));
  const segment = decodeSegment(await readFile(path), path);
  if (segment.firstOffset !== firstOffset) throw damagedLog(path, 'holds other offsets');
  return segment;
}

async function endOfSegment(folder: string, firstOffset: number): Promise<number> {
  return firstOffset + (await readSegment(folder, firstOffset)).messages.length;
}

async function endOfPartition(folder: string): Promise<number> {
  const last = (await numbersIn(folder, EXTENSION)).at(-1);
  return last === undefined ? 0 : endOfSegment(folder, last);
}

/**
 * The embedded log. Each append to a partition is one immutable file, named by its first offset,
 * that appears whole or not at all. So any number of processes append without a lock, and a crash
 * leaves no torn record to repair.
 */
export class FileLog implements EventLog {
  /** By partition folder, an offset at or before its end. */
  private readonly knownEnds = new Map<string, number>();

  constructor(private readonly root: string) {}

  async topics(): Promise<string[]> {
    return (await namesIn(this.root)).filter(
      (name) => isName(name) && existsSync(this.fileOf(name)),
    );
  }

  async describe(topic: string): Promise<Topic | undefined> {
    const path = this.fileOf(topic);
    const text = await unlessMissing(readFile(path, 'utf8'));
    if (text === undefined) return undefined;
    const source = { what: path, code: 'corrupt', cure: 'Restore it from a backup.' } as const;
    const { format, id, partitions } = parseJson(text, topicFile, source);
    checkFormat(`The log of ${topic}`, format, LOG_FORMAT);
    return { id, partitions };
  }

  async append(topic: string, messages: readonly Message[]): Promise<void> {
    const { partitions } = await this.ensure(topic);
    const byPartition = range(partitions).map((): Message[] => []);
    for (const message of messages)
      byPartition[partitionOf(message.key, partitions)]?.push(message);
    for (const [partition, own] of byPartition.entries()) {
      if (own.length > 0) await this.appendTo(this.folderOf(topic, partition), own);
    }
  }

  async *read(topic: string, from: ReadonlyMap<number, number>): AsyncIterable<LogRecord[]> {
    for (const partition of range((await this.describe(topic))?.partitions ?? 0)) {
      yield* this.readPartition(topic, partition, from.get(partition) ?? 0);
    }
  }

  private fileOf(topic: string): string {
    return join(this.root, checkName(topic), 'topic.json');
  }

  private folderOf(topic: string, partition: number): string {
    return join(this.root, checkName(topic), String(partition));
  }

  private async ensure(topic: string): Promise<Topic> {
    const existing = await this.describe(topic);
    if (existing) return existing;
    const made = { format: LOG_FORMAT, id: randomUUID(), partitions: PARTITIONS };
    await createOnce(this.fileOf(topic), JSON.stringify(made));
    return this.ensure(topic);
  }

  private async appendTo(folder: string, messages: readonly Message[]): Promise<void> {
    let firstOffset = this.knownEnds.get(folder) ?? (await endOfPartition(folder));
    for (;;) {
      const path = join(folder, numberedName(firstOffset, EXTENSION));
      const segment = { firstOffset, timestamp: Date.now(), messages };
      if (!existsSync(path) && (await createOnce(path, encodeSegment(segment)))) break;
      firstOffset = await endOfSegment(folder, firstOffset);
    }
    this.knownEnds.set(folder, firstOffset + messages.length);
  }

  private async *readPartition(
    topic: string,
    partition: number,
    from: number,
  ): AsyncIterable<LogRecord[]> {
    const folder = this.folderOf(topic, partition);
    const starts = await numbersIn(folder, EXTENSION);
    // A listing can miss a file that appears meanwhile, so it only gives the first and the last.
    let next = starts.findLast((start) => start <= from) ?? 0;
    while (next <= (starts.at(-1) ?? -1)) {
      const segment = await unlessMissing(readSegment(folder, next));
      if (segment === undefined) throw damagedLog(folder, `lacks the records from offset ${next}`);
      const { firstOffset, timestamp, messages } = segment;
      const records = messages
        .map((message, index) => ({
          ...message,
          partition,
          offset: firstOffset + index,
          timestamp,
        }))
        .filter(({ offset }) => offset >= from);
      if (records.length > 0) yield records;
      next += messages.length;
    }
    if (next < from) throw damagedLog(folder, `ends at offset ${next}, though ${from} were read`);
  }
}
