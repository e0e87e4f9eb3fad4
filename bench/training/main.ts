// Training steps beside PyTorch's, on the same checkpoints and tokens.
// Usage: npm run bench:training -- [--device NAME] [--parts lora,full,small] [--rounds N]
//   [--python PROGRAM]  one with PyTorch and peft, in place of the one that is installed for this
//   [--model FOLDER]    a checkpoint for LoRA, in place of SmolLM2-135M
import { parseArgs } from 'node:util';
import { median, range } from 'es-toolkit';
import * as z from 'zod';
import { pythonWith } from '../../infra/python.ts';
import { at } from '../../src/base/collections.ts';
import { packagePath } from '../../src/base/paths.ts';
import { runProgram } from '../../src/base/programs.ts';
import { scratchFolder } from '../../src/base/scratch.ts';
import { DEVICE_NAMES } from '../../src/learning/settings.ts';
import { findModel } from '../../src/learning/nn/files/stored-model.ts';
import { verdict } from '../verdict.ts';
import type { Timing, Workload } from './step.ts';

const SMOLLM2 = 'HuggingFaceTB/SmolLM2-135M-Instruct@12fd25f77366fa6b3b4b768ec3050bf629380bac';
const LORA_RATIO = 1.25;
const LORA_MEGABYTES = 4000;
const GPU_LORA_RATIO = 3;
const GPU_FULL_RATIO = 5;

/** Past this, the two sides are not doing the same work. */
const LOSS_TOLERANCE = 1e-3;
const BFLOAT16_LOSS_TOLERANCE = 0.1;

const { values } = parseArgs({
  options: {
    device: { type: 'string', default: 'native' },
    parts: { type: 'string', default: 'lora,full,small' },
    rounds: { type: 'string', default: '3' },
    python: { type: 'string' },
    model: { type: 'string', default: SMOLLM2 },
  },
});
const device = z.enum(DEVICE_NAMES).parse(values.device);
const rounds = z.coerce.number().int().min(1).parse(values.rounds);

/** A GPU's steps are short, and both sides take several to reach their speed. */
const GPU_STEPS = device === 'webgpu' ? { warmups: 10, steps: 21 } : {};

const OURS = [process.execPath, packagePath('dist', 'bench', 'training', 'step.js')];
const python = values.python ?? (await pythonWith('models'));
const PEER = [python, packagePath('bench', 'training', 'peer.py')];

async function printedBy(command: readonly string[], ...args: string[]): Promise<unknown> {
  const { ok, stdout, stderr } = await runProgram(at(command, 0), [...command.slice(1), ...args]);
  if (!ok) throw new Error(`${command.join(' ')} failed:\n${stderr}`);
  return JSON.parse(stdout.trim().split('\n').at(-1) ?? '');
}

function medianOf(timings: readonly Timing[]): Timing {
  const sorted = timings.toSorted((one, other) => one.seconds - other.seconds);
  const megabytes = Math.max(...timings.map((timing) => timing.megabytes));
  const inBfloat16 = timings.flatMap(({ bfloat16Seconds }) => bfloat16Seconds ?? []);
  return {
    ...at(sorted, sorted.length >> 1),
    megabytes,
    ...(inBfloat16.length > 0 && { bfloat16Seconds: median(inBfloat16) }),
  };
}

function wordsFor({ seconds, megabytes, hardware }: Timing): string {
  return `${(1000 * seconds).toFixed(0)} ms and ${megabytes.toFixed(0)} MiB on ${hardware}`;
}

function bfloat16Words(ours: Timing, seconds: number): string {
  return `PyTorch   ${(1000 * seconds).toFixed(0)} ms in bfloat16: ratio ${(ours.seconds / seconds).toFixed(2)}`;
}

