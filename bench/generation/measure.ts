import { spawn } from 'node:child_process';
import { readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { text } from 'node:stream/consumers';
import { sum } from 'es-toolkit';
import { packagePath } from '../../src/base/paths.ts';
import { scratchFolder } from '../../src/base/scratch.ts';

const SAMPLE_INTERVAL_MS = 1000;

export const GREENFORK = [process.execPath, packagePath('dist', 'cli', 'main.js')];

export interface Measured {
  /** The JSON value on the last line that the program printed. */
  readonly printed: unknown;
  /** The whole run time, start-up included. */
  readonly seconds: number;
  /** The processor time of SUMO's own steps in the helper, with the page faults that they meet. */
  readonly stepSeconds: number;
  /** Once a second, the resident megabytes of all the processes below the program. */
  readonly megabytes: readonly number[];
}

/** A branch counts in full beside its parent, though they share most of their pages. */
export function megabytesOf(ancestor: number, withItself = true): number {
  const all = readdirSync('/proc').flatMap((name) => {
    try {
      const status = /^\d+$/.test(name) ? readFileSync(`/proc/${name}/status`, 'latin1') : '';
      const field = (key: string): number => parseInt(status.split(`\n${key}:`)[1] ?? '0', 10);
      return [{ pid: Number(name), parent: field('PPid'), kilobytes: field('VmRSS') }];
    } catch {
      return [];
    }
  });
  const below = (pid: number): number =>
    sum(all.filter(({ parent }) => parent === pid).map((one) => one.kilobytes + below(one.pid)));
  const ownKilobytes = withItself ? (all.find(({ pid }) => pid === ancestor)?.kilobytes ?? 0) : 0;
  return (ownKilobytes + below(ancestor)) / 1024;
}

/** Runs a program and all its children on the first `cores` cores. */
export async function measure(
  command: readonly string[],
  cores = 1,
  env: Record<string, string> = {},
): Promise<Measured> {
  const clock = join(scratchFolder(), 'clock');
  writeFileSync(clock, Buffer.alloc(8));
  const startedAt = performance.now();
  const child = spawn('taskset', ['--cpu-list', `0-${cores - 1}`, ...command], {
    env: { ...process.env, ...env, GREENFORK_STEP_CLOCK: clock },
  });
  const megabytes: number[] = [];
  const timer = setInterval(
    () => megabytes.push(megabytesOf(child.pid ?? -1, false)),
    SAMPLE_INTERVAL_MS,
  );
  const ended = new Promise((resolve, reject) => child.on('close', resolve).on('error', reject));
  const [stdout, stderr, status] = await Promise.all([
    text(child.stdout),
    text(child.stderr),
    ended,
  ]).finally(() => clearInterval(timer));
  if (status !== 0) throw new Error(`${command.slice(0, 4).join(' ')} failed:\n${stderr}`);
  return {
    printed: JSON.parse(stdout.trim().split('\n').at(-1) ?? ''),
    seconds: (performance.now() - startedAt) / 1000,
    stepSeconds: Number(readFileSync(clock).readBigInt64LE()) / 1e9,
    megabytes,
  };
}

export interface Generation extends Measured {
  readonly rows: number;
  readonly rowsPerSecond: number;
  /** The flags that name its dataset. */
  readonly dataset: readonly string[];
}

/** `greenfork generate` into a new store, with a core for each worker. One episode unless `args` say more. */
export async function generate(args: readonly string[], workers = 1): Promise<Generation> {
  const dataset = ['--store', scratchFolder(), '--dataset', 'bench'];
  const usual = ['--episodes', '1', '--backend', 'fork', '--workers', String(workers), '--json'];
  const measured = await measure(
    [...GREENFORK, 'generate', ...usual, ...dataset, ...args],
    workers,
  );
  const { rows } = measured.printed as { rows: number };
  return { ...measured, rows, rowsPerSecond: rows / measured.seconds, dataset };
}
