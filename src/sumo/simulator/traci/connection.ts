import { once } from 'node:events';
import { connect, type Socket } from 'node:net';
import type { Duplex } from 'node:stream';
import { systemCode } from '../../../base/errors.ts';
import {
  type Command,
  decodeReply,
  encodeMessage,
  MessageSplitter,
  ProtocolError,
  type Results,
} from './codec.ts';
import { LOOPBACK } from './ports.ts';

/** A SUMO that answers commands, whoever started it. */
export interface Peer {
  /** One round trip, or none for an empty batch. `timeoutFactor` multiplies the time that it may take. */
  send<const Batch extends readonly Command<unknown>[]>(
    batch: Batch,
    timeoutFactor?: number,
  ): Promise<Results<Batch>>;
}

/** Undefined if nothing listens on the port. `signal` gives up an attempt that gets no answer. */
export async function openSocket(
  host: string,
  port: number,
  signal?: AbortSignal,
): Promise<Socket | undefined> {
  // SUMO listens on IPv4 alone. Without noDelay, each small request would wait for the peer's
  // delayed acknowledgement.
  const socket = connect({ host, port, family: 4, noDelay: true });
  try {
    await once(socket, 'connect', { signal });
  } catch (error) {
    socket.destroy();
    if (systemCode(error) === 'ECONNREFUSED') return undefined;
    throw error;
  }
  // While nothing listens, the system may pick the very same port for this end.
  if (socket.localPort !== port || socket.localAddress !== socket.remoteAddress) return socket;
  socket.resetAndDestroy();
  return undefined;
}

/** A TraCI connection. It carries one batch of commands at a time, in one round trip. */
export class Connection {
  private waiting: { resolve(message: Buffer): void; reject(error: Error): void } | undefined;
  private failure: Error | undefined;

  constructor(private readonly socket: Duplex) {
    const splitter = new MessageSplitter();
    socket.on('data', (chunk: Buffer) => {
      try {
        for (const message of splitter.push(chunk)) this.deliver(message);
      } catch (error) {
        socket.destroy(error as Error);
      }
    });
    socket.on('error', (error) => (this.failure ??= error));
    socket.on('close', () => {
      this.failure ??= new Error('the connection closed');
      this.waiting?.reject(this.failure);
    });
  }

  /** Undefined if nothing listens on the port. */
  static async open(port: number): Promise<Connection | undefined> {
    const socket = await openSocket(LOOPBACK, port);
    return socket && new Connection(socket);
  }

  async send<const Batch extends readonly Command<unknown>[]>(
    batch: Batch,
  ): Promise<Results<Batch>> {
    if (this.failure) throw this.failure;
    const message = await new Promise<Buffer>((resolve, reject) => {
      this.waiting = { resolve, reject };
      this.socket.write(encodeMessage(batch));
    });
    return decodeReply(batch, message);
  }

  close(): void {
    this.socket.destroy();
  }

  private deliver(message: Buffer): void {
    if (this.waiting === undefined) throw new ProtocolError('a reply to no request');
    this.waiting.resolve(message);
    this.waiting = undefined;
  }
}
