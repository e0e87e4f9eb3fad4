import { describe, expect, test } from 'vitest';
import { BLOB_CHUNK_BYTES } from '../schemas/blobs.ts';
import { type Envelope, MAX_EVENT_BYTES } from '../schemas/envelope.ts';
import type { ImportEvent } from '../schemas/imports.ts';
import { sha256 } from '../src/base/hash.ts';
import { sendBlob } from '../src/log/blobs.ts';
import { appendEvents } from '../src/log/event-log.ts';
import { query } from '../src/store/query.ts';
import { validate } from '../src/store/validation.ts';
import { feedIn, madeUpEpisode } from '../testing/episodes.ts';
import { collect, temporaryFolder } from '../testing/fixtures.ts';
import { materialize } from './materializer.ts';
import type { Feed } from './projection.ts';

const newFeed = () => feedIn(temporaryFolder());
const send = (feed: Feed, events: Envelope[]) => appendEvents(feed.log, 'd', events);
const rowsOf = async (feed: Feed, sql: string) => (await query(await materialize(feed), sql)).rows;
const ids = async (feed: Feed) =>
  (await rowsOf(feed, 'SELECT id FROM decisions ORDER BY id')).map(({ id }) => id);
const reasons = async (feed: Feed) =>
  (await rowsOf(feed, 'FROM rejected ORDER BY "offset"')).map(({ reason }) => reason);
const [started, point] = madeUpEpisode('e', 'other').map((event) => JSON.stringify(event));

