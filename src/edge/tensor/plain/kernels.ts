/** The model on a CPU: one fused pass assigns the tasks, and TensorFlow.js's own operations do the rest. */
import * as tf from '@tensorflow/tfjs';
import { mapValues, sum, zipObject } from 'es-toolkit';
import { type CalibratedSite, MEASURES, ownersOf, QUEUES, type Queues } from '../../engine.ts';
import { weightsOf } from '../../weights.ts';
import type { Kernels } from '../kernels.ts';
import { Assignment } from './assignment.ts';
import { constantsOf } from './constants.ts';
import { routesOf } from './routes.ts';
import { observe, step } from './step.ts';

export function plainKernels(site: CalibratedSite, batch: number): Kernels {
  const weights = weightsOf(site);
  const constants = constantsOf(site, weights, batch);
  const assignment = new Assignment(site, batch);
  const seen = new Float32Array(batch * 2 * site.sizes.offloading);

  // It splits once, because on wasm each slice would copy the whole tensor.
  const queuesOf = (state: tf.Tensor): Queues<tf.Tensor> => {
    const lengths = QUEUES.map((name) => batch * ownersOf(name, site.sizes));
    const measures = state.size - sum(lengths);
    const parts = tf.split(state, measures > 0 ? [...lengths, measures] : lengths);
    return zipObject(
      [...QUEUES],
      parts.slice(0, QUEUES.length).map((part) => tf.reshape(part, [batch, -1])),
    );
  };

  return {
    tensors: constants,
    stage(slot) {
      const setting = { site, constants, slot };
      const routes = routesOf(site, weights, slot.geometry);
      return {
        tensors: [],
        step(state, actions) {
          const flows = mapValues(assignment.flowsOf(slot, routes, actions), (values) =>
            tf.tensor2d(values, [batch, values.length / batch]),
          );
          const { queues, ...measures } = step(setting, queuesOf(state), flows);
          return tf.concat([
            ...QUEUES.map((name) => tf.reshape(queues[name], [-1])),
            ...MEASURES.map((name) => measures[name]),
          ]);
        },
        observe: (state) => observe(setting, queuesOf(state), seen),
      };
    },
  };
}
