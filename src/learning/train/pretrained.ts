import { refuse } from '../../base/errors.ts';
import type { Architecture } from '../nn/architecture.ts';
import { chooseDevice } from '../nn/devices/choice.ts';
import { type DeviceChoice, type Projection, PROJECTIONS } from '../settings.ts';
import { fingerprintOf } from '../nn/files/checkpoint.ts';
import { type Fetching, findModel, openModel } from '../nn/files/stored-model.ts';
import { inferenceRequirements } from '../nn/text-generator.ts';
import type { Pretrained } from './trainable-model.ts';

const DEFAULT_RANK = 16;

export interface LoraRequest {
  readonly loraRank?: number | undefined;
  readonly loraAlpha?: number | undefined;
  readonly loraTargets?: readonly Projection[] | undefined;
  readonly device: DeviceChoice;
}

/** The model in a folder or on the Hub, with the adapter that it has, or the shape of a new one. */
export async function openPretrained(
  name: string,
  { loraRank, loraAlpha, loraTargets, device }: LoraRequest,
  watch?: Fetching['watch'],
): Promise<Pretrained> {
  const check = (architecture: Architecture, label: string): Promise<unknown> =>
    chooseDevice(device, inferenceRequirements(architecture, label));
  const fetching = { check, watch };
  const found = await findModel(name, fetching);
  if (!found)
    refuse(
      `--model must be tiny, mlp, pretrained, a model's folder, or OWNER/NAME on the Hugging Face Hub, not ${JSON.stringify(name)}.`,
    );
  const { checkpoint, lora, base = found.base } = await openModel(found.files, fetching);
  if (lora && (loraRank ?? loraAlpha ?? loraTargets) !== undefined)
    refuse(
      `${name} is an adapter, and training goes on with its shape. Leave out --lora-rank, --lora-alpha and --lora-targets, or merge it first with \`greenfork model export\`.`,
    );
  await check(checkpoint.architecture, name);
  const rank = loraRank ?? DEFAULT_RANK;
  const targets = PROJECTIONS.filter((target) => loraTargets?.includes(target) ?? true);
  return {
    checkpoint,
    base: { ...base, fingerprint: base.fingerprint ?? fingerprintOf(checkpoint) },
    lora: lora ?? { rank, alpha: loraAlpha ?? 2 * rank, targets },
  };
}
