// Generating, materialising and training without end, with random kills. It fails if a row is lost or
// doubled, a tag changes, a process fails or is left behind, or memory or files pile up.
// Usage: npm run soak -- SCENARIO… [--minutes N] [--store ADDRESS] [--seed N]
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { parseArgs } from 'node:util';
import { maxBy, sumBy } from 'es-toolkit';
import { validateDataset } from '../../library/index.ts';
import { between, pick, seededRandom } from '../../src/base/random.ts';
import { scratchFolder } from '../../src/base/scratch.ts';
import { filesUnder } from '../../src/storage/storage.ts';
import { type DatasetVersion, tablesOf } from '../../src/store/dataset.ts';
import { query } from '../../src/store/query.ts';
import { putTag } from '../../src/store/tags.ts';
import { feedAt, TOPIC } from './events.ts';
import { report } from './harness.ts';
import { Service } from './service.ts';

const SECONDS_BETWEEN_KILLS = [10, 60] as const;
const TAGS = 3;

/** Three minutes, so that most of what the run makes expires within it. */
const RETAIN_HOURS = '0.05';

/** How much more the last third of the run may take than the middle one. */
const GROWTH_LIMIT = 1.5;

interface Sample {
  readonly files: number;
  readonly megabytes: number;
}

const { positionals, values } = parseArgs({
  allowPositionals: true,
  options: {
    minutes: { type: 'string', default: '60' },
    store: { type: 'string' },
    seed: { type: 'string', default: '0' },
  },
});
const folder = scratchFolder();
const { store = join(folder, 'store') } = values;
const random = seededRandom('soak', values.seed);
const feed = feedAt(store);

const following = ['--dataset', TOPIC, '--retain-hours', RETAIN_HOURS];
const generating = [
  '--forever',
  '--workers',
  '1',
  '--duration',
  '120',
  '--policy',
  'accepted:live',
];
const training = ['--follow', '--model', 'mlp', '--steps', '200', '--out', join(folder, 'live')];
const services = [
  [
    'generate',
    ...(positionals.length > 0 ? positionals : ['junction']),
    ...generating,
    ...following,
  ],
  ['materialize', '--follow', '--version-interval', '1', ...following],
  ['train', TOPIC, ...training],
].map((args) => new Service([...args, '--store', store]));

/** By id, each episode's rows as a version first had them. */
const episodes = new Map<string, number>();

/** Fails unless a version has every episode that an earlier one had, whole and once. */
async function checkEpisodes(version: DatasetVersion): Promise<void> {
  const sql = `SELECT e.id, count(d.id) AS rows, count(DISTINCT d.id) AS ids
    FROM episodes AS e LEFT JOIN decisions AS d ON d.episode_id = e.id GROUP BY e.id`;
  const found = (await query(version, sql)).rows as { id: string; rows: number; ids: number }[];
  for (const { id, rows, ids } of found) {
    if (rows !== ids || rows !== (episodes.get(id) ?? rows))
      throw new Error(
        `Episode ${id} has ${rows} rows with ${ids} ids, and had ${episodes.get(id)}.`,
      );
    episodes.set(id, rows);
  }
  if (found.length < episodes.size)
    throw new Error(`${episodes.size - found.length} episodes are lost.`);
}

/** Commits are left out, since the latest thousand always stay. So are the accepted models. */
async function countFiles(): Promise<number> {
  const files = await filesUnder(feed.store.storage, feed.store.root);
  return files.filter(({ path }) => /\/datasets\/bench\/\w+\/part-|\/log\/bench\//.test(path))
    .length;
}

function reportGrowth(name: string, samples: readonly Sample[], key: keyof Sample): void {
  const third = Math.floor(samples.length / 3);
  const most = (part: readonly Sample[]): number =>
    maxBy(part, (sample) => sample[key])?.[key] ?? 0;
  const middle = most(samples.slice(third, 2 * third));
  const last = most(samples.slice(2 * third));
  const figures = `at most ${last.toFixed(0)} in the last third, and ${middle.toFixed(0)} in the middle one`;
  report(name, figures, last <= GROWTH_LIMIT * middle);
}

for (const signal of ['SIGINT', 'SIGTERM']) process.on(signal, () => process.exit(1));
const total = Number(values.minutes) * 60_000;
const startedAt = performance.now();
const samples: Sample[] = [];
let tags = 0;
while (performance.now() - startedAt < total) {
  await sleep(1000 * between(...SECONDS_BETWEEN_KILLS, random));
  const megabytes = sumBy(services, (service) => service.megabytes());
  const victim = pick(services, random);
  await victim.crash(random() < 0.5 ? 'with its children' : 'alone');
  const version = await feed.dataset.at();
  if (version.version < 0) continue;
  await checkEpisodes(version);
  if (performance.now() - startedAt > ((tags + 1) * total) / (TAGS + 1) && tags < TAGS)
    await putTag(feed.dataset, version, `soak-${++tags}`, false);
  samples.push({ files: await countFiles(), megabytes });
  const minutes = ((performance.now() - startedAt) / 60_000).toFixed(1);
  const live = sumBy(tablesOf(version), ({ snapshot }) => snapshot.files.length);
  console.error(
    `${minutes} min: version ${version.version}, ${version.rows} rows in ${live} of ${samples.at(-1)?.files} files, ${megabytes.toFixed(0)} MiB; killed ${victim.name}`,
  );
}
for (const service of services) await service.stop();

const latest = await feed.dataset.at();
await checkEpisodes(latest);
const { ok, checks } = await validateDataset({ datasets: [TOPIC], store });
const failed = checks.filter(({ status }) => status !== 'ok');
const made = `${latest.rows} rows of ${episodes.size} episodes in ${latest.version + 1} versions, through ${samples.length} kills`;
report('rows and tags', ok ? made : JSON.stringify(failed), ok && latest.rows > 0);
reportGrowth('files and segments', samples, 'files');
reportGrowth('memory, MiB', samples, 'megabytes');
