import * as tf from '@tensorflow/tfjs';
import { range } from 'es-toolkit';
import { expect, test } from 'vitest';
import { TOY_TEAM, toyEnvironment } from '../../testing/teams.ts';
import { mean } from '../base/collections.ts';
import { seededRandom } from '../base/random.ts';
import { startDevice } from '../learning/nn/devices/choice.ts';
import { ALGORITHM_NAMES, type AlgorithmName, designOf } from './design.ts';
import { type Imitation, Learner } from './learner.ts';
import { Network } from './network.ts';
import { settingsOf } from './settings.ts';

const wasm = await startDevice('wasm');

async function rewardsInTraining(
  algorithm: AlgorithmName,
  preset: 'quick' | 'published',
  changes: object,
  rounds: number,
  imitation?: Imitation,
) {
  // The busy link changes at every step, so a hold could only lose.
  const network = new Network(TOY_TEAM, designOf({ algorithm, without: ['hold'] }, false));
  const settings = { ...settingsOf(preset, network.design, TOY_TEAM), ...changes };
  const learner = new Learner(wasm, network, settings, network.initialWeights(1));
  const rewards: number[] = [];
  const tensors: number[] = [];
  for (const round of range(rounds)) {
    const own: number[] = [];
    await learner.play(toyEnvironment(10), {
      seeds: range(8).map((episode) => 8 * round + episode),
      random: seededRandom('toy', round),
      maxSteps: 10,
      imitation,
      shareLeft: () => 1,
      onStep: ({ after }) => void own.push(mean(after.rewards.flat())),
    });
    rewards.push(mean(own));
    tensors.push(tf.memory().numTensors);
  }
  expect(new Set(tensors).size, 'tensors are leaking').toBe(1);
  return rewards;
}

// Random play loses 2/3 with three phases and 1/2 with two, or 0.58 in the mean.
test.each(ALGORITHM_NAMES)('%s learns to serve the busy link', async (algorithm) => {
  const changes = {
    segment: 2,
    horizon: algorithm === 'ppo' ? 10 : 2,
    learningRate: 0.005,
    gamma: 0.3,
  };
  const rewards = await rewardsInTraining(
    algorithm,
    'quick',
    changes,
    algorithm === 'ppo' ? 5 : 10,
  );
  expect(rewards[0]).toBeLessThan(-0.4);
  expect(rewards.at(-1)).toBeGreaterThan(-0.15);
});

test('agents learn from a teacher alone, in the states that they reach', async () => {
  // With no reward to learn from, only the teacher can raise it.
  const changes = { segment: 2, horizon: 10, epochs: 2, learningRate: 0.005, maxReward: 0 };
  const imitation = { teacher: () => [], teacherShare: 0 };
  const rewards = await rewardsInTraining('ic3net', 'quick', changes, 5, imitation);
  expect(rewards[0]).toBeLessThan(-0.4);
  expect(rewards.at(-1)).toBeGreaterThan(-0.15);
});

test('the published settings learn too, with RMSprop and whole rewards', async () => {
  const changes = { segment: 2, horizon: 2, learningRate: 0.01, gamma: 0.3, divisor: 1 };
  expect((await rewardsInTraining('ia2c', 'published', changes, 16)).at(-1)).toBeGreaterThan(-0.15);
});
