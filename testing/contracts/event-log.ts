import { range } from 'es-toolkit';
import { expect, test } from 'vitest';
import { MAX_EVENT_BYTES } from '../../schemas/envelope.ts';
import { collect } from '../fixtures.ts';
import { seededRandom } from '../../src/base/random.ts';
import type { EventLog, LogRecord, Offsets } from '../../src/log/event-log.ts';
import { partitionOf } from '../../src/log/partitioner.ts';

/** A place for a log, that can be opened any number of times. */
interface Place {
  open: () => EventLog;
  remove: (topic: string) => Promise<void>;
}

const K = partitionOf('k', 8);
const at = (offset: number) => new Map([[K, offset]]);
const messages = (key: string, values: Iterable<string>) =>
  [...values].map((value) => ({ key, value }));
const readAll = async (log: EventLog, from: Offsets = new Map(), until?: Offsets) =>
  (await collect(log.read('t', from, until))).flat().map((r) => ({ ...r, value: String(r.value) }));
const textOf = (records: { value: unknown }[]) => records.map(({ value }) => value).join('');

/** The tests that every kind of log must pass. */
export function testEventLog(newPlace: () => Place) {
  async function withFiveRecords() {
    const place = newPlace();
    const log = place.open();
    for (const values of ['ab', 'c', 'de']) await log.append('t', messages('k', values));
    return { ...place, log };
  }

  test('gives any text back, in order within its key, after reopening', async () => {
    const { open } = newPlace();
    const sent = range(40).map((i) => ({ key: `kéy ${i % 10}`, value: `${i}\n\0"🚦` }));
    const before = Date.now();
    await open().append('t', sent.slice(0, 25));
    await open().append('t', sent.slice(25));
    const records = await readAll(open());
    expect(records).toHaveLength(40);
    for (const { key } of sent) {
      expect(records.filter((r) => r.key === key)).toMatchObject(sent.filter((m) => m.key === key));
    }
    for (const { key, partition, timestamp } of records) {
      expect(partition).toBe(partitionOf(key, 8));
      expect(timestamp).toBeGreaterThanOrEqual(before);
      expect(timestamp).toBeLessThanOrEqual(Date.now());
    }
  });

  test('has nothing of a topic until an append, even an empty one, makes it', async () => {
    const log = newPlace().open();
    expect([await log.describe('t'), await log.extents('t')]).toEqual([undefined, []]);
    expect([await readAll(log), await log.topics()]).toEqual([[], []]);
    await log.append('t', []);
    expect(await log.describe('t')).toEqual({ id: expect.any(String), partitions: 8 });
    expect(await log.extents('t')).toEqual(range(8).map(() => ({ first: 0, end: 0 })));
    expect([await readAll(log), await log.topics()]).toEqual([[], ['t']]);
  });

  test('keeps names apart, and refuses one that leaves the log', async () => {
    const log = newPlace().open();
    const names = ['_training', 'a-002eb', 'a.b', 'a_b', 'köln-𠮷.1'];
    for (const name of names) await log.append(name, messages('k', [name]));
    expect(await log.topics()).toEqual(names);
    for (const name of names)
      expect(textOf((await collect(log.read(name, new Map()))).flat())).toBe(name);
    await expect(log.append('../out', messages('k', 'v'))).rejects.toThrow(/cannot name a dataset/);
  });

  test('reads from any offset to any other', async () => {
    const { log } = await withFiveRecords();
    for (const from of range(6)) {
      const expected = [...'abcde'].map((value, offset) => ({ offset, value }));
      expect(await readAll(log, at(from))).toMatchObject(expected.slice(from));
      for (const until of range(7))
        expect(await readAll(log, at(from), at(until))).toMatchObject(expected.slice(from, until));
    }
    expect(await readAll(log, at(0), new Map([[(K + 1) % 8, 5]]))).toEqual([]);
    expect((await log.extents('t'))[K]).toEqual({ first: 0, end: 5 });
    await expect(readAll(log, at(6))).rejects.toThrow(/ends at offset 5, though 6 were read/);
  });

  test('carries the largest events, and any bytes', async () => {
    const log = newPlace().open();
    const random = seededRandom('bytes');
    const noise = Buffer.alloc(MAX_EVENT_BYTES).map(() => random() * 256) as Buffer;
    const values = [noise, Buffer.alloc(0), noise.subarray(1), noise.subarray(2)];
    await log.append(
      't',
      values.map((value) => ({ key: 'k', value })),
    );
    const records = (await collect(log.read('t', new Map()))).flat();
    expect(records.map(({ value }, i) => value.equals(values[i]!))).toEqual(values.map(() => true));
  });

  test('loses nothing to racing writers, and leaves no gap', async () => {
    const { open } = newPlace();
    const pair = (writer: number, batch: number) => [`${writer}:${batch}a`, `${writer}:${batch}b`];
    await Promise.all(
      range(4).map(async (writer) => {
        const log = open();
        for (const batch of range(10)) await log.append('t', messages('k', pair(writer, batch)));
      }),
    );
    const records = await readAll(open());
    expect(records.map(({ offset }) => offset)).toEqual(range(80));
    for (const writer of range(4)) {
      const written = records.map(({ value }) => value).filter((v) => v.startsWith(`${writer}:`));
      expect(written).toEqual(range(10).flatMap((batch) => pair(writer, batch)));
    }
  });

  test('loses nothing of appends that one writer makes at once', async () => {
    const log = newPlace().open();
    const values = range(20).map((i) => String(10 + i));
    await Promise.all(values.map((value) => log.append('t', messages('k', [value]))));
    expect((await readAll(log)).map(({ value }) => value).sort()).toEqual(values);
  });

  test('gives a follower what was there, empty batches, and then what comes', async () => {
    const { log } = await withFiveRecords();
    const follower = await log.follow('t', 'group');
    const seen: LogRecord[] = [];
    let idle = 0;
    for await (const batch of follower.read(async () => at(2))) {
      seen.push(...batch);
      if (batch.length === 0 && ++idle === 2) await log.append('t', messages('k', 'fg'));
      if (seen.length >= 5) break;
    }
    expect(textOf(seen)).toBe('cdefg');
    await expect(collect(follower.read(async () => at(8)))).rejects.toThrow(/ends at offset 7/);
    await follower.close();
  });

  test('gives a topic that is made again another id, and stops its follower', async () => {
    const { log, remove } = await withFiveRecords();
    const { id } = (await log.describe('t'))!;
    const follower = await log.follow('t', 'group');
    const seen: LogRecord[] = [];
    const following = async () => {
      for await (const batch of follower.read(async () => at(0))) {
        if (seen.push(...batch) < 5 || batch.length === 0) continue;
        await remove('t');
        await log.append('t', messages('k', 'ABCDEFG'));
      }
    };
    await expect(following()).rejects.toThrow(/deleted or replaced/);
    expect(textOf(seen)).toBe('abcde');
    expect((await log.describe('t'))!.id).not.toBe(id);
    expect(textOf(await readAll(log))).toBe('ABCDEFG');
  });
}