test.for([
  ['not JSON', 'oops \ud83d', /not JSON/],
  ['empty', '', /not JSON/],
  ['not UTF-8', Buffer.from([0x22, 0xff, 0x22]), /not UTF-8/],
  ['no object', '[1]', /not a valid event/],
  ['of an unknown type', '{"schema_version":1,"type":"other"}', /not a valid event \(type/],
  ['of a wrong type in a field', point!.replace('"phase":0', '"phase":"0"'), /decision.phase/],
  ['out of range', point!.replace('"sim_time":0', '"sim_time":1e999'), /decision.sim_time/],
  ['half a character', started!.replace('"scenario":"s"', '"scenario":"\\ud83d"'), /Unicode/],
  ['nested deeply', '['.repeat(1e6) + ']'.repeat(1e6), /not a valid event/],
  ['oversized', started + ' '.repeat(MAX_EVENT_BYTES), /over the limit of 4 MiB/],
] as const)('an event that is %s is rejected, and the rest flows on', async ([, value, reason]) => {
  const feed = newFeed();
  const events = madeUpEpisode('e', 'a');
  await send(feed, events.slice(0, 3));
  await feed.log.append('d', [{ key: 'e', value }]);
  await send(feed, events.slice(3));
  expect(await rowsOf(feed, 'FROM rejected')).toMatchObject([
    { offset: 3, key: 'e', bytes: Buffer.byteLength(value), reason: expect.stringMatching(reason) },
  ]);
  expect(await ids(feed)).toEqual(['e-000000', 'e-000001']);
});

test('escaped text that is well formed is kept as it is', async () => {
  const feed = newFeed();
  const lines = madeUpEpisode('e', 'a', 1).map((event) => JSON.stringify(event, null, 1));
  const value = (line: string) => line.replace('"a 0"', String.raw`"\ud83d\udea6 \\ud83d \u0000"`);
  await feed.log.append(
    'd',
    lines.map((line) => ({ key: 'e', value: value(line) })),
  );
  expect(await rowsOf(feed, 'SELECT prompt FROM decisions')).toEqual([{ prompt: '🚦 \\ud83d \0' }]);
});

test('a rejection behind a held offset is recorded once', async () => {
  const feed = newFeed();
  const events = madeUpEpisode('e', 'a');
  await send(feed, events.slice(0, 2));
  await feed.log.append('d', [{ key: 'e', value: 'oops' }]);
  expect(await materialize(feed)).toMatchObject({ version: 0, rows: 0 });
  expect((await materialize(feed)).version).toBe(0);
  await send(feed, events.slice(2));
  expect(await reasons(feed)).toHaveLength(1);
  expect(await ids(feed)).toHaveLength(2);
});

test('an attempt with a part missing gives no row, and a later one can still win', async () => {
  const feed = newFeed();
  await send(feed, madeUpEpisode('e', 'a').toSpliced(4, 1));
  await send(feed, madeUpEpisode('e', 'b').slice(1));
  expect(await reasons(feed)).toEqual([
    expect.stringMatching(/lacks part of its decision 1/),
    expect.stringMatching(/no start/),
  ]);
  await send(feed, madeUpEpisode('e', 'c'));
  expect(await rowsOf(feed, 'SELECT prompt FROM decisions')).toEqual([
    { prompt: 'c 0' },
    { prompt: 'c 1' },
  ]);
});

test('an event from a newer schema stops the work, after what came before it', async () => {
  const feed = newFeed();
  await send(feed, madeUpEpisode('e', 'a'));
  await feed.log.append('d', [{ key: 'e', value: '{"schema_version":2}' }]);
  for (const _ of ['first', 'again']) {
    await expect(materialize(feed), _).rejects.toThrow(/offset 6 .* format 2.*Upgrade Greenfork/);
    expect(await feed.dataset.at()).toMatchObject({ version: 0, rows: 2 });
  }
});

describe('blobs', () => {
  const bytes = Buffer.alloc(2.5 * BLOB_CHUNK_BYTES, 'a state file ');
  const chunks = async () => {
    const { log } = newFeed();
    await sendBlob(log, 'd', bytes);
    return (await collect(log.read('d', new Map()))).flat();
  };

  test('chunks become a file of the store, also across versions and with repeats', async () => {
    const feed = newFeed();
    const [a, b, c] = await chunks();
    await feed.log.append('d', [a!, b!, { key: a!.key, value: 'oops' }]);
    await materialize(feed);
    expect(await feed.store.hasBlob(sha256(bytes))).toBe(false);
    await feed.log.append('d', [b!, c!]);
    await materialize(feed);
    expect(await feed.store.hasBlob(sha256(bytes))).toBe(true);
  });

  test('chunks that lack their hash are rejected', async () => {
    const feed = newFeed();
    const [a, b, c] = await chunks();
    await feed.log.append('d', [
      a!,
      { ...b!, value: String(b!.value).replace('"data":"', '"data":"AAAA') },
      c!,
    ]);
    expect(await reasons(feed)).toEqual([expect.stringMatching(/does not have its hash/)]);
    expect(await feed.store.hasBlob(sha256(bytes))).toBe(false);
  });
});

describe('imports', () => {
  function importOf(name: string, ...rowIds: string[]): ImportEvent[] {
    const common = { schema_version: 1, key: `import-${name}`, attempt: 'a', id: name } as const;
    const values = { prompt: name, view: 'v', queue_current: 1, queue_extend: 1, queue_switch: 1 };
    return [
      { ...common, type: 'import-started', source: 'f.csv' },
      ...rowIds.map((id, index): ImportEvent => {
        const row = { id, ...values, state_file: null, metadata: null };
        return { ...common, type: 'import-entry', index, row };
      }),
      { ...common, type: 'import-finished', entries: rowIds.length },
    ];
  }

  test('one that is unfinished, or would repeat an id, adds nothing', async () => {
    const feed = newFeed();
    await send(feed, [
      ...importOf('a', 'x', 'e-000001'),
      ...importOf('cut', 'p', 'q').slice(0, -1),
    ]);
    await materialize(feed);
    await send(feed, [
      ...importOf('b', 'y', 'x'),
      ...importOf('c', 'z', 'z'),
      ...madeUpEpisode('e', 'a'),
    ]);
    await send(feed, [...importOf('a', 'x', 'e-000001'), ...madeUpEpisode('f', 'a', 1)]);
    expect(await ids(feed)).toEqual(['e-000001', 'f-000000', 'x']);
    expect(await reasons(feed)).toEqual(
      Array(3).fill(expect.stringMatching(/would repeat the id/)),
    );
    const findings = await validate(feed.store, feed.dataset, await feed.dataset.at());
    expect(findings.filter(({ status }) => status !== 'ok')).toEqual([]);
  });

  test('of two that race for an id in different partitions, one wins', async () => {
    const root = temporaryFolder();
    await send(feedIn(root), [...importOf('a', 'x'), ...importOf('c', 'x', 'y')]);
    const filled = [...(await feedIn(root).log.extents('d')).entries()].filter(
      ([, { end }]) => end > 0,
    );
    expect(filled).toHaveLength(2);
    await Promise.all(
      filled.map(([p, { end }]) => materialize(feedIn(root), { until: new Map([[p, end]]) })),
    );
    expect([['x'], ['x', 'y']]).toContainEqual(await ids(feedIn(root)));
    expect(await reasons(feedIn(root))).toHaveLength(1);
  });
});
