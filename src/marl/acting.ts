import * as tf from '@tensorflow/tfjs';
import { mapValues, range } from 'es-toolkit';
import { at, indexOfMax } from '../base/collections.ts';
import { type Random, weightedPicker } from '../base/random.ts';
import { scoped } from '../learning/nn/gradients.ts';
import type { Weights } from '../learning/nn/weights.ts';
import type { Advice } from './environment.ts';
import type { TeamObservation } from './inputs.ts';
import type { Memories, Network } from './network.ts';

/** What the agents of one episode chose at one decision. The lists are by agent. */
export interface Move extends Omit<TeamObservation, 'states'> {
  readonly actions: readonly number[];
  /** Of its action and its gate together. */
  readonly logProbs: readonly number[];
}

/** Picks an index by the probabilities. */
export type Chooser = (probs: readonly number[]) => number;

export const mostLikely: Chooser = indexOfMax;

export function sampling(random: Random): Chooser {
  return (probs) => weightedPicker(range(probs.length), (index) => at(probs, index))(random);
}

export interface ActResult {
  /** By episode. */
  readonly moves: readonly Move[];
  /** By episode and agent. */
  readonly values: readonly (readonly number[])[];
  /** The caller disposes of these. */
  readonly memories: Memories;
}

export function disposeOf(memories: Memories): void {
  tf.dispose(Object.values(memories).flat());
}

export type SavedMemories = Readonly<
  Record<string, readonly { shape: number[]; values: Float32Array }[]>
>;

export async function savedMemories(memories: Memories): Promise<SavedMemories> {
  const saved: Record<string, SavedMemories[string]> = {};
  for (const [name, memory] of Object.entries(memories))
    saved[name] = await Promise.all(
      memory.map(async (part) => ({ shape: part.shape, values: await part.data<'float32'>() })),
    );
  return saved;
}

export function restoredMemories(saved: SavedMemories): Memories {
  return mapValues(saved, (parts) => {
    const tensors = parts.map(({ shape, values }) => tf.tensor(values, shape));
    return [at(tensors, 0), at(tensors, 1)] as const;
  });
}

/** By episode, a teacher's probabilities, and the share that they have in those that the agents act by. */
export interface Guidance {
  readonly advice: readonly Advice[];
  readonly share: number;
}

function guided(unguided: Advice, advice: Advice, share: number): Advice {
  return unguided.map((probs, agent) =>
    probs.map((prob, phase) => (1 - share) * prob + share * (at(advice, agent)[phase] ?? 0)),
  );
}

/** One decision of every agent, in each of some episodes. */
export async function act(
  network: Network,
  weights: Weights,
  observations: readonly TeamObservation[],
  before: Memories,
  choose: Chooser,
  guidance?: Guidance,
): Promise<ActResult> {
  const { agents } = network.team;
  let acted: Omit<ActResult, 'memories'> = { moves: [], values: [] };
  // A scope searches all of its result for tensors, so that holds nothing else.
  const memories = await scoped(async () => {
    const outputs = network.run(weights, [observations], before);
    const phases = await outputs.phases.data();
    const gate = await outputs.gate?.data();
    const moves = observations.map((obs, episode): Move => {
      const probsIn = (all: ArrayLike<number>, agent: number, count: number): number[] => {
        const start =
          ((agent * observations.length + episode) * all.length) /
          agents.length /
          observations.length;
        return range(count).map((index) => Math.exp(at(all, start + index)));
      };
      // The phases that an agent lacks are not even offered.
      const fingerprints = agents.map((member, agent) =>
        probsIn(phases, agent, member.phases.length),
      );
      const actingProbs = guidance
        ? guided(fingerprints, at(guidance.advice, episode), guidance.share)
        : fingerprints;
      const gateProbs = agents.map((_, agent) => (gate ? probsIn(gate, agent, 2) : [1]));
      const actions = actingProbs.map(choose);
      const gates = gateProbs.map(choose);
      const logProbs = actions.map((action, agent) =>
        Math.log(at(at(fingerprints, agent), action) * at(at(gateProbs, agent), at(gates, agent))),
      );
      return {
        actions,
        gates,
        fingerprints,
        logProbs,
        holds: network.holdsAfter(obs, actions),
      };
    });
    const all = await outputs.values(moves.map(({ actions }) => actions)).data();
    acted = {
      moves,
      values: observations.map((_, e) =>
        agents.map((_, agent) => at(all, agent * observations.length + e)),
      ),
    };
    return outputs.memories;
  });
  return { ...acted, memories };
}
