/** Agents that hear their neighbours' LSTMs. They are trained as one, and gradients cross the messages. */
import * as tf from '@tensorflow/tfjs';
import { sideBySide } from '../wiring.ts';
import { type Algorithm, observed } from './algorithm.ts';

/** CommNet, of Sukhbaatar, Szlam and Fergus (2016): the mean message is added to the observation. */
export const commNet: Algorithm = {
  criticSeesActions: true,
  features(inputs) {
    const { dense, toGates, lstm } = inputs.layers;
    const waves = tf.tanh(dense('waves', observed(inputs)));
    const actor = lstm('lstm', toGates('lstm.input', waves), (outputs) =>
      toGates('lstm.input', dense('messages', inputs.wiring.meanOfNeighbours(outputs))),
    );
    return { actor };
  },
};

/** NeurComm, of Chu, Chinchali and Katti (2020): everything is concatenated, so nothing is lost. */
export const neurComm: Algorithm = {
  criticSeesActions: true,
  features(inputs) {
    const { relu, toGates, lstm } = inputs.layers;
    const waves = relu('waves', observed(inputs));
    const fingerprints = relu('fingerprints', inputs.seen('fingerprints'));
    const actor = lstm(
      'lstm',
      toGates('lstm.input', tf.concat([waves, fingerprints], 2)),
      (outputs) =>
        toGates('lstm.messages', relu('messages', sideBySide(inputs.wiring.fromEachSide(outputs)))),
    );
    return { actor };
  },
};
