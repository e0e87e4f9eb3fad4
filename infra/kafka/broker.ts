import { type ChildProcess, spawn } from 'node:child_process';
import { randomBytes } from 'node:crypto';
import { once } from 'node:events';
import { existsSync } from 'node:fs';
import { open, readFile, writeFile } from 'node:fs/promises';
import { type AddressInfo, createServer } from 'node:net';
import { join, resolve } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { at } from '../../src/base/collections.ts';
import { GreenforkError, refuse, systemCode } from '../../src/base/errors.ts';
import { runProgram } from '../../src/base/programs.ts';
import { claimFolder } from './folder-claim.ts';
import { installKafka, type KafkaInstallation } from './installation.ts';

const HOST = '127.0.0.1';
const START_DEADLINE_MS = 180_000;
const STOP_DEADLINE_MS = 30_000;

/**
 * Runs its arguments, and signals them once its input gives a signal's name or ends. The input ends
 * however this process does, so even `kill -9` leaves no JVM behind.
 */
const GUARD = `exec 3<&0; "$@" </dev/null & jvm=$!
{ while read -r signal; do kill -s "$signal" $jvm; done; kill $jvm; } <&3 >/dev/null 2>&1 &
watcher=$!; wait $jvm; status=$?; kill $watcher 2>/dev/null; exit $status`;

/** A broker's place in a cluster, in which each broker is also a controller. */
export interface Membership {
  readonly clusterId: string;
  /** From 1. */
  readonly nodeId: number;
  /** Of all brokers, in the order of their ids. */
  readonly controllerPorts: readonly number[];
}

export interface BrokerOptions {
  /** Holds the data, which outlives the broker. */
  readonly folder: string;
  /** Without it, a free one. */
  readonly port?: number;
  /** Further listeners on loopback, by name. */
  readonly listeners?: Readonly<Record<string, { port: number; protocol: string }>>;
  /** Further broker settings. */
  readonly settings?: Readonly<Record<string, string>>;
  /** SCRAM accounts for a new folder, in the notation of `kafka-storage format --add-scram`. */
  readonly accounts?: readonly string[];
  /** Without it, the broker is a cluster by itself. */
  readonly membership?: Membership;
  /** Flags for its JVM, which override the usual ones. */
  readonly javaFlags?: readonly string[];
  readonly notify?: (message: string) => void;
}

/** Checks that a port is free, or with 0 finds one that is. */
export async function freePort(wanted = 0): Promise<number> {
  const server = createServer();
  try {
    await once(server.listen(wanted, HOST), 'listening');
  } catch (error) {
    const fault = systemCode(error) === 'EADDRINUSE' ? 'is in use' : 'may not be used';
    const message = `Port ${wanted} ${fault}. Stop what listens there, or choose another with --port.`;
    throw new GreenforkError('setup', message);
  }
  const { port } = server.address() as AddressInfo;
  await once(server.close(), 'close');
  return port;
}

export function newClusterId(): string {
  return randomBytes(16).toString('base64url');
}

function properties(
  options: BrokerOptions,
  data: string,
  port: number,
  { nodeId, controllerPorts }: Membership,
): string {
  const quorum = at(controllerPorts, nodeId - 1);
  const replicas = Math.min(3, controllerPorts.length);
  const clients = Object.entries({
    PLAINTEXT: { port, protocol: 'PLAINTEXT' },
    ...options.listeners,
  });
  const all = [...clients, ['CONTROLLER', { port: quorum, protocol: 'PLAINTEXT' }] as const];
  const urls = (listeners: typeof all): string =>
    listeners.map(([name, listener]) => `${name}://${HOST}:${listener.port}`).join();
  const settings = {
    'process.roles': 'broker,controller',
    'node.id': String(nodeId),
    'controller.quorum.voters': controllerPorts
      .map((controllerPort, index) => `${index + 1}@${HOST}:${controllerPort}`)
      .join(),
    'controller.listener.names': 'CONTROLLER',
    listeners: urls(all),
    'advertised.listeners': urls(clients),
    'listener.security.protocol.map': all
      .map(([name, { protocol }]) => `${name}:${protocol}`)
      .join(),
    'log.dirs': data,
    'auto.create.topics.enable': 'false',
    // With no other machine to fall back on, only a sync lets an acknowledged event survive a power cut.
    'log.flush.interval.messages': '1',
    'offsets.topic.replication.factor': String(replicas),
    'offsets.topic.num.partitions': '4',
    'transaction.state.log.replication.factor': String(replicas),
    'transaction.state.log.min.isr': '1',
    'transaction.state.log.num.partitions': '1',
    'group.initial.rebalance.delay.ms': '0',
    // After a crash, a broker waits for its former session to end.
    'broker.session.timeout.ms': '4000',
    'broker.heartbeat.interval.ms': '500',
    // When all stop together, the last would wait in vain for a controller to move its partitions.
    'controlled.shutdown.enable': String(controllerPorts.length === 1),
    'log.cleaner.dedupe.buffer.size': String(2 ** 24),
    ...options.settings,
  };
  // Java reads these files as Latin-1, with backslash escapes.
  const escape = (unit: string): string => `\\u${unit.charCodeAt(0).toString(16).padStart(4, '0')}`;
  return Object.entries(settings)
    .map(([name, value]) => `${name}=${value.replace(/[^ -[\]-~]/g, escape)}\n`)
    .join('');
}

