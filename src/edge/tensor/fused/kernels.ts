/** The model in three shaders: one draws a slot, one steps and one observes. */
import * as tf from '@tensorflow/tfjs';
import { memoize, sumBy } from 'es-toolkit';
import { at } from '../../../base/collections.ts';
import type { RunShader } from '../../../learning/nn/devices/webgpu-kernels.ts';
import { type CalibratedSite, MEASURES, ownersOf, QUEUES } from '../../engine.ts';
import type { Geometry } from '../../geometry.ts';
import { taskMaxima } from '../../objective.ts';
import { noiseWatts } from '../../site.ts';
import { LINKS } from '../../sizes.ts';
import { weightsOf } from '../../weights.ts';
import { joined, type Kernels, type SlotKernels } from '../kernels.ts';
import { DRAW, keyBlocks } from './draw.ts';
import { NOTES_BY_CLIENT, OBSERVE, STEP } from './step.ts';
import { geometryTables, siteTables } from './tables.ts';

/** Runs a shader of a slot, and gives its first output. */
type Run = (shader: typeof STEP, inputs: tf.Tensor[], ...eachOutput: number[]) => tf.Tensor;

/** Actions may be on the GPU already. */
type Values = Float32Array | tf.Tensor;

function uploaded(values: Values): tf.Tensor {
  return values instanceof Float32Array ? tf.tensor1d(values) : values;
}

export function fusedKernels(
  site: CalibratedSite,
  batch: number,
  runShader: RunShader,
): Kernels<Values> {
  const { sizes, parameters } = site;
  const { words, starts } = siteTables(site);
  const ofSite = tf.tensor1d(words, 'int32');
  const most = taskMaxima(parameters);
  const queues = sumBy(QUEUES, (name) => ownersOf(name, sizes));
  const uniforms = {
    ...starts,
    items: batch,
    clients: sizes.clients,
    firstEdge: sizes.firstEdge,
    computers: sizes.computers,
    queues,
    options: sizes.options,
    types: parameters.typesPerClient,
    tasksPerClient: sizes.tasksPerClient,
    tasks: sizes.offloading,
    shares: sizes.allocation,
    observation: sizes.observation,
    noiseWatts: noiseWatts(parameters),
    v2vMegahertz: parameters.v2vMegahertz,
    v2iMegahertz: parameters.v2iMegahertz,
    penaltyWeight: parameters.penaltyWeight,
    constantCost: weightsOf(site).constantCost,
    mostMegabits: most.megabits,
    mostMegacycles: most.megacycles,
  };
  const notes = sizes.offloading + NOTES_BY_CLIENT.length * sizes.clients;
  const keysOf = memoize((seeds: readonly number[]) => keyBlocks(site, seeds));

  function slotKernels(geometry: Geometry, drawnBy: (run: Run) => tf.Tensor): SlotKernels<Values> {
    const tables = geometryTables(geometry);
    const ofGeometry = tf.tensor1d(tables.words, 'int32');
    const all = { ...uniforms, ...tables.starts };
    const run: Run = (shader, inputs, ...eachOutput) => {
      const shapes = eachOutput.map((each) => [batch * each]);
      return at(runShader(shader, [...inputs, ofSite, ofGeometry], shapes, all), 0);
    };
    const drawn = drawnBy(run);
    return {
      tensors: [ofGeometry, drawn],
      step: (state, { offloading, allocation }) =>
        run(
          STEP,
          [state, uploaded(offloading), uploaded(allocation), drawn],
          queues + MEASURES.length,
          notes,
        ),
      observe: (state) => run(OBSERVE, [state, drawn], sizes.observation),
    };
  }

  return {
    tensors: ofSite,
    stage: ({ geometry, tasks, gains }) =>
      slotKernels(geometry, () =>
        tf.tensor1d(
          joined([tasks.megabits, tasks.intensity, tasks.rate, tasks.meanMegabits, gains]),
        ),
      ),
    draw: (seeds, slot) =>
      slotKernels(at(site.geometries, slot), (run) => {
        const keys = tf.tensor1d(keysOf(seeds)(slot), 'int32');
        return run(DRAW, [keys], 4 * sizes.offloading + LINKS * sizes.clients);
      }),
  };
}
