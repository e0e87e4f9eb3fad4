/** One episode at a time of the edge environment. */
import { pick } from 'es-toolkit';
import { at } from '../../src/base/collections.ts';
import { openEdgeEnvironment } from '../edge/environment.ts';
import type { EdgeOptions, EdgeState } from '../edge/environment-api.ts';
import type { Message } from './channel.ts';
import type { Service } from './service.ts';

function messageOf(state: EdgeState, measures: object = {}): Message {
  const body = { ...pick(state, ['slot', 'progress', 'done']), ...measures };
  return { body, floats: state.observations };
}

export async function openEdge(options: unknown): Promise<Service> {
  const environment = await openEdgeEnvironment(options as EdgeOptions);
  const { sizes, slots } = environment;
  return {
    description: { sizes, slots },
    methods: {
      reset: async (seed: number) => messageOf(await environment.reset([seed])),
      async step(_: null, action = new Float32Array()) {
        const step = await environment.step({
          offloading: [action.subarray(0, sizes.offloading)],
          allocation: [action.subarray(sizes.offloading)],
        });
        return messageOf(step, {
          reward: at(step.rewards, 0),
          cost: at(step.costs, 0),
          raw_cost: at(step.rawCosts, 0),
          drift: at(step.drifts, 0),
          admitted: at(step.admitted, 0),
          backlog: at(step.backlogs, 0),
        });
      },
    },
    close: () => environment.close(),
  };
}
