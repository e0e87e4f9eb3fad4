import type { Socket } from 'node:net';
import { setTimeout as sleep } from 'node:timers/promises';
import { GreenforkError, messageOf } from '../../../base/errors.ts';
import { type Command, ProtocolError, type Results } from './codec.ts';
import * as traci from './commands.ts';
import { Connection, openSocket, type Peer } from './connection.ts';
import { LocalProcess } from './local-process.ts';

const RETRY_MS = 100;

/** A wait that is shorter than this is not worth a notice. */
const QUIET_MS = 2000;

export interface SumoAddress {
  readonly host: string;
  readonly port: number;
  /** Our turn among SUMO's clients in each step. */
  readonly order: number;
  /** Seconds to wait for SUMO to listen. */
  readonly wait: number;
}

interface Caller {
  readonly signal: AbortSignal;
  readonly notify: (message: string) => void;
}

/** SUMO has ended, or can no longer be reached. */
export class Disconnected extends GreenforkError {
  constructor(name: string) {
    super(
      'simulation',
      `SUMO at ${name} closed the connection. Its own output says why; it also quits when another client is cut off.`,
    );
  }
}

async function noticeIfSlow<T>(work: Promise<T>, notice: () => void): Promise<T> {
  const timer = setTimeout(notice, QUIET_MS);
  try {
    return await work;
  } finally {
    clearTimeout(timer);
  }
}

async function socketTo({ host, port, wait }: SumoAddress, signal: AbortSignal): Promise<Socket> {
  const giveUp = new AbortController();
  const stop = (): void => giveUp.abort();
  const timer = setTimeout(stop, wait * 1000);
  signal.addEventListener('abort', stop);
  try {
    for (;;) {
      const socket = await openSocket(host, port, giveUp.signal);
      if (socket) return socket;
      await sleep(RETRY_MS, undefined, { signal: giveUp.signal });
    }
  } catch (error) {
    const message = giveUp.signal.aborted
      ? `Nothing listened at ${host}:${port} within ${wait} s. Start \`sumo -c SCENARIO.sumocfg --remote-port ${port}\`, with --num-clients 2 if your own client connects too, or give a longer --wait.`
      : `${host}:${port} cannot be reached (${messageOf(error)}). Check --host.`;
    throw new GreenforkError('simulation', message);
  } finally {
    clearTimeout(timer);
    signal.removeEventListener('abort', stop);
  }
}

/**
 * A SUMO that the user has started. It may be paused, or wait for another client, so no wait for an
 * answer counts as a hang.
 */
export class RemoteSumo implements Peer {
  /** Set if it runs on this machine, and can be looked into. */
  process: LocalProcess | undefined;

  private constructor(
    /** Its address, for messages. */
    readonly name: string,
    private readonly connection: Connection,
  ) {}

  /** Resolves in our first turn, when SUMO has all its clients and has loaded its scenario. */
  static async connect(address: SumoAddress, { signal, notify }: Caller): Promise<RemoteSumo> {
    const name = `${address.host}:${address.port}`;
    const socket = await noticeIfSlow(socketTo(address, signal), () =>
      notify(`Waiting up to ${address.wait} s for SUMO to listen at ${name}.`),
    );
    const sumo = new RemoteSumo(name, new Connection(socket));
    const hangUp = (): void => sumo.connection.close();
    signal.addEventListener('abort', hangUp);
    try {
      await noticeIfSlow(sumo.greet(address.order), () =>
        notify(
          `Connected to ${name}. Waiting for SUMO to load, and for each of its other clients to connect, set its order and step.`,
        ),
      );
    } catch (error) {
      hangUp();
      throw error;
    } finally {
      signal.removeEventListener('abort', hangUp);
    }
    sumo.process = LocalProcess.behind(socket);
    return sumo;
  }

  async send<const Batch extends readonly Command<unknown>[]>(
    batch: Batch,
  ): Promise<Results<Batch>> {
    if (batch.length === 0) return [] as Results<Batch>;
    try {
      return await this.connection.send(batch);
    } catch (error) {
      if (!(error instanceof ProtocolError)) throw new Disconnected(this.name);
      const message = `${this.name} did not answer as SUMO should (${error.message}). Check that --port is SUMO's --remote-port, and that no other client has our --order.`;
      throw new GreenforkError('simulation', message);
    }
  }

  /** SUMO goes on while it has other clients, and otherwise completes its outputs and ends. */
  async leave(): Promise<void> {
    // One that has gone already needs no farewell.
    await this.connection.send([traci.close]).catch(() => undefined);
    this.connection.close();
  }

  /** Until every client has its order, SUMO takes only these two commands, and one at a time. */
  private async greet(order: number): Promise<void> {
    const [version] = await this.send([traci.version]);
    const fault = traci.faultOfVersion(version);
    if (fault !== undefined)
      throw new GreenforkError('setup', `${fault} Start SUMO 1.15 or a later release.`);
    await this.send([traci.setOrder(order)]);
    await this.send([traci.timeMs]);
  }
}
