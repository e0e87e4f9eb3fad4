import { symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { onTestFinished } from 'vitest';
import { cachePath } from '../src/base/paths.ts';
import { groupEnds, launch, runJson } from './cli.ts';
import { processes } from './processes.ts';
import { temporaryFolder } from './fixtures.ts';
import { eventually } from './kafka.ts';

/** A machine of its own: an empty folder, and a cache with only what set-up installs. */
export function machine() {
  const cache = temporaryFolder();
  for (const name of ['helper', 'sumo']) symlinkSync(cachePath(name), join(cache, name));
  return { cwd: temporaryFolder(), env: { GREENFORK_CACHE: cache } };
}

/** Starts a command that runs until it is stopped, at the latest when the test ends. */
export function service(args: string[], place: Parameters<typeof launch>[1] = machine()) {
  const { pid, done, stderr } = launch(args, place);
  const stop = async (signal: NodeJS.Signals, target = -pid) => {
    if (processes().some(({ group }) => group === pid)) process.kill(target, signal);
    await groupEnds(pid);
    return done;
  };
  onTestFinished(async () => void (await stop('SIGKILL')));
  const says = (pattern: RegExp) =>
    eventually(() => pattern.test(stderr()), `${args[0]} says ${pattern}`).catch((error) => {
      throw new Error(`${error.message}. It said:\n${stderr()}`);
    });
  return { pid, done, stderr, says, stop };
}

/** Every id and every value of the dataset `d`. */
export async function contents(cwd: string) {
  const rows = (table: string) =>
    runJson(['sql', `FROM ${table} ORDER BY id`, '--dataset', 'd'], { cwd });
  return { decisions: await rows('decisions'), episodes: await rows('episodes') };
}

export function generation(episodes: number, duration = 120) {
  const timing = `--warmup 30 --duration ${duration} --horizons 10`;
  return `generate junction --dataset d --episodes ${episodes} ${timing}`.split(' ');
}

/** A run on the file log, to compare with. */
export async function localRun(args: string[]) {
  const cwd = temporaryFolder();
  const { rows } = await runJson(args, { cwd });
  return { cwd, rows, contents: await contents(cwd) };
}

export function growth(scenario: string) {
  const small = '--rows 120 --horizons 15,30 --steps 200 --validation-seeds 1000,1001 --demands 1';
  return ['grow', scenario, ...`--dataset d --out out ${small}`.split(' ')];
}
