import { type EdgeEvent, edgeEvent, type EdgeSetting } from '../schemas/edge.ts';
import { MAX_EVENT_BYTES } from '../schemas/envelope.ts';
import { at } from '../src/base/collections.ts';
import { GreenforkError } from '../src/base/errors.ts';
import { contentId } from '../src/base/hash.ts';
import type { OnProgress } from '../src/base/process-pool.ts';
import { gibibytes, mebibytes } from '../src/base/format.ts';
import { emptyQueues, type Numbers, partOf } from '../src/edge/engine.ts';
import type { Episodes } from '../src/edge/episodes.ts';
import { labelled } from '../src/edge/labelling.ts';
import { measuresIn, type Play } from '../src/edge/playing.ts';
import type { Offloader } from '../src/edge/policies.ts';
import type { Site } from '../src/edge/site.ts';
import type { EventLog } from '../src/log/event-log.ts';
import { AttemptEvents } from './attempt-events.ts';

/** The materialiser holds an episode until it is finished, and a batch's finish together. */
const MOST_BATCH_BYTES = 2 ** 29;

/** As JSON, at most. */
const NUMBER_BYTES = 13;
const OFFLOAD_BYTES = 5400;

export interface Recipe extends Required<Play> {
  readonly horizon: number;
}

export function edgeEpisodeId(site: Site, recipe: Recipe, seed: number): string {
  const { policy, exploration, labelledTasks, horizon } = recipe;
  // The keys are part of the id.
  return contentId([site.id, policy.id, { exploration, noted: labelledTasks, horizon }, seed]);
}

export function settingOf(
  { site, engine }: Episodes,
  policy: Offloader,
  seed: number,
): EdgeSetting {
  return {
    site_id: site.id,
    ...site.origin,
    parameters: JSON.stringify(site.parameters),
    seed,
    policy: policy.name,
    policy_id: policy.id,
    engine: engine.name,
  };
}

/** How many episodes can be recorded side by side. It refuses a site of which not even one can. */
export function recordableEpisodes({ sizes, parameters }: Site, labelledTasks: number): number {
  const numbers = sizes.observation + sizes.offloading + sizes.allocation;
  const slot = NUMBER_BYTES * numbers + OFFLOAD_BYTES * Math.min(labelledTasks, sizes.offloading);
  const episodes = Math.floor(MOST_BATCH_BYTES / (slot * parameters.slots));
  if (slot <= MAX_EVENT_BYTES && episodes > 0) return episodes;
  throw new GreenforkError(
    'bad-option',
    slot > MAX_EVENT_BYTES
      ? `A slot would make an event of about ${mebibytes(slot)}, and the limit is ${MAX_EVENT_BYTES / 2 ** 20} MiB. Lower --vehicles, --edges or --rows-per-slot.`
      : `An episode would make about ${gibibytes(slot * parameters.slots)} of events, and the limit is ${gibibytes(MOST_BATCH_BYTES)}. Lower --slots, and raise --episodes.`,
  );
}

/** With nine digits, a float32 is read back as it was. */
function rowOf(values: Numbers, batch: number, environment: number): number[] {
  return Array.from(partOf(values, batch, environment), (value) =>
    Number.isInteger(value) ? value : Number(Math.fround(value).toPrecision(9)),
  );
}

/** Plays a batch of episodes, and sends each slot with the outcomes of its labelled tasks. */
export async function produceEdgeEpisodes(
  episodes: Episodes,
  recipe: Recipe,
  { log, topic, onProgress }: { log: EventLog; topic: string; onProgress: OnProgress },
): Promise<void> {
  const { site, seeds } = episodes;
  const { slots } = episodes.site.parameters;
  const senders = seeds.map(
    (seed) =>
      new AttemptEvents<EdgeEvent>(log, topic, edgeEpisodeId(site, recipe, seed), edgeEvent),
  );
  for (const [environment, sender] of senders.entries()) {
    const setting = settingOf(episodes, recipe.policy, at(seeds, environment));
    await sender.send('started', {
      type: 'edge-started',
      episode: { ...setting, exploration: recipe.exploration },
    });
  }
  let queues = emptyQueues(site.sizes, seeds.length);
  for await (const { index, staged, before, actions, outcome, offloads } of labelled(
    episodes,
    recipe,
    recipe.horizon,
    onProgress,
  )) {
    const observations = await staged.observe(before);
    for (const [environment, sender] of senders.entries()) {
      const ownRow = (values: Numbers): number[] => rowOf(values, seeds.length, environment);
      const step = {
        slot: index,
        observation: ownRow(observations),
        offloading: ownRow(actions.offloading),
        allocation: ownRow(actions.allocation),
        ...measuresIn(outcome, environment),
        done: index === slots - 1,
      };
      await sender.send(String(index), {
        type: 'edge-step',
        step,
        offloads: [...at(offloads, environment)],
      });
    }
    queues = outcome.queues;
  }
  const last = await (await episodes.slot(slots)).observe(queues);
  for (const [environment, sender] of senders.entries())
    await sender.send('finished', {
      type: 'edge-finished',
      steps: slots,
      last_observation: rowOf(last, seeds.length, environment),
    });
}
