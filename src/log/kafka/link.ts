import { connect, isIP, type Socket } from 'node:net';
import { connect as connectWithTls } from 'node:tls';
import { type Endpoint, formatEndpoint } from './address.ts';
import { Disconnected } from './failures.ts';
import { type Broker, createBroker } from './protocol.ts';
import type { KafkaSettings } from './settings.ts';

const CONNECT_DEADLINE_MS = 10_000;
const REQUEST_DEADLINE_MS = 30_000;

/** A connection to one broker. It closes for good at the first fault, failing all that waits on it. */
export class Link {
  private readonly sockets: Socket[] = [];
  private readonly waiting = new Set<(failure: Error) => void>();
  private readonly broker: Broker;
  private connected: Promise<void> | undefined;
  private failure: Disconnected | undefined;

  constructor(
    private readonly endpoint: Endpoint,
    private readonly settings: KafkaSettings,
  ) {
    this.broker = createBroker(endpoint, settings.sasl, (onConnect) => this.openSocket(onConnect));
  }

  get isClosed(): boolean {
    return this.failure !== undefined;
  }

  async connect(): Promise<this> {
    this.connected ??= this.within(CONNECT_DEADLINE_MS, () => this.broker.connect());
    await this.connected.catch((error: unknown) => {
      this.close('the login failed');
      throw error;
    });
    return this;
  }

  async ask<T>(request: (broker: Broker) => Promise<T>): Promise<T> {
    await this.connect();
    return this.within(REQUEST_DEADLINE_MS, () => request(this.broker));
  }

  close(reason: string): void {
    const failure = new Disconnected(`${formatEndpoint(this.endpoint)}: ${reason}`);
    this.failure ??= failure;
    for (const fail of this.waiting) fail(this.failure);
    // With an error, because only then does kafkajs clear its timers.
    for (const socket of this.sockets) socket.destroy(failure);
  }

  private async within<T>(deadlineMs: number, work: () => Promise<T>): Promise<T> {
    if (this.failure) throw this.failure;
    const timer = setTimeout(() => this.close(`no answer in ${deadlineMs / 1000} s`), deadlineMs);
    let fail: (failure: Error) => void = () => undefined;
    const failed = new Promise<never>((_, reject) => this.waiting.add((fail = reject)));
    try {
      return await Promise.race([failed, work()]);
    } finally {
      clearTimeout(timer);
      this.waiting.delete(fail);
    }
  }

  private openSocket(onConnect: () => void): Socket {
    if (this.failure) throw this.failure;
    const { host, port } = this.endpoint;
    const { tls: secureContext } = this.settings;
    const servername = isIP(host) ? undefined : host;
    // Said outright, so that NODE_TLS_REJECT_UNAUTHORIZED cannot turn verification off.
    const secure = { host, port, servername, secureContext, rejectUnauthorized: true };
    const socket = secureContext
      ? connectWithTls(secure, onConnect)
      : connect({ host, port }, onConnect);
    socket.on('error', (error: NodeJS.ErrnoException & { reason?: string }) => {
      // OpenSSL's own message is a line of codes and source paths.
      const isOpenSsl = error.code?.startsWith('ERR_SSL') ?? false;
      this.close(isOpenSsl ? `TLS: ${error.reason ?? ''}` : error.message || (error.code ?? ''));
    });
    let stage = secureContext ? ' during the TLS handshake' : '';
    socket.on('secureConnect', () => (stage = ''));
    socket.on('end', () => this.close(`it closed the connection${stage}`));
    this.sockets.push(socket);
    // A request's deadline keeps the process alive. An idle connection must not.
    return socket.setNoDelay().setKeepAlive(true, 60_000).unref();
  }
}
