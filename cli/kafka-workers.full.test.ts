import { mkdirSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { freePort } from '../infra/kafka/broker.ts';
import { sha256 } from '../src/base/hash.ts';
import { obtainVersion } from '../src/sumo/simulator/releases.ts';
import { refusal, runJson } from '../testing/cli.ts';
import { markingPolicy } from '../testing/own-policies.ts';
import { processes, simulatorsOf } from '../testing/processes.ts';
import { collect, scenarioWith, temporaryFolder } from '../testing/fixtures.ts';
import { contents, generation, growth, localRun, machine, service } from '../testing/kafka-cli.ts';
import { deleteTopic, eventually, freshAddress, hasKafka, kafkaLog } from '../testing/kafka.ts';

const blobsIn = (cwd: string) => readdirSync(join(cwd, 'greenfork-store', 'blobs'));

function setting() {
  const address = freshAddress();
  const cwd = temporaryFolder();
  const log = kafkaLog(address);
  const on = ['--log', address];
  return {
    cwd,
    log,
    on,
    publish: (args: string[]) =>
      runJson([...args, ...on, '--distribute', '--no-materialize'], { cwd }),
    worker: (place: Parameters<typeof service>[1] = machine()) =>
      service(['worker', ...on, '--workers', '1'], place),
    failedJobs: () =>
      runJson(['sql', 'FROM failed_jobs ORDER BY reason', '--dataset', 'd'], { cwd }),
  };
}

test('sharing work needs Kafka, a broker that answers, and no password in the address', async () => {
  expect(await refusal(['worker'])).toMatch(/worker needs Kafka.*npm run kafka/);
  expect(await refusal([...generation(1), '--distribute'])).toMatch(/--distribute needs Kafka/);
  const on = ['--log', `kafka://127.0.0.1:${await freePort()}`];
  for (const args of [['worker'], generation(1), ['materialize', '--follow']])
    expect(await refusal([...args, ...on])).toMatch(/cannot be reached/);
  expect(await refusal(['worker', '--log', 'kafka://me:hunter2@127.0.0.1:1'])).toMatch(
    /^(?!.*hunter2).*GREENFORK_KAFKA_PASSWORD/,
  );
});

describe.runIf(hasKafka)('workers', () => {
  test('run the rounds of grow, the second with the model of the first', async () => {
    const { cwd, on, worker } = setting();
    worker();
    const flags = ['--from', 'random', '--rounds', '2', '--distribute', ...on];
    const { rounds } = await runJson([...growth(scenarioWith()), ...flags], { cwd });
    const sql = 'SELECT policy FROM decisions GROUP BY 1 ORDER BY 1';
    expect(await runJson(['sql', sql, '--dataset', 'd@round-2'], { cwd })).toEqual([
      { policy: rounds[0].id },
      { policy: 'random' },
    ]);
    // Evaluations with and without Kafka share a store.
    await runJson(['evaluate', scenarioWith(), '--policy', 'out', '--seeds', '1'], { cwd });
  });

  test('label districts as a local run does, and a finished round is not cut again', async () => {
    const flags = [...growth(scenarioWith()), '--rounds', '1', '--districts'];
    const local = await localRun(flags);
    const { cwd, on, worker } = setting();
    worker();
    await runJson([...flags, '--distribute', ...on], { cwd });
    expect(await contents(cwd)).toEqual(local.contents);
    expect(local.contents.decisions[0].district).toBe('centre');
    const again = await runJson([...flags, '--out', 'again'], { cwd: local.cwd });
    expect(again.rounds).toMatchObject([{ tag: 'round-1', rows: local.contents.decisions.length }]);
  });

  test('are kept busy by --forever, which queues few jobs and sends its files once', async () => {
    const { cwd, log, on, worker } = setting();
    const flags = 'junction --dataset d --warmup 30 --duration 30 --horizons 10 --distribute';
    const args = [
      'generate',
      ...flags.split(' '),
      ...on,
      '--forever',
      '--max-rows',
      '30',
      '--json',
    ];
    const growing = service(args, { cwd });
    await growing.says(/No worker is running/);
    await eventually(async () => (await log.jobs.backlogs()).length === 4, 'four jobs wait');
    worker();
    const result = JSON.parse((await growing.done).stdout);
    expect(result).toMatchObject({ stoppedBy: 'rows' });
    expect(result.rows).toBeGreaterThanOrEqual(30);
    const records = (await collect(log.read('d', new Map()))).flat();
    const chunks = records.filter(({ value }) => value.includes('blob-chunk'));
    expect(new Set(chunks.map(({ key }) => key)).size).toBe(chunks.length);
  });

  test('run a job with the release of SUMO that it names, and not with their own', async () => {
    const { program } = await obtainVersion('1.15.0', { notify: () => undefined });
    const env = { SUMO_HOME: dirname(dirname(program)) };
    const { cwd, on, worker } = setting();
    worker();
    await runJson([...generation(1, 20), ...on, '--distribute'], { cwd, env });
    expect((await contents(cwd)).episodes).toMatchObject([{ sumo_version: '1.15.0' }]);
    expect(await runJson(['verify', 'd'], { cwd })).toMatchObject({ mismatched: 0 });
  });

  test('with disks of their own give the rows and blobs of a local run, also for a model', async () => {
    const local = await localRun(generation(4));
    const { cwd, log, on, publish, worker } = setting();
    expect(await publish(generation(3))).toEqual({
      dataset: 'd',
      version: null,
      rows: 0,
      episodes: 3,
      published: 3,
      alreadyQueued: 0,
    });
    const waiting = service([...generation(4), ...on, '--distribute', '--json'], { cwd });
    await waiting.says(/3 episodes are already queued[^]*No worker is running/);
    expect((await log.jobs.backlogs()).map(({ end }) => end)).toEqual([1, 1, 1, 1]);
    const machines = [machine(), machine()];
    const workers = machines.map((place) => worker(place));
    const { status, stdout, stderr } = await waiting.done;
    expect(status, stderr).toBe(0);
    expect(JSON.parse(stdout)).toMatchObject({ dataset: 'd', rows: local.rows, published: 1 });
    expect(await contents(cwd)).toEqual(local.contents);

    await eventually(async () => (await log.jobs.slots()) === 2, 'both are in the group');
    const model = join(local.cwd, 'model');
    const quickly = ['--steps', '1', '--sft-steps', '5', '--batch-size', '2'];
    await runJson(['train', 'd', '--out', model, ...quickly], { cwd: local.cwd });
    const driven = [...generation(2, 40), '--policy', model, '--continuation', 'random'];
    const caches = machines.map(({ env }) => join(env.GREENFORK_CACHE, 'blobs'));
    for (const cache of caches) {
      mkdirSync(cache, { recursive: true });
      writeFileSync(join(cache, blobsIn(cwd)[0]!), 'spoilt');
    }
    await runJson(driven, { cwd: local.cwd });
    await runJson([...driven, ...on, '--distribute'], { cwd });
    expect(await contents(cwd)).toEqual(await contents(local.cwd));
    expect(blobsIn(cwd)).toEqual(blobsIn(local.cwd));
    for (const [index, cache] of caches.entries()) {
      expect(readdirSync(cache).map((name) => sha256(readFileSync(join(cache, name))))).toEqual(
        blobsIn(cwd),
      );
      expect(readdirSync(machines[index]!.cwd)).toEqual([]);
    }
    expect(
      workers
        .map((own) => own.stderr())
        .join('')
        .match(/ started /g),
    ).toHaveLength(6);
    expect(await publish(generation(4))).toMatchObject({ published: 0, alreadyQueued: 0 });
  });

  test("run a job's own code only if they trust it", async () => {
    const { on, cwd, worker } = setting();
    const { path, mark, hasRun } = markingPolicy();
    const args = [...generation(1, 20), '--policy', path, ...on, '--distribute'];
    const waiting = service(args, { cwd });
    await waiting.says(/No worker is running/);
    const [id] = /code:\w+/.exec(waiting.stderr())!;
    rmSync(mark);
    const wary = worker();
    expect((await waiting.done).stderr).toMatch(/gave up 1 of 1[^]*not run unless you say so/);
    expect(hasRun()).toBe(false);
    await wary.stop('SIGINT');

    service(['worker', ...on, '--workers', '1', '--trust', id]);
    expect((await runJson(args, { cwd })).rows).toBeGreaterThan(0);
  });

  test('give up a job that crashes and hangs after three tries, of which Ctrl-C and a rebalance take none', async () => {
    const { cwd, log, on, worker, failedJobs } = setting();
    const waiting = service([...generation(1, 3000), ...on, '--distribute'], { cwd });
    const frozen = new Set<number>();
    /** Freezes the job, so that it cannot finish, and returns its process. */
    const freeze = async (running: ReturnType<typeof worker>, pattern: RegExp) => {
      await running.says(pattern);
      // A worker's other children only ask SUMO and the compiler for their versions.
      const jobOf = () =>
        processes().find(
          ({ pid, parent }) =>
            parent === running.pid && !frozen.has(pid) && simulatorsOf(pid).length > 0,
        );
      const { pid } = await eventually(jobOf, 'the job simulates');
      process.kill(pid, 'SIGSTOP');
      frozen.add(pid);
      return pid;
    };

    const interrupted = worker();
    await interrupted.says(/try 1 of 3/);
    expect(await interrupted.stop('SIGINT')).toMatchObject({ status: 130 });
    expect(await log.jobs.slots()).toBe(0);
    expect(await log.jobs.backlogs()).toMatchObject([{ history: { tries: 0 } }]);

    const first = worker();
    const job = await freeze(first, /try 1 of 3/);
    const second = worker();
    await eventually(async () => (await log.jobs.slots()) === 2, 'both are in the group');
    const third = service(['worker', ...on, '--workers', '3']);
    await eventually(async () => (await log.jobs.slots()) === 5, 'five are in the group');
    await third.stop('SIGTERM', third.pid);
    expect(await log.jobs.backlogs()).toMatchObject([{ history: { tries: 1 } }]);
    expect(second.stderr() + third.stderr()).not.toMatch(/started/);
    await second.stop('SIGINT');

    process.kill(job, 'SIGKILL');
    await first.says(/ended \(SIGKILL\)[^]*try 2 of 3/);
    await first.stop('SIGINT');

    const place = machine();
    const watchful = worker({ ...place, env: { ...place.env, GREENFORK_STALL_SECONDS: '3' } });
    await freeze(watchful, /try 2 of 3/);
    await freeze(watchful, /hung: its process was stopped for 3 s[^]*try 3 of 3/);
    await watchful.stop('SIGKILL');
    await worker().says(/given up after 3 tries/);
    const { status, stderr } = await waiting.done;
    expect([status, stderr]).toEqual([1, expect.stringMatching(/gave up 1 of 1[^]*was killed/)]);
    expect(await failedJobs()).toMatchObject([
      { tries: 3, reason: expect.stringMatching(/killed/) },
    ]);
  });

  test('record jobs that they cannot run, drop what is no job, and go on', async () => {
    const { cwd, log, on, publish, failedJobs } = setting();
    await publish(generation(3).with(3, 'gone'));
    await deleteTopic(`${log.prefix}.events.gone`);
    await publish(generation(3));
    const records = await log.jobs.read(await log.jobs.backlogs(), collect);
    const [good, ...spoilt] = records!
      .flat()
      .map(({ value }) => JSON.parse(String(value)))
      .filter(({ dataset }) => dataset === 'd');
    for (const { partition, key } of records!.flat()) {
      if (partition >= 3 && key !== good.episode_id) await log.jobs.deleteBefore(partition, 1);
    }
    const jobs = [
      { ...spoilt[0], settings: { ...good.settings, sumo_version: '0.1.0' } },
      { ...spoilt[1], format: 2, settings: 'unheard of' },
      { ...good, episode_id: 'a', manifest: null },
      { ...good, episode_id: 'b' },
      { ...good, dataset: '../out' },
    ];
    const values = [...jobs.map((job) => JSON.stringify(job)), '{"not a job'];
    await log.jobs.publish(values.map((value) => ({ key: '', value })));

    const waiting = service([...generation(3), ...on, '--distribute'], { cwd });
    await waiting.says(/3 episodes are already queued/);
    const running = service(['worker', ...on, '--workers', '2']);
    const { status, stderr } = await waiting.done;
    expect([status, stderr]).toEqual([1, expect.stringMatching(/gave up 2 of 3[^]*SUMO 0.1.0/)]);
    await eventually(async () => (await log.jobs.backlogs()).length === 0, 'the queue is empty');
    await runJson(['materialize', ...on], { cwd });
    expect((await failedJobs()).map(({ reason }: { reason: string }) => reason)).toEqual(
      [
        /does not match its episode's id/,
        /has format 2.*Upgrade/,
        /is not valid \(manifest/,
        /planned with SUMO 0.1.0, and this machine has \d/,
      ].map((reason) => expect.stringMatching(reason)),
    );
    for (const fault of [/not a job/, /cannot name a dataset/, /topic of gone has been deleted/])
      expect(running.stderr()).toMatch(fault);
    expect(await log.topics()).toEqual(['d']);
    expect((await contents(cwd)).episodes).toMatchObject([{ id: good.episode_id }]);

    const again = await runJson([...generation(3), ...on, '--distribute'], { cwd });
    expect(again).toMatchObject({ published: 2 });
    expect((await contents(cwd)).episodes).toHaveLength(3);
  });

  test('are not waited for once their jobs have been deleted', async () => {
    const { cwd, log, on } = setting();
    const waiting = service([...generation(2), ...on, '--distribute'], { cwd });
    await waiting.says(/No worker is running/);
    await deleteTopic(`${log.prefix}.jobs`);
    expect(await waiting.done).toMatchObject({
      status: 1,
      stderr: expect.stringMatching(/2 of 2 episodes did not arrive/),
    });
  });
});
