import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { readdirSync, readFileSync, readlinkSync, writeFileSync } from 'node:fs';
import { type AddressInfo, createServer, type Socket } from 'node:net';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { afterEach, describe, expect, onTestFinished, test, vi } from 'vitest';
import { until } from '../../../../testing/cli.ts';
import { temporaryFolder, worldOf } from '../../../../testing/fixtures.ts';
import { descendantsOf, processes, simulatorsOf } from '../../../../testing/processes.ts';
import { packagePath } from '../../../base/paths.ts';
import { withSimulation } from '../simulation.ts';
import { withBackend } from '../toolchain.ts';
import { encodeMessage, int, text, TYPE } from './codec.ts';
import * as traci from './commands.ts';
import { Connection } from './connection.ts';
import { noListening } from './no-listening.ts';
import { LOOPBACK, PortPool } from './ports.ts';
import { Server } from './server.ts';
import { TetheredProcess } from './tethered-process.ts';

const world = await worldOf('junction');
const launch = {
  program: world.toolchain.sumo,
  options: [
    '-n',
    packagePath('scenarios', 'junction', 'junction.net.xml'),
    '--xml-validation',
    'never',
    '--xml-validation.net',
    'never',
  ],
  folder: temporaryFolder(),
};

afterEach(() => expect(descendantsOf(process.pid)).toEqual([]));

/** The states of the TCP sockets that a process holds, from the kernel's tables. `0A` is listening. */
function tcpStatesOf(pid: number) {
  const held = readdirSync(`/proc/${pid}/fd`).map((fd) => readlinkSync(`/proc/${pid}/fd/${fd}`));
  return readFileSync(`/proc/${pid}/net/tcp`, 'utf8')
    .split('\n')
    .map((line) => line.trim().split(/\s+/))
    .filter((columns) => held.includes(`socket:[${columns[9]}]`))
    .map((columns) => columns[3]);
}

describe.runIf(process.platform === 'linux')('other hosts', () => {
  test('find no port: SUMO runs even when it is told to take one that is in use', async () => {
    const { port } = await stranger(() => undefined);
    const options = [...launch.options, `--remote-port=${port}`];
    const sumo = new TetheredProcess(launch.program, options, launch.folder, await noListening());
    try {
      expect(await new Connection(sumo.channel).send([traci.signalIds])).toEqual([['centre']]);
    } finally {
      await sumo.kill();
    }
  });

  test.for([
    ['', false],
    ['0', false],
    ['1', true],
  ] as const)('with GREENFORK_OPEN_PORT="%s", could reach SUMO: %s', async ([value, usesTcp]) => {
    vi.stubEnv('GREENFORK_OPEN_PORT', value);
    onTestFinished(() => void vi.unstubAllEnvs());
    const server = await Server.start(launch);
    try {
      expect(await server.send([traci.signalIds])).toEqual([['centre']]);
      expect(tcpStatesOf(simulatorsOf(process.pid)[0]!).length > 0).toBe(usesTcp);
    } finally {
      await server.stop();
    }
  });
});

/** A server that has taken a port, and all that it is sent. */
async function stranger(answer: (socket: Socket) => void) {
  const heard: Buffer[] = [];
  const server = createServer((socket) => {
    socket.on('error', () => undefined);
    socket.on('data', (bytes) => heard.push(bytes) && answer(socket));
  }).listen(0, LOOPBACK);
  await once(server, 'listening');
  onTestFinished(() => void server.close());
  return { port: (server.address() as AddressInfo).port, heard };
}

/** Proposes these ports first, and then free ones. */
function poolOf(...taken: number[]) {
  const free = new PortPool();
  return new PortPool(async () => taken.shift() ?? free.lend(async (port) => port));
}

const ok = (id: number) => ({ id, body: Buffer.concat([Buffer.of(0), text('')]) });
const greetingOfAnotherSumo = encodeMessage([
  ok(0xab),
  {
    id: 0xbb,
    body: Buffer.concat([
      traci.option('save-state.prefix').body,
      Buffer.of(TYPE.text),
      text('state'),
    ]),
  },
  ok(0),
  { id: 0, body: Buffer.concat([int(20), text('SUMO 1.15.0')]) },
]);

