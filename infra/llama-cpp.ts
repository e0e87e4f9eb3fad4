/** llama.cpp's server, against which the tests and a benchmark check exported models. */
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { createInterface } from 'node:readline';
import { GreenforkError } from '../src/base/errors.ts';
import { onExit } from '../src/base/scratch.ts';
import { installFromConda } from './conda.ts';

export function installLlamaServer(notify: (message: string) => void): Promise<string> {
  const llama = { package: 'llama.cpp', version: '9222', build: 'cpu*', program: 'llama-server' };
  return installFromConda(llama, notify);
}

/** Runs some work with the origin of a server on loopback. It has one thread, and otherwise its defaults. */
export async function withLlamaServer<T>(
  program: string,
  model: string,
  work: (origin: string) => Promise<T>,
): Promise<T> {
  const args = ['--model', model, '--host', '127.0.0.1', '--port', '0', '--threads', '1'];
  const server = spawn(program, args, { stdio: ['ignore', 'ignore', 'pipe'] });
  const stop = (): void => void server.kill('SIGKILL');
  const forget = onExit(stop);
  const closed = once(server, 'close');
  try {
    const log: string[] = [];
    for await (const line of createInterface({ input: server.stderr })) {
      log.push(line);
      const [, origin] = /listening on (http:\S+)/.exec(line) ?? [];
      if (origin === undefined) continue;
      // It would stop once nobody read its log.
      server.stderr.removeAllListeners('data').resume();
      return await work(origin);
    }
    throw new GreenforkError('setup', `llama-server ended:\n${log.slice(-10).join('\n')}`);
  } finally {
    stop();
    await closed.finally(forget);
  }
}
