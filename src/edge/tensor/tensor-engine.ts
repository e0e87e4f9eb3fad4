import * as tf from '@tensorflow/tfjs';
import { once } from 'es-toolkit';
import { type Device, onDevice } from '../../learning/nn/devices/current.ts';
import {
  type CalibratedSite,
  type Engine,
  MEASURES,
  type Outcome,
  ownersOf,
  QUEUES,
  type Queues,
  type StagedSlot,
} from '../engine.ts';
import type { Sizes } from '../sizes.ts';
import { drawSlot, type Slot } from '../slots.ts';
import { fusedKernels } from './fused/kernels.ts';
import { joined, type SlotKernels } from './kernels.ts';
import { plainKernels } from './plain/kernels.ts';

/** `tf.tidy`, for a result whose type does not say that it holds tensors. */
function tidy<Result>(work: () => Result): Result {
  return tf.tidy(work as () => tf.TensorContainer) as Result;
}

function outcomeIn(state: Float32Array, sizes: Sizes, batch: number): Outcome {
  let end = 0;
  const next = (each: number): Float32Array => state.subarray(end, (end += batch * each));
  const queues = Object.fromEntries(QUEUES.map((name) => [name, next(ownersOf(name, sizes))]));
  const measures = Object.fromEntries(MEASURES.map((name) => [name, next(1)]));
  return { queues, ...measures } as unknown as Outcome;
}

export async function tensorEngine(
  site: CalibratedSite,
  batch: number,
  device: Device,
): Promise<Engine> {
  const { runShader } = device;
  const kernels = await onDevice(device, () =>
    tidy(() => (runShader ? fusedKernels(site, batch, runShader) : plainKernels(site, batch))),
  );

  /** The last step's state stays on the device, since the next call mostly goes on from it. */
  let last: { readonly queues: Queues; readonly state: tf.Tensor } | undefined;
  const stateOf = (queues: Queues): tf.Tensor =>
    queues === last?.queues ? last.state : tf.tensor1d(joined(QUEUES.map((name) => queues[name])));

  async function staged(slotOf: () => Slot, make: () => SlotKernels): Promise<StagedSlot> {
    const made = await onDevice(device, () => tidy(make));
    return {
      get slot() {
        return slotOf();
      },
      step: (before, actions) =>
        onDevice(device, async () => {
          const state = tidy(() => made.step(stateOf(before), actions));
          const values = await state.data<'float32'>().catch((error: unknown) => {
            state.dispose();
            throw error;
          });
          const outcome = outcomeIn(values, site.sizes, batch);
          last?.state.dispose();
          last = { queues: outcome.queues, state };
          return outcome;
        }),
      observe: (queues) =>
        onDevice(device, () => {
          const seen = tidy(() => made.observe(stateOf(queues)));
          return seen.data<'float32'>().finally(() => seen.dispose());
        }),
      dispose: () => onDevice(device, () => tf.dispose(made.tensors)),
    };
  }

  return {
    name: device.name,
    stage: (slot) =>
      staged(
        () => slot,
        () => kernels.stage(slot),
      ),
    draw(seeds, index) {
      // Where the device draws, the host does too only if a policy looks at the tasks.
      const slotOf = once(() => drawSlot(site, seeds, index));
      return staged(slotOf, () => kernels.draw?.(seeds, index) ?? kernels.stage(slotOf()));
    },
    dispose: () => onDevice(device, () => tf.dispose([kernels.tensors, last?.state])),
  };
}
