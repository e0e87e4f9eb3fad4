/** llama.cpp's server, against which the tests and a benchmark check exported models. */
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { existsSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { createInterface } from 'node:readline';
import { GreenforkError } from '../src/base/errors.ts';
import { cachePath } from '../src/base/paths.ts';
import { findProgram, runProgram } from '../src/base/programs.ts';
import { onExit, removeFolder } from '../src/base/scratch.ts';

const BUILD = '9222';

/** Without conda it takes the one on the path, whatever its build. */
export async function installLlamaServer(notify: (message: string) => void): Promise<string> {
  const folder = cachePath('llama.cpp', BUILD);
  const program = join(folder, 'bin', 'llama-server');
  // An environment cannot be renamed, so a file marks it as whole.
  const complete = join(folder, '.complete');
  if (existsSync(complete)) return program;
  const conda = ['micromamba', 'mamba', 'conda'].map(findProgram).find(Boolean);
  if (conda === undefined) {
    const own = findProgram('llama-server');
    if (own) return own;
    throw new GreenforkError('setup', 'llama-server is needed, or micromamba to install it.');
  }
  notify(`Installing llama.cpp into ${folder} (once)`);
  removeFolder(folder);
  const args = ['create', '-y', '-q', '-p', folder, '-c', 'conda-forge', `llama.cpp=${BUILD}=cpu*`];
  const { ok, stderr } = await runProgram(conda, args);
  if (!ok) throw new GreenforkError('setup', `llama.cpp could not be installed: ${stderr.trim()}`);
  writeFileSync(complete, '');
  return program;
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
