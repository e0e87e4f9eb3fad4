/** What nvidia-smi says of the first GPU while something runs. */
import { setTimeout as sleep } from 'node:timers/promises';
import { runProgram } from '../../src/base/programs.ts';

const PAUSE_MS = 150;
const QUERY = [
  '--id=0',
  '--query-gpu=utilization.gpu,memory.used',
  '--format=csv,noheader,nounits',
];

/** By the clock, when the steps that count began and ended. */
export type Span = readonly [from: number, until: number];

interface GpuSample {
  /** By the clock. */
  readonly time: number;
  /** The percentage of the last moments in which a kernel ran. */
  readonly utilisation: number;
  readonly megabytes: number;
}

/** Without nvidia-smi there are no samples. */
export async function withGpuSamples<Result>(
  work: Promise<Result>,
): Promise<[Result, GpuSample[]]> {
  const samples: GpuSample[] = [];
  const isOver = (): Promise<boolean> =>
    Promise.race([work.then(() => true), sleep(PAUSE_MS, false)]);
  while (!(await isOver())) {
    const { ok, stdout } = await runProgram('nvidia-smi', QUERY);
    if (!ok) break;
    const [utilisation = NaN, megabytes = NaN] = stdout.split(',').map(Number);
    samples.push({ time: Date.now(), utilisation, megabytes });
  }
  return [await work, samples];
}