/** `meets` gives undefined where the hardware has no target. */
async function compare(
  name: string,
  work: Omit<Workload, 'device'>,
  meets: (ratio: number, ours: Timing) => boolean | undefined = () => undefined,
): Promise<void> {
  const timed = async (command: readonly string[]): Promise<Timing> =>
    (await printedBy(command, JSON.stringify({ ...work, device }))) as Timing;
  const timings: Timing[] = [];
  const peers: Timing[] = [];
  // In turns, so that a slow spell of the machine falls on both.
  for (const round of range(rounds)) {
    timings[round] = await timed(OURS);
    peers[round] = await timed(PEER);
  }
  const ours = medianOf(timings);
  const peer = medianOf(peers);
  // A CPU's target is PyTorch's fastest precision, and a GPU's its float32.
  const cpuBfloat16Seconds = peer.isGpu ? undefined : peer.bfloat16Seconds;
  const ratio = ours.seconds / Math.min(peer.seconds, cpuBfloat16Seconds ?? Infinity);
  const tolerance = cpuBfloat16Seconds && work.rank > 0 ? BFLOAT16_LOSS_TOLERANCE : LOSS_TOLERANCE;
  const gap = Math.abs(ours.firstLoss - peer.firstLoss);
  const isMet = gap < tolerance && meets(ratio, ours);
  const word = isMet === undefined ? '' : verdict(isMet);
  const lines = [
    `${word.padEnd(7)}${name}: ratio ${ratio.toFixed(2)}; first losses ${gap.toExponential(0)} apart`,
    `Greenfork ${wordsFor(ours)}`,
    `PyTorch   ${wordsFor(peer)}`,
    ...(peer.bfloat16Seconds ? [bfloat16Words(ours, peer.bfloat16Seconds)] : []),
    ...(ours.counts ? [`A step's counts: ${JSON.stringify(ours.counts)}`] : []),
  ];
  console.log(lines.join(`\n${' '.repeat(9)}`));
}

async function randomLlama(layers: number, width: number, vocabulary: number): Promise<string> {
  const folder = scratchFolder();
  const config = {
    num_hidden_layers: layers,
    hidden_size: width,
    intermediate_size: 4 * width,
    num_attention_heads: Math.max(4, width / 64),
    vocab_size: vocabulary,
  };
  await printedBy(PEER, 'make', folder, JSON.stringify(config));
  return folder;
}

const PARTS = {
  async lora(): Promise<void> {
    const folder = (await findModel(values.model, {}))?.files.label ?? values.model;
    const work = { folder, rank: 16, tokens: 128, targets: 8, warmups: 2, steps: 7, ...GPU_STEPS };
    const meets = (ratio: number, { isGpu, megabytes }: Timing): boolean | undefined => {
      if (isGpu) return ratio <= GPU_LORA_RATIO;
      return device === 'native' ? ratio <= LORA_RATIO && megabytes < LORA_MEGABYTES : undefined;
    };
    const [name] = values.model.split('@');
    for (const rows of device === 'webgpu' ? [1, 4, 16] : [1, 4])
      await compare(`LoRA on ${name ?? ''}, ${rows} × 128 tokens`, { ...work, rows }, meets);
  },
  async full(): Promise<void> {
    const folder = await randomLlama(12, 512, 512);
    await compare(
      '12 layers of width 512, 16 × 128 tokens',
      { folder, rank: 0, rows: 16, tokens: 128, targets: 8, warmups: 3, steps: 3, ...GPU_STEPS },
      (ratio, { isGpu }) => (isGpu ? ratio <= GPU_FULL_RATIO : undefined),
    );
  },
  async small(): Promise<void> {
    const folder = await randomLlama(2, 32, 128);
    const work = { folder, rank: 0, rows: 16, tokens: 64, targets: 4, warmups: 20, steps: 51 };
    await compare('2 layers of width 32, 16 × 64 tokens', work);
  },
};

const parts = z.array(z.enum(['lora', 'full', 'small'])).parse(values.parts.split(','));
for (const part of parts) await PARTS[part]();
