import { type Algorithm, observed } from './algorithm.ts';

/** Independent A2C: each agent has a network of its own, and hears nothing. PPO uses it too. */
export const ia2c: Algorithm = {
  criticSeesActions: true,
  features(inputs) {
    const { relu, toGates, lstm } = inputs.layers;
    const waves = relu('waves', observed(inputs));
    return { actor: lstm('lstm', toGates('lstm.input', waves)) };
  },
};
