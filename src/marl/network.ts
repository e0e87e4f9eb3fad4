import * as tf from '@tensorflow/tfjs';
import { mapValues } from 'es-toolkit';
import type { Team } from '../../schemas/teams.ts';
import { at } from '../base/collections.ts';
import { seededRandom, standardNormal } from '../base/random.ts';
import { operations } from '../learning/nn/devices/current.ts';
import { type Arrays, type Shape, sizeOfShape } from '../learning/nn/files/safetensors.ts';
import { weightOf, type Weights } from '../learning/nn/weights.ts';
import type { Algorithm } from './algorithms/algorithm.ts';
import { ia2c } from './algorithms/ia2c.ts';
import { ic3Net } from './algorithms/ic3net.ts';
import { fprint, ma2c } from './algorithms/ma2c.ts';
import { commNet, neurComm } from './algorithms/neurcomm.ts';
import { type AlgorithmName, type Design, isIc3Net } from './design.ts';
import {
  type Column,
  columnsOf,
  ofNeighbours,
  oneHot,
  type Part,
  type TeamObservation,
  type Sizes,
  sizesOf,
  tabulate,
} from './inputs.ts';
import { Layers, type Memory, type Start, type WeightSource } from './layers.ts';
import type { AgentState } from './state.ts';
import { NEVER, Wiring } from './wiring.ts';

const ALGORITHMS: Readonly<Record<AlgorithmName, Algorithm>> = {
  ia2c,
  fprint,
  ma2c,
  commnet: commNet,
  neurcomm: neurComm,
  ic3net: ic3Net,
  'ic3net-plus': ic3Net,
  ppo: ia2c,
};

/**
 * Under `hold`, a new phase lasts this long. Changing often keeps vehicles creeping, which a count of halted
 * ones rewards at once, and the capacity that the yellows cost is missed only minutes later.
 */
const HOLD_SECONDS = 15;

export type Memories = Readonly<Record<string, Memory>>;

/** Tensors are [agent, step × episode, …]. */
export interface Outputs {
  /** The log-probability of each phase. */
  readonly phases: tf.Tensor;
  /** The same of silence and of talk, if the network has a gate. */
  readonly gate: tf.Tensor | undefined;
  /** `actions` go by row and agent. */
  values(actions: readonly (readonly number[])[]): tf.Tensor;
  /** After the last step. */
  readonly memories: Memories;
}

/** A team's agents as one network: an algorithm's features, and the heads that all algorithms have. */
export class Network {
  readonly sizes: Sizes;
  private readonly wiring: Wiring;
  private readonly columns: Readonly<Record<Part, readonly Column<TeamObservation>[]>>;

  constructor(
    readonly team: Team,
    readonly design: Design,
    /** Gives all agents the same weights, even where the algorithm does not. */
    private readonly isTied = false,
  ) {
    this.sizes = sizesOf(team);
    this.wiring = new Wiring(team);
    this.columns = columnsOf(team);
  }

  /** At an episode's first decision nobody has acted, and there is nothing to say. */
  firstObservation(states: readonly AgentState[]): TeamObservation {
    const fingerprints = this.team.agents.map(({ phases }) => phases.map(() => 1 / phases.length));
    const zeros = states.map(() => 0);
    return { states, fingerprints, gates: zeros, holds: zeros };
  }

  holdsAfter({ states, holds }: TeamObservation, actions: readonly number[]): number[] {
    const seconds = this.design.changes.includes('hold') ? HOLD_SECONDS : 0;
    const afterChange = Math.ceil(seconds / this.team.pace.interval);
    return actions.map((action, agent) =>
      Math.max(0, (action === at(states, agent).phase ? at(holds, agent) : afterChange) - 1),
    );
  }

  /** `observations` go by step and episode. Without `memories`, the episodes begin. */
  run(
    weights: Weights,
    observations: readonly (readonly TeamObservation[])[],
    memories: Memories = {},
  ): Outputs {
    return this.pass((name) => weightOf(weights, name), observations, memories);
  }

  /** Of every weight, by name. */
  shapes(): Record<string, Shape> {
    return mapValues(this.needs(), ({ shape }) => shape);
  }

  initialWeights(seed: number): Arrays {
    return mapValues(this.needs(), ({ shape, scale, offsets = [] }, name) => {
      const random = seededRandom('initial weights', seed, name);
      const width = at(shape, shape.length - 1);
      const draw = (_: unknown, place: number): number =>
        (scale && scale * standardNormal(random)) + (offsets[place % width] ?? 0);
      return { shape, values: Float32Array.from({ length: sizeOfShape(shape) }, draw) };
    });
  }

  /** Gives each agent its own copy of any weights that were tied, unless the algorithm shares them. */
  untied(arrays: Arrays): Arrays {
    return mapValues(this.shapes(), (shape, name) => {
      const stored = arrays[name]?.values ?? [];
      const copy = (_: unknown, place: number): number => at(stored, place % stored.length);
      return { shape, values: Float32Array.from({ length: sizeOfShape(shape) }, copy) };
    });
  }

  dispose(): void {
    this.wiring.dispose();
  }

  /** Runs a blank step, and notes the weights that it asks for. */
  private needs(): Record<string, Start & { shape: Shape }> {
    const needs: Record<string, Start & { shape: Shape }> = {};
    const source: WeightSource = (name, shape, start) => {
      needs[name] = { shape, ...start };
      return tf.zeros([...shape]);
    };
    const blank = this.team.agents.map(() => ({ phase: 0, waves: [], queues: [], waits: [] }));
    tf.tidy(
      () =>
        void this.pass(source, [[this.firstObservation(blank)]], {}).values([blank.map(() => 0)]),
    );
    return needs;
  }

  private pass(
    source: WeightSource,
    observations: readonly (readonly TeamObservation[])[],
    memories: Memories,
  ): Outputs {
    const { team, design, wiring, sizes } = this;
    const algorithm = ALGORITHMS[design.algorithm];
    const rows = observations.flat();
    const isShared = isIc3Net(design) || this.isTied;
    const layers = new Layers(source, isShared, observations.length, { ...memories });
    const seen = (...parts: readonly Part[]): tf.Tensor =>
      tabulate(
        sizes.agents,
        rows,
        parts.flatMap((part) => this.columns[part]),
      );
    const {
      actor,
      critic = actor,
      scores,
      gate,
    } = algorithm.features({ layers, wiring, design, seen });
    const logits = layers.dense('phases', actor, { units: sizes.phases, gain: 0.01 });
    const actionColumns = ofNeighbours<readonly number[]>(team, {
      width: sizes.phases,
      of: (actions, agent) => oneHot(at(actions, agent)),
    });
    const terms = [
      logits,
      scores,
      wiring.mask,
      design.changes.includes('hold') && tf.mul(seen('barred'), NEVER),
    ];
    return {
      phases: operations().logSoftmax(
        terms.filter((term) => !!term).reduce((total, term) => tf.add(total, term)),
      ),
      gate: gate && operations().logSoftmax(gate),
      values(actions) {
        const told = algorithm.criticSeesActions
          ? [tabulate(sizes.agents, actions, actionColumns)]
          : [];
        return layers.dense('value', tf.concat([critic, ...told], 2), { units: 1, gain: 0.1 });
      },
      memories: layers.memories,
    };
  }
}
