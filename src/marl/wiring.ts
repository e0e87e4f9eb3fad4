import * as tf from '@tensorflow/tfjs';
import { range } from 'es-toolkit';
import type { Team } from '../../schemas/teams.ts';
import { at } from '../base/collections.ts';
import { lightsOf, sizesOf } from './inputs.ts';

/** Added to a logit, it leaves a probability of exactly 0. */
export const NEVER = -1e9;

/** A team's shape as tensors. Messages move by products with these, which any device can differentiate. */
export class Wiring {
  /** [agent, 1, phase]: 0, or `NEVER` for a phase that the agent lacks. */
  readonly mask: tf.Tensor;
  /** [agent, link, phase]: `lightsOf` each phase. */
  readonly greens: tf.Tensor;
  /** [agent × side, agent] */
  private readonly picks: tf.Tensor;
  /** [agent, agent] */
  private readonly neighbourShares: tf.Tensor;
  private readonly otherShares: tf.Tensor;

  constructor(team: Team) {
    const { agents } = team;
    const { links, phases } = sizesOf(team);
    const across = (weightOf: (other: number) => number): number[] =>
      range(agents.length).map(weightOf);
    this.mask = tf.tensor3d(
      agents.map((agent) => [range(phases).map((p) => (p < agent.phases.length ? 0 : NEVER))]),
    );
    this.greens = tf.tensor3d(
      agents.map((agent) => {
        const lights = agent.phases.map(lightsOf);
        return range(links).map((link) => range(phases).map((phase) => lights[phase]?.[link] ?? 0));
      }),
    );
    this.picks = tf.tensor2d(
      agents.flatMap(({ neighbours }) =>
        neighbours.map((one) => across((other) => Number(other === one))),
      ),
    );
    this.neighbourShares = tf.tensor2d(
      agents.map(({ neighbours }) => {
        const heard = neighbours.filter((one) => one !== null);
        return across((other) => (heard.includes(other) ? 1 / heard.length : 0));
      }),
    );
    this.otherShares = tf.tensor2d(
      agents.map((_, agent) => across((other) => (other === agent ? 0 : 1 / (agents.length - 1)))),
    );
  }

  /** [agent, row, width] → [agent, row, side, width], with zeros where there is no neighbour. */
  fromEachSide(x: tf.Tensor): tf.Tensor {
    const [agents = 0, rows = 0, width = 0] = x.shape;
    const picked = tf.matMul(this.picks, tf.reshape(x, [agents, -1]));
    return tf.transpose(tf.reshape(picked, [agents, -1, rows, width]), [0, 2, 1, 3]);
  }

  /** Both are 0 for an agent that has nobody to hear. */
  meanOfNeighbours(x: tf.Tensor): tf.Tensor {
    return mixed(this.neighbourShares, x);
  }

  meanOfOthers(x: tf.Tensor): tf.Tensor {
    return mixed(this.otherShares, x);
  }

  dispose(): void {
    tf.dispose([this.mask, this.greens, this.picks, this.neighbourShares, this.otherShares]);
  }
}

function mixed(shares: tf.Tensor, x: tf.Tensor): tf.Tensor {
  return tf.reshape(tf.matMul(shares, tf.reshape(x, [at(x.shape, 0), -1])), x.shape);
}

/** [agent, row, side, width] → [agent, row, side × width] */
export function sideBySide(x: tf.Tensor): tf.Tensor {
  return tf.reshape(x, [at(x.shape, 0), at(x.shape, 1), -1]);
}
