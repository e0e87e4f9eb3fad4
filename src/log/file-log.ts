import { randomUUID } from 'node:crypto';
import { setTimeout as sleep } from 'node:timers/promises';
import { range, sum } from 'es-toolkit';
import * as z from 'zod';
import { checkName, isName } from '../base/names.ts';
import { parseStored } from '../base/text.ts';
import { openStorage } from '../storage/open.ts';
import { type Storage, within } from '../storage/storage.ts';
import {
  type EventLog,
  type Extent,
  type Follower,
  type LogRecord,
  type Message,
  type Offsets,
  replacedTopic,
  type Topic,
} from './event-log.ts';
import { FilePartition } from './file-partition.ts';
import { partitionOf } from './partitioner.ts';

const LOG_FORMAT = 1;
const PARTITIONS = 8;

/** A follower looks less often the longer it has found nothing, since a bucket charges for each look. */
const POLL_MS = { first: 200, step: 50, last: 800 };

/** Only reading notices a trim that has passed a follower, so it reads at least so often. */
const READ_INTERVAL_MS = 10_000;

const topicFile = z.object({ format: z.int(), id: z.string(), partitions: z.int().min(1) });

/** The log inside a store: a folder for each topic, and in it one for each partition. */
export class FileLog implements EventLog {
  /** By topic id, so that nothing is remembered of a topic that was replaced. */
  private readonly opened = new Map<string, FilePartition[]>();

  constructor(
    readonly folder: string,
    private readonly storage = openStorage(folder),
  ) {}

  static inside({ root, storage }: { readonly root: string; readonly storage: Storage }): FileLog {
    return new FileLog(within(root, 'log'), storage);
  }

  async topics(): Promise<string[]> {
    const names = (await this.storage.list(this.folder)).filter(isName);
    const files = await Promise.all(names.map((name) => this.storage.stat(this.fileOf(name))));
    return names.filter((_, index) => files[index]);
  }

  async describe(topic: string): Promise<Topic | undefined> {
    const path = this.fileOf(topic);
    const bytes = await this.storage.read(path);
    if (bytes === undefined) return undefined;
    const source = { what: path, code: 'corrupt', hint: 'Restore it from a backup.' } as const;
    const { id, partitions } = parseStored(bytes.toString(), topicFile, LOG_FORMAT, source);
    return { id, partitions };
  }

  async extents(topic: string): Promise<Extent[]> {
    return Promise.all((await this.partitionsOf(topic)).map((partition) => partition.extent()));
  }

  async append(topic: string, messages: readonly Message[]): Promise<void> {
    let partitions = await this.partitionsOf(topic);
    if (partitions.length === 0) {
      const made = { format: LOG_FORMAT, id: randomUUID(), partitions: PARTITIONS };
      await this.storage.create(this.fileOf(topic), JSON.stringify(made));
      partitions = await this.partitionsOf(topic);
    }
    const shares = partitions.map((): Message[] => []);
    for (const message of messages) shares[partitionOf(message.key, shares.length)]?.push(message);
    for (const [index, share] of shares.entries()) {
      if (share.length > 0) await partitions[index]?.append(share);
    }
  }

  async *read(topic: string, from: Offsets, until?: Offsets): AsyncGenerator<LogRecord[]> {
    for (const [index, partition] of (await this.partitionsOf(topic)).entries()) {
      if (until?.has(index) ?? true) yield* partition.read(from.get(index) ?? 0, until?.get(index));
    }
  }

  follow(topic: string): Promise<Follower> {
    return Promise.resolve({
      read: (start) => this.poll(topic, start),
      close: () => Promise.resolve(),
    });
  }

  close(): Promise<void> {
    return Promise.resolve();
  }

  /** Deletes what lies before `offsets`, in whole appends, unless it is a dry run. Returns its bytes. */
  async trim(topic: string, offsets: Offsets, dryRun = false): Promise<number> {
    const freed: number[] = [];
    for (const [index, partition] of (await this.partitionsOf(topic)).entries()) {
      freed.push(await partition.trim(offsets.get(index) ?? 0, dryRun));
    }
    return sum(freed);
  }

  private async *poll(topic: string, start: () => Promise<Offsets>): AsyncGenerator<LogRecord[]> {
    const partitions = await this.partitionsOf(topic);
    const next = new Map(await start());
    let readAt = -Infinity;
    let pause = POLL_MS.first;
    for (;;) {
      const readsAll = performance.now() - readAt >= READ_INTERVAL_MS;
      if (readsAll) readAt = performance.now();
      if ((await this.partitionsOf(topic)) !== partitions) throw replacedTopic(topic);
      for (const [index, partition] of partitions.entries()) {
        const from = next.get(index) ?? 0;
        if (!readsAll && !(await partition.hasSegmentAt(from))) continue;
        for await (const records of partition.read(from)) {
          next.set(index, (records.at(-1)?.offset ?? from) + 1);
          pause = POLL_MS.first;
          yield records;
        }
      }
      yield [];
      await sleep(pause);
      pause = Math.min(POLL_MS.last, pause + POLL_MS.step);
    }
  }

  private fileOf(topic: string): string {
    return within(this.folder, checkName(topic), 'topic.json');
  }

  private async partitionsOf(topic: string): Promise<FilePartition[]> {
    const found = await this.describe(topic);
    if (!found) return [];
    const key = `${topic}/${found.id}`;
    const partitions =
      this.opened.get(key) ??
      range(found.partitions).map(
        (index) =>
          new FilePartition(this.storage, within(this.folder, topic, String(index)), topic, index),
      );
    this.opened.set(key, partitions);
    return partitions;
  }
}
