import * as tf from '@tensorflow/tfjs';
import { mapValues, range } from 'es-toolkit';
import { describe, expect, test } from 'vitest';
import { TOY_TEAM, toyEnvironment } from '../../testing/teams.ts';
import { seededRandom, standardNormal } from '../base/random.ts';
import { startDevice } from '../learning/nn/devices/choice.ts';
import type { Arrays } from '../learning/nn/files/safetensors.ts';
import { differentiate, scoped } from '../learning/nn/gradients.ts';
import { fromArrays, type Weights } from '../learning/nn/weights.ts';
import { act, sampling } from './acting.ts';
import { type AlgorithmName, designOf } from './design.ts';
import type { TeamObservation } from './inputs.ts';
import { Learner } from './learner.ts';
import { ppoGain } from './loss.ts';
import { Network } from './network.ts';
import { settingsOf } from './settings.ts';

const wasm = await startDevice('wasm');

const networkOf = (algorithm: AlgorithmName) =>
  new Network(TOY_TEAM, designOf({ algorithm, observeAll: true }, false));

/** Heads start near 0, which would hide what reaches them. */
function livelyArrays(network: Network): Arrays {
  const random = seededRandom('lively');
  return mapValues(network.initialWeights(1), ({ shape, values }) => ({
    shape,
    values: values.map((value) => value + 0.1 * standardNormal(random)),
  }));
}

/** Three steps of one episode. Agent 1's waits are a `secret` that no other agent observes. */
function sightsWith(
  network: Network,
  { secret = 0, gates = [1, 1, 1, 1] } = {},
): TeamObservation[][] {
  const random = seededRandom('sights');
  return range(3).map(() => {
    const states = TOY_TEAM.agents.map(({ phases }, agent) => ({
      phase: 0,
      waves: phases.map(random),
      queues: [],
      waits: phases.map(() => (agent === 1 ? secret : 50)),
    }));
    return [{ ...network.firstObservation(states), gates }];
  });
}

/** The log-probability that an agent gives its first phase at the last step. */
function lastChoice(
  network: Network,
  weights: Weights,
  observations: TeamObservation[][],
  agent: number,
) {
  return tf.sum(
    tf.slice(
      network.run(weights, observations).phases,
      [agent, observations.length - 1, 0],
      [1, 1, 1],
    ),
  );
}

async function gradientsOf(arrays: Arrays, loss: (weights: Weights) => tf.Tensor) {
  const found: Record<string, Float32Array> = {};
  await scoped(async () => {
    const weights = fromArrays(arrays);
    const { gradients } = await differentiate(() => loss(weights), Object.values(weights));
    Object.keys(weights).forEach(
      (name, index) => (found[name] = gradients[index]!.dataSync<'float32'>().slice()),
    );
  });
  return found;
}

test.each([
  ['neurcomm', true],
  ['commnet', true],
  ['ia2c', false],
  ['fprint', false],
] as const)(
  "%s: whether one agent's choice has a gradient in another's weights",
  async (algorithm, crosses) => {
    const network = networkOf(algorithm);
    const { waves } = await gradientsOf(livelyArrays(network), (w) =>
      lastChoice(network, w, sightsWith(network), 0),
    );
    const size = waves!.length / 4;
    const reached = range(4).map((agent) =>
      waves!.subarray(agent * size, (agent + 1) * size).some(Boolean),
    );
    // Agent 2 is two hops away, and agent 3 has no neighbours.
    expect(reached).toEqual([true, crosses, crosses, false]);
  },
);

describe.each(['ic3net', 'ic3net-plus'] as const)('%s', (algorithm) => {
  const heardWith = (gates: number[], agent = 0) => {
    const network = networkOf(algorithm);
    const arrays = livelyArrays(network);
    const [one, other] = [0, 150].map((secret) =>
      tf.tidy(() =>
        lastChoice(
          network,
          fromArrays(arrays),
          sightsWith(network, { secret, gates }),
          agent,
        ).arraySync(),
      ),
    );
    return one !== other;
  };

  test('a closed gate passes nothing, and an open one does', () => {
    expect(heardWith([1, 0, 1, 1])).toBe(false);
    expect(heardWith([0, 1, 0, 0])).toBe(true);
    expect(heardWith([1, 1, 1, 1], 3)).toBe(algorithm === 'ic3net');
  });

  test('gradients cross a message only through an open gate', async () => {
    const network = networkOf(algorithm);
    const reaches = async (gates: number[]) => {
      // Only agent 1 has waits, so only through its message can their weights matter to agent 0.
      const observations = sightsWith(network, { secret: 150, gates }).map(([obs]) => [
        {
          ...obs!,
          states: obs!.states.map((own, agent) => (agent === 1 ? own : { ...own, waits: [] })),
        },
      ]);
      const { waves } = await gradientsOf(livelyArrays(network), (w) =>
        lastChoice(network, w, observations, 0),
      );
      return waves!.subarray(9 * 64, 12 * 64).some(Boolean);
    };
    expect([await reaches([1, 1, 1, 1]), await reaches([1, 0, 1, 1])]).toEqual([true, false]);
  });
});

