// Times training steps in a process of its own, and prints a `Timing`. Its argument is a `Workload`.
import { mapValues, range } from 'es-toolkit';
import { at } from '../../src/base/collections.ts';
import { architectureOf } from '../../src/learning/nn/architecture.ts';
import { describeDevice, startDevice } from '../../src/learning/nn/devices/choice.ts';
import { onDevice } from '../../src/learning/nn/devices/current.ts';
import { type DeviceName, PROJECTIONS } from '../../src/learning/settings.ts';
import { filesInFolder } from '../../src/learning/nn/files/model-files.ts';
import { openTensors } from '../../src/learning/nn/files/checkpoint.ts';
import { readAll } from '../../src/learning/nn/files/safetensors.ts';
import { loadFrozenWeights } from '../../src/learning/nn/language-model.ts';
import { createLora, loraScale } from '../../src/learning/nn/lora.ts';
import { Adam } from '../../src/learning/nn/optimizer.ts';
import { sftLoss } from '../../src/learning/train/sft.ts';

export interface Workload {
  readonly folder: string;
  readonly device: DeviceName;
  /** At 0, all weights learn. */
  readonly rank: number;
  readonly rows: number;
  /** Of a row. The last `targets` of them have a loss. */
  readonly tokens: number;
  readonly targets: number;
  readonly warmups: number;
  readonly steps: number;
}

export interface Timing {
  readonly hardware: string;
  readonly isGpu: boolean;
  /** The median. */
  readonly seconds: number;
  /** The same in bfloat16, which PyTorch gives where the hardware has instructions for it. */
  readonly bfloat16Seconds?: number;
  readonly firstLoss: number;
  /** The most that the process held. */
  readonly megabytes: number;
  /** What the last step asked of a GPU. */
  readonly counts?: Readonly<Record<string, number>> | undefined;
}

const workload = JSON.parse(at(process.argv, 2)) as Workload;
const { rank, rows, tokens, targets, warmups, steps } = workload;
const files = filesInFolder(workload.folder);
const architecture = architectureOf(files);
const tensors = openTensors(files, architecture);
const device = await startDevice(workload.device);

/** As in peer.py. No two rows start alike, so none gains from a shared start. */
function batchAt(step: number): number[][] {
  const tokenAt = (row: number, place: number): number =>
    (7919 * row + 104_729 * place + 31 * step) % architecture.vocabulary;
  return range(rows).map((row) => range(tokens).map((place) => tokenAt(row, place)));
}

const timing = await onDevice(device, async (): Promise<Timing> => {
  const lora =
    rank > 0
      ? createLora(architecture, { rank, alpha: 2 * rank, targets: PROJECTIONS }, 0)
      : undefined;
  const frozen = lora ? await loadFrozenWeights(tensors) : {};
  const optimizer = new Adam(lora?.arrays ?? readAll(tensors));
  const results = [];
  for (const step of range(warmups + steps)) {
    const batch = batchAt(step);
    const prompts = batch.map((row) => row.slice(0, -targets));
    const answers = batch.map((row) => [row.slice(-targets)]);
    const before = { ...device.counts };
    const startedAt = performance.now();
    const { loss } = await optimizer.update(
      [
        (learned) =>
          sftLoss(
            {
              architecture,
              loraScale: lora && loraScale(lora),
              weights: { ...frozen, ...learned },
            },
            prompts,
            answers,
          ),
      ],
      1e-4,
      { rate: 0.01 },
    );
    const counts =
      device.counts && mapValues(device.counts, (count, name) => count - (before[name] ?? 0));
    results.push({ loss, counts, seconds: (performance.now() - startedAt) / 1000 });
  }
  const times = results
    .slice(warmups)
    .map(({ seconds }) => seconds)
    .sort((a, b) => a - b);
  return {
    hardware: describeDevice(device),
    isGpu: device.isGpu,
    seconds: at(times, steps >> 1),
    firstLoss: at(results, 0).loss,
    megabytes: process.resourceUsage().maxRSS / 1024,
    counts: results.at(-1)?.counts,
  };
});
console.log(JSON.stringify(timing));
