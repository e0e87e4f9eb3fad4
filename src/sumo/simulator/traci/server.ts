import { randomUUID } from 'node:crypto';
import { setTimeout as sleep } from 'node:timers/promises';
import { GreenforkError, messageOf } from '../../../base/errors.ts';
import { LOADING_TIMEOUT_FACTOR, Watchdog } from '../watchdog.ts';
import { type Command, ProtocolError, type Results } from './codec.ts';
import * as traci from './commands.ts';
import { Connection, type Peer } from './connection.ts';
import { noListening } from './no-listening.ts';
import { PortPool } from './ports.ts';
import { TetheredProcess } from './tethered-process.ts';

const MAX_STARTS = 5;
const CONNECT_INTERVAL_MS = 5;

/** It has no effect without `--save-state.times`, so it can carry a name for the process. */
const NAME_OPTION = 'save-state.prefix';

const sharedPorts = new PortPool();

export interface Launch {
  readonly program: string;
  readonly options: readonly string[];
  readonly folder: string;
  /** Someone may pause it, so no wait counts as a hang. */
  readonly mayPause?: boolean;
}

/** A SUMO process has failed and is gone. The message says how. */
export class ServerFailure extends Error {
  constructor(
    reason: string,
    readonly printed: string,
    readonly hasHung: boolean,
  ) {
    super(reason);
  }

  /** Whether SUMO named a fault in its input, and not in its socket. */
  get blamesInput(): boolean {
    return /^Error:(?!.*tcpip::Socket)/m.test(this.printed);
  }
}

/** A SUMO process and the connection to it. Whatever goes wrong ends both, in a `ServerFailure`. */
export class Server implements Peer {
  private readonly process: TetheredProcess;
  private readonly watchdog: Watchdog;
  private connection: Connection | undefined;
  private stall: string | undefined;

  private constructor(
    { program, options, folder, mayPause }: Launch,
    launcher?: readonly string[],
  ) {
    this.watchdog = new Watchdog((seconds) => {
      if (mayPause) return;
      this.stall = `no answer for ${seconds} s`;
      void this.process.kill();
    });
    this.process = new TetheredProcess(program, options, folder, launcher);
  }

  /** SUMO opens no port, unless the user has allowed that. */
  static async start(launch: Launch): Promise<Server> {
    if (process.env.GREENFORK_OPEN_PORT === '1') return Server.startOnPort(launch);
    // The option makes SUMO a server. Its number is never used.
    const options = [...launch.options, '--remote-port=1'];
    const server = new Server({ ...launch, options }, await noListening());
    server.connection = new Connection(server.process.channel);
    const [version] = await server.send([traci.version], LOADING_TIMEOUT_FACTOR);
    return server.checked(version);
  }

  /** Starts again on another port if something else got to the port, or to SUMO, first. */
  static async startOnPort(launch: Launch, ports = sharedPorts): Promise<Server> {
    for (let starts = 1; ; starts++) {
      try {
        return await ports.lend(async (port) => {
          const name = randomUUID();
          const options = [...launch.options, `--remote-port=${port}`, `--${NAME_OPTION}=${name}`];
          const server = new Server({ ...launch, options });
          return server.checked(
            await server.guard(server.connect(port, name), LOADING_TIMEOUT_FACTOR),
          );
        });
      } catch (error) {
        const mayPass = error instanceof ServerFailure && !error.blamesInput && !error.hasHung;
        if (!mayPass || starts === MAX_STARTS) throw error;
      }
    }
  }

  get hasEnded(): boolean {
    return this.process.hasEnded;
  }

  async send<const Batch extends readonly Command<unknown>[]>(
    batch: Batch,
    timeoutFactor?: number,
  ): Promise<Results<Batch>> {
    if (batch.length === 0) return [] as Results<Batch>;
    if (this.connection === undefined) throw new Error('SUMO is not connected');
    return this.guard(this.connection.send(batch), timeoutFactor);
  }

  /** SUMO's outputs are complete only once it has exited. */
  async finish(): Promise<void> {
    await this.send([traci.close]);
    const exited = this.process.ended.then((fault) => {
      if (fault !== '') throw new Error(fault);
    });
    await this.guard(exited, LOADING_TIMEOUT_FACTOR);
  }

  async stop(): Promise<string> {
    this.watchdog.stop();
    const ending = await this.process.kill();
    this.connection?.close();
    return ending;
  }

  /** Until the peer has told this process's name, it is asked nothing that changes anything. */
  private async connect(port: number, name: string): Promise<traci.Version> {
    while (this.connection === undefined) {
      await sleep(CONNECT_INTERVAL_MS);
      if (this.hasEnded) throw new Error('it took no connection');
      this.connection = await Connection.open(port);
    }
    // A stranger would keep the connection open when SUMO has given up on the port.
    void this.process.ended.then(() => this.connection?.close());
    const [told, version] = await this.connection.send([traci.option(NAME_OPTION), traci.version]);
    if (told !== name) throw new ProtocolError(`port ${port} belongs to another SUMO`);
    return version;
  }

  private async checked(version: traci.Version): Promise<Server> {
    const fault = traci.faultOfVersion(version);
    if (fault === undefined) return this;
    await this.stop();
    throw new GreenforkError('setup', `${fault} Unset SUMO_HOME, or use --backend fork.`);
  }

  private async guard<T>(wait: Promise<T>, timeoutFactor?: number): Promise<T> {
    try {
      return await this.watchdog.watch(wait, timeoutFactor);
    } catch (error) {
      const ending = await this.stop();
      const reason = error instanceof ProtocolError || ending === '' ? messageOf(error) : ending;
      throw new ServerFailure(this.stall ?? reason, this.process.printed, this.stall !== undefined);
    }
  }
}
