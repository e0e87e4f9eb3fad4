/**
 * The entry of the process behind the Python package. Its argument is the descriptor of a socket to
 * Python, and it ends when that closes, however Python ended. Nothing that is printed can get into it.
 */
import { Socket } from 'node:net';
import { GreenforkError, messageOf, systemCode, withHint } from '../../src/base/errors.ts';
import { Reporter } from '../reporter.ts';
import { encode, type Message, onMessages } from './channel.ts';
import type { OpenService, Service } from './service.ts';

/** Everything stored is safe against a crash, so work that is slow to stop is not waited for. */
const STOP_TIMEOUT_MS = 2000;

/** Each loads only what it needs. */
const SERVICES = {
  signals: async () => (await import('./signals.ts')).openSignals,
  edge: async () => (await import('./edge.ts')).openEdge,
  datasets: async () => (await import('./datasets.ts')).openDatasets,
} satisfies Record<string, () => Promise<OpenService>>;

/** The first request names a service, and the others name its methods. */
type Request = readonly [name: string, args: unknown];

const socket = new Socket({ fd: Number(process.argv[2]) });
const send = (message: Message): void => void socket.write(encode(message));
const stop = new AbortController();
const report = new Reporter({ signal: stop.signal, onProgress: (event) => send({ body: event }) });
let service: Service | undefined;
let answering = Promise.resolve();

async function resultOf({ body, floats }: Message): Promise<Message> {
  const [name, args] = body as Request;
  if (service === undefined) {
    const open = await SERVICES[name as keyof typeof SERVICES]();
    service = await open(args, report);
    return { body: service.description };
  }
  const method = service.methods[name];
  if (method === undefined) throw new Error(`There is no method ${name}`);
  return method(args as never, floats?.[0]);
}

function failureOf(error: unknown): { code: string; message: string } {
  if (error instanceof GreenforkError) return { code: error.code, message: error.message };
  if (systemCode(error)) return { code: 'system', message: withHint(error) };
  const trace = (error instanceof Error && error.stack) || messageOf(error);
  return { code: 'system', message: `This is a fault in Greenfork.\n${trace}` };
}

async function answer(request: Message): Promise<void> {
  try {
    const result = await resultOf(request);
    send({ ...result, body: { type: 'result', value: result.body ?? null } });
  } catch (error) {
    send({ body: { type: 'error', ...failureOf(error) } });
  }
}

async function end(): Promise<void> {
  setTimeout(() => process.exit(), STOP_TIMEOUT_MS);
  stop.abort();
  await answering;
  await service?.close();
  process.exit();
}

onMessages(socket, (request) => {
  answering = answer(request);
});
// An error means that Python has gone, and the socket then closes.
socket.on('error', () => undefined);
socket.on('close', () => void end());
process.on('SIGTERM', () => socket.destroy());
