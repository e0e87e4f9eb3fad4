import { execFile } from 'node:child_process';
import { accessSync, constants } from 'node:fs';
import { totalmem } from 'node:os';
import { delimiter, join } from 'node:path';
import { onExit } from './scratch.ts';

/** The bytes that programs here can use: the machine's, or its container's limit if that is lower. */
export function hostMemory(): number {
  return Math.min(totalmem(), process.constrainedMemory() || Infinity);
}

export function isExecutable(path: string): boolean {
  try {
    accessSync(path, constants.X_OK);
    return true;
  } catch {
    return false;
  }
}

export function findProgram(name: string): string | undefined {
  if (name.includes('/')) return isExecutable(name) ? name : undefined;
  const folders = (process.env.PATH ?? '').split(delimiter).filter(Boolean);
  return folders.map((folder) => join(folder, name)).find(isExecutable);
}

export function findCompiler(): string | undefined {
  const names = process.env.CXX ? [process.env.CXX] : ['c++', 'g++', 'clang++'];
  return names.map(findProgram).find(Boolean);
}

export interface ProgramResult {
  readonly ok: boolean;
  readonly stdout: string;
  readonly stderr: string;
}

export interface ProgramOptions {
  readonly cwd?: string;
  readonly env?: NodeJS.ProcessEnv;
  /** Kills the program. Once that has ended, the run rejects with the signal's reason. */
  readonly signal?: AbortSignal | undefined;
}

/** Runs a program to its end, without a shell. Failing to start is a failed result too. */
export async function runProgram(
  program: string,
  args: readonly string[],
  { cwd, env, signal }: ProgramOptions = {},
): Promise<ProgramResult> {
  signal?.throwIfAborted();
  const result = await new Promise<ProgramResult>((resolve) => {
    const stop = (): void => void child.kill();
    const child = execFile(
      program,
      args,
      { cwd, env: { ...process.env, ...env }, maxBuffer: 2 ** 26 },
      (error, stdout, stderr) => {
        forget();
        signal?.removeEventListener('abort', stop);
        resolve({ ok: error === null, stdout, stderr: stderr || (error?.message ?? '') });
      },
    );
    child.stdin?.end();
    const forget = onExit(stop);
    signal?.addEventListener('abort', stop);
  });
  signal?.throwIfAborted();
  return result;
}