const STRANGERS: Record<string, (socket: Socket) => void> = {
  'stays silent': () => undefined,
  'hangs up': (socket) => socket.destroy(),
  'speaks HTTP': (socket) => socket.write('HTTP/1.1 400 Bad Request\r\n\r\n'),
  'answers as another SUMO': (socket) => socket.write(greetingOfAnotherSumo),
};

test.for(Object.keys(STRANGERS))('a port is given up when its owner %s', async (kind) => {
  const { port, heard } = await stranger(STRANGERS[kind]!);
  const server = await Server.startOnPort(launch, poolOf(port, port));
  try {
    expect(await server.send([traci.signalIds])).toEqual([['centre']]);
  } finally {
    await server.stop();
  }
  const greeting = encodeMessage([traci.option('save-state.prefix'), traci.version]);
  for (const bytes of heard) expect(bytes).toEqual(greeting);
});

test('the tries for a port are bounded', async () => {
  const { port } = await stranger(() => undefined);
  let tries = 0;
  const ports = new PortPool(async () => (tries++, port));
  await expect(Server.startOnPort(launch, ports)).rejects.toMatchObject({
    blamesInput: false,
    printed: expect.stringMatching(/Address already in use/),
  });
  expect(tries).toBe(5);
});

test('a port is lent to one borrower at a time', async () => {
  const { port } = await stranger(() => undefined);
  const ports = poolOf(port, port, port);
  await ports.lend(async (first) => {
    expect(first).toBe(port);
    expect(await ports.lend(async (second) => second)).not.toBe(port);
  });
  expect(await ports.lend(async (third) => third)).toBe(port);
});

test.for(['SIGKILL', 'SIGINT'] as const)(
  'a SUMO that still waits for its connection ends with its driver, on %s',
  async (signal) => {
    const module = pathToFileURL(
      packagePath('dist', 'src', 'sumo', 'simulator', 'traci', 'tethered-process.js'),
    );
    const port = await new PortPool().lend(async (free) => free);
    const args = [launch.program, [...launch.options, `--remote-port=${port}`], launch.folder];
    const script = join(temporaryFolder(), 'driver.mjs');
    writeFileSync(
      script,
      `import { TetheredProcess } from ${JSON.stringify(module)}; new TetheredProcess(...${JSON.stringify(args)});`,
    );
    const driver = spawn(process.execPath, [script], { detached: true, timeout: 60_000 });
    await until(() => simulatorsOf(driver.pid!).length === 1, 'SUMO runs');
    const family = descendantsOf(driver.pid!).map(({ pid }) => pid);
    // The terminal's Ctrl-C goes to the driver's group.
    const inGroup = processes().filter(({ group }) => group === driver.pid);
    expect(inGroup.map(({ pid }) => pid)).toEqual([driver.pid]);
    process.kill(-driver.pid!, signal);
    await once(driver, 'exit');
    await until(() => !processes().some(({ pid }) => family.includes(pid)), 'all have ended');
  },
);

const onTraci = { ...world, toolchain: withBackend(world.toolchain, 'traci') };
const until10 = { untilMs: 10_000, lights: new Map(), observe: [] };

test('one process plays the branches, and is replaced after a hundred', async () => {
  await withSimulation(onTraci, { seed: 1 }, async (simulation) => {
    const branch = () => simulation.branch((copy) => copy.advance(until10));
    const first = await branch();
    const before = simulatorsOf(process.pid);
    for (let count = 1; count < 100; count++) expect(await branch()).toEqual(first);
    expect(simulatorsOf(process.pid)).toEqual(before);
    expect(await branch()).toEqual(first);
    const after = simulatorsOf(process.pid);
    expect(after).toHaveLength(2);
    expect(after.filter((pid) => before.includes(pid))).toHaveLength(1);
  });
});

test('what only the fork back end can do is refused by name', async () => {
  await withSimulation(onTraci, { seed: 1 }, async (simulation) => {
    await expect(simulation.reseed(1)).rejects.toThrow(/reseed a main run.*--backend fork/);
    await simulation.branch(async (copy) => {
      await expect(copy.branch(async () => 0)).rejects.toThrow(/branch from a branch/);
      await copy.advance(until10);
      await expect(copy.reseed(1)).rejects.toThrow(/has begun/);
    });
  });
});
