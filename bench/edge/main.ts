// A step of the edge environment on each device, beside the plain loops.
// Usage: npm run bench:edge -- [--devices wasm,native] [--factors 1,10] [--batches 1,64,256,1024]
import { parseArgs } from 'node:util';
import { meanBy } from 'es-toolkit';
import { formatTable } from '../../cli/text/table.ts';
import { packagePath } from '../../src/base/paths.ts';
import { runProgram } from '../../src/base/programs.ts';
import { report } from '../verdict.ts';
import { type Span, withGpuSamples } from './gpu.ts';
import type { Times, Timing } from './step.ts';

const LARGE_BATCH = 256;

/** Every device must have room for this size and batch. */
const MUST_FIT = { factor: 10, batch: 1024 };

const { values } = parseArgs({
  options: {
    devices: { type: 'string', default: 'wasm,native' },
    factors: { type: 'string', default: '1,10' },
    batches: { type: 'string', default: '1,64,256,1024' },
  },
});

interface Run extends Timing {
  readonly engine: string;
  readonly factor: number;
  readonly batch: number;
  /** Where nvidia-smi tells them, and else NaN. */
  readonly utilisation: number;
  readonly shaderUtilisation: number;
  readonly gpuMegabytes: number;
}

async function runOf(engine: string, factor: number, batch: number): Promise<Run | undefined> {
  const args = [packagePath('dist', 'bench', 'edge', 'step.js'), engine, `${factor}`, `${batch}`];
  const running = runProgram(process.execPath, args);
  const [{ ok, stdout, stderr }, samples] =
    engine === 'webgpu' ? await withGpuSamples(running) : [await running, []];
  const what = `${factor} × the size, a batch of ${batch}, ${engine}`;
  if (!ok) throw new Error(`${what} failed: ${stderr}`);
  console.error(`${what}: ${stdout}`);
  const timing = JSON.parse(stdout) as Timing | { refused: string };
  if ('refused' in timing) {
    if (factor <= MUST_FIT.factor && batch <= MUST_FIT.batch) report(false, timing.refused);
    return undefined;
  }
  const utilisationIn = ([from, until]: Span): number =>
    meanBy(
      samples.filter(({ time }) => time >= from && time <= until),
      ({ utilisation }) => utilisation,
    );
  return {
    ...timing,
    engine,
    factor,
    batch,
    utilisation: utilisationIn(timing.span),
    shaderUtilisation: timing.shaders ? utilisationIn(timing.shaders.span) : NaN,
    gpuMegabytes: samples.length > 0 ? Math.max(...samples.map(({ megabytes }) => megabytes)) : NaN,
  };
}

const runs: Run[] = [];
for (const factor of values.factors.split(',').map(Number))
  for (const batch of values.batches.split(',').map(Number))
    for (const engine of ['loops', ...values.devices.split(',')]) {
      const run = await runOf(engine, factor, batch);
      if (run) runs.push(run);
    }

/** How many times as fast as the loops, in some parts of a step. */
function speedUp(run: Run, ...parts: (keyof Times)[]): number {
  const timeOf = (timed?: Run): number =>
    parts.reduce((all, part) => all + (timed?.[part] ?? NaN), 0);
  const loops = runs.find(
    ({ engine, factor, batch }) =>
      engine === 'loops' && factor === run.factor && batch === run.batch,
  );
  return timeOf(loops) / timeOf(run);
}

const shown = (value: number, digits = 0): string => (isNaN(value) ? '-' : value.toFixed(digits));
const COLUMNS: Record<string, (run: Run) => string> = {
  size: ({ factor }) => shown(factor),
  batch: ({ batch }) => shown(batch),
  engine: ({ engine }) => engine,
  'ms a step': ({ step }) => shown(step, 2),
  'µs each': ({ step, batch }) => shown((1000 * step) / batch, 1),
  'µs ahead': ({ ahead, batch }) => shown((1000 * ahead) / batch, 1),
  'µs to check': ({ check, batch }) => shown((1000 * check) / batch, 1),
  'speed ÷ loops': (run) => shown(speedUp(run, 'step'), 2),
  'with ahead': (run) => shown(speedUp(run, 'step', 'ahead'), 2),
  'with check': (run) => shown(speedUp(run, 'step', 'ahead', 'check'), 2),
  MiB: ({ megabytes }) => shown(megabytes),
  'GPU MiB': ({ gpuMegabytes }) => shown(gpuMegabytes),
  'GPU %': ({ utilisation }) => shown(utilisation),
  'µs in shaders alone': ({ shaders, batch }) => shown((1000 * (shaders?.step ?? NaN)) / batch, 2),
  'their GPU %': ({ shaderUtilisation }) => shown(shaderUtilisation),
};
const lines = runs.map((run) => Object.values(COLUMNS).map((of) => of(run)));
console.log(formatTable(Object.keys(COLUMNS), lines));

/** Of some figures the best must keep to a target. */
function judge(what: string, figures: number[], side: 'under' | 'over', target: number): void {
  if (figures.length === 0) return;
  const best = side === 'under' ? Math.min(...figures) : Math.max(...figures);
  const isMet = side === 'under' ? best < target : best > target;
  report(isMet, `${what}: ${best.toPrecision(3)} (target: ${side} ${target})`);
}

const onDevices = runs.filter(({ engine }) => engine !== 'loops');
if (onDevices.length === 0) process.exitCode = 1;
const usual = onDevices.filter(({ factor }) => factor === 1);
const alone = usual.filter(({ batch }) => batch === 1).map(({ step }) => step);
const large = usual.filter(({ batch }) => batch >= LARGE_BATCH);
judge('One environment, in ms', alone, 'under', 5);
judge(
  'Each of a large batch, in ms',
  large.map(({ step, batch }) => step / batch),
  'under',
  0.5,
);
for (const device of ['wasm', 'native']) {
  const speeds = onDevices
    .filter(({ engine, batch }) => engine === device && batch >= LARGE_BATCH)
    .map((run) => speedUp(run, 'step', 'ahead'));
  if (speeds.length > 0)
    judge(
      `${device}'s least speed ÷ the loops' in a large batch`,
      [Math.min(...speeds)],
      'over',
      1,
    );
}
const onGpu = large.filter(({ gpuMegabytes }) => gpuMegabytes > 0);
judge(
  "The GPU's speed ÷ the loops'",
  onGpu.map((run) => speedUp(run, 'step', 'ahead')),
  'over',
  20,
);
judge(
  'Its utilisation, in %',
  onGpu.map(({ utilisation }) => utilisation),
  'over',
  70,
);
const gigabytes = onDevices.map(({ gpuMegabytes }) => gpuMegabytes / 1024).filter(Boolean);
if (gigabytes.length > 0) judge('Its most memory, in GiB', [Math.max(...gigabytes)], 'under', 8);
