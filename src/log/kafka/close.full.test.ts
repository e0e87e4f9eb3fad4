import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { type AddressInfo, createServer } from 'node:net';
import { text } from 'node:stream/consumers';
import { afterAll, beforeAll, describe, expect, onTestFinished, test } from 'vitest';
import { freePort, startBroker } from '../../../infra/kafka/broker.ts';
import { temporaryFolder } from '../../../testing/fixtures.ts';
import { freshAddress, hasKafka } from '../../../testing/kafka.ts';
import { QUICK_JAVA } from '../../../testing/kafka-java.ts';
import { KafkaLog } from './kafka-log.ts';

const built = (name: string) => new URL(`../../../dist/src/log/kafka/${name}.js`, import.meta.url);

/**
 * Somebody else's program. After `setUp` it waits for a message, makes `calls`, and closes
 * the log twice while they are under way. It prints only its report, and must end by itself.
 */
const program = (address: string, setUp: string, calls: string) => `
  import { once } from 'node:events';
  import { setTimeout as sleep } from 'node:timers/promises';
  import { takeJobs } from '${built('job-taker')}';
  import { KafkaLog } from '${built('kafka-log')}';
  const environment = JSON.stringify(process.env);
  const log = new KafkaLog('${address}', { isProven: true });
  const messages = [{ key: 'k', value: 'v' }];
  const drain = async (batches) => { for await (const batch of batches); };
  ${setUp}
  process.send('ready');
  await once(process, 'message');
  process.disconnect();
  const outcomes = Promise.allSettled(${calls});
  await sleep(1500);
  await Promise.all([log.close(), log.close()]);
  await log.close();
  const errors = [...(await outcomes), ...(await Promise.allSettled([log.topics()]))];
  const timers = process.getActiveResourcesInfo().filter((kind) => kind === 'Timeout');
  console.log(JSON.stringify({
    errors: errors.map(({ reason }) => reason?.message),
    timers: timers.length,
    sameEnvironment: environment === JSON.stringify(process.env),
  }));
`;

async function expectCleanClose(source: string, calls: number, whenReady = async () => {}) {
  const child = spawn(process.execPath, ['--input-type=module', '--eval', source], {
    env: { ...process.env, KAFKAJS_LOG_LEVEL: 'debug' },
    stdio: ['ignore', 'pipe', 'pipe', 'ipc'],
    timeout: 120_000,
  });
  child.once('message', () => void whenReady().then(() => child.send('go')));
  const [stdout, stderr, [status]] = await Promise.all([
    text(child.stdout!),
    text(child.stderr!),
    once(child, 'exit'),
  ]);
  expect({ status, stderr }).toEqual({ status: 0, stderr: '' });
  expect(JSON.parse(stdout)).toEqual({
    errors: Array(calls + 1).fill(expect.stringMatching(/^The connection to .* was closed/)),
    timers: 0,
    sameEnvironment: true,
  });
}

const REQUESTS = `
  log.topics(),
  log.append('t', messages),
  log.append('t', messages),
  drain(log.read('t', new Map())),
  log.jobs.backlogs()`;

const JOIN = `
  await log.append('t', messages);
  await log.jobs.publish(messages);
  const follower = await log.follow('t', 'g');
  const follow = async () => { for (;;) await drain(follower.read(async () => new Map())); };
  for await (const batch of follower.read(async () => new Map())) if (batch.length > 0) break;
  let taking;
  await new Promise((started) => {
    const run = () => new Promise(() => started());
    taking = takeJobs(log.jobs, { run }, new AbortController().signal);
  });`;

// These mostly wait, so they do it together.
describe.concurrent('without a broker', () => {
  const silent = createServer((socket) => socket.on('error', () => undefined).resume());
  const silentAddress = () => `kafka://127.0.0.1:${(silent.address() as AddressInfo).port}`;
  const refusingAddress = async () => `kafka://127.0.0.1:${await freePort()}`;
  beforeAll(async () => void (await once(silent.listen(0, '127.0.0.1'), 'listening')));
  afterAll(() => void silent.close());

  test('a port that refuses, or accepts and stays silent, is reported', async (context) => {
    const refusing = new KafkaLog(await refusingAddress());
    const waiting = new KafkaLog(silentAddress());
    for (const log of [refusing, waiting]) context.onTestFinished(() => log.close());
    await expect(refusing.topics()).rejects.toThrow(
      /cannot be reached.*ECONNREFUSED.*npm run kafka/,
    );
    await expect(waiting.append('t', [])).rejects.toThrow(/cannot be reached.*no answer in 10 s/);
  });

  test('closing ends the calls to such a port', async () => {
    for (const address of [await refusingAddress(), silentAddress()])
      await expectCleanClose(program(address, '', `[${REQUESTS}]`), 5);
  });

  test('a warning callback that throws ends the call with its error', async (context) => {
    const warn = (message: string) => {
      throw new Error(`cancelled at: ${message}`);
    };
    const log = new KafkaLog(await refusingAddress(), { warn, isProven: true });
    context.onTestFinished(() => log.close());
    await expect(log.topics()).rejects.toThrow(/^cancelled at: .*ECONNREFUSED.*Trying again/);
  });
});

describe.runIf(hasKafka)('closing ends a follower and a worker', () => {
  test('which leave their groups', async () => {
    const address = freshAddress();
    await expectCleanClose(program(address, JOIN, '[follow(), taking]'), 2);
    const log = new KafkaLog(address);
    onTestFinished(() => log.close());
    expect(await log.jobs.slots()).toBe(0);
  });

  test('whose broker has been killed', async () => {
    const broker = await startBroker({ folder: temporaryFolder(), javaFlags: QUICK_JAVA });
    onTestFinished(() => broker.kill());
    const source = program(broker.address, JOIN, `[follow(), taking, ${REQUESTS}]`);
    await expectCleanClose(source, 7, () => broker.kill());
  });
});
