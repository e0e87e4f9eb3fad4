/** Agents that see their neighbours' fingerprints, and so can tell how those are changing. */
import * as tf from '@tensorflow/tfjs';
import { type Algorithm, observed } from './algorithm.ts';

/** FPrint, of Chu, Chinchali and Katti (2020). */
export const fprint: Algorithm = {
  criticSeesActions: true,
  features(inputs) {
    const { relu, toGates, lstm } = inputs.layers;
    const waves = relu('waves', observed(inputs));
    const fingerprints = relu('fingerprints', inputs.seen('fingerprints'));
    return { actor: lstm('lstm', toGates('lstm.input', tf.concat([waves, fingerprints], 2))) };
  },
};

const NEIGHBOUR_WEIGHT = 0.9;
const WAVE_UNITS = 128;
const EXTRA_UNITS = 32;

/** MA2C, of Chu, Wang, Codecà and Li (2019). The actor and the critic share no layer. */
export const ma2c: Algorithm = {
  criticSeesActions: false,
  features({ layers: { relu, toGates, lstm }, seen, design: { extras } }) {
    const waves = tf.concat([seen('waves'), tf.mul(seen('neighbourWaves'), NEIGHBOUR_WEIGHT)], 2);
    const fingerprints = seen('fingerprints');
    const trunk = (name: string): tf.Tensor => {
      const encoded = [
        relu(`${name}.waves`, waves, WAVE_UNITS),
        ...(extras.length > 0 ? [relu(`${name}.extras`, seen(...extras), EXTRA_UNITS)] : []),
        relu(`${name}.fingerprints`, fingerprints),
      ];
      return lstm(`${name}.lstm`, toGates(`${name}.lstm.input`, tf.concat(encoded, 2)));
    };
    return { actor: trunk('actor'), critic: trunk('critic') };
  },
};
