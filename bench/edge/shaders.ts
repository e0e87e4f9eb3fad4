/** The shaders alone: actions and observations stay on the GPU. The rest of a step's time is the host's copying. */
import * as tf from '@tensorflow/tfjs';
import { type Actions, type CalibratedSite, emptyQueues, QUEUES } from '../../src/edge/engine.ts';
import { fusedKernels } from '../../src/edge/tensor/fused/kernels.ts';
import { joined } from '../../src/edge/tensor/kernels.ts';
import { startDevice } from '../../src/learning/nn/devices/choice.ts';
import type { Span } from './gpu.ts';

/** The host waits for the GPU after so many slots. */
const SLOTS_A_READ = 10;

/** `step` is the milliseconds to draw, observe and step a slot of the whole batch. */
export interface ShaderTiming {
  readonly step: number;
  readonly span: Span;
}

/** It warms up for as long as it is timed. */
export async function timeShaders(
  site: CalibratedSite,
  seeds: readonly number[],
  given: Actions,
  milliseconds: number,
): Promise<ShaderTiming> {
  const { runShader } = await startDevice('webgpu');
  const draw = runShader && fusedKernels(site, seeds.length, runShader).draw;
  if (!draw) throw new Error('The device does not draw slots');
  const actions = {
    offloading: tf.tensor1d(given.offloading),
    allocation: tf.tensor1d(given.allocation),
  };
  const empty = emptyQueues(site.sizes, seeds.length);
  let state: tf.Tensor = tf.tensor1d(joined(QUEUES.map((name) => empty[name])));

  const someSteps = async (): Promise<ShaderTiming> => {
    const from = Date.now();
    let slots = 0;
    while (Date.now() < from + milliseconds) {
      for (const end = slots + SLOTS_A_READ; slots < end; slots++) {
        const before = state;
        state = tf.tidy(() => {
          const kernels = draw(seeds, slots % site.parameters.slots);
          kernels.observe(before);
          return kernels.step(before, actions);
        });
        before.dispose();
      }
      const first = tf.slice(state, 0, 1);
      await first.data();
      first.dispose();
    }
    const until = Date.now();
    return { step: (until - from) / slots, span: [from, until] };
  };
  await someSteps();
  return someSteps();
}