test.each(['commnet', 'neurcomm', 'ic3net-plus'] as const)(
  '%s has the gradient of finite differences',
  async (algorithm) => {
    const network = networkOf(algorithm);
    const arrays = livelyArrays(network);
    const observations = sightsWith(network, { secret: 80 });
    const loss = (weights: Weights) => lastChoice(network, weights, observations, 0);
    for (const [name, gradient] of Object.entries(await gradientsOf(arrays, loss))) {
      const norm = Math.hypot(...gradient.filter(Boolean).subarray(0, 60_000));
      if (/^(value|gate)/.test(name)) continue;
      const { shape, values } = arrays[name]!;
      const step = 0.005 / norm;
      const [above, below] = [step, -step].map((by) => {
        const moved = {
          shape,
          values: values.map((value, place) => value + by * gradient[place]!),
        };
        return tf.tidy(() => loss(fromArrays({ ...arrays, [name]: moved })).arraySync() as number);
      });
      const expected = gradient.reduce((total, slope) => total + slope * slope, 0) / norm;
      expect(Math.abs((above! - below!) / 0.01 - expected), name).toBeLessThan(
        0.05 * expected + 1e-4,
      );
    }
  },
);

test('steps one by one give what a whole segment does', async () => {
  const network = networkOf('ic3net-plus');
  const weights = fromArrays(livelyArrays(network));
  const observations = sightsWith(network);
  let acted = await act(network, weights, observations[0]!, {}, () => 0);
  for (const step of observations.slice(1))
    acted = await act(network, weights, step, acted.memories, () => 0);
  const whole = lastChoice(network, weights, observations, 1).arraySync() as number;
  expect(Math.log(acted.moves[0]!.fingerprints[1]![0]!)).toBeCloseTo(whole, 5);
});

test.each(['ma2c', 'neurcomm'] as const)(
  '%s acts the same once its weights are untied',
  (algorithm) => {
    const network = networkOf(algorithm);
    const tied = new Network(TOY_TEAM, network.design, true);
    const arrays = livelyArrays(tied);
    const sights = sightsWith(network, { secret: 80 });
    const expected = tied.run(fromArrays(arrays), sights).phases.dataSync();
    const found = network.run(fromArrays(network.untied(arrays)), sights).phases.dataSync();
    expect([...found]).toEqual([...expected].map((value) => expect.closeTo(value, 4)));
  },
);

test('a phase that an agent lacks has no probability, however its logit is pushed', async () => {
  const network = networkOf('ic3net');
  const bias = { shape: [1, 1, 3], values: Float32Array.of(0, 0, 50) };
  const weights = fromArrays({ ...livelyArrays(network), 'phases.bias': bias });
  const [step] = sightsWith(network);
  const probs = tf.exp(network.run(weights, [step!]).phases).arraySync() as number[][][];
  expect(probs.map(([own]) => own![2])).toEqual([
    1,
    1,
    expect.closeTo(0, 30),
    expect.closeTo(0, 30),
  ]);
  const { moves } = await act(
    network,
    weights,
    range(50).map(() => step![0]!),
    {},
    sampling(seededRandom(1)),
  );
  expect(
    [0, 2].map((agent) => [...new Set(moves.map(({ actions }) => actions[agent]))].sort()),
  ).toEqual([[2], [0, 1]]);
});

test.each([
  ['ic3net-plus', [1, 1, 1, 0, 0, 0, 1]],
  ['ic3net', [1, 0, 1, 0, 1, 0, 1]],
] as const)('%s, set on changing its phase, shows %j', async (algorithm, expected) => {
  const network = networkOf(algorithm);
  const weights = fromArrays(network.initialWeights(1));
  let obs = sightsWith(network)[0]![0]!;
  const shown: number[] = [];
  while (shown.length < expected.length) {
    const other = 1 - obs.states[0]!.phase;
    const { moves } = await act(network, weights, [obs], {}, (probs) =>
      probs[other] ? other : probs.findIndex(Boolean),
    );
    const { actions } = moves[0]!;
    shown.push(actions[0]!);
    obs = {
      ...moves[0]!,
      states: obs.states.map((own, agent) => ({ ...own, phase: actions[agent]! })),
    };
  }
  expect(shown).toEqual(expected);
});

test("PPO's gain is clipped on the side of the advantage alone", () => {
  const gain = ppoGain(0.2)({
    logProb: tf.log(tf.tensor([0.75, 0.75, 0.25, 0.25])),
    oldLogProb: tf.log(tf.fill([4], 0.5)),
    advantage: tf.tensor([2, -2, 2, -2]),
  });
  expect(gain.arraySync()).toEqual([2.4, -3, 1, -1.6].map((value) => expect.closeTo(value, 5)));
});

test('the published settings sum the loss over the agents', async () => {
  const network = new Network(TOY_TEAM, designOf({ algorithm: 'neurcomm' }, false));
  const defaults = settingsOf('published', network.design, TOY_TEAM);
  const firstUpdate = (settings: typeof defaults) =>
    new Learner(wasm, network, settings, network.initialWeights(1)).play(toyEnvironment(3), {
      seeds: [0],
      random: seededRandom('toy'),
      maxSteps: 3,
      shareLeft: () => 1,
      onStep: () => undefined,
    });
  const summed = await firstUpdate(defaults);
  const averaged = await firstUpdate({ ...defaults, sumsAgents: false });
  expect(summed.gradientNorm / averaged.gradientNorm).toBeCloseTo(TOY_TEAM.agents.length, 3);
});
