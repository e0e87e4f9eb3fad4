// Apart from the models, so that they can be told without loading TensorFlow.js.
export const WEIGHTS_FILE = 'agents.safetensors';
export const CARD_FILE = 'agents.json';
export const ID_PREFIX = 'agents:';

/** At the end of a policy's name, and of its id, these make it draw its actions by their chances. */
export const [SAMPLING_NAME, SAMPLING_ID] = ['#sample', ':sample'];