/** One Apache Kafka broker in KRaft mode, on loopback only. */
export class LocalBroker {
  /** The value for `--log`. */
  readonly address: string;
  readonly logFile: string;
  /** Resolves when the JVM of the last `start` has ended. */
  ended: Promise<unknown> = Promise.resolve();
  private readonly folder: string;
  private guard: ChildProcess | undefined;

  constructor(
    private readonly installation: KafkaInstallation,
    readonly port: number,
    private readonly options: BrokerOptions,
  ) {
    this.address = `kafka://${HOST}:${port}`;
    this.folder = resolve(options.folder);
    this.logFile = join(this.folder, 'broker.log');
  }

  /** Resolves once the broker serves clients. After `stop` or `kill` it starts on the same data. */
  async start(): Promise<void> {
    const { java, jars } = this.installation;
    const classPath = ['-cp', join(jars, '*')];
    const claim = await claimFolder(this.folder);
    const configuration = await this.configure(classPath).catch(async (error: unknown) => {
      await claim.release();
      throw error;
    });
    const output = await open(this.logFile, 'a');
    const earlierBytes = (await output.stat()).size;
    const flags = ['-Xmx1g', '-XX:+UseSerialGC', ...(this.options.javaFlags ?? [])];
    const jvm = [java, ...flags, ...classPath, 'kafka.Kafka', configuration];
    // In a process group of its own, so that Ctrl-C reaches only this process.
    const guard = spawn('/bin/sh', ['-c', GUARD, 'sh', ...jvm], {
      stdio: ['pipe', output.fd, output.fd],
      detached: true,
    });
    guard.stdin?.on('error', () => undefined);
    this.guard = guard;
    const handing = claim.handTo(guard.pid ?? process.pid);
    this.ended = Promise.all([once(guard, 'exit'), handing]).finally(() => claim.release());
    await output.close();
    for (const startedAt = performance.now(); ;) {
      await sleep(100);
      const isOver = (guard.exitCode ?? guard.signalCode) !== null;
      const printed = (await readFile(this.logFile)).subarray(earlierBytes).toString();
      if (printed.includes('Kafka Server started')) return;
      if (!isOver && performance.now() - startedAt < START_DEADLINE_MS) continue;
      await this.kill();
      const reason = [...printed.matchAll(/^(?:Caused by: )?[\w.]+(?:Exception|Error): (.*)/gm)];
      const message = `Kafka did not start (${reason.at(-1)?.[1] ?? 'it gave no reason'}). See ${this.logFile}.`;
      throw new GreenforkError('setup', message);
    }
  }

  async stop(): Promise<void> {
    const deadline = setTimeout(() => this.guard?.stdin?.write('KILL\n'), STOP_DEADLINE_MS);
    await this.signal('TERM');
    clearTimeout(deadline);
  }

  /** Ends the broker as a crash would. */
  kill(): Promise<void> {
    return this.signal('KILL');
  }

  private async signal(name: string): Promise<void> {
    this.guard?.stdin?.write(`${name}\n`);
    await this.ended;
  }

  /** Writes the settings, formats a new data folder, and returns the path of the settings. */
  private async configure(classPath: string[]): Promise<string> {
    const { folder, options } = this;
    const data = join(folder, 'data');
    const path = join(folder, 'server.properties');
    if (folder.includes(','))
      refuse(
        `Kafka cannot keep its data in ${folder}, because of the comma. Choose another --data.`,
      );
    await freePort(this.port);
    const membership = options.membership ?? {
      clusterId: newClusterId(),
      nodeId: 1,
      controllerPorts: [await freePort()],
    };
    await writeFile(path, properties(options, data, this.port, membership));
    if (existsSync(join(data, 'meta.properties'))) return path;
    const { ok, stderr } = await runProgram(this.installation.java, [
      '-XX:TieredStopAtLevel=1',
      '-XX:+UseSerialGC',
      ...classPath,
      'kafka.tools.StorageTool',
      'format',
      `--cluster-id=${membership.clusterId}`,
      '--config',
      path,
      ...(options.accounts ?? []).flatMap((account) => ['--add-scram', account]),
    ]);
    if (ok) return path;
    const message = `Kafka could not format ${data}. Choose another --data.\n${stderr.slice(-1000)}`;
    throw new GreenforkError('setup', message);
  }
}

/** Installs what a broker needs, and prepares one that is not yet started. */
export async function prepareBroker(options: BrokerOptions): Promise<LocalBroker> {
  const port = await freePort(options.port);
  return new LocalBroker(await installKafka(options.notify ?? (() => undefined)), port, options);
}

export async function startBroker(options: BrokerOptions): Promise<LocalBroker> {
  const broker = await prepareBroker(options);
  await broker.start();
  return broker;
}
