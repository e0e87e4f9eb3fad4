import { readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { sum } from 'es-toolkit';
import { describe, expect, onTestFinished, test } from 'vitest';
import { startBroker } from '../infra/kafka/broker.ts';
import type { EventLog } from '../src/log/event-log.ts';
import { FileLog } from '../src/log/file-log.ts';
import { refusal, runJson } from '../testing/cli.ts';
import { collect, temporaryFolder } from '../testing/fixtures.ts';
import { contents, generation, localRun, service } from '../testing/kafka-cli.ts';
import {
  configureTopic,
  deleteTopic,
  eventually,
  freshAddress,
  hasKafka,
  kafkaLog,
  makeTopic,
} from '../testing/kafka.ts';
import { QUICK_JAVA } from '../testing/kafka-java.ts';

const sizeOf = async (log: EventLog) => sum((await log.extents('d')).map(({ end }) => end));

async function grows(log: EventLog, by = 1) {
  const before = await sizeOf(log);
  await eventually(async () => (await sizeOf(log)) >= before + by, 'more events have come');
}

/** Rewrites the commits of a store, as if its log had had another id. */
function replaceInCommits(cwd: string, id: string, other: string) {
  const commits = readdirSync(cwd, { recursive: true, encoding: 'utf8' })
    .map((path) => join(cwd, path))
    .filter((path) => /_delta_log.*\.json$/.test(path) && readFileSync(path, 'utf8').includes(id));
  expect(commits).not.toEqual([]);
  for (const path of commits) writeFileSync(path, readFileSync(path, 'utf8').replaceAll(id, other));
}

describe.runIf(hasKafka)('nothing is lost or doubled', () => {
  test('when producers, workers, materialisers and the broker are killed', async () => {
    const run = generation(14, 400);
    const local = await localRun(run);
    const broker = await startBroker({ folder: temporaryFolder(), javaFlags: QUICK_JAVA });
    onTestFinished(() => broker.kill());
    const cwd = temporaryFolder();
    const log = kafkaLog(broker.address);
    const on = ['--log', broker.address];
    const follower = () =>
      service(['materialize', '--follow', '--version-interval', '0', ...on], { cwd });
    const worker = () => service(['worker', ...on, '--workers', '1']);
    const followers = [follower(), follower()] as const;

    const producer = service([...run, ...on, '--workers', '2', '--no-materialize'], { cwd });
    await grows(log, 50);
    expect(await producer.stop('SIGKILL', producer.pid)).toMatchObject({ status: 'SIGKILL' });

    const { published } = await runJson([...run, ...on, '--distribute', '--no-materialize'], {
      cwd,
    });
    expect(published).toBeGreaterThan(8);
    const doomed = worker();
    const survivor = worker();
    await doomed.says(/started/);
    await survivor.says(/started/);
    await grows(log);
    await doomed.stop('SIGKILL', doomed.pid);
    await followers[0].says(/d@\d+/);
    await followers[0].stop('SIGKILL');
    const newcomers = [worker(), follower()];

    expect(await log.jobs.backlogs()).not.toEqual([]);
    await broker.kill();
    await broker.start();
    await newcomers[0]!.stop('SIGKILL');
    await newcomers[1]!.stop('SIGKILL');

    await eventually(async () => (await log.jobs.backlogs()).length === 0, 'the queue is empty');
    await followers[1].says(new RegExp(`d@\\d+  ${local.rows} rows`));
    expect(await contents(cwd)).toEqual(local.contents);
    expect(survivor.stderr()).not.toMatch(/failed/);
    await runJson(['dataset', 'validate', 'd', ...on], { cwd });
    for (const running of [survivor, followers[1]])
      expect(await running.stop('SIGINT')).toMatchObject({ status: 130 });
  });

  test('when events are resent, and a decision and its outcome come in different versions', async () => {
    const local = await localRun(generation(3));
    const source = new FileLog(join(local.cwd, 'greenfork-store', 'log'));
    const events = (await collect(source.read('d', new Map())))
      .flat()
      .map(({ key, value }) => ({ key, value }));
    const address = freshAddress();
    const cwd = temporaryFolder();
    const log = kafkaLog(address);
    const on = ['--log', address];
    const split = events.findLastIndex(({ value }) => value.includes('"type":"dual-outcome"'));

    await log.append('d', [...events.slice(0, split), ...events.slice(split - 5, split)]);
    const [early] = await runJson(['materialize', ...on], { cwd });
    expect(early.rows).toBeGreaterThan(0);
    expect(early.rows).toBeLessThan(local.rows);
    await log.append('d', events.slice(split - 3));
    await log.append('d', events);
    expect(await runJson([...generation(3), ...on], { cwd })).toMatchObject({ episodesRun: 0 });
    expect(await contents(cwd)).toEqual(local.contents);
    expect(await runJson(['sql', 'FROM rejected', '--dataset', 'd'], { cwd })).toEqual([]);
  });

  test('in a local run on Kafka, which takes over a topic of 0.1.0, rejects bad events and stops at a recreated topic', async () => {
    const address = freshAddress();
    const cwd = temporaryFolder();
    const log = kafkaLog(address);
    const on = ['--log', address];
    // As Greenfork 0.1.0 made its topics.
    const topic = `${log.prefix}.events.d`;
    const formerId = '3141592653589793238';
    const marked = { 'max.compaction.lag.ms': formerId, 'compression.type': 'gzip' };
    await makeTopic(topic, marked);
    const bad = ['{', JSON.stringify({ padding: ' '.repeat(5 * 2 ** 20) })];
    await log.append(
      'd',
      bad.map((value) => ({ key: 'k', value })),
    );
    await runJson([...generation(1), ...on], { cwd });
    replaceInCommits(cwd, (await log.describe('d'))!.id, formerId);
    await runJson([...generation(2), ...on], { cwd });
    await configureTopic(topic, {});
    await eventually(async () => !(await log.describe('d'))!.formerId, 'the former id is gone');
    await runJson(['dataset', 'rebuild', 'd', ...on], { cwd });
    expect(await contents(cwd)).toEqual((await localRun(generation(2))).contents);
    expect(
      await runJson(['sql', 'FROM rejected ORDER BY "offset"', '--dataset', 'd'], { cwd }),
    ).toMatchObject(bad.map(({ length }, offset) => ({ offset, bytes: length })));
    const records = (await collect(log.read('d', new Map()))).flat();
    expect(records.filter(({ value }) => value.includes('"blob-chunk"'))).toHaveLength(2);

    await deleteTopic(topic);
    await makeTopic(topic, marked);
    expect(await refusal([...generation(3), ...on], { cwd })).toMatch(/deleted or replaced/);
  });
});
