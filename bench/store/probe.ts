// One measurement, in a process of its own so that its peak memory is its own.
// Usage: probe.js NAME ARGUMENT…
import { join } from 'node:path';
import { materialize } from '../../consumers/materializer.ts';
import { signalProjection } from '../../consumers/signal-projection.ts';
import { dashboard } from '../../library/dashboard/serve.ts';
import { openVersion } from '../../library/index.ts';
import { signalTask } from '../../src/signals/models/signal-task.ts';
import { KafkaLog } from '../../src/log/kafka/kafka-log.ts';
import { HAS_DELAYS, HAS_LABELS, UNDER_RULES } from '../../src/signals/control/labels.ts';
import { VIEWS } from '../../src/signals/control/prompt.ts';
import { literal } from '../../src/store/duckdb.ts';
import { versionsUpTo } from '../../src/store/version-list.ts';
import { feedAt, followUpTo, TOPIC } from './events.ts';
import { inTurns, type Measurement, timed } from './harness.ts';
import { bareConsumer, bareDuckdb, jsonToParquet } from './peers.ts';

const QUERY_ROUNDS = 5;

const PROBES: Record<string, (...args: string[]) => Promise<Omit<Measurement, 'megabytes'>>> = {
  'bare-json': async (lines = '', parquet = '') => ({
    seconds: await timed(() => jsonToParquet(lines, parquet)),
  }),

  'bare-consumer': async (broker = '', topic = '') => ({
    seconds: await bareConsumer(broker, topic),
  }),

  async materialize(store = '', address = '') {
    const feed = feedAt(store);
    const log = address === 'file' ? feed.log : new KafkaLog(address);
    let rows = 0;
    const seconds = await timed(async () => ({ rows } = await materialize({ ...feed, log })));
    await log.close();
    return { seconds, rows };
  },

  /** The two sides take turns. Each starts a database for each query, and the peer defines one view. */
  async sql(store = '', sql = '') {
    const version = await openVersion(TOPIC, { store });
    const files = literal(join(store, 'datasets', TOPIC, 'decisions', '*.parquet'));
    const views = Object.entries(signalProjection.kind.views)
      .filter(([name]) => sql.includes(`FROM ${name}`))
      .map(([name, query]) => `CREATE VIEW ${name} AS ${query};`);
    const bare = `CREATE VIEW decisions AS FROM read_parquet(${files}); ${views.join('')} ${sql}`;
    return inTurns(
      QUERY_ROUNDS,
      () => version.query(sql),
      () => bareDuckdb(bare),
    );
  },

  /** The same query on two stores, after a first one has filled the cache. */
  async 'sql-beside'(store = '', peerStore = '', sql = '') {
    const version = await openVersion(TOPIC, { store });
    const peer = await openVersion(TOPIC, { store: peerStore });
    await version.query(sql);
    return inTurns(
      2 * QUERY_ROUNDS,
      () => version.query(sql),
      () => peer.query(sql),
    );
  },

  /** For its memory, without the peer's. */
  async 'sql-alone'(store = '', sql = '') {
    const version = await openVersion(TOPIC, { store });
    return { seconds: await timed(() => version.query(sql)) };
  },

  /** One whole pass over what the trainer reads, sorting included. */
  async batches(store = '') {
    const task = signalTask(
      {
        rules: 'cycle',
        usable: `${HAS_LABELS} AND ${HAS_DELAYS} AND ${UNDER_RULES.cycle}`,
        measure: 'delay',
        rewards: { reward: 'delay', rewardScale: 1, formatWeight: 1, trafficWeight: 1 },
      },
      { view: VIEWS.cycle },
    );
    const version = await openVersion(TOPIC, { store });
    let rows = 0;
    const seconds = await timed(async () => {
      for await (const batch of version.batches({
        size: 32,
        columns: task.columns.filter((column) => typeof column === 'string'),
        where: task.usable,
      }))
        rows += batch.length;
    });
    return { seconds, rows };
  },

  open: async (store = '') => ({ seconds: await timed(() => openVersion(TOPIC, { store })) }),

  /** From the start of the server until it has sent the data of the page that opens first. */
  async dashboard(store = '') {
    const seconds = await timed(async () => {
      const { url } = await dashboard({ store, port: 0 });
      const body = JSON.stringify({ address: '#datasets' });
      const page = await (await fetch(`${url}/api/page`, { method: 'POST', body })).text();
      if (!page.includes('"id":"versions"')) throw new Error(`The page is not whole: ${page}`);
    });
    return { seconds };
  },

  commit: async (store = '') => ({ seconds: await timed(() => materialize(feedAt(store))) }),

  /** The mean time from one version with new rows to the next, with the upkeep between them. */
  async follow(store = '', rows = '') {
    const feed = feedAt(store);
    const before = await feed.dataset.latestVersion();
    const latest = await followUpTo(feed, Number(rows));
    const versions = await versionsUpTo(latest, latest.version - before);
    const times = versions.filter(({ rowsAdded }) => rowsAdded > 0).map((v) => Date.parse(v.time));
    return { seconds: (Math.max(...times) - Math.min(...times)) / (times.length - 1) / 1000 };
  },
};

const [name = '', ...args] = process.argv.slice(2);
const result = await PROBES[name]?.(...args);
process.stdout.write(
  JSON.stringify({ ...result, megabytes: process.resourceUsage().maxRSS / 1024 }),
);
process.exit(0);
