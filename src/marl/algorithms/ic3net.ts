import * as tf from '@tensorflow/tfjs';
import { at } from '../../base/collections.ts';
import type { Change } from '../design.ts';
import { UNITS } from '../layers.ts';
import { NEVER, sideBySide } from '../wiring.ts';
import { type Algorithm, type FeatureInputs, observed } from './algorithm.ts';

const LINK_UNITS = 16;

/** Adam moves all weights at one pace, and the few of the link scores have the most to learn. */
const LINK_GAIN = 3;

/** The logits of silence and of talk at the start, where gates start open. Talk then has a probability of 88%. */
const OPEN = [0, 2];

/**
 * What each side says, weighted by how well its key fits the agent's query. Silence is an option with
 * a fit of 0, so an agent need not listen. `open` is [agent, episode, side, 1].
 */
function attended(
  { layers, wiring }: FeatureInputs,
  outputs: tf.Tensor,
  said: tf.Tensor,
  open: tf.Tensor,
): tf.Tensor {
  const heard = wiring.fromEachSide(said);
  const [agents = 0, episodes = 0, sides = 0] = heard.shape;
  const keys = tf.add(heard, layers.weight('sides', [sides, UNITS], { scale: 0.1 }));
  const query = tf.reshape(layers.dense('query', outputs, { gain: UNITS ** -0.5, bias: false }), [
    agents,
    episodes,
    1,
    UNITS,
  ]);
  const fits = tf.add(tf.sum(tf.mul(keys, query), 3, true), tf.mul(tf.sub(1, open), NEVER));
  const options = tf.concat(
    [tf.reshape(fits, [agents, episodes, sides]), tf.zeros([agents, episodes, 1])],
    2,
  );
  const shares = at(tf.split(tf.softmax(options), [sides, 1], 2), 0);
  return sideBySide(tf.mul(heard, tf.reshape(shares, [agents, episodes, sides, 1])));
}

/**
 * Scores each link from its own wave and extras, by one small network, and each phase by the sum over
 * the links that it lets go. What is learned at any link then holds at all, whatever the phases are.
 */
function linkScores({ layers, wiring, design, seen }: FeatureInputs): tf.Tensor {
  const ownInputs = ['waves', ...design.extras] as const;
  const onward = design.changes.includes('downstream')
    ? ownInputs.map((part) => `onward ${part}` as const)
    : [];
  const parts = [...ownInputs, ...onward];
  const flat = seen(...parts);
  const [agents = 0, rows = 0] = flat.shape;
  const links = tf.transpose(tf.reshape(flat, [agents, rows, parts.length, -1]), [0, 1, 3, 2]);
  const scores = layers.dense('links.score', layers.relu('links', links, LINK_UNITS), {
    units: 1,
    gain: 0.01,
  });
  return tf.mul(tf.matMul(tf.reshape(scores, [agents, rows, -1]), wiring.greens), LINK_GAIN);
}

/**
 * IC3Net, of Singh, Jain and Sukhbaatar (2019), where `design.changes` is empty. All agents have the same
 * weights, and each chooses at every step whether the others will hear it at the next.
 */
export const ic3Net: Algorithm = {
  criticSeesActions: true,
  features(inputs) {
    const { layers, wiring, design, seen } = inputs;
    const { dense, relu, toGates, lstm, bySteps } = layers;
    const has = (change: Change): boolean => design.changes.includes(change);
    const gates = bySteps(seen('gate'));
    const open = has('attention') ? bySteps(wiring.fromEachSide(seen('gate'))) : [];

    const waves = relu('waves', observed(inputs));
    const encoded = has('concatenation')
      ? tf.concat([waves, relu('fingerprints', seen('fingerprints'))], 2)
      : waves;
    const actor = lstm('lstm', toGates('lstm.input', encoded), (outputs, step) => {
      const said = tf.mul(outputs, at(gates, step));
      const heard = has('attention')
        ? attended(inputs, outputs, said, at(open, step))
        : wiring.meanOfOthers(said);
      return has('concatenation')
        ? toGates('lstm.messages', relu('messages', heard))
        : toGates('lstm.input', dense('messages', heard, { bias: false }));
    });
    return {
      actor,
      scores: has('link-scores') ? linkScores(inputs) : undefined,
      gate: dense('gate', actor, { units: 2, gain: 0.01, bias: has('open-gates') ? OPEN : [] }),
    };
  },
};
