import { execFileSync } from 'node:child_process';

/** The live processes below one, parents first. */
export function descendantsOf(ancestor: number) {
  const all = execFileSync('ps', ['-A', '-o', 'pid=,ppid=,stat=,comm='], { encoding: 'utf8' })
    .trim()
    .split('\n')
    .map((line) => line.trim().split(/\s+/))
    .filter(([, , state, name]) => !state!.startsWith('Z') && name !== 'ps')
    .map(([pid, parent, , name]) => ({ pid: Number(pid), parent: Number(parent), name: name! }));
  const below = (pid: number): typeof all =>
    all.filter(({ parent }) => parent === pid).flatMap((child) => [child, ...below(child.pid)]);
  return below(ancestor);
}

/** Those that run SUMO, by itself or in the helper. */
export function simulatorsOf(ancestor: number) {
  return descendantsOf(ancestor)
    .filter(({ name }) => /(^|\/)sumo(-[^/]*)?$/.test(name))
    .map(({ pid }) => pid);
}
