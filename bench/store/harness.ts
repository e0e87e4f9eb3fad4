import { medianBy } from 'es-toolkit';
import { packagePath } from '../../src/base/paths.ts';
import { runProgram } from '../../src/base/programs.ts';
import { verdict } from '../verdict.ts';

export interface Measurement {
  readonly seconds: number;
  readonly peerSeconds?: number;
  readonly rows?: number;
  readonly megabytes: number;
}

const MAX_MEGABYTES = 1000;

export const QUERIES = {
  'group by': 'SELECT phase, action, count(*), avg(delay_extend) FROM decisions GROUP BY ALL',
  rewards: 'SELECT action, avg(delay_reward), avg(regret) FROM rewards GROUP BY ALL',
  outcomes: 'SELECT action, horizon, avg(queue) FROM outcomes GROUP BY ALL',
  'top 10':
    'SELECT id, prompt FROM decisions ORDER BY delay_extend - delay_switch DESC, id LIMIT 10',
};

export async function runNode(script: string, ...args: string[]): Promise<unknown> {
  const { ok, stdout, stderr } = await runProgram(process.execPath, [
    packagePath('dist', script),
    ...args,
  ]);
  if (!ok) throw new Error(`${script} ${args.join(' ')} failed:\n${stderr}`);
  return JSON.parse(stdout);
}

export const probe = (...args: string[]): Promise<Measurement> =>
  runNode('bench/store/probe.js', ...args) as Promise<Measurement>;

export async function timed(work: () => Promise<unknown>): Promise<number> {
  const startedAt = performance.now();
  await work();
  return (performance.now() - startedAt) / 1000;
}

export function report(name: string, figures: string, isMet: boolean, megabytes?: number): void {
  const word = verdict(isMet && (megabytes ?? 0) < MAX_MEGABYTES);
  const memory = megabytes === undefined ? '' : `; ${megabytes.toFixed(0)} MiB`;
  console.log(`${word.padEnd(7)}${name.padEnd(26)}${figures}${memory}`);
}

/** `target` is the least share of the peer's speed. */
export function reportSpeed(
  name: string,
  { ours, peer }: Record<'ours' | 'peer', Measurement>,
  { target, wantedRows }: Record<'target' | 'wantedRows', number>,
): void {
  const { rows = 0, seconds, megabytes } = ours;
  const ratio = peer.seconds / seconds;
  const figures = `${rows} rows at ${(rows / seconds).toFixed(0)}/s against ${(rows / peer.seconds).toFixed(0)}/s, ratio ${ratio.toFixed(2)} (at least ${target.toFixed(2)})`;
  report(name, figures, rows >= wantedRows && ratio >= target, megabytes);
}

/** `limit` is the most times the peer's time. */
export function reportTime(
  name: string,
  { seconds, peerSeconds = 0, megabytes }: Omit<Measurement, 'megabytes'> & { megabytes?: number },
  limit: number,
): void {
  const ratio = seconds / peerSeconds;
  const figures = `${seconds.toFixed(3)} s against ${peerSeconds.toFixed(3)} s, ratio ${ratio.toFixed(2)} (at most ${limit})`;
  report(name, figures, ratio <= limit, megabytes);
}

/** The median time of each of two tasks, which take turns. */
export async function inTurns(
  rounds: number,
  ours: () => Promise<unknown>,
  peer: () => Promise<unknown>,
): Promise<Record<'seconds' | 'peerSeconds', number>> {
  const times: [number, number][] = [];
  while (times.length < rounds) times.push([await timed(ours), await timed(peer)]);
  return {
    seconds: medianBy(times, ([seconds]) => seconds),
    peerSeconds: medianBy(times, ([, other]) => other),
  };
}
