import { range } from 'es-toolkit';
import { feedOf } from '../consumers/projections.ts';
import { CYCLE_ACTIONS, type SignalEvent, DEFAULT_SETTINGS } from '../schemas/signals.ts';
import { FileLog } from '../src/log/file-log.ts';
import { Store } from '../src/store/store.ts';

/** The dataset `d` of a store with a file log, as a new process would see it. */
export function feedIn(root: string) {
  const store = new Store(root);
  return feedOf(store, FileLog.inside(store), 'd');
}

const NO_LINKS = {
  halted_near: [],
  halted_mid: [],
  halted_far: [],
  moving_near: [],
  moving_mid: [],
  moving_far: [],
  blocked: [],
  downstream_occupancy: [],
  seconds_since_green: [],
  lane: [],
  downstream_vehicles: [],
  downstream_red: [],
  inside: [],
  inside_halted: [],
};
const NOBODY = { link: [], distance: [], speed: [] };

/** The events of a made-up attempt. Each row's `prompt` is `ATTEMPT INDEX`, and its delays the index. */
export function madeUpEpisode(key: string, attempt: string, decisions = 2): SignalEvent[] {
  const common = (part: string) =>
    ({ schema_version: 1, id: `${key}/${part}`, key, attempt }) as const;
  const episode = {
    generator_version: 1,
    scenario_hash: 'h',
    sumo_version: '1',
    seed: 1100,
    warmup: 0,
    duration: 10,
    rules: 'cycle' as const,
    view: 'v',
    policy: 'p',
    continuation: 'p',
    exploration: 0,
    horizons: [5],
    exact: true,
    scenario: 's',
    signals: [],
    ...DEFAULT_SETTINGS,
    manifest: { options: [], files: [] },
  };
  const decision = (index: number) => ({
    signal_id: 's',
    sim_time: index,
    phase: 0,
    green_elapsed: 5,
    queue_current: 1,
    prompt: `${attempt} ${index}`,
    action: 'extend' as const,
    links: NO_LINKS,
    vehicles: { ...NOBODY, lane: [], waited: [] },
    upstream: { ...NOBODY, held: [] },
    sample_rate: 1,
    state_file: null,
  });
  const outcomes = (delay: number) =>
    CYCLE_ACTIONS.map((action) => ({
      action,
      horizon: 5,
      queue: 1,
      delay,
      local_delay: 0,
      waiting: 0,
      throughput: 0,
      teleports: 0,
    }));
  return [
    { ...common('started'), type: 'episode-started', episode },
    ...range(decisions).flatMap((index): SignalEvent[] => [
      { ...common(`decision/${index}`), type: 'decision-point', index, decision: decision(index) },
      {
        ...common(`outcome/${index}`),
        type: 'dual-outcome',
        index,
        result: { outcomes: outcomes(index), failure: null, futures: [] },
      },
    ]),
    { ...common('finished'), type: 'episode-finished', decisions, actions: [] },
  ];
}
