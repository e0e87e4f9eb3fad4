import { group } from 'd3-array';
import { sumBy } from 'es-toolkit';
import { districtEpisodes } from '../../producers/district-jobs.ts';
import { type EpisodeJob, planEpisodes } from '../../producers/signal-jobs.ts';
import type { Action, Outcome } from '../../schemas/signals.ts';
import { at, mean } from '../../src/base/collections.ts';
import { percent } from '../../src/base/format.ts';
import { greedy } from '../../src/signals/control/greedy.ts';
import { districtsOf } from '../../src/signals/episode/districts.ts';
import { exploring, labelEpisode, type Labelling } from '../../src/signals/episode/labelling.ts';
import { withEpisode } from '../../src/signals/episode/replay.ts';
import type { DecisionPoint } from '../../src/signals/episode/run.ts';
import { Sharing } from '../../src/signals/episode/sharing.ts';
import type { World } from '../../src/signals/episode/world.ts';

const HORIZON = 60;
const SHARE_BEYOND = 600;

/** By decision, the vehicle-seconds that switching saves. */
type Gaps = Map<string, number>;

/** A decision that the city took. */
interface Taken {
  readonly signal: string;
  readonly time: number;
  readonly phase: number;
  readonly action: Action;
}

export interface Sampled {
  readonly warmup: number;
  readonly duration: number;
  readonly sample: number;
}

const keyOf = (signal: string, time: number): string => `${signal}@${time}`;

function gapOf(outcomes: readonly Outcome[]): number {
  const last = outcomes.filter(({ horizon }) => horizon === HORIZON);
  return sumBy(last, ({ action, delay }) => (action === 'extend' ? delay : -delay));
}

/** Labels the whole city. Gives each future's gaps, and each signal's decisions in their order. */
async function labelCity(
  { world, settings }: EpisodeJob,
  changes: Partial<Labelling>,
): Promise<{ futures: Gaps[]; actions: Map<string, Taken[]> }> {
  const taken: Taken[] = [];
  const drive = async (point: DecisionPoint): Promise<Action> => {
    const action = await exploring(greedy, settings.exploration)(point);
    const { observation, time } = point;
    taken.push({ signal: observation.plan.id, time, phase: observation.phase, action });
    return action;
  };
  const plan = { ...settings, drive, continuation: greedy, ...changes };
  const keys: string[] = [];
  const futures = Array.from({ length: plan.replicates }, (): Gaps => new Map());
  await withEpisode(world, settings, (run) =>
    labelEpisode(run, plan, {
      decision: (_, { signal_id, sim_time }) =>
        Promise.resolve(void keys.push(keyOf(signal_id, sim_time))),
      result(index, result) {
        const all = plan.replicates > 1 ? result.futures : [result.outcomes];
        if (result.failure === null)
          all.forEach((outcomes, future) =>
            at(futures, future).set(at(keys, index), gapOf(outcomes)),
          );
        return Promise.resolve();
      },
      fault: ({ reason }) => Promise.reject(new Error(reason)),
      progress: () => undefined,
    }),
  );
  return { futures, actions: group(taken, ({ signal }) => signal) };
}

/**
 * A district that takes the city's actions shows the city's lights, and so meets the same decisions,
 * until a guard acts in only one of them. It then heads for the city's green, and labels nothing
 * until the two are in step again.
 */
async function labelDistricts(
  city: EpisodeJob,
  actions: ReadonlyMap<string, readonly Taken[]>,
  wanted: Gaps,
): Promise<Gaps> {
  const districts = await districtsOf(city.world, city.settings, greedy, () => undefined);
  const endMs = 1000 * (city.world.window.begin + city.settings.warmup + city.settings.duration);
  const gaps: Gaps = new Map();
  const follow = async (point: DecisionPoint): Promise<Action> => {
    const { tryAction, time } = point;
    const { plan, phase } = point.observation;
    const next = actions.get(plan.id)?.find((taken) => taken.time >= time);
    if (!next) return 'extend';
    if (next.phase !== phase) return 'switch';
    if (next.time !== time) return 'extend';
    const key = keyOf(plan.id, time);
    if (tryAction && wanted.has(key)) {
      const extend = await tryAction('extend', greedy, HORIZON);
      gaps.set(key, extend - (await tryAction('switch', greedy, HORIZON)));
    }
    return next.action;
  };
  for (const { world, settings } of districtEpisodes(city, districts))
    await withEpisode(world, settings, (run) => run.play(endMs, follow));
  return gaps;
}

/** Against `truth`, on the decisions where that prefers an action. A tie in `labels` counts as half. */
function compared(labels: Gaps, truth: Gaps): string[] {
  const pairs = [...truth]
    .filter(([, gap]) => gap !== 0)
    .map(([key, gap]) => {
      const sign = Math.sign(Number((labels.get(key) ?? 0).toFixed(3)));
      return { gap, agreement: (1 + sign * Math.sign(gap)) / 2 };
    });
  const regret = mean(pairs.map(({ gap, agreement }) => Math.abs(gap) * (1 - agreement)));
  return [percent(mean(pairs.map(({ agreement }) => agreement))), regret.toFixed(1)];
}

/** Regrets are in vehicle-seconds. */
export const AGREEMENT_COLUMNS = [
  'labels',
  "same action as the run's own future",
  'regret',
  'as another future',
  'regret',
];

/** How the labels of districts and of shared branches compare with two futures of the whole city, on the decisions that districts meet. */
export async function agreement(
  world: World,
  sampled: Sampled,
): Promise<{ rows: number; cityRows: number; lines: string[][] }> {
  const request = { episodes: 1, seed: 0, policyId: greedy.id, exploration: 0.03 };
  const city = at(planEpisodes(world, { ...request, ...sampled, horizons: [HORIZON] }), 0);
  const { futures, actions } = await labelCity(city, { replicates: 2 });
  const ownFuture = at(futures, 0);
  const shared = await labelCity(city, { sharing: new Sharing(world.signals, SHARE_BEYOND) });
  const districts = await labelDistricts(city, actions, ownFuture);
  const truths = futures.map((gaps) => new Map([...gaps].filter(([key]) => districts.has(key))));
  const labels = {
    'the whole city': ownFuture,
    districts,
    [`--share-beyond ${SHARE_BEYOND}`]: at(shared.futures, 0),
    'a coin': new Map<string, number>(),
  };
  const lines = Object.entries(labels).map(([name, gaps]) => [
    name,
    ...truths.flatMap((truth) => compared(gaps, truth)),
  ]);
  return { rows: districts.size, cityRows: ownFuture.size, lines };
}
