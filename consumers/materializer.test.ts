import { readdirSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { range } from 'es-toolkit';
import fc from 'fast-check';
import { afterEach, expect, test, vi } from 'vitest';
import { planEpisodes } from '../producers/signal-jobs.ts';
import { produceEpisode } from '../producers/signal-producer.ts';
import { CYCLE_ACTIONS, type SignalEvent } from '../schemas/signals.ts';
import { appendEvents } from '../src/log/event-log.ts';
import { FileLog } from '../src/log/file-log.ts';
import { partitionOf } from '../src/log/partitioner.ts';
import { greedy } from '../src/signals/control/greedy.ts';
import { type LabelledRow, labelsOf } from '../src/signals/control/labels.ts';
import { rewardOf } from '../src/signals/control/rewards.ts';
import { surveyRows } from '../src/signals/models/row-survey.ts';
import { query } from '../src/store/query.ts';
import { Store } from '../src/store/store.ts';
import { collect, temporaryFolder, worldOf } from '../testing/fixtures.ts';
import { finishedKeys, materialize } from './materializer.ts';
import { ATTEMPT_EXPIRY_MS } from './pending-work.ts';
import type { Feed } from './projection.ts';
import { feedOf } from './projections.ts';

function newFeed(root = temporaryFolder()): Feed {
  return feedOf(new Store(root), new FileLog(join(root, 'log')), 'd');
}

/** The events of one short, real episode. */
const recorded = await (async () => {
  const { log } = newFeed();
  const request = {
    episodes: 1,
    seed: 1,
    warmup: 100,
    duration: 30,
    exploration: 0,
    horizons: [30],
  };
  const [job] = planEpisodes(await worldOf('junction'), {
    ...request,
    policyId: 'greedy',
    continuationId: 'greedy',
  });
  await produceEpisode(job!, {
    log,
    topic: 'd',
    policy: greedy,
    continuation: greedy,
    onProgress: () => undefined,
  });
  return (await collect(log.read('d', new Map())))
    .flat()
    .map(({ value }) => JSON.parse(String(value)) as SignalEvent);
})();
const DECISIONS = recorded.filter(({ type }) => type === 'decision-point').length;

/** Episodes that share a partition, where they can hold back each other's offsets. */
const KEYS = range(99)
  .map((i) => `e${i}`)
  .filter((key) => partitionOf(key, 8) === 0);

/** An attempt at an episode, marked in its rows so that a test can tell who won. */
const attempt = (episode: number, name: string) =>
  recorded.map((event) => ({
    ...event,
    key: KEYS[episode]!,
    attempt: name,
    ...(event.type === 'decision-point' && { decision: { ...event.decision, signal_id: name } }),
  }));

const send = (feed: Feed, events: SignalEvent[]) => appendEvents(feed.log, 'd', events);
const rowsOf = async (feed: Feed, sql: string) => (await query(await feed.dataset.at(), sql)).rows;
const offsetOf = async (feed: Feed) => (await feed.dataset.at()).position!.offsets.get(0);

async function expectWinners(feed: Feed, winners: Record<number, string>) {
  const expected = Object.entries(winners).flatMap(([episode, name]) =>
    range(DECISIONS).map((index) => `${KEYS[Number(episode)]}-00000${index} ${name}`),
  );
  const rows = await rowsOf(feed, "SELECT id || ' ' || signal_id AS row FROM decisions");
  expect(rows.map(({ row }) => row).sort()).toEqual(expected.sort());
  expect(await rowsOf(feed, 'FROM episodes')).toHaveLength(Object.keys(winners).length);
}

afterEach(() => void vi.useRealTimers());

test('a row joins a decision with its outcomes, and the views agree with the rewards', async () => {
  const feed = newFeed();
  await send(feed, recorded);
  expect(await materialize(feed)).toMatchObject({ version: 0, rows: DECISIONS });
  const rows = await rowsOf(feed, 'FROM decisions ORDER BY id');
  const rewards = await rowsOf(feed, 'FROM rewards');
  const trained = [];
  for (const reward of ['delay', 'queue-delta']) {
    const request = { reward, formatWeight: 0, trafficWeight: 1, needsObservations: false };
    trained.push((await surveyRows([await feed.dataset.at()], request)).trainingRows.rewards);
  }
  for (const event of recorded) {
    if (event.type === 'decision-point') expect(rows[event.index]).toMatchObject(event.decision);
    if (event.type !== 'dual-outcome') continue;
    const { outcomes } = event.result;
    const row = rows[event.index]!;
    expect(outcomes.map(({ action, horizon }) => `${action} ${horizon}`)).toEqual([
      'extend 5',
      'extend 30',
      'switch 5',
      'switch 30',
    ]);
    expect(row).toMatchObject({
      outcomes,
      horizon: 30,
      exact: true,
      state_file: null,
      queue_extend: outcomes[0]!.queue,
      delay_extend: outcomes[1]!.delay,
      queue_switch: outcomes[2]!.queue,
      delay_switch: outcomes[3]!.delay,
    });
    expect(
      await rowsOf(feed, `FROM outcomes WHERE id = '${row.id}' ORDER BY action, horizon`),
    ).toMatchObject(outcomes);
    for (const action of CYCLE_ACTIONS) {
      const [delay_reward, queue_delta] = trained.map((settings) => {
        return expect.closeTo(
          rewardOf({ format: 'strict', action }, labelsOf(row as LabelledRow), settings).total,
          12,
        );
      });
      expect(rewards.find((r) => r.id === row.id && r.action === action)).toMatchObject({
        delay_reward,
        delay_cost: row[`delay_${action}`],
        queue_delta,
      });
    }
  }
});

test('a failed branch gives nulls and no reward, never a zero', async () => {
  const feed = newFeed();
  const result = { outcomes: [], failure: 'it broke' };
  await send(
    feed,
    recorded.map((e) => (e.type === 'dual-outcome' && e.index === 0 ? { ...e, result } : e)),
  );
  await materialize(feed);
  expect(
    await rowsOf(
      feed,
      'SELECT delay_extend, queue_switch, failure FROM decisions ORDER BY id LIMIT 1',
    ),
  ).toEqual([{ delay_extend: null, queue_switch: null, failure: 'it broke' }]);
  expect(await rowsOf(feed, 'FROM rewards')).toHaveLength(2 * (DECISIONS - 1));
});

test('the offset waits at an open attempt, which still becomes rows when it finishes', async () => {
  const feed = newFeed();
  const slow = attempt(1, 'slow');
  await send(feed, [...attempt(0, 'a'), ...slow.slice(0, 3), ...attempt(2, 'b')]);
  await materialize(feed);
  expect(await offsetOf(feed)).toBe(recorded.length);
  expect((await materialize(feed)).version).toBe(0);
  await send(feed, slow.slice(3));
  expect(await finishedKeys(feed)).toEqual(new Set(KEYS.slice(0, 3)));
  await materialize(feed);
  await expectWinners(feed, { 0: 'a', 1: 'slow', 2: 'b' });
  expect(await offsetOf(feed)).toBe(3 * recorded.length);
});

test('a silent attempt expires and frees the offset', async () => {
  const feed = newFeed();
  await send(feed, attempt(0, 'silent').slice(0, 3));
  vi.useFakeTimers({ toFake: ['Date'], now: Date.now() + ATTEMPT_EXPIRY_MS + 1000 });
  await send(feed, [...attempt(1, 'a'), ...attempt(0, 'silent').slice(3)]);
  await materialize(feed);
  await expectWinners(feed, { 1: 'a' });
  expect(await offsetOf(feed)).toBe(2 * recorded.length);
});

test('in any interleaving, with resends, abandoned attempts and restarts, the first to finish wins', async () => {
  const move = fc.record({
    who: fc.nat(5),
    count: fc.integer({ min: 1, max: recorded.length }),
    resend: fc.boolean(),
    commit: fc.boolean(),
  });
  await fc.assert(
    fc.asyncProperty(fc.array(move, { minLength: 12, maxLength: 16 }), async (moves) => {
      const feed = newFeed();
      const unsent = range(6).map((who) => attempt(who % 3, `attempt ${who}`));
      const winners: Record<number, string> = {};
      for (const { who, count, resend, commit } of moves) {
        const events = unsent[who]!.splice(0, count);
        await send(feed, resend ? [...events, ...events] : events);
        if (events.at(-1)?.type === 'episode-finished') winners[who % 3] ??= `attempt ${who}`;
        if (commit) await materialize(feed, { rowsPerVersion: 1 });
      }
      await materialize(feed);
      await expectWinners(feed, winners);
    }),
    { seed: 1, numRuns: 12 },
  );
});

test('racing materialisers double nothing', async () => {
  const root = temporaryFolder();
  for (const episode of range(4)) await send(newFeed(root), attempt(episode, 'a'));
  await Promise.all(
    [1, 1, 1000].map((rows) => materialize(newFeed(root), { rowsPerVersion: rows })),
  );
  await expectWinners(newFeed(root), { 0: 'a', 1: 'a', 2: 'a', 3: 'a' });
});

test('a crash between the commits of the two tables doubles nothing', async () => {
  const root = temporaryFolder();
  const feed = newFeed(root);
  for (const episode of range(2)) await send(feed, attempt(episode, 'a'));
  await materialize(feed, { rowsPerVersion: 1 });
  const commits = join(root, 'datasets', 'd', 'decisions', '_delta_log');
  rmSync(join(commits, readdirSync(commits).sort().at(-1)!));
  await expectWinners(feed, { 0: 'a' });
  await materialize(feed);
  await expectWinners(feed, { 0: 'a', 1: 'a' });
});

test('the log is read no further than one version ahead of a commit', async () => {
  const feed = newFeed();
  for (const episode of range(6)) await send(feed, attempt(episode, 'a'));
  const read = feed.log.read.bind(feed.log);
  const versionsAtRead: number[] = [];
  feed.log.read = async function* (topic, from) {
    for await (const batch of read(topic, from)) {
      versionsAtRead.push(await feed.dataset.latestVersion());
      yield batch;
    }
  };
  await materialize(feed, { rowsPerVersion: 1 });
  // One version is written while the next is read.
  expect(versionsAtRead).toHaveLength(6);
  for (const [batch, version] of versionsAtRead.entries())
    expect(version).toBeGreaterThanOrEqual(batch - 2);
});

test('offsets are not applied to a log that was replaced', async () => {
  const root = temporaryFolder();
  await send(newFeed(root), attempt(0, 'a'));
  await materialize(newFeed(root));
  rmSync(join(root, 'log'), { recursive: true });
  await send(newFeed(root), attempt(1, 'b'));
  await expect(materialize(newFeed(root))).rejects.toThrow(/deleted or replaced/);
});
