import { Mutex, range } from 'es-toolkit';
import * as z from 'zod';
import { refuse } from '../../src/base/errors.ts';
import { actionChecker } from '../../src/edge/actions.ts';
import { emptyQueues, ENGINE_CHOICES, type Queues } from '../../src/edge/engine.ts';
import { Episodes } from '../../src/edge/episodes.ts';
import { openSite } from '../../src/edge/open-site.ts';
import { parametersOf } from '../../src/edge/parameters.ts';
import { checkedOptions } from '../options/check.ts';
import type { EdgeEnvironment, EdgeOptions, EdgeState } from './environment-api.ts';

const optionsSchema = z.looseObject({
  scenario: z.string().optional(),
  warmup: z.number().min(0).optional(),
  scale: z.number().min(0.01).max(100).optional(),
  device: z.enum(ENGINE_CHOICES).default('auto'),
  signedActions: z.boolean().default(false),
});

const seedsSchema = z.array(z.int().min(0)).min(1);

interface Running {
  readonly episodes: Episodes;
  readonly check: ReturnType<typeof actionChecker>;
  readonly slot: number;
  readonly queues: Queues;
}

async function stateOf({ episodes, slot, queues }: Running): Promise<EdgeState> {
  const { slots } = episodes.site.parameters;
  const { observation } = episodes.site.sizes;
  await episodes.release(slot);
  const seen = await (await episodes.slot(slot)).observe(queues);
  const values = seen instanceof Float32Array ? seen : new Float32Array(seen);
  return {
    slot,
    progress: Math.min(1, slot / Math.max(1, slots - 1)),
    done: slot === slots,
    observations: range(episodes.seeds.length).map((episode) =>
      values.subarray(episode * observation, (episode + 1) * observation),
    ),
  };
}

/** Vehicles whose tasks run locally, on other vehicles, on edge nodes or in the cloud. */
export async function openEdgeEnvironment(given: EdgeOptions = {}): Promise<EdgeEnvironment> {
  const options = checkedOptions('openEdgeEnvironment', optionsSchema, given);
  const { scenario, warmup, scale, device, signedActions, ...parameters } = options;
  const site = await openSite(parametersOf(parameters), { scenario, warmup, scale });
  const { clients, servers, edges, tasksPerClient, places, offloading, allocation, observation } =
    site.sizes;
  let running: Running | undefined;
  /** Calls that overlap take effect in their order. */
  const turns = new Mutex();
  const inOrder = async <Result>(work: () => Promise<Result>): Promise<Result> => {
    await turns.acquire();
    return work().finally(() => turns.release());
  };
  const close = async (): Promise<void> => {
    await running?.episodes.close();
    running = undefined;
  };
  return {
    sizes: {
      clients,
      servers,
      edges,
      tasksPerClient,
      places: { ...places },
      options: site.sizes.options,
      offloading,
      allocation,
      observation,
    },
    slots: site.parameters.slots,
    reset: (wanted) =>
      inOrder(async () => {
        const seeds =
          seedsSchema.safeParse(wanted).data ??
          refuse('Give a list of one or more seeds, each a whole number from 0.');
        const episodes = await Episodes.open(site, seeds, device);
        await close();
        const check = actionChecker(site.sizes, seeds.length, signedActions);
        return stateOf(
          (running = { episodes, check, slot: 0, queues: emptyQueues(site.sizes, seeds.length) }),
        );
      }),
    step: (actions) =>
      inOrder(async () => {
        if (!running || running.slot === site.parameters.slots)
          refuse('No episode is under way. Call reset.');
        const { episodes, check, slot, queues } = running;
        const checked = check(actions);
        const outcome = await (await episodes.slot(slot)).step(queues, checked);
        return {
          ...(await stateOf(
            (running = { episodes, check, slot: slot + 1, queues: outcome.queues }),
          )),
          rewards: [...outcome.reward],
          costs: [...outcome.cost],
          rawCosts: [...outcome.rawCost],
          drifts: [...outcome.drift],
          admitted: [...outcome.admitted],
          backlogs: [...outcome.backlog],
        };
      }),
    close: () => inOrder(close),
  };
}
