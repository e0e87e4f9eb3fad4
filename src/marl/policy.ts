import * as tf from '@tensorflow/tfjs';
import { at } from '../base/collections.ts';
import { GreenforkError, refuse } from '../base/errors.ts';
import { sha256 } from '../base/hash.ts';
import { seededRandom } from '../base/random.ts';
import { type Device, onDevice } from '../learning/nn/devices/current.ts';
import type { DeviceChoice } from '../learning/settings.ts';
import { bytesOf, damaged, type ModelFiles } from '../learning/nn/files/model-files.ts';
import { fromArrays, type Weights } from '../learning/nn/weights.ts';
import { phaseAction } from '../signals/control/free-rules.ts';
import type { NetworkReading, Policy, Tracker } from '../signals/control/policy.ts';
import {
  act,
  disposeOf,
  mostLikely,
  type Move,
  restoredMemories,
  sampling,
  type SavedMemories,
  savedMemories,
} from './acting.ts';
import { deviceFor } from './device.ts';
import { misfitsOf } from './fit.ts';
import { ID_PREFIX, SAMPLING_ID, WEIGHTS_FILE } from './settings.ts';
import { decodeTeamModel, type TeamModel } from './model.ts';
import { Network } from './network.ts';
import { statesOf } from './state.ts';

interface TeamState {
  readonly move: Move;
  /** On the host, so that nothing needs disposing. */
  readonly memories: SavedMemories;
}

interface Loaded {
  readonly device: Device;
  readonly network: Network;
  readonly weights: Weights;
}

async function load(
  { team, design, arrays }: TeamModel,
  files: ModelFiles,
  choice: DeviceChoice,
): Promise<Loaded> {
  const device = await deviceFor(choice);
  return onDevice(device, () => {
    const network = new Network(team, design);
    for (const [name, shape] of Object.entries(network.shapes())) {
      if (String(arrays[name]?.shape) === String(shape)) continue;
      network.dispose();
      throw damaged(files, WEIGHTS_FILE, `it lacks a weight ${name} of shape [${String(shape)}]`);
    }
    return { device, network, weights: fromArrays(arrays) };
  });
}

/**
 * A trained team as a policy. All its agents act once at each decision time, from their memories of the
 * one before. So a choice depends on the run's past alone, and a branch goes on from the same memory.
 */
export function teamPolicy(files: ModelFiles, isSampling: boolean, choice: DeviceChoice): Policy {
  const model = decodeTeamModel(files);
  const { team } = model;
  let loading: Promise<Loaded> | undefined;

  async function next(
    { time, seed, greens, readings }: NetworkReading,
    last: TeamState | undefined,
  ): Promise<TeamState> {
    const { device, network, weights } = await (loading ??= load(model, files, choice));
    const states = statesOf(team, readings, greens);
    const obs = last ? { ...last.move, states } : network.firstObservation(states);
    const choose = isSampling ? sampling(seededRandom('agents', seed, time)) : mostLikely;
    return onDevice(device, async () => {
      const before = restoredMemories(last?.memories ?? {});
      const { moves, memories } = await act(network, weights, [obs], before, choose).finally(() =>
        disposeOf(before),
      );
      return {
        move: at(moves, 0),
        memories: await savedMemories(memories).finally(() => disposeOf(memories)),
      };
    });
  }
  const tracker: Tracker<TeamState> = { stretches: team.stretches, next };

  return {
    id: `${ID_PREFIX}${sha256(bytesOf(files, WEIGHTS_FILE))}${isSampling ? SAMPLING_ID : ''}`,
    blobs: () => [bytesOf(files, WEIGHTS_FILE)],
    tracker,
    checkFit(signals, scenario) {
      for (const misfit of misfitsOf(team, signals)) {
        const message = `${files.label} was trained on ${model.scenario}, and does not fit ${scenario}: ${misfit}`;
        throw new GreenforkError('bad-model', message);
      }
    },
    async close() {
      const closing = loading;
      loading = undefined;
      // A load that failed has told its caller, and holds nothing.
      const loaded = await closing?.catch(() => undefined);
      if (!loaded) return;
      await onDevice(loaded.device, () => {
        loaded.network.dispose();
        tf.dispose(loaded.weights);
      });
    },
    decide({ stateOf, observation }) {
      const state = stateOf?.(tracker);
      if (state === undefined)
        refuse(
          `${files.label} reads detectors all over its network, so it can only run in a simulation. Give scenarios in place of --offline.`,
        );
      const agent = team.agents.findIndex(({ id }) => id === observation.plan.id);
      return { action: phaseAction(at(state.move.actions, agent)) };
    },
  };
}
