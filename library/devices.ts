import * as z from 'zod';
import { GreenforkError, refuse } from '../src/base/errors.ts';
import { gibibytes } from '../src/base/format.ts';
import { DEVICE_CHOICES, DEVICE_NAMES, type DeviceChoice } from '../src/learning/settings.ts';
import type { ModelRuntime } from '../src/signals/models/model-policy.ts';
import type { Reporter } from './reporter.ts';
import { verb } from './verb.ts';

/** Where a call's models run: on the device that it names, or else on `GREENFORK_DEVICE`. */
export function modelRuntime(
  named: DeviceChoice | undefined,
  report: Reporter,
): Required<ModelRuntime> {
  const stated = named ?? (process.env.GREENFORK_DEVICE || 'auto');
  const device =
    DEVICE_CHOICES.find((name) => name === stated) ??
    refuse(
      `GREENFORK_DEVICE must be ${DEVICE_CHOICES.join(' or ')}, not ${JSON.stringify(stated)}.`,
    );
  return {
    device,
    watch: (download) => download(report.stage('download')),
    runsOn: (model, where) => report.notify(`${model} runs on ${where}.`),
  };
}

export interface DeviceStatus {
  readonly name: string;
  readonly works: boolean;
  /** What it computes on, or why it does not work. */
  readonly detail: string;
}

/** Tries one device, or all. Of all, it also tells which `auto` takes for a pretrained model. */
export const listDevices = verb(
  'listDevices',
  { name: z.string().optional() },
  async ({ name: only }): Promise<{ devices: DeviceStatus[]; auto?: string }> => {
    const names = DEVICE_NAMES.filter((name) => only === undefined || name === only);
    if (names.length === 0)
      refuse(`There is no device ${only ?? ''}. Give ${DEVICE_NAMES.join(', ')}.`);
    const { chooseDevice, startDevice } = await import('../src/learning/nn/devices/choice.ts');
    const devices: DeviceStatus[] = [];
    for (const name of names) {
      try {
        const { hardware, memory } = await startDevice(name);
        const detail = hardware + (memory < Infinity ? `, ${gibibytes(memory)}` : '');
        devices.push({ name, works: true, detail });
      } catch (error) {
        if (!(error instanceof GreenforkError)) throw error;
        devices.push({ name, works: false, detail: error.message });
      }
    }
    if (only !== undefined) return { devices };
    const { name: auto } = await chooseDevice('auto', { label: 'A model', isSmall: false });
    return { devices, auto };
  },
);
